package graphio_test

import (
	"fmt"
	"io"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/graphio"
)

const (
	abThenBC = "u | a b c | a-b / b-c /"
	ownHead  = "# graphspace: undirected simple graph without loops\n# snapshots: 4 of 10 from 0\n# nodes: \"a\" \"b\" \"c\"\n"
)

// ring has a row for each edge of a ring of 30 nodes at each of three steps.
func ring(row func(step, u, v int) string) string {
	return lines(90, func(i int) string { return row(i/30, i%30, (i+1)%30) })
}

var timeExamples = []example{
	{name: "edges of windows", text: "a b 105\nb c 115\na c 114\na b 135", flags: "`window` 10", want: "u | a b c | a-b a-c / b-c / / a-b /", note: "Kept 1 snapshot without"},
	{name: "tenths", text: "a b 0\nb c 0.3\na c 0.2", flags: "`window` 0.1", want: "u | a b c | a-b / / a-c / b-c /"},
	{name: "microseconds", text: "a b 1700000000000000\na c 1700000000999999\nb c 1700000001000000", flags: "`window` 1e6", want: "u | a b c | a-b a-c / b-c /"},
	{name: "negative times", text: "a b -5\nb c 0", flags: "`window` 5", want: abThenBC, note: "of 5, from -5,"},
	{name: "zones", text: "a,b,2020-01-01T01:00+01:00\nb,c,2019-12-31T20:30:00.5-0500", flags: "`window` 1h", want: abThenBC, note: "from 2020-01-01T00:00:00Z"},
	{name: "some zones", text: "a,b,2020-01-01 10:00 UTC\nb,c,2020-01-01 11:00", flags: "`window` 1h", want: abThenBC, note: "taken as UTC"},
	{name: "blanks in a moment", text: "a b 2020-01-01 10:00:00\nb c 2020-01-01 10:00:00 -0100", flags: "`window` 1h `columns` source,target,time", want: abThenBC},
	{name: "moment first", text: "2020-01-01 11:00 AM a b\n2020-01-01 12:00 PM b c", flags: "`window` 1h", want: abThenBC},
	{name: "days", text: "u,v,met\na,b,2020-02-29\nb,c,1 Mar 2020", flags: "`window` 1d", want: abThenBC},
	{name: "compact days", text: "a b 20200131\nb c 20200201", flags: "`window` 1d", want: abThenBC, note: "read as dates"},
	{name: "compact moments", text: "a b 20200131T235900Z\nb c 20200201T000000Z", flags: "`window` 1m", want: abThenBC},
	{name: "day first", text: "b c 01/02/2020\na b 31/01/2020", flags: "`window` 1d", want: abThenBC, note: "day first"},
	{name: "month first", text: "a b 1/31/2020\nb c 2/1/2020", flags: "`window` 1d", want: abThenBC, note: "month first"},
	{name: "day or month", text: "a b 01/01/2020\nb c 01/02/2020", flags: "`window` 1d", refusal: "file:2: ... day or the month first"},
	{name: "day and month", text: "a b 13/01/2020\nb c 01/13/2020", flags: "`window` 1d", refusal: "file:2: ... line 1"},
	{name: "no such day", text: "a b 2021-02-28\nb c 2021-02-29", flags: "`window` 1d", refusal: `file:2: the time "2021-02-29"`},
	{name: "no time", text: "from,to,time\na,b,1\nb,c,", flags: "`window` 1", refusal: "file:3: the time is missing"},
	{name: "numbers and dates", text: "from,to,time\na,b,1\nb,c,2020-01-01", flags: "`window` 1d", refusal: "file:3: the times mix"},
	{name: "seconds for days", text: "a b 2020-01-01\nb c 2020-01-02", flags: "`window` 1", refusal: "whole days", advice: "`window` 1d", want: abThenBC},
	{name: "milliseconds", text: "a b 1700000000000\nb c 1700003600000", flags: "`window` 1h", refusal: "too large", advice: "`window` 3600000", want: abThenBC},
	{name: "a spreadsheet's days", text: "a b 43839\nb c 43840", flags: "`window` 1d", refusal: "all fall in one window"},
	{name: "spoilt times first", text: "1.000.000 1 2\n2.000.000 2 3", flags: "`window` 1", refusal: "first or the third"},
	{name: "too many", text: "a b 0\nb c 1e9", flags: "`window` 1", refusal: "over the limit ... `window` 20000 or longer"},
	{name: "endless", text: "a b -1e308\nb c 1e308", flags: "`window` 1", refusal: "over the limit"},

	{name: "named steps", text: "wave,ego,alter,n\n1,a,b,2\n2,b,c,1", flags: "`window` 1", want: "um | a b c | a-b:2 / b-c /"},
	{name: "two times", text: "from,to,start,end\na,b,1,9\nb,c,2,9", flags: "`window` 1", refusal: `"start" and "end"`, advice: "`columns` source,target,time,-", want: abThenBC},
	{name: "unknown name", text: "from,to,x\na,b,1\nb,c,2", flags: "`window` 1", refusal: "`window` needs", advice: "`columns` source,target,time", want: abThenBC},
	{name: "weights are no times", text: "from,to,weight\na,b,1\nb,c,2", flags: "`window` 1", refusal: "no column of times"},
	{name: "two columns", text: "a b\nb c", flags: "`window` 1", refusal: "no column of times"},
	{name: "columns without time", text: "a b 1\nb c 2", flags: "`window` 1 `columns` source,target", refusal: "no column of times", advice: "`columns` source,target,time", want: abThenBC},
	{name: "steps before words", text: "1 a b x\n2 b c y", flags: "`window` 1", want: abThenBC},
	{name: "steps first", text: ring(func(t, u, v int) string { return fmt.Sprint(t, u, v) }), flags: "`window` 1", want: "u | 0 1 2 ...", note: "time in column 1"},
	{name: "steps last", text: ring(func(t, u, v int) string { return fmt.Sprint(u, v, t) }), flags: "`window` 1", want: "u | 0 1 2 ...", note: "time in column 3"},
	{
		name: "steps first, behind a hub", text: lines(250, func(i int) string { return fmt.Sprint(0, 0, i+1) }) + path(250, "1 %d %d"), flags: "`window` 1",
		refusal: "first or the third", advice: "`columns` time,source,target", want: "u | 0 1 2 ...",
	},
	{
		name: "four numbers", text: "1 2 5 1000000000\n2 3 1 1000000001", flags: "`window` 1",
		refusal: "4 columns", advice: "`columns` source,target,weight,time", want: "um | 1 2 3 | 1-2:5 / 2-3 /",
	},
	{name: "KONECT", text: "% bip unweighted\n1 1 1 50\n2 1 1 60", flags: "`window` 10", want: "u | L1 L2 R1' | L1-R1 / L2-R1 /"},
	{name: "node table", text: "a b 1\nb c 2", nodes: "id,k\na,1\nb,2\nc,3\nd,4", flags: "`window` 1", want: "u | a b c d | a-b / b-c / | k=1,2,3,4"},
	{name: "Pajek", text: "*Vertices 2\n*Edges\n1 2", flags: "`window` 1", refusal: "format pajek"},
	{name: "matrix", text: ",a,b\na,0,1\nb,1,0", flags: "`window` 1", refusal: "looks like a matrix"},
	{name: "GML", text: `graph [ edge [ source "a" target "b" time 1 ] edge [ source "b" target "c" time 2 ] ]`, flags: "`window` 1", want: abThenBC},
	{name: "GML without times", text: `graph [ edge [ source "a" target "b" ] ]`, flags: "`window` 1", refusal: "attribute named time"},
	{
		name: "GEXF", text: `<gexf><graph><edge source="a" target="b" start="2020-01-01"/><edge source="b" target="c" start="2020-01-02"/></graph></gexf>`,
		flags: "`window` 1d", want: "u | a b c | a-b / a-b b-c /",
	},
	{name: "GEXF intervals", text: `<gexf><graph><edge source="a" target="b" start="1" end="3"/></graph></gexf>`, flags: "`window` 1", want: "u | a b | a-b / a-b / a-b /"},

	{name: "no repeat", text: "a b 1\na b 2\na b 3", flags: "`window` 1", want: "u | a b | a-b / a-b / a-b /", note: "Binary"},
	{name: "counts", text: "a b 1\na b 2\na b 3", flags: "`window` 2", want: "um | a b | a-b:2 / a-b /", note: "Counted snapshots"},
	{name: "binary", text: "a b 1\na b 2\na b 3", flags: "`window` 2 `simple`", want: "u | a b | a-b / a-b /"},
	{name: "duplicates", text: "a b 1\na b 3\na b 3", flags: "`window` 2", refusal: "in the snapshot from 3", advice: "`multi`", want: "um | a b | a-b / a-b:2 /"},
	{name: "stray duplicate", text: path(100, "n%d n%d 0") + "n0 n1 0\nn0 n1 1", flags: "`window` 1", want: "u | ...", note: "merged 1 repeated row"},
	{name: "both ways", text: "a b 1\nb a 1\nb c 2\nc b 2", flags: "`window` 1", want: abThenBC},
	{name: "late reply", text: "a b 1\nb a 2", flags: "`window` 1", want: "d | a b | a>b / b>a /"},
	{name: "changing order", text: path(20, "n%d n%d 0") + path(20, "n%[2]d n%[1]d 1"), flags: "`window` 1", refusal: "none within one snapshot", advice: "`undirected`", want: "u | ..."},
	{name: "weight 0 and loops", text: "from to weight time\na b 1 1\nc c 1 2\nb c 0 3", flags: "`window` 1 `no-loops`", want: "u | a b c | a-b / / /"},

	{name: "header", text: ownHead + "a\tb\t10\nb\tc\t20", want: "u | a b c | / a-b / b-c / /"},
	{name: "header and the same window", text: ownHead + "a\tb\t10", flags: "`window` 10", want: "u | a b c | / a-b / / /"},
	{name: "header and another window", text: ownHead + "a\tb\t0\nb\tc\t30", flags: "`window` 20", want: abThenBC},
	{name: "header, pooled", text: ownHead + "a\tb\t10\nb\tc\t20", flags: "`columns` source,target", want: abc, note: "pooled"},
	{name: "beyond the header", text: ownHead + "a\tb\t40", refusal: "beyond the snapshots"},
	{name: "broken header", text: strings.Replace(ownHead, "of 10", "of NaN", 1), refusal: "file:2: ... not a timeline"},
}

