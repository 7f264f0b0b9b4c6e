// Package planted draws graphs with known blocks, to check the ways of finding them.
package planted

import (
	"math"

	"github.com/graphspace/graphspace/internal/random"
	"github.com/graphspace/graphspace/pkg/graph"
)

// Graph draws a graph whose blocks have the given sizes, and whose pairs hold
// means[r][s] edges on average. It tries every pair, so it is for small graphs.
func Graph(space graph.Space, sizes []int, means [][]float64, seed uint64) (g *graph.Graph, blocks []uint32) {
	rng := random.For(seed, random.Output, 0)
	for r, size := range sizes {
		for range size {
			blocks = append(blocks, uint32(r))
		}
	}
	rng.Shuffle(blocks)
	trials := int64(1)
	if space.Multi {
		trials = 1 << 40 // a binomial law that is Poisson's
	}
	var list graph.EdgeList
	for u, r := range blocks {
		for v, s := range blocks {
			if u < v || u > v && space.Directed || u == v && space.Loops {
				list.Add(uint32(u), uint32(v), rng.Binomial(trials, means[r][s]/float64(trials)))
			}
		}
	}
	g = new(graph.Graph)
	list.Build(g, len(blocks), space)
	g.Sort()
	return g, blocks
}

// Means returns the means of so many blocks that differ only in within and between.
func Means(blocks int, within, between float64) [][]float64 {
	means := make([][]float64, blocks)
	for r := range means {
		for range blocks {
			means[r] = append(means[r], between)
		}
		means[r][r] = within
	}
	return means
}

// NMI is the mutual information of two partitions over their mean entropy: 1 if they are the same.
func NMI(a, b []uint32) float64 {
	joint := make([]graph.Pair, len(a))
	for u := range a {
		joint[u] = graph.PairOf(a[u], b[u])
	}
	apart := entropy(a) + entropy(b)
	if apart == 0 {
		return 1
	}
	return 2 * (apart - entropy(joint)) / apart
}

func entropy[T comparable](labels []T) (h float64) {
	counts := make([]float64, len(labels))
	for _, class := range graph.Classes(labels) {
		counts[class]++
	}
	for _, count := range counts {
		if p := count / float64(len(labels)); p > 0 {
			h -= p * math.Log(p)
		}
	}
	return h
}
