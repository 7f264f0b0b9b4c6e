package dynamic

import (
	"math"

	"github.com/graphspace/graphspace/internal/ensemble"
	"github.com/graphspace/graphspace/pkg/graph"
)

// model is an estimate, ready to draw from. Its layout is empty unless it has paths.
type model struct {
	*Estimate
	layout
	// The pairs and the slots within each block, over all time.
	pairsWithin []float64
	slotsWithin []int64
	maxPairs    int64
}

func newModel(e *Estimate, f ensemble.Frame) *model {
	q := e.blockCount()
	m := &model{Estimate: e, layout: layout{Frame: f, q: q}, pairsWithin: make([]float64, q), slotsWithin: make([]int64, q)}
	if e.Paths == nil {
		return m
	}
	m.arrange(stacked(e.Paths))
	for t := range f.Timeline.Len() {
		for r := range q {
			m.pairsWithin[r] += m.pairCount(t, r, r)
			m.slotsWithin[r] += m.slots(t, r, r)
		}
	}
	return m
}

func (m *model) MaxPairs() int64 { return m.maxPairs }

// fixedEdges returns the edges that a sample has from block r to block s, and the pairs that
// they fall on: in snapshot t or, within a block, over all time.
func (m *model) fixedEdges(t, r, s int) (edges int64, pairs float64) {
	pairs = m.pairsWithin[r]
	if r != s {
		pairs = m.pairCount(t, r, s)
	}
	return int64(math.Round(min(m.Connectivity.at(t)[r][s]*pairs, 2*graph.MaxEdges))), pairs
}

// expectedSize returns the mean edges of a sample, and a number of pairs that it seldom exceeds.
func (m *model) expectedSize() (edges float64, pairs int64) {
	var filled float64
	pairCount := m.pairCount
	var next func(t int)
	if m.Paths == nil {
		pairCount, next = m.expectedPairCount()
	}
	for t := range m.Timeline.Len() {
		if next != nil {
			next(t)
		}
		for r, s := range m.blockPairs() {
			own := pairCount(t, r, s)
			mean := own * m.Connectivity.at(t)[r][s]
			if m.FixedEdges {
				count, all := m.fixedEdges(t, r, s)
				mean, own = float64(count), all
				if r == s && t > 0 {
					continue
				}
			}
			edges += mean
			if m.halvesLoops() {
				own *= 2
			}
			filled += min(mean, own)
		}
	}
	if !m.FixedEdges {
		filled += 0.1*filled + 4*math.Sqrt(filled)
	}
	return edges, int64(min(math.Ceil(filled), 2*graph.MaxPairs))
}

// expectedPairCount returns the mean pairCount when paths are drawn, for the snapshot last passed to next.
func (m *model) expectedPairCount() (pairCount func(t, r, s int) float64, next func(t int)) {
	var sizes [2]float64
	for u := range m.Nodes {
		sizes[sideOf(m.Frame, u)]++
	}
	var law []float64
	next = func(t int) {
		if m.presence(t) == 0 {
			return
		}
		before := law
		law = make([]float64, m.q)
		if before == nil {
			m.distribute(law, 1, m.Initial)
		}
		for r, p := range before {
			m.distribute(law, p, m.Transitions[r])
		}
	}
	return func(t, r, s int) float64 {
		if m.presence(t) == 0 {
			return 0
		}
		from, to := m.presence(t)*law[r], m.presence(t)*law[s]
		if m.Sides != nil {
			return sizes[m.sideOf(r)] * from * sizes[m.sideOf(s)] * to
		}
		pairs, loops := sizes[0]*(sizes[0]-1)*from*to, 0.0
		if r == s && m.Space.Loops {
			loops = sizes[0] * from
		}
		if m.halvesLoops() {
			loops /= 2
		}
		if r == s && !m.Space.Directed {
			pairs /= 2
		}
		return pairs + loops
	}, next
}

// distribute adds p to the blocks in proportion to their weights, on each side.
func (m *model) distribute(dst []float64, p float64, weights []float64) {
	sums := m.bySide(weights)
	for r, weight := range weights {
		if weight > 0 {
			dst[r] += p * weight / sums[m.sideOf(r)]
		}
	}
}
