package graphio_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/graphio"
)

const (
	swappedPajek   = "*Vertices 2\n1 2\n2 1"
	swappedGraphML = `<graphml><graph><node id="1"><data key="name">2</data></node><node id="2"><data key="name">1</data></node></graph></graphml>`
	shiftedGML     = `graph [ node [ id 0 label 2 ] node [ id 1 label 3 ] node [ id 2 label 1 ] edge [ source 0 target 1 ] ]`
)

var matchingExamples = []example{
	{name: "networkx's GML", text: fixtureText("nx-labels.gml"), nodes: fixtureText("nx-labels-blocks.csv"), want: "u | 0 1 2 3 4 5 | 0-2 0-4 0-5 1-3 1-5 2-4 3-5 | block=B,A,B,A,B,A | label=4,1,5,2,6,3"},
	{name: "networkx's Pajek", text: fixtureText("nx-labels.net"), blocks: fixtureText("nx-labels-blocks.csv"), want: "u | 1 2 3 4 5 6 | 1-3 1-5 1-6 2-4 2-6 3-5 4-6 | blocks=B,A,B,A,B,A | label=4,1,5,2,6,3"},
	{name: "ids alone fit", text: shiftedGML, nodes: "id,k\n0,a\n1,b\n2,c", want: "u | 0 1 2 | 0-1 | k=a,b,c | label=2,3,1"},
	{name: "the file's ids", text: swappedPajek, nodes: "fileid,k\n1,a\n2,b", want: "u | 1 2 | | k=a,b | label=2,1"},
	{name: "as the blocks command writes", text: swappedPajek, blocks: "id,block\n1,0\n2,1", refusal: "rename it label or fileid"},
	{name: "ids and names", text: swappedGraphML, nodes: "id,k\n1,a\n2,b", refusal: "rename it name or fileid"},
	{name: "a column of names", text: swappedGraphML, nodes: "name,k\n1,a\n2,b", want: "u | 1 2 | | k=b,a | name=2,1"},
	{name: "a second column decides", text: swappedPajek, nodes: "id,label,k\n1,2,a\n2,1,b", want: "u | 1 2 | | id=1,2 | k=a,b | label=2,1"},
	{name: "edges by label", text: "x y", nodes: "Id,Label,k\n0,y,a\n1,x,b\n2,z,c", want: "u | x y z | x-y | Id=1,0,2 | k=b,a,c"},
	{name: "labels that look like ids", text: "1 2", nodes: "id,label\n1,2\n2,1\n3,3", want: "u | 1 2 3 | 1-2 | label=2,1,3"},
	{name: "a table's own numbers", text: "*Vertices 2\n1 a\n2 b", nodes: "id,name\n1,b\n2,a", want: "u | 1 2 | | id=2,1 | label=a,b"},
	{name: "labels that are classes", text: "*Vertices 2\n1 1\n2 2", nodes: "id,label\n1,2\n2,2", want: "u | 1 2 | | label=2,2"},
	{name: "labels with no header", text: "*Vertices 2\n1 a\n2 b", blocks: "a red\nb blue", want: "u | 1 2 | | blocks=red,blue | label=a,b"},
	{name: "row numbers before labels", text: "*Vertices 2\n1 a\n2 b", blocks: ",node,club\n0,b,x\n1,a,y", want: "u | 1 2 | | blocks=y,x | label=a,b"},
	{name: "spellings", text: "a b", nodes: "id,k\na,North\nb,north.", want: "u | a b | a-b | k=North,north.", note: `"North" and "north." are different values`},
	{name: "neither fits all", text: shiftedGML, nodes: "id,k\n1,a\n2,b\n3,c\n4,d", refusal: "labels (3 of 4 rows) and their ids (2)"},
	{name: "a label that is an id", text: shiftedGML, nodes: "label,k\n0,a\n2,b\n3,c", refusal: `nodes:2: "0" is a node's id`, advice: "`no-isolates`", want: "u | 0 1 | 0-1 | k=b,c | label=2,3"},
	{name: "shared label", text: "*Vertices 3\n1 a\n2 a\n3 b", nodes: "name,k\na,1\nb,2", refusal: `several nodes have the label "a"`},
	{name: "counted from 0", text: "1 2\n2 3", nodes: "id,k\n0,a\n1,b\n2,c", refusal: "from 0 ... from 1"},
	{name: "no footnote", text: "a b", nodes: "id,k\na,1\nb,\nc,", want: "u | a b c | a-b | k=1,,"},
	{name: "a footnote all the same", text: "a b", nodes: "id,k\na,1\nb,\nSource: census,", refusal: "footnote"},
}

