package dynamic

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat/combin"
	"pgregory.net/rapid"

	"github.com/graphspace/graphspace/internal/ensemble"
	"github.com/graphspace/graphspace/internal/planted"
	"github.com/graphspace/graphspace/internal/random"
	"github.com/graphspace/graphspace/pkg/graph"
)

func frame(space graph.Space, nodes, snapshots int) ensemble.Frame {
	return ensemble.Frame{Space: space, Nodes: nodes, Timeline: &graph.Timeline{Snapshots: snapshots, Window: 1}}
}

// chain is a model with equal blocks, in which a node stays with the given probability.
func chain(stay float64, connectivity [][]float64) *Estimate {
	q := len(connectivity)
	return &Estimate{
		Initial: slices.Repeat([]float64{1 / float64(q)}, q), Connectivity: Connectivity{connectivity},
		Transitions: planted.Means(q, stay, (1-stay)/float64(max(q-1, 1))),
	}
}

func build(t testing.TB, e *Estimate, f ensemble.Frame) ensemble.Model {
	t.Helper()
	if err := e.Check(f); err != nil {
		t.Fatal(err)
	}
	m, err := e.Build(f)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func simulate(t testing.TB, e *Estimate, f ensemble.Frame, seed uint64) (g *graph.Graph, blocks []uint32) {
	s, rng := build(t, e, f).Sampler(), random.For(seed, random.Output, 0)
	g = new(graph.Graph)
	s.Sample(g, &rng)
	g.Sort()
	return g, s.(*sampler).blocks
}

func mustFit(t testing.TB, g *graph.Graph, f ensemble.Frame, count int, seed uint64) *Estimate {
	t.Helper()
	return mustRun(t, g, f, ensemble.Task{Options: ensemble.Options{BlockCount: count}, Seed: seed, Threads: 1})
}

func mustRun(t testing.TB, g *graph.Graph, f ensemble.Frame, task ensemble.Task) *Estimate {
	t.Helper()
	task.Network = &graph.Network{Graph: g, Sides: f.Sides, Timeline: f.Timeline}
	e, err := fit(context.Background(), task)
	if err != nil {
		t.Fatal(err)
	}
	build(t, e.(*Estimate), f)
	return e.(*Estimate)
}

// errs are the share of misplaced nodes, and the root mean square errors of the
// connectivity and the transitions, under the one best naming of the blocks for all time.
type errs struct{ blocks, connectivity, transitions float64 }

func errorsOf(got, want *Estimate, truth []uint32) (best errs) {
	found, _ := got.Partition()
	q := want.blockCount()
	best.blocks = math.Inf(1)
	for _, name := range combin.Permutations(q, q) {
		var e errs
		for v, r := range truth {
			if r != ensemble.Absent {
				r = uint32(name[r])
			}
			if r != found[v] {
				e.blocks += 1 / float64(len(truth))
			}
		}
		for r := range q {
			for s := range q {
				e.transitions = math.Hypot(e.transitions, (got.Transitions[name[r]][name[s]]-want.Transitions[r][s])/float64(q))
				for t, matrix := range got.Connectivity {
					miss := matrix[name[r]][name[s]] - want.Connectivity.at(t)[r][s]
					e.connectivity = math.Hypot(e.connectivity, miss/float64(q)/math.Sqrt(float64(len(got.Connectivity))))
				}
			}
		}
		if e.blocks < best.blocks {
			best = e
		}
	}
	return best
}

var three = [][]float64{{0.45, 0.1, 0.05}, {0.1, 0.35, 0.1}, {0.05, 0.1, 0.25}}

func meanErrors(t testing.TB, nodes, snapshots, trials int) (mean errs) {
	want, f := chain(0.8, three), frame(graph.Space{}, nodes, snapshots)
	for seed := range uint64(trials) {
		g, truth := simulate(t, want, f, seed)
		e, n := errorsOf(mustFit(t, g, f, 3, seed), want, truth), float64(trials)
		mean = errs{mean.blocks + e.blocks/n, mean.connectivity + e.connectivity/n, mean.transitions + e.transitions/n}
	}
	return mean
}

func TestErrorsShrinkAsTheNetworkGrows(t *testing.T) {
	if testing.Short() {
		t.Skip("too slow for a short run")
	}
	small := meanErrors(t, 40, 3, 4)
	for _, size := range [][2]int{{160, 3}, {40, 24}} {
		large := meanErrors(t, size[0], size[1], 2)
		if large.blocks >= small.blocks || large.connectivity >= small.connectivity || large.transitions >= small.transitions/1.5 {
			t.Errorf("errors are %+v at %v, and %+v at [40 3]", large, size, small)
		}
	}
}

// BenchmarkErrors tabulates the errors by nodes and snapshots.
func BenchmarkErrors(b *testing.B) {
	for _, nodes := range []int{40, 80, 160} {
		for _, snapshots := range []int{3, 10, 30} {
			b.Run(fmt.Sprintf("n=%d/T=%d", nodes, snapshots), func(b *testing.B) {
				e := meanErrors(b, nodes, snapshots, b.N)
				b.ReportMetric(e.blocks, "misplaced")
				b.ReportMetric(e.connectivity, "connectivity-error")
				b.ReportMetric(e.transitions, "transition-error")
			})
		}
	}
}

func TestChoosesTheBlocksAndKeepsTheirNames(t *testing.T) {
	for i, c := range []struct {
		space    graph.Space
		stay     float64
		presence []float64
		means    [][]float64
	}{
		{graph.Space{}, 0.8, []float64{0.8, 1, 0, 0, 0.6, 0.9, 1, 1}, planted.Means(2, 0.6, 0.1)},
		{graph.Space{}, 1, nil, planted.Means(1, 0.1, 0)},
		{graph.Space{Directed: true, Loops: true}, 0.7, nil, planted.Means(4, 0.6, 0.05)},
		{graph.Space{}, 0.8, nil, planted.Means(3, 0.05, 0.6)},
		{graph.Space{Multi: true}, 0.8, nil, planted.Means(3, 5, 2)},
		// Nodes mostly change blocks, so only the connectivity can name them.
		{graph.Space{}, 0.2, nil, [][]float64{{0.7, 0.1}, {0.1, 0.4}}},
	} {
		want, f := chain(c.stay, c.means), frame(c.space, 60, 8)
		want.Presence = c.presence
		g, truth := simulate(t, want, f, uint64(i))
		got := mustFit(t, g, f, 0, 1)
		if got.blockCount() != len(c.means) || got.Dispersion != 0 || got.Faint {
			t.Errorf("case %d: %d blocks, dispersion %v, faint %v", i, got.blockCount(), got.Dispersion, got.Faint)
		} else if e := errorsOf(got, want, truth); e.blocks > 0.02 || e.transitions > 0.08 {
			t.Errorf("case %d: errors %+v", i, e)
		}
		if testing.Short() {
			break
		}
	}
}

// No snapshot pays for its own connectivity, but together they leave no doubt.
func TestFindsTheBlocksOfALongThinTimeline(t *testing.T) {
	if testing.Short() {
		t.Skip("too slow for a short run")
	}
	want, f := chain(0.98, planted.Means(3, 0.15, 0.01)), frame(graph.Space{}, 30, 50)
	g, truth := simulate(t, want, f, 1)
	if got := mustFit(t, g, f, 0, 1); got.blockCount() != 3 || got.SteadyICL <= got.ICL || errorsOf(got, want, truth).blocks > 0.1 {
		t.Errorf("%d blocks, with ICL %v, or %v if steady", got.blockCount(), got.ICL, got.SteadyICL)
	}
}

// EM often stops where the two faint blocks are one, and one draw in six from there has a block
// of a few nodes. The posterior itself has such a block only now and then.
func TestDrawnPathsLeaveMinorModes(t *testing.T) {
	if testing.Short() {
		t.Skip("too slow for a short run")
	}
	want, f := chain(0.85, [][]float64{{0.4, 0.03, 0.03}, {0.03, 0.25, 0.14}, {0.03, 0.14, 0.12}}), frame(graph.Space{}, 80, 5)
	starved := 0
	for seed := range uint64(30) {
		g, _ := simulate(t, want, f, seed)
		sizes := make([]int, 3)
		for _, r := range mustFit(t, g, f, 3, seed).Kept() {
			if r != ensemble.Absent {
				sizes[r]++
			}
		}
		if slices.Min(sizes) < g.Nodes()/10 {
			starved++
		}
	}
	if starved > 2 {
		t.Errorf("%d draws of 30 have a block of under a tenth of the nodes", starved)
	}
}

func TestThreadsDoNotChangeAFit(t *testing.T) {
	want, f := chain(0.8, three), frame(graph.Space{}, 30, 3)
	want.Presence = []float64{0.8}
	for seed := range uint64(2) {
		g, _ := simulate(t, want, f, seed)
		task := ensemble.Task{Options: ensemble.Options{BlockCount: 3 * int(seed)}, Seed: seed, Threads: 3}
		if !reflect.DeepEqual(mustRun(t, g, f, task), mustFit(t, g, f, task.Options.BlockCount, seed)) {
			t.Errorf("seed %d: the fits differ", seed)
		}
	}
}

func TestIsolatedNodesAreNotTakenForAbsent(t *testing.T) {
	for _, presence := range []float64{1, 0.6} {
		want, f := chain(1, [][]float64{{0.005}}), frame(graph.Space{}, 400, 2)
		if !testing.Short() {
			f.Timeline.Snapshots = 6
		}
		want.Presence = []float64{presence}
		g, _ := simulate(t, want, f, 1)
		got := mustFit(t, g, f, 1, 1)
		if mean := got.Connectivity[0][0][0]; math.Abs(got.presence(0)-presence) > 0.08 || math.Abs(mean/0.005-1) > 0.25 {
			t.Errorf("presence %v: got %v, with connectivity %v", presence, got.presence(0), mean)
		}
	}
}

func TestBipartiteBlocksKeepToTheirSides(t *testing.T) {
	want, f := &Estimate{
		BlockSides: []int{0, 0, 1, 1}, Initial: []float64{0.5, 0.5, 0.4, 0.6},
		Transitions:  [][]float64{{0.9, 0.1, 0, 0}, {0.1, 0.9, 0, 0}, {0, 0, 0.8, 0.2}, {0, 0, 0.2, 0.8}},
		Connectivity: Connectivity{{{0, 0, 0.7, 0.1}, {0, 0, 0.1, 0.6}, {0.7, 0.1, 0, 0}, {0.1, 0.6, 0, 0}}},
	}, frame(graph.Space{}, 60, 3)
	f.Sides = slices.Repeat([]uint8{0, 1}, 30)
	g, truth := simulate(t, want, f, 1)
	if got := mustFit(t, g, f, 0, 1); got.blockCount() != 4 || errorsOf(got, want, truth).blocks > 0.02 {
		t.Errorf("%d blocks", got.blockCount())
	}
}

// Any few edges give a model that reads back, holds the graph, and draws as many edges.
func TestAnySmallNetworkCanBeFitted(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		f := frame(rapid.SampledFrom(graph.Spaces()).Draw(rt, "space"), rapid.IntRange(2, 5).Draw(rt, "nodes"), rapid.IntRange(2, 4).Draw(rt, "snapshots"))
		size := f.Nodes * f.Timeline.Len()
		pairs, _ := pairsOf(chain(1, [][]float64{{1}}), f, make([]uint32, size))
		edges := rapid.SliceOfNDistinct(rapid.SampledFrom(pairs), 1, len(pairs), rapid.ID).Draw(rt, "edges")
		for i := range edges {
			edges[i].Weight = 1
			if f.Space.Multi {
				edges[i].Weight = rapid.SampledFrom([]int64{1, 2, 1e12}).Draw(rt, "weight")
			}
		}
		g, _ := graph.New(size, f.Space, edges)
		count := rapid.IntRange(0, f.Nodes).Draw(rt, "count")
		e, back := mustRun(t, g, f, ensemble.Task{Options: ensemble.Options{BlockCount: count}, Seed: 1, Threads: 1, Testing: true}), new(Estimate)
		text, err := json.Marshal(e)
		if err != nil || json.Unmarshal(text, back) != nil || !reflect.DeepEqual(e, back) {
			rt.Fatalf("%+v does not read back: %v", e, err)
		}
		blocks, _ := e.Partition()
		blocks = slices.DeleteFunc(blocks, func(r uint32) bool { return r == ensemble.Absent })
		if used := int(slices.Max(graph.Classes(blocks))) + 1; used != e.blockCount() || count > 0 && used != count {
			rt.Fatalf("asked for %d blocks, and %d of %d are used", count, used, e.blockCount())
		}
		m := build(t, e, f).(ensemble.Solved)
		for edge := range g.All() {
			if m.PairLaw(edge.From, edge.To).Mean() <= 0 {
				rt.Fatalf("the model cannot draw %v", edge)
			}
		}
		if sample, _ := simulate(t, e, f, 1); sample.Edges() != g.Edges() || sample.Check() != nil || int64(sample.Pairs()) > m.MaxPairs() {
			rt.Fatalf("a sample has %d edges on %d pairs, for %d", sample.Edges(), sample.Pairs(), g.Edges())
		}
	})
}
