package graphio_test

import "testing"

var (
	oneWay   = path(300, "%d %d")
	bothWays = path(300, "%[1]d %[2]d\n%[2]d %[1]d")
)

var spaceExamples = []example{
	{name: "no pair both ways", text: "b a\nb c", want: abc, note: "`directed` changes that"},
	{name: "every pair both ways", text: "a b 3\nb a 3\nb c 1\nc b 1", want: abcWeighted, note: "Counted once each: 2 pairs"},
	{name: "every pair both ways, repeated", text: "a b\nb a\na b\nb a\na b\nb a\nb c\nc b", want: abcWeighted},
	{name: "unequal weights", text: "a b 3\nb a 2", want: "dm | a b | a>b:3 b>a:2"},
	{name: "some pairs both ways", text: "a b\nb a\nc b", want: "d | a b c | a>b b>a c>b"},
	{name: "one reversed row", text: oneWay + "8 7", refusal: "only 1 of 300 ... \"7\" \"8\" ... `directed`", advice: "`undirected`", want: "u | ..."},
	{name: "one row not reversed", text: bothWays + "0 9", refusal: "all but 1 of 301 ... `undirected`", advice: "`directed`", want: "d | ..."},
	{name: "one in a hundred reversed", text: oneWay + "1 0\n2 1\n3 2", want: "d | ..."},
	{
		name: "one unequal weight", text: path(300, "%[1]d %[2]d 2\n%[2]d %[1]d 2") + "0 9 1\n9 0 2", flags: "`undirected`",
		refusal: "\"0\" \"9\" ... `simple`", advice: "`multi`", want: "um | ...",
	},

	{name: "stray duplicate", text: oneWay + "7 8", want: "u | ...", note: "merged 1 repeated row as stray"},
	{name: "stray duplicate both ways", text: bothWays + "7 8", want: "u | ...", note: "merged 1 repeated row as stray"},
	{name: "doubles", text: "a b\na b\nb c", refusal: "\"a\" \"b\" ... `multi`", advice: "`simple`", want: abc},
	{name: "doubles with weight 1", text: "a b 1\na b 1\nb c 1", refusal: "`simple`", advice: "`multi`", want: "um | a b c | a-b:2 b-c"},
	{name: "weighted repeats add", text: "a b 2\na b 1\nb c 1", want: abcWeighted},
	{name: "under `multi` every row adds", text: "a b\nb a", flags: "`multi`", want: "um | a b | a-b:2"},
	{name: "`simple`", text: "a b 3\na b 2\nb c 1", flags: "`simple`", want: abc, note: "The weights are ignored"},

	{name: "a loop", text: "a a\na b", want: "ul | a b | a-a a-b"},
	{name: "`no-loops` keeps the node", text: "c c 5\na b 1", flags: "`no-loops`", want: "u | a b c | a-b", note: "Dropped 1 row with a loop"},
	{name: "flags widen", text: "b a", flags: "`directed` `multi` `loops`", want: "dml | a b | b>a"},
	{name: "`directed` takes rows as written", text: "% sym\n2 1", flags: "`directed`", want: "d | 1 2 | 2>1", note: "although the file says undirected"},
	{name: "`undirected`", text: "% asym\n1 2\n2 1\n3 2", flags: "`undirected`", want: numbered, note: "although the file says directed"},
	{name: "`undirected` adds unequal weights", text: "a b 2\nb a 1\nc b 1", flags: "`undirected`", want: abcWeighted},
	{name: "own header", text: "# graphspace: directed multigraph with loops\n# nodes: 0..2 \"a b\"\n1 0", want: "dml | 0 1 2 a b | 1>0"},
	{name: "flags narrow", text: "# graphspace: directed multigraph with loops\n1 0 4\n1 1 1", flags: "`undirected` `simple` `no-loops`", want: "u | 0 1 | 0-1"},
	{name: "unknown space", text: "# graphspace: round\n1 2", refusal: `file:1: "round"`},
}

var sideExamples = []example{
	{name: "columns", text: "ann,x\nbo,x", flags: "`bipartite`", want: "u | ann bo x' | ann-x bo-x"},
	{name: "own ids", text: "1 1\n2 1", flags: "`bipartite`", want: "u | L1 L2 R1' | L1-R1 L2-R1"},
	{name: "unclear ids", text: "1 2\n2 3", flags: "`bipartite`", refusal: "id \"2\" ... % bip ... `nodes`"},
	{name: "by comment", text: "% bip\n1 2\n2 3", want: "u | L1 L2 R2' R3' | L1-R2 L2-R3"},
	{name: "by comment, with a header", text: "% bip\nuser,item\n1,1\n2,1", want: "u | L1 L2 R1' | L1-R1 L2-R1"},
	{name: "by table", text: "1 2\n2 3", nodes: "id,bipartite\n1,0\n2,1\n3,0\n4,1", flags: "`bipartite`", want: "u | 1 2' 3 4' | 1-2 2-3 | bipartite=0,1,0,1"},
	{name: "igraph's type", text: "a b", nodes: "name,type\na,TRUE\nb,FALSE", want: "u | a' b | ..."},
	{name: "another type", text: "a b\nb c", nodes: "name,type\na,x\nb,x\nc,y", want: abc + " | type=x,x,y"},
	{name: "edge within a side", text: "a b\nb c", nodes: "id,bipartite\na,0\nb,0\nc,1", refusal: `"a" "b"`, advice: "`no-bipartite`", want: abc + " ..."},
	{name: "node with no side", text: "a b", nodes: "id\na\nb\nc", flags: "`bipartite`", refusal: `node "c"`, advice: "`no-bipartite`", want: "u | a b c | a-b"},
	{name: "`no-bipartite` keeps ids apart", text: "% bip\n1 1", flags: "`no-bipartite`", want: "u | L1 R1 | L1-R1"},
}

