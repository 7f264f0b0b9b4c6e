package graphio_test

import (
	"strings"
	"testing"

	"github.com/graphspace/graphspace/pkg/graphio"
)

// The network of several files in testdata.
const sevenNodes = "um | 1 2 3 4 5 6 7 | 1-2:3 1-3 2-3:2 2-7:2 3-4 4-5:2 4-6 5-6:4 6-7"

const asSIF, asLGL = "`format` sif", "`format` lgl"

var sifExamples = []example{
	{name: "numeric-tree.sif", text: fixtureText("numeric-tree.sif"), want: "u | 101 102 103 104 | 101-102 101-103 103-104", note: `read together: "pd", "pp"`},
	{name: "named.sif", text: fixtureText("named.sif"), want: "u | GA GB GC GD | GA-GB GA-GD GB-GC GC-GD"},
	{name: "one kind", text: fixtureText("named.sif"), flags: "`relation` pd", want: "u | GA GB GC GD | GA-GD"},
	{name: "unknown kind", text: fixtureText("named.sif"), flags: "`relation` xx", refusal: `"pd", "pp"`},
	{name: "targets and a lone node", text: "a x b c\nd\n", flags: asSIF, want: "u | a b c d | a-b a-c"},
	{name: "tabs", text: "a 1\tbinds to\tb 1\t\tc\r\n", flags: asSIF, want: "u | a 1 b 1 c | a 1-b 1 a 1-c"},
	{name: "repeats", text: "a x b\na x b\na x b\nb x c", flags: asSIF, want: abc, note: "Ignored 2 repeated interactions"},
	{name: "two kinds on a pair", text: "a x b\na y b", flags: asSIF, refusal: "repeat a pair", advice: "`multi`", want: "um | a b | a-b:2"},
	{name: "header", text: "PARTICIPANT_A\tINTERACTION_TYPE\tPARTICIPANT_B\tSOURCE\na\tx\tb\tKEGG\nb\tx\tc\tKEGG", flags: asSIF, want: abc, note: "after the third"},
	{name: "signs", text: "a 1 b\nb -1 c", flags: asSIF, want: abc},
	{name: "no kind", text: "a x b\nb c", flags: asSIF, refusal: "file:2: ... a kind of interaction"},
	{name: "blanks among tabs", text: "a\tpp\tb\nb pp c", flags: asSIF, refusal: "file:2: ... tabs throughout"},
	{name: "weights", text: "a pp b 3", flags: asSIF, refusal: `file:1: "3" looks like a weight`},
	{name: "an edge list", text: "a b 1\nb c 1", flags: asSIF, refusal: `"b" is both a node and a kind`},
}

var lglExamples = []example{
	{name: "weighted.lgl", text: fixtureText("weighted.lgl"), want: sevenNodes, note: "Read LGL"},
	{name: "no weights", text: "# a\nb\n# c\nb\n# d\n", want: "u | a b c d | a-b b-c"},
	{name: "some weights", text: "#a\n b\t2\n\nc\n", flags: asLGL, want: "um | a b c | a-b:2 a-c"},
	{name: "a list in sections", text: "# first\n1 2\n# second\n2 3\n", want: numbered},
	{name: "a list grouped by source", text: "# 1\n1 2\n# 2\n2 3\n", want: numbered},
	{name: "no head", text: "a 1\n# b", flags: asLGL, refusal: "file:1: ... neither"},
	{name: "three cells", text: "# a\nb 1 2", flags: asLGL, refusal: "file:2: ... neither"},
}

