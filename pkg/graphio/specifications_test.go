package graphio_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/graphspace/graphspace/pkg/graphio"
)

func fixtureText(name string) string {
	text, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		panic(err)
	}
	return string(text)
}

const fourLabelled = " | label=a,b,c,d"

var relationExamples = []example{
	{name: "matrices", text: fixtureText("two-relations.paj"), refusal: `3 relations: "advice", "boss", "friend"; choose one with ` + "`relation`"},
	{name: "by name", text: fixtureText("two-relations.paj"), flags: "`relation` Friend", want: "d | 1 2 3 4 | 1>2 2>1 3>4" + fourLabelled, note: "Read 1 of the file's 3 relations"},
	{name: "by number", text: fixtureText("two-relations.paj"), flags: "`relation` 3", want: "d | 1 2 3 4 | 1>2" + fourLabelled},
	{name: "together", text: fixtureText("two-relations.paj"), flags: "`relation` all", want: "dm | 1 2 3 4 | 1>2:3 1>3 2>1 2>3 3>4:2" + fourLabelled},
	{name: "unknown", text: fixtureText("two-relations.paj"), flags: "`relation` foe", refusal: `"foe" ... "advice", "boss"`},
	{name: "a symmetric matrix among arcs", text: "*Vertices 2\n*Arcs :1\n1 2\n*Matrix :2\n0 1\n1 0\n*Arcs :3\n2 1", flags: "`relation` 2", want: "u | 1 2 | 1-2"},
	{name: "edges among arcs", text: "*Vertices 3\n*Arcs :1\n1 3\n*Edgeslist :2\n2 1 3\n*Arcs :3\n2 1", flags: "`relation` 2", want: numbered},
	{
		name: "on each line", flags: "`relation` b", want: "d | 1 2 3 | 2>3 3>1",
		text: "*Vertices 3\n*Arcs :1 \"a\"\n*Arcs :2 \"b\"\n*Arcs\n1: 1 2\n2: 2 3\n" + strings.Repeat("1 3 1\n", 50) + "2: 3 1",
	},
	{name: "only one", text: "*Vertices 2\n*Edges :1 \"a\"\n1 2\n*Edges :2", want: "u | 1 2 | 1-2"},
	{name: "none in Pajek", text: "*Vertices 2\n*Edges\n1 2", flags: "`relation` 1", refusal: "names none"},
	{name: "none in a list", text: "a b", flags: "`relation` all", refusal: "names none"},
}

var pajekTextExamples = []example{
	{name: "title", text: fixtureText("pajek-title.net"), want: numbered + " | label=a,b,c", note: `Skipped the title "Friends in class 3b"`},
	{name: "edges are no titles", text: "1 2\n*Vertices 2", flags: "`format` pajek", refusal: "file:1: ... outside any section"},
	{name: "titles alone", text: "a b", flags: "`format` pajek", refusal: `"*Vertices"`},
	{name: "signs", text: fixtureText("pajek-negative.net"), refusal: "file:6: weight -1", advice: "`simple`", want: "d | 1 2 3 | 1>2 1>3 2>1 | label=a,b,c"},
	{name: "signs described", text: fixtureText("pajek-negative.net"), flags: "`any`", want: "d | 1 2 3 | 1>2 1>3 2>1 | label=a,b,c"},
	{name: "multiple lines", text: "*Vertices 2\n*Edges\n1 2\n1 2", want: "um | 1 2 | 1-2:2"},
}

var parallelExamples = []example{
	{name: "GML", text: fixtureText("repeat.gml"), want: "um | 0 1 2 | 0-1:2 1-2"},
	{name: "GraphML", text: fixtureText("street-parallel.graphml"), want: "dm | 1 2 3 4 | 1>2:2 2>1 2>3 3>4 4>1"},
	{name: "stray", text: "graph [" + path(200, "edge [ source %d target %d ]") + "edge [ source 0 target 1 ] ]", want: "u | ...", note: "stray duplicates"},
	{name: "rare, with ids", text: "<graphml><graph edgedefault='directed'>" + path(200, "<edge id='0' source='%d' target='%d'/>") + "<edge id='1' source='0' target='1'/></graph></graphml>", want: "dm | ..."},
	{name: "an edge's direction", text: fixtureText("gephi-mixed.gml"), want: "d | 1 2 3 | 1>2 2>3 3>2"},
	{name: "only edges have one", text: gmlNodes + "edge [ source 2 target 1 directed 1 ] ]", want: "d | 1 2 3 | 2>1"},
	{name: "the graph's comes last", text: gmlNodes + "edge [ source 2 target 1 ] edge [ source 2 target 3 directed 0 ] directed 1 ]", want: "d | 1 2 3 | 2>1 2>3 3>2"},
	{name: "Python's Latin-1", text: fixtureText("latin1-label.graphml"), want: "u | b c é | b-c b-é"},
}

