package blocks

import (
	"math"

	"github.com/graphspace/graphspace/pkg/graph"
)

// bisect cuts in two each community where that raises modularity, and reports
// whether there was one. On a large graph two true communities often fuse early,
// and neither moves nor refinement can part them again.
func (s *leidenSearch) bisect(l *leidenLevel, communities []uint32) (cutAny bool) {
	count, inner := leidenRenumber(communities), l.inside(communities)
	x, halves := s.slowMode(inner, communities, count), make([]uint32, l.size())
	for u, c := range communities {
		halves[u] = 2*c + uint32(math.Float64bits(x[u])>>63)
	}
	cuts, totals := make([]float64, count), l.totals(halves, 2*count)
	for u, c := range communities {
		cuts[c] += (inner.within(uint32(u), communities) - inner.within(uint32(u), halves)) / 2
	}
	for u, c := range communities {
		if cuts[c] < s.resolution*l.scale*totals[2*c].pull(totals[2*c+1])*(1-1e-12) {
			cutAny = true
		} else {
			halves[u] = 2 * c
		}
	}
	copy(communities, graph.Classes(halves))
	return cutAny && s.ctx.Err() == nil
}

// slowMode returns, in each community, about the direction in which a random walk
// is slowest to mix. It averages random values over neighbours, and centres them.
func (s *leidenSearch) slowMode(inner *leidenLevel, communities []uint32, count int) []float64 {
	const steps = 30 // too few for the values to underflow
	x, next, degrees := make([]float64, inner.size()), make([]float64, inner.size()), make([]float64, inner.size())
	volumes, sums := make([]float64, count), make([]float64, count)
	for u, c := range communities {
		// Counting the node as its own neighbour keeps a bipartite walk from swinging.
		x[u], degrees[u] = s.rng.Float64()-0.5, 1+inner.within(uint32(u), communities)
		volumes[c] += degrees[u]
	}
	for step := 0; step < steps && s.ctx.Err() == nil; step++ {
		clear(sums)
		for u, c := range communities {
			sum, weights := x[u], inner.rowWeights(uint32(u))
			for i, v := range inner.row(uint32(u)) {
				sum += weights[i] * x[v]
			}
			next[u], sums[c] = sum/degrees[u], sums[c]+sum
		}
		for u, c := range communities {
			x[u] = next[u] - sums[c]/volumes[c]
		}
	}
	return x
}

// inside returns the edges that lie within communities.
func (l *leidenLevel) inside(communities []uint32) *leidenLevel {
	inner := &leidenLevel{masses: l.masses, offsets: make([]uint32, 1, len(l.offsets))}
	inner.targets, inner.weights = make([]uint32, 0, len(l.targets)), make([]float64, 0, len(l.targets))
	for u, own := range communities {
		for i := l.offsets[u]; i < l.offsets[u+1]; i++ {
			if v := l.targets[i]; communities[v] == own {
				inner.targets, inner.weights = append(inner.targets, v), append(inner.weights, l.weights[i])
			}
		}
		inner.offsets = append(inner.offsets, uint32(len(inner.targets)))
	}
	return inner
}
