package graphio_test

import (
	"strconv"
	"strings"
	"testing"
)

var matrixExamples = []example{
	{name: "labelled", text: ",a,b,c\na,0,3,0\nb,3,0,1\nc,0,1,0", want: abcWeighted},
	{name: "rows in another order", text: "who,a,b,c\nc,,1,\na,NA,3,\nb,3,-,1", want: abcWeighted},
	{name: "numbers as labels", text: ",0,1\n0,0,1\n1,0,0", refusal: "one side of its diagonal", advice: "`directed`", want: "d | 0 1 | 0>1"},
	{name: "header alone", text: "a,b,c\n0,1,0\n0,0,1\n1,0,0", want: "d | a b c | a>b b>c c>a"},
	{name: "numbers as header", text: "0,1,2\n0,1,0\n0,0,1\n0,0,0", refusal: "file:1:", advice: "`format` matrix `directed`", want: "d | 0 1 2 | 0>1 1>2"},
	{name: "three edges", text: "1 2\n0 1\n1 0", want: "d | 0 1 2 | 0>1 1>0 1>2"},
	{name: "an edge with no weight", text: "1 2\n1 2 3\n2 3 1", refusal: "file:1: ... no weight"},
	{name: "long", text: strings.TrimSpace(strings.ReplaceAll(lines(250, strconv.Itoa), "\n", " ")) + strings.Repeat("\n1"+strings.Repeat(" 0", 249), 250), flags: "`directed`", want: "dl | 0 1 2 ..."},
	{name: "R's write.table", text: "\"a\" \"b\"\n\"a\" FALSE TRUE\n\"b\" TRUE FALSE", want: "u | a b | a-b"},
	{name: "bare", text: "0 1 0 0\n1 0 1 0\n0 1 0 0\n0 0 0 0.0", want: "u | 1 2 3 4 | 1-2 2-3"},
	{name: "symmetric under `multi`", text: ",a,b\na,1,2\nb,2,0", flags: "`multi`", want: "uml | a b | a-a a-b:2"},
	{name: "symmetric under `directed`", text: ",a,b\na,0,1\nb,1,0", flags: "`directed`", want: "d | a b | a>b b>a"},
	{name: "three by three", text: "0 1 0\n1 0 1\n0 1 0", refusal: "`columns` source,target,weight", advice: "`format` matrix", want: numbered},
	{name: "three weighted edges", text: "1 2 3\n2 3 1\n3 1 2", want: "um | 1 2 3 | 1-2:3 1-3:2 2-3"},
	{name: "two sides", text: ",x,y,z\na,1,0,0\nb,0,1,1", want: "u | a b x' y' z' | a-x b-y b-z"},
	{name: "two sides with no names", text: "1,0,0\n0,1,1", flags: "`format` matrix", refusal: "2 rows and 3 columns", advice: "`bipartite`", want: "u | L1 L2 R1' R2' R3' | L1-R1 L2-R2 L2-R3"},
	{name: "short row", text: "0 1 0\n1 0\n0 1 0", flags: "`format` matrix", refusal: "file:2:"},
	{name: "cut short in the last row", text: ",a,b,c\na,0,0,1\nb,0,0,1\nc,1", refusal: "file:4: ... cut short"},
	{name: "empty diagonal", text: ",a,b,c\na,,3,0\nb,3,,1\nc,0,1,", want: abcWeighted},
	{name: "empty cells for zeros", text: ",a,b,c\na,0,1,\nb,,0,1\nc,,,", refusal: "one side of its diagonal", advice: "`directed`", want: "d | a b c | a>b b>c"},
	{name: "bad cell", text: ",a,b\na,0,x\nb,1,0", refusal: `file:2: weight "x"`},
	{name: "bad cell under twin names", text: "v1,v2,v3,v4,v5,v6\n0,x,0,0,0,0\n" + strings.Repeat("1,0,0,0,0,0\n", 5), flags: "`any`", refusal: `file:2: weight "x"`},
	{name: "not square is no edge list", text: "v1,v2,v3\n0,1,1\n1,0,1", flags: "`any`", refusal: "file:1:"},
	{name: "labels are no index", text: ",x,y\na,1,0\nb,1,1\nc,0,1", refusal: "file:1:"},
	{name: "name twice", text: ",a,a\na,0,1\nb,1,0", flags: "`format` matrix", refusal: `file:1: ... "a"`},
}

const banner = "%%MatrixMarket matrix "

