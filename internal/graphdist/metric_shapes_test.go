package graphdist

import (
	"math"

	"github.com/graphspace/graphspace/internal/random"
	"github.com/graphspace/graphspace/pkg/graph"
)

// metricShape gives the edges that node u of n brings to a graph.
type metricShape struct {
	name  string
	edges func(u, n int, rng *random.Stream, add func(u, v int, weight int64))
}

func metricShapes() []metricShape {
	anyNode := func(n int, rng *random.Stream) int { return int(rng.Below(uint64(n))) }
	grid := func(weight func(*random.Stream) int64) func(int, int, *random.Stream, func(int, int, int64)) {
		return func(u, n int, rng *random.Stream, add func(u, v int, weight int64)) {
			side := int(math.Sqrt(float64(n)))
			add(u, u+side, weight(rng))
			if (u+1)%side != 0 {
				add(u, u+1, weight(rng))
			}
		}
	}
	return []metricShape{
		{"random", func(u, n int, rng *random.Stream, add func(u, v int, weight int64)) {
			for range 10 {
				add(u, anyNode(n, rng), 1)
			}
		}},
		{"hubs", func(_, n int, rng *random.Stream, add func(u, v int, weight int64)) {
			for range 10 {
				add(int(float64(n)*math.Pow(rng.Float64(), 2.5)), int(float64(n)*math.Pow(rng.Float64(), 2.5)), 1)
			}
		}},
		{"grid", grid(func(*random.Stream) int64 { return 1 })},
		{"grid with weights to 1e9", grid(func(rng *random.Stream) int64 { return int64(math.Pow(1e9, rng.Float64())) })},
		{"heavy path", func(u, _ int, _ *random.Stream, add func(u, v int, weight int64)) { add(u, u+1, 1e6) }},
		{"two halves and a bridge", func(u, n int, rng *random.Stream, add func(u, v int, weight int64)) {
			for range 6 {
				add(u, anyNode(n/2, rng)*2+u%2, 1)
			}
			if u == 0 {
				add(0, 1, 1)
			}
		}},
		{"linked cliques", func(u, n int, rng *random.Stream, add func(u, v int, weight int64)) {
			for v := u - u%5; v < u; v++ {
				add(u, v, 1)
			}
			if u%5 == 0 {
				add(u, anyNode(n/5, rng)*5, 1)
				add(u, anyNode(n/5, rng)*5, 1)
			}
		}},
		{"many components", func(u, n int, rng *random.Stream, add func(u, v int, weight int64)) {
			if rng.Float64() < 0.7 {
				add(u, anyNode(n, rng), 1)
			}
		}},
	}
}

// draw returns a graph of the shape, in which the given share of nodes gain an edge to a random other.
func (s metricShape) draw(n int, seed uint64, changed float64) *graph.Graph {
	rng := random.For(seed, random.Output, 0)
	var list graph.EdgeList
	add := func(u, v int, weight int64) {
		if u != v && v < n {
			list.Add(uint32(min(u, v)), uint32(max(u, v)), weight)
		}
	}
	for u := range n {
		s.edges(u, n, &rng, add)
	}
	for range int(math.Ceil(changed * float64(n))) {
		add(int(rng.Below(uint64(n))), int(rng.Below(uint64(n))), 1)
	}
	g := new(graph.Graph)
	list.Build(g, n, graph.Space{Multi: true})
	return g
}