func TestTimes(t *testing.T) { runExamples(t, timeExamples) }

func TestParseWindow(t *testing.T) {
	for text, want := range map[string]float64{
		"0.5": 0.5, "20s": 20, "15m": 900, "1h30m": 5400, "250ms": 0.25, "1.5d": 129600, "2w": 1209600,
		"": 0, "0": 0, "-1h": 0, "1M": 0, "1y": 0, "h": 0, "NaN": 0, "1e308w": 0,
	} {
		if got, _, err := graphio.ParseWindow(text); got != want || (err != nil) != (want == 0) {
			t.Errorf("%q gives %g and %v, want %g", text, got, err, want)
		}
	}
}

func TestModelSuppliesTheWindows(t *testing.T) {
	model := graph.Timeline{Snapshots: 3, Start: 100, Window: 10}
	read := func(text string) (*graph.Network, error) {
		return graphio.Read(strings.NewReader(text), "file", graphio.Options{Timeline: &model})
	}
	for text, want := range map[string]string{
		"a b 119\nb c 120": "u | a b c | / a-b / b-c /",
		"a b 500\nb c 529": "u | a b c | a-b / / b-c /", // another period
	} {
		if net, err := read(text); err != nil || sketch(net) != want {
			t.Errorf("%q gives %v and %v, want %s", text, net, err, want)
		}
	}
	_, err := read("a b 100\nb c 130")
	wantRefusal(t, err, "the model has 3 snapshots of 10 from 100", "100 to 130")
}

func TestSnapshotsReadBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		timeline := &graph.Timeline{
			Snapshots: rapid.IntRange(1, 12).Draw(t, "snapshots"), Dates: rapid.Bool().Draw(t, "dates"),
			Start:  rapid.SampledFrom([]float64{0, -7.3, 1e-9, 20200131, 1577836800, 1577836800.123456, 1e12}).Draw(t, "start"),
			Window: rapid.SampledFrom([]float64{1, 0.1, 1. / 3, 0.01, 86400}).Draw(t, "window"),
		}
		space := rapid.SampledFrom(graph.Spaces()).Draw(t, "space")
		const n = 3
		var edges []graph.Edge
		for _, x := range rapid.SliceOfDistinct(rapid.Uint32Range(0, uint32(n*n*timeline.Snapshots-1)), rapid.ID).Draw(t, "edges") {
			e := graph.Edge{From: x / n, To: x/(n*n)*n + x%n, Weight: 1}
			if space.Multi {
				e.Weight += int64(x % 2)
			}
			if (space.Directed || e.From <= e.To) && (space.Loops || e.From != e.To) {
				edges = append(edges, e)
			}
		}
		g, err := graph.New(n*timeline.Snapshots, space, edges)
		if err != nil {
			t.Fatal(err)
		}
		net := &graph.Network{Graph: g, Timeline: timeline, IDs: rapid.SampledFrom([][]string{nil, {"7", "a b", "time"}}).Draw(t, "ids")}
		back := roundTrip(t, net, "edgelist")
		wantSame(t, back, net)
		if !reflect.DeepEqual(back.IDs, net.IDs) {
			t.Fatalf("the ids are %q", back.IDs)
		}
	})
}

func TestOnlyEdgeListsHoldSnapshots(t *testing.T) {
	net := mustRead(t, "a b 1\nb c 2", "`window` 1")
	for _, format := range graphio.WriteFormats()[1:] {
		wantRefusal(t, graphio.Write(io.Discard, net, format), format, "`format` edgelist")
	}
}
