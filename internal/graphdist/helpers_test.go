package graphdist

import (
	"math/rand/v2"

	"pgregory.net/rapid"

	"github.com/graphspace/graphspace/pkg/graph"
)

func graphOfEdges(t rapid.TB, nodes int, space graph.Space, edges []graph.Edge) *graph.Graph {
	t.Helper()
	g, err := graph.New(nodes, space, edges)
	if err != nil {
		t.Fatal(err)
	}
	return g
}

// drawShuffledGraph returns a graph of any space and density, whose rows are in no order.
func drawShuffledGraph(t *rapid.T, n int) *graph.Graph {
	space := rapid.SampledFrom(graph.Spaces()).Draw(t, "space")
	density := rapid.SampledFrom([]float64{0.01, 0.3, 0.003, 0.03, 0.1, 0.9, 1, 0}).Draw(t, "density")
	core, rng := rapid.IntRange(0, n/3).Draw(t, "core"), rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
	heaviest := rapid.SampledFrom([]int64{1, 3, 1000}).Draw(t, "heaviest")
	if !space.Multi {
		heaviest = 1
	}
	var list graph.EdgeList
	for _, cell := range rng.Perm(n * n) {
		u, v := cell/n, cell%n
		if (space.Directed || u <= v) && (space.Loops || u != v) && (rng.Float64() < density || max(u, v) < core && rng.IntN(4) > 0) {
			list.Add(uint32(u), uint32(v), 1+rng.Int64N(heaviest))
		}
	}
	g := new(graph.Graph)
	list.Build(g, n, space)
	return g
}

// componentLabels gives each node the least node of its component.
func componentLabels(g *graph.Graph) []uint32 {
	labels := make([]uint32, g.Nodes())
	for u := range labels {
		labels[u] = uint32(u)
	}
	for range labels {
		for e := range g.All() {
			least := min(labels[e.From], labels[e.To])
			labels[e.From], labels[e.To] = least, least
		}
	}
	return labels
}