// dynamicGEXF has the edges a-b and b-c with the given ends of their tags.
func dynamicGEXF(graph, ab, bc string) string {
	return `<gexf><graph mode="dynamic" ` + graph + `<edge source="a" target="b" ` + ab + `</edge><edge source="b" target="c" ` + bc + `</edge></graph></gexf>`
}

const eachStep = "`window` 1"

var gexfTimeExamples = []example{
	{name: "default weight", text: fixtureText("gexf-all-weights-one.gexf"), want: abc, note: `not used: "amount"`},
	{name: "weight in both places", text: fixtureText("gexf-weight-override.gexf"), want: "um | a b c | a-b:2 b-c:3"},
	{
		name: "the attribute overrides", want: abcWeighted,
		text: dynamicGEXF(`><attributes class="edge"><attribute id="7" title="Weight"><default>9</default></attribute></attributes>`,
			`weight="5"><attvalue for="7" value="3" end="1"/><attvalue for="7" value="3" start="2"/>`, `weight="1">`),
	},
	{name: "start only", text: fixtureText("gexf-start-only.gexf"), flags: eachStep, want: "u | a b c | a-b / a-b b-c / a-b a-c b-c /"},
	{name: "spells", text: fixtureText("gexf-spells.gexf"), flags: eachStep, want: "u | a b c | a-b / a-b b-c /"},
	{name: "once in a window", text: fixtureText("gexf-spells.gexf"), flags: "`window` 5", want: abc + " /"},
	{name: "end only, and always", text: dynamicGEXF(`start="1" end="3">`, `end="2">`, `>`), flags: eachStep, want: "u | a b c | a-b b-c / a-b b-c / b-c /"},
	{name: "open ends", text: dynamicGEXF(">", `start="0.1" endopen="0.2">`, `start="0.2" endopen="0.3">`), flags: "`window` 0.1", want: abThenBC},
	{name: "lists", text: dynamicGEXF(">", `timestamps="&lt;[1, 3]>">`, `intervals="&lt;[-Infinity, 1]; [2, 3)>">`), flags: eachStep, want: "u | a b c | a-b b-c / b-c / a-b /"},
	{name: "spells override", text: dynamicGEXF(">", `start="0"><spells><spell start="1" end="1"/></spells>`, `timestamp="2">`), flags: eachStep, want: abThenBC},
	{name: "times of nodes", text: dynamicGEXF(`><node id="a" start="1" end="1"/><node id="b"/><node id="c" start="2"/>`, ">", ">"), flags: eachStep, want: abThenBC},
	{name: "nodes that come and go", text: dynamicGEXF(`><node id="a" timestamps="[1,3]"/>`, ">", ">"), flags: eachStep, refusal: "comes and goes"},
	{name: "attribute", text: dynamicGEXF(">", `><attvalue for="time" value="1"/>`, `><attvalue for="time" value="2"/>`), flags: eachStep, want: abThenBC},
	{name: "weights and directions", text: dynamicGEXF(">", `start="1" weight="2">`, `start="2" type="directed">`), flags: eachStep, want: "dm | a b c | a>b:2 b>a:2 / a>b:2 b>a:2 b>c /"},
	{name: "backwards", text: dynamicGEXF(">", `start="2" end="1">`, ">"), flags: eachStep, refusal: `starts at "2"`},
	{name: "no times", text: dynamicGEXF(">", ">", ">"), flags: eachStep, refusal: "none has one"},
	{name: "day or month", text: dynamicGEXF(">", `start="01/02/2020">`, ">"), flags: "`window` 1d", refusal: "year first"},
	{
		name: "vast", flags: eachStep, refusal: "over the limit ... longer `window`",
		text: "<gexf><graph>" + strings.Repeat(`<edge source="a" target="b" start="1" end="99999"/>`, 300) + "</graph></gexf>",
	},
}

const ratedPairs = "u | L1 L2 L3 R1' R2' | L1-R1 L1-R2 L2-R1 L3-R1 L3-R2"

