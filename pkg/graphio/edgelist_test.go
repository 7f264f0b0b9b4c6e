package graphio_test

import (
	"fmt"
	"testing"
)

const (
	abc         = "u | a b c | a-b b-c"
	abcWeighted = "um | a b c | a-b:3 b-c"
	numbered    = "u | 1 2 3 | 1-2 2-3"
)

var dialectExamples = []example{
	{name: "ids that end in a number", text: "source,target\nBus line 5,7\nBus line 6,7", want: "u | 7 Bus line 5 Bus line 6 | 7-Bus line 5 7-Bus line 6"},
	{name: "quotes within and around", text: "\"a,\"\"b\",\" c \"\n\"c\",\"d,e\"\n\"c\",f", want: "u | a,\"b c d,e f | a,\"b-c c-d,e c-f"},
	{name: "opening quote lost", text: "\"a\",\"b\"\n\"b\",c\"", refusal: "file:2: a quote is not closed"},
	{name: "opening quote lost among blanks", text: "\"a\" \"b\"\nb\" \"c\"", refusal: "file:2: a quote is not closed"},
	{name: "text after a quote", text: "a,b\n\"b\"c,d", refusal: "file:2: a quote is not closed"},
	{name: "a bad id before a bad weight", text: "a b 1\nb c\x01 2\nc d x", refusal: "file:2: ... control character"},
	{name: "blanks", text: " a \t b\n\n  \nb  c  # the last", want: abc},
	{name: "spaces and tabs among numbers", text: "1\t2\n2 3\n3\t2\n2\t1", want: numbered},
	{name: "tab before the weight", text: "1 2\t3\n2 3\t1", want: "um | 1 2 3 | 1-2:3 2-3"},
	{name: "tabs keep spaces in ids", text: "Ann Lee\tBo\nBo\tCy Wu", want: "u | Ann Lee Bo Cy Wu | Ann Lee-Bo Bo-Cy Wu"},
	{name: "commas", text: "a, b,\n,,\nb ,c", want: abc},
	{name: "semicolons", text: "Source;Target\na;b,1\nb,1;c", want: "u | a b,1 c | a-b,1 b,1-c"},
	{name: "bars", text: "a|b\n// a remark\nb|c", want: abc},
	{name: "separator hint", text: "sep=;\nsource;target\na;b\nb;c", want: abc},
	{name: "bare CR", text: "a b\rb c\r", want: abc},
	{name: "byte-order mark", text: "\ufeffsource,target\r\na,b\r\nb,c", want: abc},
	{name: "UTF-16", text: "\xff\xfea\x00 \x00b\x00\n\x00b\x00 \x00c\x00", want: abc},
	{name: "quotes", text: "from,to,note\n\"a,1\",\"b \"\"x\"\"\",\"two\nlines\"\nc,d,\n", want: `u | a,1 b "x" c d | a,1-b "x" c-d`},
	{name: "R's write.table", text: "\"from\" \"to\"\n\"1\" \"a\" \"b\"\n\"2\" \"b\" \"c\"\n\"3\" \"c\" \"d d\"", want: "u | a b c d d | a-b b-c c-d d"},
	{name: "networkx", text: "a b {'color': 'red', 'weight': 3.0}\nb c {}", want: abcWeighted},
	{name: "networkx weights", text: "a b {'weight': 3}\nb c {'weight': 1}", want: abcWeighted},
	{name: "SNAP's Directed declares nothing", text: "# Directed graph\n# FromNodeId\tToNodeId\n1\t2\n2\t3", want: numbered},
	{name: "header in a comment", text: "# weight, target, source\n3,b,a\n1,c,b", want: abcWeighted},
	{name: "title above a header", text: "Trade in 2020,,\n,,\nTo,Flow,From\nb,3,a\nc,1,b", want: abcWeighted},
	{name: "title with no header", text: "My small network\n1 2\n2 3", want: numbered, note: `Skipped the title "My small network"`},
	{name: "words above numbers", text: "i j\n1 2\n2 3", want: numbered},
	{name: "twin names", text: "Character 1,Character 2,Weight\na,b,3\nb,c,1", want: abcWeighted},
	{name: "twin names alone", text: "node1,node2\na,b\nb,c", want: abc},
	{name: "nodes with twin names", text: "node1 node2\nnode3 node4", want: "u | node1 node2 node3 node4 | node1-node2 node3-node4"},
	{
		name: "unknown header above many rows", text: "boss,worker\n" + lines(12, func(i int) string { return fmt.Sprintf("%c,%c", 'a'+i, 'b'+i) }),
		refusal: "file:1: ... looks like a header", advice: "`columns` source,target", want: "u | a b boss c ...",
	},
	{name: "unknown header", text: "boss,worker\na,b\nb,c", want: "u | a b boss c worker | ...", note: "if it is a header"},
	{name: "joined files", text: "source,target\na,b\n\ufeffsource,target\nb,c", want: abc},
	{name: "nodes with names of ends", text: "a head\nhead tail", want: "u | a head tail | a-head head-tail"},
	{name: "pandas index", text: ",source,target\n0,a,b\n1,b,c", want: abc},
	{name: "Gephi", text: "Source,Target,Type,Id,Label,Weight\na,b,Directed,7,,3.0\nb,c,Directed,8,,1.0", want: "dm | a b c | a>b:3 b>c"},
	{name: "Gephi with columns", text: "Source,Target,Type\na,b,Directed", flags: "`columns` target,source", want: "d | a b | b>a"},
	{name: "Gephi mixed", text: "Source,Target,Type\na,b,Directed\nb,c,Undirected", want: "d | a b c | a>b b>c c>b"},
	{name: "columns of words", text: "a b friend\nb c foe", want: abc, note: "not used: column 3"},
	{name: "given columns", text: "9 3 b a x\n9 1 c b y", flags: "`columns` time,weight,target,source", want: abcWeighted},
	{name: "KONECT", text: "% asym positive\n% 3 4 4\n1 2 1 1000000000\n1 2 1 1000000001\n2 3 1 1000000002", want: "dm | 1 2 3 4 | 1>2:2 2>3"},
	{name: "KONECT bipartite", text: "% bip unweighted\n% 2 2 2\n1 1 \n2 1 ", want: "u | L1 L2 R1' R2' | L1-R1 L2-R1"},

	{name: "ids are text", text: "007 7\n0E0 0\n7 7.0", want: "u | 0 7 007 0E0 7.0 | 0-0E0 7-007 7-7.0", note: `"7" and "007" are different`},
	{name: "order of ids", text: "b 10\n9 -2\n-10 123456789012345678901\n100000000 B", want: "u | -10 -2 9 10 100000000 123456789012345678901 B b | ..."},
	{name: "accents", text: "\u00e9 a\nb e\u0301", want: "u | a b é | a-é b-é"},
	{name: "no-break space", text: "a b,c\na\u00a0b,d", want: "u | a b c d | a b-c a b-d"},
	{name: "NA", text: "NA,US", want: "u | NA US | NA-US", note: "not as a missing value"},
	{name: "comment among numbers", text: "1 2\n#4 5\n2 3", want: numbered},

	{name: "empty", text: " \n", refusal: "file: the file is empty"},
	{name: "header alone", text: "source,target\n", refusal: "no nodes ... `nodes`"},
	{name: "short row", text: "a b\n\nc\nd e", refusal: `file:3: ... "c"`},
	{name: "short row far down", text: path(20_000, "%d %d") + "7\n" + path(20, "%d %d"), refusal: "file:20001:"},
	{name: "long row", text: "a b\nb c\na c 3\nc d", refusal: "file:3:", advice: "`columns` source,target", want: "u | a b c d | a-b a-c b-c c-d"},
	{name: "cell missing between blanks", text: "from to weight time\na b 3 70\nb c 80", refusal: "file:3:"},
	{name: "numbers of columns", text: "0,1\na,b\nb,c", refusal: "file:1:", advice: "`columns` source,target", want: "u | 0 1 a b c | ..."},
	{name: "empty id", text: "a,b\n,c", refusal: "file:2: a node id is empty"},
	{name: "open quote", text: "a,b\n\"b,c\nc,d", refusal: "file:2: a quote"},
	{name: "Latin-1", text: "a b\nb caf\xe9", refusal: "file:2: ... UTF-8"},
	{name: "hashtag", text: "a,b\n#tag,b", refusal: "file:2: ... quote or correct"},
	{name: "quoted hashtag", text: "a,b\n\"#tag\",b", want: "u | #tag a b | #tag-b a-b"},
	{name: "spoilt first cell", text: "n,from,to\n3,1,2\n#DIV/0!,2,3", refusal: "file:3:"},
	{name: "no target column", text: "flow,origin\n3,1\n4,2", refusal: "file:1: no columns"},
	{name: "words among numbers", text: "1 2\nsecond day\n2 3", refusal: `file:2: "second"`, advice: "`columns` source,target", want: "u | 1 2 3 day second | ..."},
	{name: "title like a row", text: "Network of 2020\n1 2 3\n2 3 4", refusal: "file:1: ... title"},
	{name: "row with another separator", text: "1,2\n2 3\n3 4", refusal: "file:1:"},
	{name: "relation between the ends", text: "a pp b\nb pp c", refusal: "3 columns", advice: "`columns` source,-,target", want: abc},
	{name: "totals above a blank line", text: "from,to,n\n1,2,3\n2,3,4\nTotal,5,7\n\n# end\n", refusal: "file:4: ... sum"},
	{name: "row of totals", text: "from,to,n\n1,2,3\n2,3,4\nTotal,5,7", refusal: "file:4: ... sum"},
	{name: "line of sizes", text: "4 5\n1 2\n1 3\n1 4\n2 3\n3 4", refusal: "file:1: ... numbers of nodes and edges"},
	{name: "unknown role", text: "a b", flags: "`columns` source,sink", refusal: `"sink"`},
	{name: "no target", text: "a b", flags: "`columns` source,weight", refusal: "needs a source and a target"},
	{name: "JSON", text: `{"nodes": []}`, refusal: "JSON"},
	{name: "spreadsheet", text: "PK\x03\x04...", refusal: "save the sheet as CSV"},
}