var mtxExamples = []example{
	{name: "symmetric", text: banner + "coordinate pattern symmetric\n% note\n4 4 2\n2 1\n3 2", want: "u | 1 2 3 4 | 1-2 2-3"},
	{name: "symmetric under `directed`", text: banner + "coordinate integer symmetric\n2 2 2\n2 1 3\n1 1 1", flags: "`directed`", want: "dml | 1 2 | 1>1 1>2:3 2>1:3"},
	{name: "general", text: banner + "coordinate real general\n2 2 1\n2 1 3.0e0", want: "dm | 1 2 | 2>1:3"},
	{name: "general but symmetric", text: banner + "coordinate pattern general\n2 2 2\n2 1\n1 2", want: "u | 1 2 | 1-2"},
	{name: "dense", text: banner + "array integer general\n2 2\n0\n3\n0\n0", want: "dm | 1 2 | 2>1:3"},
	{name: "dense symmetric", text: banner + "array real symmetric\n3 3\n0\n1\n0\n0\n1\n0", want: numbered},
	{name: "not square", text: banner + "coordinate pattern general\n1 2 1\n1 1", want: "u | L1 R1' R2' | L1-R1"},
	{name: "cut short", text: banner + "coordinate pattern general\n2 2 2\n2 1", refusal: "file:2: ... promises 2"},
	{name: "out of range", text: banner + "coordinate pattern general\n300 300 300\n" + path(301, "%d %d")[4:], refusal: `file:302: "301"`},
	{name: "complex", text: banner + "coordinate complex general\n1 1 0", refusal: "file:1:"},
	{name: "vast", text: banner + "coordinate pattern general\n90000000 90000000 1\n1 2", refusal: "file:2: 90000000 nodes"},
}