var dlExamples = []example{
	{name: "net.dl", text: fixtureText("net.dl"), want: "u | 1 2 3 4 | 1-2 1-3 2-3 3-4"},
	{name: "labels", text: "dl n = 3, labels:\na,\"b\" c\ndata: 0 1 0 1\n0 1 0 1 0", want: abc},
	{name: "labels embedded", text: "dl n=3 labels embedded data:\na b c\nb 1 0 1\na 0 1 0\nc 0 1 0", want: abc},
	{name: "case of labels", text: "dl n=3 format=el1 labels embedded data:\na b\nB c", want: abc, note: "ignores case"},
	{name: "labels out of order", text: "dl n=2 labels: a b labels embedded data:\na b\nb 1 0\na 0 2", refusal: "file:3: ... out of order"},
	{name: "lower half", text: "DL N=3 FORMAT=LOWERHALF DIAGONAL=ABSENT DATA:\n1\n0 1", want: numbered},
	{name: "upper half", text: "DL N=3 FORMAT=UH DATA:\n0 2 0\n1 1\n0", want: "uml | 1 2 3 | 1-2:2 2-2 2-3"},
	{name: "no diagonal", text: "dl n=3 diagonal absent data:\n1 0\n1 1\n0 1", want: numbered},
	{name: "missing diagonal", text: "dl n=3 data:\n1E38 1 0\n1 . 1\n0 1 NA", want: numbered},
	{name: "missing value", text: "dl n=3 data:\n0 1 1\n1E38 0 1\n1 1 0", refusal: "file:3: ... NaN"},
	{name: "two sides", text: "dl nr=2, nc=3\nrow labels:\na b\ncol labels:\nx y z\ndata:\n1 0 0\n1 1 0", want: "u | a b x' y' z' | a-x b-x b-y"},
	{
		name: "matrices", text: "DL\nN=2 NM=2\nFORMAT = FULLMATRIX DIAGONAL PRESENT\nLEVEL LABELS:\nPADGM\nPADGB\nDATA:\n0 1 1 0\n0 2 2 0",
		refusal: `2 matrices: "PADGB", "PADGM"`,
	},
	{name: "one of the matrices", text: "DL N=2 NM=2 MATRIX LABELS: x y DATA: 0 1 1 0 0 2 2 0", flags: "`relation` Y", want: "um | 1 2 | 1-2:2"},
	{name: "edge list", text: "DL n=4 format=edgelist1 labels: a b c d data:\n1 2 3\n2 3", want: "um | a b c d | a-b:3 b-c"},
	{name: "Gephi's edge list", text: "dl\nformat=edgelist1\nn=4\nlabels embedded:\ndata:\na b 1.0\nb c 1.0", want: "u | a b c unnamed 1.4 | a-b b-c", note: "counts 1 node"},
	{name: "one of the lists", text: "dl n=3 nm=2 format=el1 data:\n1 3\n!\n1 2\n2 3\n!", flags: "`relation` 2", want: numbered},
	{name: "a list too many", text: "dl n=3 format=el1 data:\n1 3\n!\n1 2", refusal: "file:4: ... NM"},
	{name: "node list", text: "dl n=4 format=nodelist1 data:\n2 1 3\n4", want: "u | 1 2 3 4 | 1-2 2-3"},
	{name: "two-mode list", text: "dl nr=2 nc=2 format=edgelist2 data:\n1 1\n2 1", want: "u | L1 L2 R1' R2' | L1-R1 L2-R1"},
	{name: "node out of range", text: "dl n=2 format=el1 data:\n1 3", refusal: `file:2: "3" is not the number of a node`},
	{name: "a label too many", text: "dl n=2 format=el1 labels embedded data:\na b\nb c", refusal: `file:3: "c" is one label more`},
	{name: "too few labels", text: "dl n=3 labels:\na b\ndata:\n", refusal: "file:3: there are 2 labels"},
	{name: "cut short", text: "dl n=2 data:\n0 1 1", refusal: "cut short"},
	{name: "too many values", text: "dl n=2 data:\n0 1 1 0\n1", refusal: "file:3: ... comes after"},
	{name: "other layout", text: "dl n=2 format=blockmatrix data:", refusal: `"blockmatrix" is no keyword`},
	{name: "an edge list", text: "dl n\nn m", want: "u | dl m n | dl-n m-n"},
}

