// Package workload makes the graphs that the benchmarks use.
package workload

import (
	"math"
	"slices"

	"github.com/graphspace/graphspace/internal/random"
	"github.com/graphspace/graphspace/pkg/graph"
)

const blockCount = 10

// Skewed draws m edges on m/10 nodes, with both ends chosen by the weight (i + 10)^−0.6.
func Skewed(m int) []graph.Pair {
	cumulative, total := make([]float64, m/10), 0.0
	for i := range cumulative {
		total += math.Pow(float64(i+10), -0.6)
		cumulative[i] = total
	}
	rng := random.For(1, random.Output, 0)
	end := func() uint32 {
		u, _ := slices.BinarySearch(cumulative, rng.Float64()*total)
		return uint32(u)
	}
	pairs := make([]graph.Pair, m)
	for i := range pairs {
		pairs[i] = graph.PairOf(end(), end())
	}
	return pairs
}

// Blocks deals the nodes of an m-edge graph into ten equal blocks. They are
// interleaved, as real blocks are, and not ranges of nodes.
func Blocks(m int) []uint32 {
	blocks := make([]uint32, m/10)
	for u := range blocks {
		blocks[u] = uint32(u % blockCount)
	}
	return blocks
}

// Planted draws m edges on m/10 nodes, of which 55% stay within one of Blocks(m).
func Planted(m int) []graph.Pair {
	rng, n := random.For(2, random.Output, 0), uint64(m/10)
	pairs := make([]graph.Pair, m)
	for i := range pairs {
		u, v := rng.Below(n), rng.Below(n)
		if rng.Coin() {
			v += u%blockCount - v%blockCount
		}
		pairs[i] = graph.PairOf(uint32(u), uint32(v))
	}
	return pairs
}

// Graph builds the graph in the space, without the loops and repeats that it forbids.
func Graph(pairs []graph.Pair, space graph.Space) *graph.Graph {
	list := graph.EdgeList{Singles: slices.DeleteFunc(slices.Clone(pairs), func(p graph.Pair) bool { return !space.Loops && p.From() == p.To() })}
	g := new(graph.Graph)
	list.Build(g, len(pairs)/10, space)
	if !space.Multi {
		g.Weights = nil
	}
	g.Sort()
	return g
}