var pajekExamples = []example{
	{name: "relations", text: "*Vertices 4\n*Arcs :1 \"likes\"\n1 2\n*Arcs :2\n2 3\n3 1", refusal: `2 relations: "2", "likes"`, advice: "`relation` all", want: "d | 1 2 3 4 | 1>2 2>3 3>1"},
	{name: "labels", text: "% note\n*network x\n*vertices 3\n1 \"a b\" 0.1 0.2\n2 \"a b\"\n*Arcs\n*Edges\n1 2 3 c Blue\n2 3 c Red", want: "um | 1 2 3 | 1-2:3 2-3 | label=a b,a b,"},
	{name: "quotes in labels", text: "*Vertices 3\n" + `1 "a \"b\" c" 0.0` + "\n" + `2 "5\" disk"` + "\n" + `3 "C:\"`, want: `u | 1 2 3 | | label=a "b" c,5" disk,C:\`},
	{name: "mixed", text: "*Vertices 3\n*Arcs\n1 2\n*Edges\n2 3", want: "d | 1 2 3 | 1>2 2>3 3>2", note: "mixes arcs with 1 undirected edge"},
	{name: "mixed under `undirected`", text: "*Vertices 3\n*Arcs\n1 2\n*Edges\n2 3", flags: "`undirected` `multi`", want: "um | 1 2 3 | 1-2 2-3"},
	{name: "lists", text: "*Vertices 3\n*Edgeslist\n2 1 3", want: numbered},
	{name: "matrix", text: "*Vertices 3\n*Matrix\n0 1 0\n1 0 1\n0 1 0", want: numbered},
	{name: "two sides", text: "*Vertices 3 1\n*Matrix\n1 0", want: "u | 1 2' 3' | 1-2"},
	{name: "partition", text: "*Vertices 2\n*Edges\n1 2\n*Partition club\n*Vertices 2\n5\n6", want: "u | 1 2 | 1-2 | club=5,6"},
	{name: "out of range", text: "*Vertices 2\n*Edges\n1 3", refusal: `file:3: "3"`},
	{name: "short matrix", text: "*Vertices 2\n*Matrix\n0 1", refusal: "wrong number of values"},
	{name: "two networks", text: "*Vertices 2\n*Vertices 3", refusal: "file:2: a second network"},
	{name: "vast", text: "*Vertices 2000000000", refusal: "file:1: 2000000000 nodes"},
}

const gmlNodes = "graph [ node [ id 1 ] node [ id 2 ] node [ id 3 ]\n"

var gmlExamples = []example{
	{name: "repeat with no key", text: gmlNodes + strings.Repeat("edge [ source 1 target 2 ] ", 3) + "]", want: "um | 1 2 3 | 1-2:3"},
	{
		name: "attributes", want: "u | 1 2 | | label=A&M é,A&M é | value=7,",
		text: "Creator \"me\"\ngraph\n[ # note\nnode [ id 1 label \"A&M &#233;\" value 7 graphics [ x 1 ] ] node [ label \"A&M é\" id 2 ] ]",
	},
	{name: "keys last", text: gmlNodes + "edge [ target 1 source 2 value 3 ] directed 1 ]", want: "dm | 1 2 3 | 2>1:3"},
	{name: "declared multigraph", text: gmlNodes + "multigraph 1 edge [ source 1 target 2 ] edge [ source 2 target 1 ] ]", want: "um | 1 2 3 | 1-2:2"},
	{name: "weight before value", text: gmlNodes + "edge [ source 1 target 2 value 5 weight 2 ] ]", want: "um | 1 2 3 | 1-2:2", note: `not used: "value"`},
	{name: "Latin-1 labels", text: "graph [ node [ id 1 label \"\xe9\" ] ]", want: `u | 1 | | label=\xe9`},
	{
		name: "two weights", text: gmlNodes + "edge [ source 1 target 2 value 5 ]\nedge [ source 2 target 3 weight 2 ] ]",
		refusal: "file:3:", advice: "`simple`", want: numbered,
	},
	{name: "unknown node", text: gmlNodes + "edge [ source 1 target 4 ] ]", refusal: `file:2: ... "4"`},
	{name: "id twice", text: gmlNodes + "node [ id 1 ] ]", refusal: "file:2: a second node"},
	{name: "cut short", text: gmlNodes + "edge [ source 1 target 2 ]", refusal: "file:2: the file ends"},
	{name: "deep", text: "graph [ " + strings.Repeat("a [ ", 200), refusal: "nested over the limit"},
	{name: "columns", text: gmlNodes + "]", flags: "`columns` source,target", refusal: "`columns` is for edge lists"},
}

func graphML(keys, direction, body string) string {
	return `<?xml version="1.0"?><graphml>` + keys + `<graph edgedefault="` + direction + `">
<node id="a"/><node id="b"/>` + body + `</graph></graphml>`
}

var graphMLExamples = []example{
	{
		name: "keys and defaults", want: "um | a b c | a-b:3 b-c | kind=x,x,y & z",
		text: graphML(`<key id="k" for="node" attr.name="kind"><default>x</default></key><key id="w" attr.name="weight" for="edge"><default>3</default></key>`,
			"undirected", `<edge source="a" target="b"/><edge source="c" target="b"><data key="w"> 1.0 </data></edge>
			<node id="c"><data key="k">y &amp; <!-- note --><![CDATA[z]]></data></node>`),
	},
	{name: "mixed", text: graphML("", "directed", `<node id="c"/><edge source="a" target="b"/><edge source="b" target="c" directed="false"/>`), want: "d | a b c | a>b b>c c>b"},
	{name: "yEd", text: graphML(`<key id="d" for="node" yfiles.type="nodegraphics"/>`, "directed", `<node id="c"><data key="d"><y:Shape>x</y:Shape></data></node>`), want: "d | a b c |"},
	{name: "Latin-1", text: "<?xml version=\"1.0\" encoding=\"ISO-8859-1\"?><graphml><graph><node id=\"\xe9\"/></graph></graphml>", want: "u | é |"},
	{name: "nested", text: graphML("", "directed", `<node id="c"><graph/></node>`), refusal: "file:2: a second or nested graph"},
	{name: "hyperedge", text: graphML("", "directed", `<hyperedge/>`), refusal: "file:2: hyperedges"},
	{name: "unknown node", text: graphML("", "directed", `<edge source="a" target="c"/>`), refusal: `file:2: ... "c"`},
	{name: "cut short", text: "<graphml><graph>\n<node id='a'/>", refusal: "file:2: the file ends within <graph>"},
	{name: "crossed tags", text: "<graphml><graph></graphml>", refusal: "</graphml> closes <graph>"},
	{name: "entity", text: `<!DOCTYPE graphml [<!ENTITY e "x">]><graphml>&e;</graphml>`, refusal: "broken XML"},
	{name: "deep", text: "<graphml>" + strings.Repeat("<a>", 200), refusal: "nested over the limit"},
}

var gexfExamples = []example{
	{
		name: "attributes", want: abcWeighted + " | club=1,0,0 | label=A,A,",
		text: `<gexf><graph><attributes class="node"><attribute id="0" title="club"><default>0</default></attribute></attributes>
		<nodes><node id="a" label="A"><attvalues><attvalue for="0" value="1"/></attvalues><viz:position x="1"/></node><node id="b" label="A"/><node id="c"/></nodes>
		<edges><edge source="a" target="b" weight="3.0"/><edge source="b" target="c"/></edges></graph></gexf>`,
	},
	{
		name: "mutual", want: "d | a b c | a>b b>c c>b",
		text: `<gexf><graph defaultedgetype="directed"><edge source="a" target="b"/><edge source="b" target="c" type="mutual"/></graph></gexf>`,
	},
	{
		name: "changing weight", refusal: "changes over time", advice: "`simple`", want: "u | a b | a-b",
		text: `<gexf><graph><edge source="a" target="b"><attvalue for="weight" value="1"/><attvalue for="weight" value="2"/></edge></graph></gexf>`,
	},
	{name: "hierarchy", text: `<gexf><graph><node id="a"><nodes><node id="b"/></nodes></node></graph></gexf>`, refusal: "nested"},
}

func TestMatrix(t *testing.T)       { runExamples(t, matrixExamples) }
func TestMatrixMarket(t *testing.T) { runExamples(t, mtxExamples) }
func TestPajek(t *testing.T)        { runExamples(t, pajekExamples) }
func TestGML(t *testing.T)          { runExamples(t, gmlExamples) }
func TestGraphML(t *testing.T)      { runExamples(t, graphMLExamples) }
func TestGEXF(t *testing.T)         { runExamples(t, gexfExamples) }