var konectExamples = []example{
	{name: "ratings", text: fixtureText("konect-rating.txt"), refusal: "holds ratings", advice: "`simple`", want: ratedPairs},
	{name: "ratings described", text: fixtureText("konect-rating.txt"), flags: "`any`", want: ratedPairs},
	{name: "ratings as counts", text: "% sym weighted\n1 2 3", refusal: "ratings", advice: "`multi`", want: "um | 1 2 | 1-2:3"},
	{name: "several ratings", text: "% asym multiweighted\n1 2 0\n1 2 0.5", flags: "`any`", want: "dm | 1 2 | 1>2:2"},
	{name: "dynamic", text: fixtureText("konect-dynamic.txt"), flags: "`simple`", want: "d | 1 2 3 4 | 3>4 4>1", note: "with 2 removals"},
	{name: "dynamic in windows", text: fixtureText("konect-dynamic.txt"), flags: "`window` 20", want: "d | 1 2 3 4 | 1>2 2>3 / 1>2 2>3 3>4 4>1 / 2>3 3>4 4>1 /"},
	{name: "removed the other way", text: "% sym dynamic\n2 1 -1 5\n1 2 +1 1\n2 3 +1 1\n1 3 -1 1", want: "u | 1 2 3 | 2-3", note: "Ignored 1 removal"},
	{name: "back within a window", text: "% sym dynamic\n1 2 1 1\n1 2 -1 2\n1 2 1 3", flags: "`window` 5", want: "u | 1 2 | 1-2 /"},
	{name: "other numbers", text: "% sym dynamic\n1 2 2 1", refusal: "other numbers"},
}

func TestRelations(t *testing.T)     { runExamples(t, relationExamples) }
func TestPajekText(t *testing.T)     { runExamples(t, pajekTextExamples) }
func TestParallelEdges(t *testing.T) { runExamples(t, parallelExamples) }
func TestGEXFTimes(t *testing.T)     { runExamples(t, gexfTimeExamples) }
func TestKONECT(t *testing.T)        { runExamples(t, konectExamples) }

// An edge is in a window if it exists at one of its steps, whichever format says so.
func TestLastingEdgesAreInTheWindowsThatTheyTouch(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		const steps = 12
		window := rapid.IntRange(1, 5).Draw(t, "window")
		gexf, konect := `<gexf><graph mode="dynamic">`, []string{}
		snapshots := make([][]string, (steps-1)/window+1)
		for v := 2; v < 6; v++ {
			exists := rapid.SliceOfN(rapid.Bool(), steps, steps).Draw(t, "exists")
			exists[0], exists[steps-1] = exists[0] || v == 2, exists[steps-1] || v == 2
			spells := ""
			for step, is := range exists {
				if was := step > 0 && exists[step-1]; is != was {
					konect = append(konect, fmt.Sprint(1, v, map[bool]int{true: 1, false: -1}[is], step))
				}
				if is {
					spells += fmt.Sprintf(`<spell start="%d" endopen="%d"/>`, step, step+1)
					snapshots[step/window] = slices.Compact(append(snapshots[step/window], fmt.Sprint("1-", v)))
				}
			}
			if spells != "" {
				gexf += fmt.Sprintf(`<edge source="1" target="%d"><spells>%s</spells></edge>`, v, spells)
			}
		}
		konect = append(rapid.Permutation(konect).Draw(t, "rows"), fmt.Sprint(7, 8, -1, steps-1)) // which sets the last time
		want := ""
		for _, edges := range snapshots {
			want += " " + strings.Join(append(edges, "/"), " ")
		}
		for _, text := range []string{gexf + "</graph></gexf>", "% sym dynamic\n" + strings.Join(konect, "\n")} {
			if got := sketch(mustRead(t, text, fmt.Sprint("`window` ", window))); !strings.HasSuffix(got, "|"+want) {
				t.Fatalf("got %s, want%s, from\n%s", got, want, text)
			}
		}
	})
}

func FuzzSpecifications(f *testing.F) {
	for i, e := range slices.Concat(relationExamples, pajekTextExamples, parallelExamples, gexfTimeExamples, konectExamples) {
		if o := options(e.flags); len(e.text) < 1000 {
			f.Add(e.text, uint8(0), uint8(o.Window), o.Relation, i%2 == 0)
		}
	}
	f.Fuzz(func(t *testing.T, text string, flags, window uint8, relation string, noIsolates bool) {
		if largeNumber.MatchString(text) {
			t.Skip()
		}
		opts := fuzzedOptions("", flags)
		opts.Window, opts.Relation, opts.NoIsolates = float64(window), relation, noIsolates
		net, err := graphio.Read(strings.NewReader(text), "file", opts)
		checkOutcome(t, net, err)
	})
}