var weightExamples = []example{
	{name: "a weight", text: "a b 3", want: "um | a b | a-b:3"},
	{name: "three rows", text: "a b\na b\na b", want: "um | a b | a-b:3"},
	{name: "spellings", text: "a b 3.0\nb c +1e0", want: abcWeighted},
	{name: "ones", text: "a b 1\nb c 1.0", want: abc},
	{name: "zero", text: "a b 3\nc c 0", want: "um | a b c | a-b:3", note: "Dropped 1 row of weight 0"},
	{name: "fraction", text: "b c 2\na b 0.5", refusal: "file:2: weight 0.5", advice: "`simple`", want: abc},
	{name: "negative", text: "a b -1\nb c 0", refusal: "file:1: weight -1", advice: "`simple`", want: abc},
	{name: "any weights", text: "a b 0.5\nb a 0.5\nb c 2\nc b 2", flags: "`any`", want: abc, note: "their sum is 2.5."},
	{name: "unequal fractions", text: "a b 0.5\nb a 0.25", flags: "`any`", want: "d | a b | a>b b>a"},
	{name: "decimal comma", text: "a b 1,5\nb c 2,5", refusal: "file:1: ... comma"},
	{name: "not a number", text: "a b 1\nb c NaN", refusal: `file:2: weight "NaN"`},
	{name: "missing", text: "source,target,weight\na,b,2\nb,c,", refusal: "file:3:", advice: "`columns` source,target,-", want: abc},
	{name: "vast sum", text: "from to n\na b 9e14\nb c 9e14", refusal: "10^15", advice: "`simple`", want: abc},
	{name: "unknown name", text: "from,to,score\na,b,3\nb,c,1", refusal: `file:1: ... "score"`, advice: "`columns` source,target,weight", want: abcWeighted},
	{name: "two names", text: "from,to,count,flow\na,b,3,5\nb,c,1,5", refusal: `"count" and "flow"`, advice: "`columns` source,target,weight,-", want: abcWeighted},
	{name: "named times", text: "from,to,year\na,b,1999\nb,c,2000", want: abc, note: `not used: "year"`},

	{name: "Unix times", text: "a b 1082040961\nb c 1082155839", refusal: "file:1: ... 1082040961", advice: "`columns` source,target,time", want: abc},
	{name: "times under `multi`", text: "a b 1082040961.5", flags: "`multi` `any`", refusal: "Unix times"},
	{name: "years", text: "a b 1999\nb c 2004", refusal: "years", advice: "`columns` source,target,weight", want: "um | a b c | a-b:1999 b-c:2004"},
	{name: "rising", text: lines(12, func(i int) string { return fmt.Sprintf("a%d b %d", i, 20*i) }), refusal: "only rises"},
	{name: "few rising", text: "a b 20\nb c 40\na b 60", refusal: "only rises"},
	{name: "times in any order", text: lines(30, func(i int) string { return fmt.Sprintf("a%d b %d", i%5, 7*i%30) }), refusal: "several values for one pair"},
	{
		name: "time first", text: lines(20, func(i int) string { return fmt.Sprint(100+20*i, i%7, (i+1)%7) }),
		refusal: "file:1:", advice: "`columns` time,source,target", want: "um | 0 1 2 3 4 5 6 | 0-1:3 ...",
	},
	{
		name: "steps first", text: lines(60, func(i int) string { return fmt.Sprint(i/20, i%20, (i+1)%20) }),
		refusal: "file:1:", advice: "`columns` time,source,target", want: "um | 0 1 2 ...",
	},
	{name: "date first", text: "2020-01-01,a,b\n2020-01-02,b,c", refusal: "times", advice: "`columns` time,source,target", want: abc},
	{name: "four numbers", text: "1 2 5 7\n2 3 5 8", refusal: "4 columns", advice: "`columns` source,target", want: numbered},
}

func TestDialects(t *testing.T) { runExamples(t, dialectExamples) }
func TestWeights(t *testing.T)  { runExamples(t, weightExamples) }