var nodeTableExamples = []example{
	{name: "ids guarded from spreadsheets", text: "=a @b\n@b '-c\n-c +d", blocks: "'=a,x\n'@b,y\n'-c,z\n-c,w\n'+d,v", want: "u | '-c +d -c =a @b | '-c-@b +d--c =a-@b | blocks=z,v,w,x,y"},
	{name: "isolated node", text: "a b", nodes: "age,ID\n3,c\n1,a\n2,b", want: "u | a b c | a-b | age=1,2,3", note: "Added 1 isolated node"},
	{name: "ids alone", text: "a b", nodes: "c\na\nb", want: "u | a b c | a-b"},
	{name: "no edges", text: "source,target\n", nodes: "id\na\nb", want: "u | a b |"},
	{name: "own names", text: "a b", nodes: "Families\n\nfamily;town\na;x\nb;", want: "u | a b | a-b | town=x,"},
	{name: "no header", text: "1 2", nodes: "3\tx\tM\n1\tx\tF\n2\ty\tF", want: "u | 1 2 3 | 1-2 | column2=x,y,x | column3=F,F,M"},
	{name: "rows missing", text: "a b", nodes: "id,x\na,1", want: "u | a b | a-b | x=1,", note: "lacks 1 of"},
	{name: "by label", text: "*Vertices 2\n1 a\n2 b", nodes: "name,x\nb,2\na,1", want: "u | 1 2 | | label=a,b | x=1,2"},
	{name: "ids that are labels too", text: "*Vertices 2\n1 2\n2 1", nodes: "node,x\n1,a\n2,b", want: "u | 1 2 | | label=2,1 | x=b,a", note: "numbers in the file too"},
	{name: "column of labels", text: "*Vertices 2\n1 2\n2 1", nodes: "label,x\n1,a\n2,b", want: "u | 1 2 | | label=2,1 | x=b,a"},
	{name: "row numbers", text: "0 1", nodes: ",node,x\n0,1,a\n1,0,b", want: "u | 0 1 | 0-1 | x=b,a"},
	{
		name: "GeoJSON", text: "a b", want: "u | a b | a-b | lat=2.000000,2.033333 | lon=1.000000,2.033333 | mass=5,",
		nodes: `{"type": "FeatureCollection", "features": [
		{"properties": {"mass": 5, "code": "a"}, "geometry": {"type": "Point", "coordinates": [1, 2, 3]}},
		{"properties": {"mass": null, "code": "b"}, "geometry": {"type": "Polygon", "coordinates": [[[0,0],[4,0],[4,4],[0,4]], [[1,1],[2,1],[2,2],[1,2]]]}}]}`,
	},
	{name: "other JSON", text: "a b", nodes: `{"a": 1}`, refusal: "no features"},
	{name: "no match", text: "a b", nodes: "x,who\n1,a\n2,b", refusal: `nodes:2: no id ... column 2`},
	{name: "footnote", text: "a b", nodes: "id,x\na,1\nb,2\nSource: census,", refusal: "nodes:4: ... footnote"},
	{name: "table wins", text: "graph [ node [ id 1 x 5 ] node [ id 2 x 6 ] ]", nodes: "id,x\n1,7", want: "u | 1 2 | | x=7,", note: `replaces the attribute "x"`},
	{name: "second row", text: "a b", nodes: "id,x\na,1\na,2", refusal: `nodes:3: node "a"`},
	{name: "long row", text: "a b", nodes: "id,x\na,1\nb,1,5", refusal: "nodes:3:"},
	{name: "blocks", text: "a b", blocks: "c 1\na 1\nb 2", want: "u | a b c | a-b | blocks=1,2,1"},
	{name: "blocks of words", text: "a b", blocks: "c red\na red\nb blue", want: "u | a b c | a-b | blocks=red,blue,red"},
	{name: "named blocks", text: "1 2", blocks: "node,size,community\n1,5,x\n2,6,y", want: "u | 1 2 | 1-2 | blocks=x,y"},
	{name: "unclear blocks", text: "1 2", blocks: "id,sex,age\n1,f,3", refusal: "blocks:1: ... `nodes`"},
	{name: "blocks with no ids", text: "1 2", blocks: "1\n2", refusal: "only one column"},
}

func TestSpace(t *testing.T)      { runExamples(t, spaceExamples) }
func TestSides(t *testing.T)      { runExamples(t, sideExamples) }
func TestNodeTables(t *testing.T) { runExamples(t, nodeTableExamples) }
