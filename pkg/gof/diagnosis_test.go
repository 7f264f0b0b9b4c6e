package gof_test

import (
	"cmp"
	"context"
	"errors"
	"math"
	"reflect"
	"slices"
	"strconv"
	"testing"

	"github.com/graphspace/graphspace/internal/diagnosis"
	"github.com/graphspace/graphspace/internal/ensemble"
	"github.com/graphspace/graphspace/internal/planted"
	"github.com/graphspace/graphspace/pkg/gof"
	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/model"
)

func prepared(net *graph.Network, opts gof.Options) *gof.Experiment {
	opts.Samples = cmp.Or(opts.Samples, 99)
	return must(must(gof.NewRequest(net, opts)).Prepare())
}

func envelope(t *testing.T, d *gof.Diagnosis, name string) diagnosis.Envelope {
	t.Helper()
	i := slices.IndexFunc(d.Envelopes, func(e diagnosis.Envelope) bool { return e.Name == name })
	if i < 0 {
		t.Fatalf("there is no envelope %q", name)
	}
	return d.Envelopes[i]
}

// wantShares checks the graph's own distribution.
func wantShares(t *testing.T, d *gof.Diagnosis, name string, want map[float64]float64, rest float64) {
	t.Helper()
	e := envelope(t, d, name)
	for i, from := range e.From {
		near(t, name, e.Bands[i].Observed, want[from], 1e-12)
	}
	near(t, name+", the rest", e.Rest.Observed, rest, 1e-12)
}

func TestDiagnosisOfATriangleWithATail(t *testing.T) {
	net := network(5, graph.Space{}, [3]int64{0, 1, 1}, [3]int64{1, 2, 1}, [3]int64{0, 2, 1}, [3]int64{2, 3, 1})
	d := must(prepared(net, gof.Options{Model: "er"}).Diagnose(t.Context(), 0))
	wantShares(t, d, diagnosis.Degree, map[float64]float64{0: 0.2, 1: 0.2, 2: 0.4, 3: 0.2}, 0)
	wantShares(t, d, diagnosis.SharedPartners, map[float64]float64{0: 0.25, 1: 0.75}, 0)
	wantShares(t, d, diagnosis.PathLength, map[float64]float64{1: 0.4, 2: 0.2}, 0.4)
	// By falling degree, the nodes are 2, 0, 1, 3 and 4.
	if want := []float32{0, 1, 1, 1, 0, 1, 0, 1, 0, 0, 1, 1, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0}; !slices.Equal(d.Matrix.Observed, want) {
		t.Errorf("the matrix is %v", d.Matrix.Observed)
	}
	if len(d.Surplus.Pairs) != 4 || d.Surplus.Pairs[0] != (diagnosis.Misfit{From: 2, To: 3, Observed: 1, Expected: 0.4}) || d.Deficit.Pairs != nil {
		t.Errorf("the misfits are %v and %v", d.Surplus, d.Deficit)
	}
}

func TestDiagnosisIgnoresThreadsAndFindsAPlantedPair(t *testing.T) {
	for _, space := range graph.Spaces() {
		// Two nearly full blocks, with one pair between them and one gap in the second.
		var edges [][3]int64
		for pair := range int64(16 * 16) {
			if u, v := pair/16, pair%16; u < v && u%2 == v%2 && (u != 3 || v != 9) || u == 4 && v == 7 {
				edges = append(edges, [3]int64{u, v, 1})
			}
		}
		blocks := each(16, func(u int) uint32 { return uint32(u % 2) })
		for _, name := range []string{"sbm", "dcsbm"} {
			e := prepared(network(16, space, edges...), gof.Options{Model: name, Blocks: blocks})
			d := must(e.Diagnose(t.Context(), 1))
			if !reflect.DeepEqual(d, must(e.Diagnose(t.Context(), 2))) {
				t.Errorf("%s, %v: two threads give another diagnosis", name, space)
			}
			if !slices.Equal(d.Matrix.Borders, []int{0, 8}) || d.History != nil || d.Decay != nil {
				t.Errorf("%s, %v: the blocks start at %v", name, space, d.Matrix.Borders)
			}
			if name != "sbm" {
				continue
			}
			if worst := d.Surplus.Pairs[0]; worst.From != 4 || worst.To != 7 || math.Abs(worst.Expected-1.0/64) > 1e-12 {
				t.Errorf("%v: the worst pair is %v", space, worst)
			}
			if space == (graph.Space{}) {
				if gaps := d.Deficit.Pairs; len(gaps) != 1 || gaps[0].From != 3 || gaps[0].To != 9 || d.Surplus.Tied != 0 {
					t.Errorf("the gaps are %v", gaps)
				}
			}
		}
	}
}

