package dynamic

import (
	"iter"
	"math"

	"github.com/graphspace/graphspace/internal/ensemble"
	"github.com/graphspace/graphspace/internal/random"
	"github.com/graphspace/graphspace/pkg/graph"
)

// model is an estimate, ready to draw from. Its layout is empty unless it has paths.
type model struct {
	*Estimate
	layout
	// The room and the slots within each block, over all time.
	roomWithin  []float64
	slotsWithin []int64
	maxPairs    int64
}

func newModel(e *Estimate, f ensemble.Frame) *model {
	q := e.blockCount()
	m := &model{Estimate: e, layout: layout{Frame: f, q: q}, roomWithin: make([]float64, q), slotsWithin: make([]int64, q)}
	if e.Paths == nil {
		return m
	}
	m.arrange(stacked(e.Paths))
	for t := range f.Timeline.Len() {
		for r := range q {
			m.roomWithin[r] += m.room(t, r, r)
			m.slotsWithin[r] += m.slots(t, r, r)
		}
	}
	return m
}

func (m *model) MaxPairs() int64 { return m.maxPairs }

// fixed returns the edges that a sample has from block r to block s, and the room that
// they have: in snapshot t or, within a block, over all time.
func (m *model) fixed(t, r, s int) (edges int64, room float64) {
	room = m.roomWithin[r]
	if r != s {
		room = m.room(t, r, s)
	}
	return int64(math.Round(min(m.Connectivity.at(t)[r][s]*room, 2*graph.MaxEdges))), room
}

// expect returns the mean edges of a sample, and a number of pairs that it seldom exceeds.
func (m *model) expect() (edges float64, pairs int64) {
	var filled float64
	room := m.room
	var next func(t int)
	if m.Paths == nil {
		room, next = m.expectedRoom()
	}
	for t := range m.Timeline.Len() {
		if next != nil {
			next(t)
		}
		for r, s := range m.blockPairs() {
			own := room(t, r, s)
			mean := own * m.Connectivity.at(t)[r][s]
			if m.FixedEdges {
				count, all := m.fixed(t, r, s)
				mean, own = float64(count), all
				if r == s && t > 0 {
					continue
				}
			}
			edges += mean
			if m.halved() {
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

// expectedRoom returns the mean room when paths are drawn, for the snapshot last passed to next.
func (m *model) expectedRoom() (room func(t, r, s int) float64, next func(t int)) {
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
			m.spread(law, 1, m.Initial)
		}
		for r, p := range before {
			m.spread(law, p, m.Transitions[r])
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
		if m.halved() {
			loops /= 2
		}
		if r == s && !m.Space.Directed {
			pairs /= 2
		}
		return pairs + loops
	}, next
}

// spread adds p to the blocks in proportion to their weights, on each side.
func (m *model) spread(dst []float64, p float64, weights []float64) {
	sums := m.bySide(weights)
	for r, weight := range weights {
		if weight > 0 {
			dst[r] += p * weight / sums[m.sideOf(r)]
		}
	}
}

// poissonTrials is so many that a binomial law is Poisson's.
const poissonTrials = 1 << 62

// solved is a model with paths.
type solved struct{ *model }

func (m solved) law(t, r, s int, loop bool) random.Law {
	mean, size := m.Connectivity.at(t)[r][s], 1.0
	if loop && m.halved() {
		size = 0.5
	}
	switch edges, room := m.fixed(t, r, s); {
	case room == 0:
		return random.BinomialLaw(0, 0)
	case m.FixedEdges && m.Space.Multi:
		return random.BinomialLaw(edges, min(size/room, 1))
	case m.FixedEdges:
		return random.BinomialLaw(1, float64(edges)/room)
	case m.Space.Multi:
		return random.BinomialLaw(poissonTrials, size*mean/poissonTrials)
	}
	return random.BinomialLaw(1, mean)
}

// joinable is for two nodes of one snapshot.
func (m solved) joinable(u, v uint32) bool {
	return m.blocks[u] != ensemble.Absent && m.blocks[v] != ensemble.Absent && (u != v || m.Space.Loops)
}

func (m solved) PairLaw(u, v uint32) random.Law {
	if n := uint32(m.Nodes); u/n != v/n || !m.joinable(u, v) {
		return random.BinomialLaw(0, 0)
	}
	t, r, s := m.cellOf(u, v)
	return m.law(t, r, s, u == v)
}

func (m solved) Classes() iter.Seq[ensemble.PairClass] {
	return func(yield func(ensemble.PairClass) bool) {
		for t := range m.Timeline.Len() {
			for r, s := range m.blockPairs() {
				var loops float64
				if r == s && m.halved() {
					loops = float64(len(m.members(t, r)))
				}
				for i, pairs := range [2]float64{m.room(t, r, s) - loops/2, loops} {
					if law := m.law(t, r, s, i == 1); pairs > 0 && law.Mean() > 0 && !yield(ensemble.PairClass{Law: law, Pairs: pairs}) {
						return
					}
				}
			}
		}
	}
}

func (m solved) Entropy() (entropy float64) {
	for c := range m.Classes() {
		if p := c.Law.Mean(); m.Space.Multi {
			entropy += c.Pairs * c.Law.LogFactorialExcess()
		} else if !m.FixedEdges && p < 1 {
			entropy -= c.Pairs * (p*math.Log(p) + (1-p)*math.Log1p(-p))
		}
	}
	for t := 0; t < m.Timeline.Len() && m.FixedEdges; t++ {
		for r, s := range m.blockPairs() {
			switch edges, room := m.fixed(t, r, s); {
			case r == s && t > 0:
			case m.Space.Multi:
				entropy -= random.LogFactorialRemainder(float64(edges))
			default:
				entropy += random.LogChoose(int64(room), edges)
			}
		}
	}
	return max(entropy, 0)
}