var isolateExamples = []example{
	{name: "side by ids", text: fixtureText("bip-edges.csv"), nodes: fixtureText("bip-nodes-isolate.csv"), flags: "`bipartite`", want: "u | c10' c11' c12' c13' c8' c9' p0 p1 p2 p3 p4 p5 p6 p7 | ..."},
	{name: "side by an attribute", text: "a x\nb y", nodes: "id,k\na,bee\nb,bee\nx,herb\ny,herb\nc,bee\nz,herb", flags: "`bipartite`", want: "u | a b c x' y' z' | ...", note: `second side, like`},
	{name: "traits that disagree", text: "p1 c1\np2 c2", nodes: "id,k\np1,1\np2,2\nc1,\nc2,\nc3,3", flags: "`bipartite`", refusal: `"c3" is on neither side`},
	{name: "dropped from a table", text: "a b", nodes: "id,k\nc,3\na,1\nb,2", flags: "`bipartite` `no-isolates`", want: "u | a b' | a-b | k=1,2", note: "Left out 1 node"},
	{name: "dropped with their rows", text: "from to weight\n0 0 1\n1 2 2\n2 3 0", flags: "`no-loops` `no-isolates`", want: "um | 1 2 | 1-2:2", note: "Dropped 2 nodes without an edge"},
	{name: "dropped with their sides", text: "*Vertices 4 2\n2 b\n*Edges\n2 4", flags: "`no-isolates`", want: "u | 2 4' | 2-4 | label=b,"},
	{name: "dropped from all snapshots", text: "% sym positive\n% 2 5 5\n2 3 1 1\n3 5 1 2", flags: "`no-isolates` `window` 1", want: "um | 2 3 5 | 2-3 / 3-5 /"},
	{name: "nothing left", text: "*Vertices 2", flags: "`no-isolates`", refusal: "no edges"},
}

func TestMatching(t *testing.T) { runExamples(t, matchingExamples) }
func TestIsolates(t *testing.T) { runExamples(t, isolateExamples) }

func TestWithoutIsolatesANetworkIsBareAndKeepsItsDistances(t *testing.T) {
	net := mustRead(t, "from,to,flow,distance\na,b,0,1\na,c,0,2\nb,c,5,3", "`no-isolates`")
	if want := (&graph.Distances{Pairs: []graph.Pair{graph.PairOf(0, 1)}, Values: []float64{3}}); !net.Bare || !reflect.DeepEqual(net.Distances, want) {
		t.Errorf("bare is %t, and the distances are %v", net.Bare, net.Distances)
	}
}