var dotExamples = []example{
	{name: "net.dot", text: fixtureText("net.dot"), want: "u | a b c d | a-b a-c b-c c-d"},
	{name: "chains and groups", text: "/* made\nby hand */\nDiGraph \"my net\"\n{ a:p:n -> {b \"c\" b} -> <d>; e }", want: "d | a b c d e | a>b a>c b>d c>d"},
	{name: "defaults", text: `graph { a; node [k=1 label="\N"]; subgraph s { edge [weight=2]; node [k=2]; a -- b } b -- c; a -- c [weight="3"] }`, want: "um | a b c | a-b:2 a-c:3 b-c | k=,2,1"},
	{name: "parallel edges", text: "graph { a -- b; b -- c; a -- b }", want: "um | a b c | a-b:2 b-c"},
	{name: "both ways", text: "graph { a -- b; b -- c; b -- a }", want: abc, note: "Counted once"},
	{name: "strict", text: "strict graph { a -- b [weight=2]; b -- a; b -- c [weight=2]; c -- b [weight=3] }", want: "um | a b c | a-b:2 b-c:3"},
	{name: "no arrowheads", text: "digraph { edge [dir=none]; a -> b -> c }", want: abc},
	{name: "arrowheads", text: "digraph { a -> b [dir=back]; b -> c [dir=both] }", want: "d | a b c | b>a b>c c>b"},
	{name: "escapes", text: "graph { \"a\\\"\" -- \"b\\\nc\" }", want: `u | a" bc | a"-bc`},
	{name: "times", text: "graph { a -- b [time=0]; b -- c [time=1] }", flags: "`window` 1", want: "u | a b c | a-b / b-c /"},
	{name: "bad weight", text: "graph { a -- b; b -- c [weight=x] }", refusal: `file: edge 2: weight "x"`},
	{name: "cut short", text: "graph {\na -- b\nb --", refusal: "as DOT (3:5: "},
	{name: "two graphs", text: "graph { a } graph { b }", refusal: "2 graphs"},
	{name: "deep", text: "graph " + strings.Repeat("{", 200) + "a" + strings.Repeat("}", 200), refusal: "nested over the limit"},
	{name: "networkx's dictionary", text: "graph b {'weight': 2}\nb c {'weight': 1}", want: "um | b c graph | b-c b-graph:2"},
}

var nodeLinkExamples = []example{
	{name: "node-link.json", text: fixtureText("node-link.json"), want: sevenNodes},
	{
		name: "links first", text: `{"links": [{"source": "a", "target": 7, "key": 0}], "directed": true, "multigraph": true, "nodes": [{"id": 7, "k": null}, {"id": "a", "k": true}, {"id": [0, 1]}]}`,
		want: "dm | 7 [0, 1] a | a>7 | k=,,true", note: `not used: "key"`,
	},
	{name: "D3", text: `{"nodes": [{"name": "2"}, {"name": "1"}, {"name": "0"}], "links": [{"source": 0, "target": 1, "value": 2}]}`, want: "um | 0 1 2 | 1-2:2"},
	{name: "networkx 1", text: `{"nodes": [{"id": "c"}, {"id": "b"}, {"id": "a"}], "links": [{"source": 0, "target": 1}, {"source": 2, "target": 1}]}`, want: abc},
	{name: "no ids", text: `{"nodes": [{}, {}, {}], "links": [{"source": 0, "target": 1}]}`, want: "u | 0 1 2 | 0-1"},
	{name: "Cytoscape.js", text: `{"elements": {"nodes": [{"data": {"id": "a"}}, {"data": {"id": "b"}}], "edges": [{"data": {"source": "a", "target": "b", "weight": 2}}]}}`, want: "um | a b | a-b:2"},
	{name: "records", text: `[{"from": "a", "to": "b"}, {"from": "b", "to": "c"}]`, want: abc},
	{name: "unknown end", text: `{"nodes": [{"id": 1}, {"id": 2}], "edges": [{"source": 1, "target": 2}, {"source": 0, "target": 1}]}`, refusal: `file: edge 2: an edge ends at "0"`},
	{name: "null weight", text: `[{"source": 1, "target": 2, "weight": 2}, {"source": 2, "target": 3, "weight": null}]`, refusal: "file: edge 2: ... weight"},
	{name: "second node", text: `{"nodes": [{"id": 1}, {"id": 1}], "edges": []}`, refusal: "file: node 2: a second node"},
	{name: "pairs", text: `{"edges": [[1, 2]]}`, refusal: "file: edge 1: this is not a JSON object"},
	{name: "NaN", text: "{\"edges\": [\n{\"weight\": NaN}]}", refusal: "file:2: this is not valid JSON"},
	{name: "both lists", text: `{"edges": [], "links": []}`, refusal: "not in node-link form"},
}

