package measure

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/graphspace/graphspace/pkg/graph"
)

// skewedGraph draws both ends of each edge by weight (i+10)^−0.6, until it has
// the given number of pairs or, if it is nearly full, has tried long enough.
func skewedGraph(nodes, pairs int, space graph.Space) *graph.Graph {
	rng := rand.New(rand.NewPCG(1, 2))
	low, high := math.Pow(9.5, 0.4), math.Pow(float64(nodes)+9.5, 0.4)
	end := func() uint32 { return uint32(math.Pow(low+rng.Float64()*(high-low), 2.5) - 9.5) }
	var list graph.EdgeList
	g := new(graph.Graph)
	for round := 0; round < 30 && g.Pairs() < pairs; round++ {
		for range pairs - g.Pairs() {
			if u, w := end(), end(); u != w || space.Loops {
				list.Add(u, w, 1)
			}
		}
		list.Build(g, nodes, space)
	}
	if !space.Multi {
		g.Weights = nil
	}
	return g
}

func BenchmarkStatistics(b *testing.B) {
	directed := graph.Space{Directed: true}
	for _, shape := range []struct {
		name         string
		nodes, pairs int
		space        graph.Space
	}{
		{"tiny", 34, 78, graph.Space{}},
		{"flows", 62, 3600, graph.Space{Directed: true, Multi: true, Loops: true}},
		{"mail", 1005, 25_000, graph.Space{Directed: true, Loops: true}},
		{"1e3", 100, 1000, graph.Space{}},
		{"1e4", 1000, 10_000, graph.Space{}},
		{"1e5", 10_000, 100_000, graph.Space{}},
		{"1e6", 100_000, 1_000_000, graph.Space{}},
		{"1e6-directed", 100_000, 1_000_000, directed},
		{"1e7", 1_000_000, 10_000_000, graph.Space{}},
	} {
		b.Run(shape.name, func(b *testing.B) {
			g := skewedGraph(shape.nodes, shape.pairs, shape.space)
			b.Run("default", timeStatistics(g, "degree-variance", "reciprocity", "transitivity", "assortativity"))
			b.Run("triads", timeStatistics(g, Expand("triads")...))
			for _, s := range statistics[:len(statistics)-len(triadClasses)] {
				b.Run(s.Name, timeStatistics(g, s.Name))
			}
		})
	}
}

// timeStatistics includes the building of every form that they need.
func timeStatistics(g *graph.Graph, names ...string) func(*testing.B) {
	return func(b *testing.B) {
		chosen := make([]Statistic, len(names))
		for i, name := range names {
			chosen[i], _ = Lookup(name)
		}
		v := NewView(blocksInTurn(g.Nodes(), 10))
		sample := func() {
			v.Reset(g)
			for _, s := range chosen {
				s.Of(v)
			}
		}
		sample()
		for b.Loop() {
			sample()
		}
		b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N)/float64(g.Pairs()), "ns/edge")
	}
}