func TestNumbersInNodeTables(t *testing.T) {
	for table, want := range map[string][]float64{
		"id;m\na;52.000\nb;950":                {52000, 950},
		"id,m\na,\"52,000\"\nb,950":            {52000, 950},
		"id,m\na,\"1,234,567.5\"\nb,\"1,234\"": {1234567.5, 1234},
		"id,m\na,\"12,34,567\"\nb,1":           {1234567, 1},
		"id;m\na;1.234.567\nb;1.234":           {1234567, 1234},
		"id;m\na;-1,5\nb;1.234,25":             {-1.5, 1234.25},
		"id;m\na;1\u202f234\nb;1'000":          {1234, 1000},
		"id;m;k\na;1.234;0,5\nb;5;1":           {1234, 5},
		"id;m;k\na;1,234;0,5\nb;5;1":           {1.234, 5},
		"id;m;k\na;1.234;0.5\nb;5;1":           {1.234, 5},
		"id;m;lat\na;1.234;52.520\nb;5;48.137": {1.234, 5},
		"id,m\na,1.234\nb,5":                   {1.234, 5},
		"id\tm\na\t1.230\nb\t5.000":            {1.23, 5},
		"id;m\na;0.125\nb;1.000":               {0.125, 1},
		"id;m\na;1.234\nb;5":                   nil,
		"id,m\na,52.000\nb,950":                nil,
		"id,m\na,\"1,234\"\nb,5":               nil,
		"id;m;k\na;52.000;0.5\nb;950;1":        nil,
		"id;m\na;1.5\nb;2,5":                   nil,
	} {
		net, err := example{text: "a b", nodes: table}.read(t, "")
		if err != nil {
			t.Fatal(err)
		}
		if got, err := net.Numbers("m", "mass"); !slices.Equal(got, want) {
			t.Errorf("%q gives %v and %v, want %v", table, got, err, want)
		}
	}
}

func TestNAIsMissingToAModel(t *testing.T) {
	net, err := example{text: "a b", nodes: "id,team,faith\na,red,None\nb,NA,Jain"}.read(t, "")
	if err != nil {
		t.Fatal(err)
	}
	_, err = net.Blocks("team")
	wantRefusal(t, err, `1 of 2 nodes have no block in "team" (first: "b")`, `"NA" marks a missing value`)
	if _, err := net.Blocks("faith"); err != nil {
		t.Error(err)
	}
}

func TestCoordinates(t *testing.T) {
	placed := func(crs, x, more string) string {
		return `graph [ crs "` + crs + `" node [ id 1 x ` + x + ` y 60 ` + more + ` ] ]`
	}
	const drawn = "r 0 g 0 b 0"
	for _, c := range []struct {
		example
		kind string
	}{
		{example{text: fixtureText("street-degrees.graphml")}, "degrees"},
		{example{text: placed("+proj=longlat +ellps=WGS84", "24", "")}, "degrees"},
		{example{text: placed("{'init': 'epsg:4326'}", "24", drawn)}, "degrees"},
		{example{text: placed("PROJCS[GEOGCS[EPSG:4326]]", "24", drawn)}, "plane"},
		{example{text: placed("EPSG:4087", "500000", "")}, "plane"},
		{example{text: placed("EPSG:4326", "24", ""), flags: "`coordinates` plane"}, "plane"},
		{example{text: placed("EPSG:4326", "24", drawn), nodes: "id,x,y\n1,2,3"}, "plane"},
		{example{text: placed("", "24", ""), flags: "`coordinates` degrees"}, "degrees"},
		{example{text: placed("", "24", "size 3")}, "plane"},
		{example{text: fixtureText("gephi-layout.graphml")}, "drawing"},
		{example{text: fixtureText("gephi-layout.graphml"), flags: "`coordinates` plane"}, "plane"},
		{example{text: "*Vertices 1", nodes: "Id,X,Y,Size,Color\n1,2,3,10,#000000"}, "drawing"},
	} {
		net, err := c.read(t, c.flags)
		if err != nil {
			t.Fatal(err)
		}
		kind := "plane"
		x, err := net.Numbers("x", "x")
		if longitudes, _ := net.Numbers("longitude", "longitude"); err != nil && strings.Contains(err.Error(), "drawing") {
			kind = "drawing"
		} else if slices.Equal(x, longitudes) {
			kind = "degrees"
		}
		if kind != c.kind {
			t.Errorf("%.80q with %q and %q is %s, want %s", c.text, c.flags, c.nodes, kind, c.kind)
		}
	}
	for text, refusal := range map[string]string{"plane": "the nodes lack them", "sphere": "plane or degrees"} {
		_, err := graphio.Read(strings.NewReader("a b"), "file", graphio.Options{Coordinates: text})
		wantRefusal(t, err, refusal)
	}
}
