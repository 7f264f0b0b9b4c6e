package dynamic

import (
	"context"
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat/combin"

	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/internal/planted"
	"github.com/graphspace/graphspace/pkg/model/ensemble"
	"github.com/graphspace/graphspace/pkg/random"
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
	net := &graph.Network{Graph: g, Sides: f.Sides, Timeline: f.Timeline}
	e, err := fit(context.Background(), ensemble.Task{Network: net, Options: ensemble.Options{BlockCount: count}, Seed: seed, Threads: 1})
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
			if r != found[v] && (r == ensemble.Absent || name[r] != int(found[v])) {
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