func TestSIF(t *testing.T)      { runExamples(t, sifExamples) }
func TestLGL(t *testing.T)      { runExamples(t, lglExamples) }
func TestDL(t *testing.T)       { runExamples(t, dlExamples) }
func TestDOT(t *testing.T)      { runExamples(t, dotExamples) }
func TestNodeLink(t *testing.T) { runExamples(t, nodeLinkExamples) }

func FuzzSIF(f *testing.F)      { fuzzReader(f, "sif", sifExamples) }
func FuzzLGL(f *testing.F)      { fuzzReader(f, "lgl", lglExamples) }
func FuzzDL(f *testing.F)       { fuzzReader(f, "dl", dlExamples) }
func FuzzDOT(f *testing.F)      { fuzzReader(f, "dot", dotExamples) }
func FuzzNodeLink(f *testing.F) { fuzzReader(f, "json", nodeLinkExamples) }

func TestFormatsThatAreNotRead(t *testing.T) {
	const binary = "\x00\x00\x00\x01"
	for _, c := range []struct{ name, text, want string }{
		{"matrix.mat", fixtureText("matrix.mat"), "MATLAB ... writematrix"},
		{"old.mat", binary, "MATLAB"},
		{"file", string(gzipped("X\n\x00\x00\x00\x03")), "R data ... write.csv"},
		{"file", string(gzipped("RDX3\nX\n\x00\x00")), "R data"},
		{"file", "\x80\x04\x95" + binary, "pickle ... write_graphml"},
		{"file", "\x89HDF\r\n\x1a\n", "HDF5"},
		{"file", "\xd0\xcf\x11\xe0\xa1\xb1", "Excel ... .xlsx"},
		{"sheet.ods", zipped("content.xml", "<a/>"), "OpenDocument"},
		{"project.gephi", zipped("Project_xml", "<a/>"), "Gephi"},
		{"file", string(zstded("\xe2\x9b\xbe gt\x01")), "graph-tool"},
		{"file", "ARROW1\x00\x00", "Feather"},
		{"file", string(gzipped("a" + strings.Repeat("\x00", 256) + "ustar\x0000")), "tar archive ... unpack"},
		{"file", "<stata_dta><header>", "Stata"},
		{"file", "$FL2@(#) SPSS", "SPSS"},
		{"file", "\xfd7zXZ\x00", "xz"},
		{"file", "nodedef>name VARCHAR\na\n", "GDF"},
		{"file", binary, "not text"},
	} {
		_, err := graphio.Read(strings.NewReader(c.text), c.name, graphio.Options{})
		wantRefusal(t, err, strings.Split(c.want, " ... ")...)
	}
	// Text is read whatever its name.
	if _, err := graphio.Read(strings.NewReader("a b"), "edges.mat", graphio.Options{}); err != nil {
		t.Error(err)
	}
}