func TestTiesAreCountedAndLargeGraphsBinned(t *testing.T) {
	g, _ := planted.Graph(graph.Space{Directed: true}, []int{330}, [][]float64{{0.005}}, 1)
	e := prepared(&graph.Network{Graph: g}, gof.Options{Model: "er"})
	d := must(e.Diagnose(t.Context(), 0))
	if got := len(d.Surplus.Pairs) + d.Surplus.Tied; got != g.Pairs() {
		t.Errorf("%d of %d equally unlikely pairs are listed or tied", got, g.Pairs())
	}
	for _, cells := range [][]float32{d.Matrix.Observed, d.Matrix.Sample, d.Matrix.Mean} {
		var edges float64
		for _, x := range cells {
			edges += float64(x)
		}
		near(t, "edges in the matrix", edges, float64(g.Edges()), 1e-3)
		if len(cells) != 110*110 {
			t.Errorf("the matrix has %d cells", len(cells))
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := e.Diagnose(ctx, 0); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled diagnosis gives %v", err)
	}
}

func TestBandsCoverATrueModel(t *testing.T) {
	const trials = 100
	if testing.Short() {
		t.Skip("it diagnoses many graphs")
	}
	spec := blockSpec(40, []int64{200}, 0)
	outside, points := 0, 0
	for i, net := range draw(t, spec, trials) {
		d := must(prepared(net, gof.Options{Given: spec, Seed: uint64(i)}).Diagnose(t.Context(), 1))
		for _, b := range envelope(t, d, diagnosis.PathLength).Bands[:3] {
			points++
			if b.Observed < b.Low || b.Observed > b.High {
				outside++
			}
		}
		near(t, "coverage", d.Coverage, 0.95, 1e-12)
	}
	if share := float64(outside) / float64(points); share == 0 || share > 0.1 {
		t.Errorf("%d of %d points lie outside their bands", outside, points)
	}
}

func TestFlowAgainstDistance(t *testing.T) {
	// Places on a line, with 720/d edges each way between those d apart.
	var edges [][3]int64
	for pair := range int64(49) {
		if u, v := pair/7, pair%7; u != v {
			edges = append(edges, [3]int64{u, v, 720 / max(u-v, v-u)})
		}
	}
	net := network(7, graph.Space{Directed: true, Multi: true}, edges...)
	net.Attributes = []graph.Attribute{{Name: "x", Values: each(7, strconv.Itoa)}, {Name: "y", Values: slices.Repeat([]string{"0"}, 7)}}
	decay := must(prepared(net, gof.Options{Model: "gravity"}).Diagnose(t.Context(), 0)).Decay
	// The four bins hold the distances 1; 2; 3; and 4 to 6, which 3, 2 and 1 pairs have.
	for i, want := range [][2]float64{{1, 720}, {2, 360}, {3, 240}, {28.0 / 6, (3*180 + 2*144 + 120) / 6.0}} {
		near(t, "distance", decay.Distances[i], want[0], 1e-9)
		near(t, "edges on a pair", decay.PerPair[i].Observed, want[1], 1e-9)
		near(t, "the model's edges on a pair", decay.PerPair[i].Median, want[1], 10)
	}
	if len(decay.Flows) != 42 {
		t.Errorf("there are %d flows", len(decay.Flows))
	}
}

func TestLabelFreeModelHasNoPairs(t *testing.T) {
	g, _ := planted.Graph(graph.Space{}, []int{30}, [][]float64{{0.3}}, 1)
	d := must(prepared(&graph.Network{Graph: g}, gof.Options{Model: "ba"}).Diagnose(t.Context(), 0))
	if len(d.Envelopes) != 3 || d.Matrix != nil || d.Surplus != nil || d.Deficit != nil {
		t.Errorf("got %+v", d)
	}
}

func TestHistoryHasTheFittedBlocks(t *testing.T) {
	// Two cliques of 8 in three snapshots; node 0 changes over in the last.
	var edges [][3]int64
	for pair := range int64(3 * 256) {
		snapshot, u, v := pair/256, pair/16%16, pair%16
		if moved := snapshot == 2 && u == 0; u < v && (u%2 == v%2) != moved {
			edges = append(edges, [3]int64{16*snapshot + u, 16*snapshot + v, 1})
		}
	}
	net := network(48, graph.Space{}, edges...)
	net.Timeline = &graph.Timeline{Snapshots: 3, Start: 10, Window: 5}
	h := must(prepared(net, gof.Options{Model: "dynamic-sbm", Fitting: model.Options{BlockCount: 2}}).Diagnose(t.Context(), 0)).History
	rows := make(map[[3]uint32]int)
	for row := range slices.Chunk(h.Blocks, 3) {
		rows[[3]uint32(row)]++
	}
	if rows[[3]uint32{0, 0, 0}]+rows[[3]uint32{1, 1, 1}] != 15 || len(rows) != 3 || slices.Contains(h.Blocks, ensemble.Absent) ||
		!slices.Equal(h.Starts, []string{"10", "15", "20"}) {
		t.Errorf("the history is %v", h)
	}
}
