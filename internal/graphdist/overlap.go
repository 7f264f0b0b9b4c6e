package graphdist

import (
	"github.com/graphspace/graphspace/internal/array"
	"github.com/graphspace/graphspace/pkg/graph"
)

// Matcher finds the pairs that two graphs share. The graphs must have the same
// nodes and direction. The zero value is ready; it is not for concurrent use.
type Matcher struct {
	at []uint32 // by node: one past its latest position among the first graph's targets
}

// Each calls f for every pair of both a and b, with its position in a and its weight in b.
func (m *Matcher) Each(a, b *graph.Graph, f func(position uint32, weight int64)) {
	m.at = array.Zeroed(m.at, a.Nodes())
	at := m.at
	for u := range a.Nodes() {
		start := a.Offsets[u]
		for i, v := range a.Row(u) {
			at[v] = start + uint32(i) + 1
		}
		for i, v := range b.Row(u) {
			if at[v] > start {
				f(at[v]-1, b.Weight(b.Offsets[u]+uint32(i)))
			}
		}
	}
}

// Overlap returns the number of edges that a and b have in common.
func (m *Matcher) Overlap(a, b *graph.Graph) (shared int64) {
	m.Each(a, b, func(position uint32, weight int64) { shared += min(a.Weight(position), weight) })
	return shared
}

// Share turns an overlap into the share of edges in common between graphs with
// so many edges. The normalised edit distance is 1 − Share.
func Share(overlap, edgesA, edgesB float64) float64 {
	if edgesA+edgesB == 0 {
		return 1
	}
	return min(2*overlap/(edgesA+edgesB), 1)
}
