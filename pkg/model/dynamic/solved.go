package dynamic

import (
	"iter"

	"github.com/graphspace/graphspace/internal/ensemble"
	"github.com/graphspace/graphspace/internal/pairlaw"
	"github.com/graphspace/graphspace/internal/random"
	"github.com/graphspace/graphspace/pkg/graph"
)

// solved is a model with paths, which settle the law of each pair.
type solved struct{ *model }

func (m solved) law(t, r, s int, loop bool) random.Law {
	mean, size := m.Connectivity.at(t)[r][s], 1.0
	if loop && m.halvesLoops() {
		size = 0.5
	}
	switch edges, pairs := m.fixedEdges(t, r, s); {
	case pairs == 0:
		return random.BinomialLaw(0, 0)
	case m.FixedEdges && m.Space.Multi:
		return random.BinomialLaw(edges, min(size/pairs, 1))
	case m.FixedEdges:
		return random.BinomialLaw(1, float64(edges)/pairs)
	case m.Space.Multi:
		return random.PoissonLaw(size * mean)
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
				if r == s && m.halvesLoops() {
					loops = float64(len(m.members(t, r)))
				}
				for i, pairs := range [2]float64{m.pairCount(t, r, s) - loops/2, loops} {
					if law := m.law(t, r, s, i == 1); pairs > 0 && law.Mean() > 0 && !yield(ensemble.PairClass{Law: law, Pairs: pairs}) {
						return
					}
				}
			}
		}
	}
}

func (m solved) Entropy() (entropy float64) {
	if !m.FixedEdges {
		return pairlaw.Entropy(m.Classes())
	}
	if m.Space.Multi {
		entropy = pairlaw.LogFactorialExcess(m.Classes())
	}
	for t := range m.Timeline.Len() {
		for r, s := range m.blockPairs() {
			switch edges, pairs := m.fixedEdges(t, r, s); {
			case r == s && t > 0:
			case m.Space.Multi:
				entropy -= random.LogFactorialRemainder(float64(edges))
			default:
				entropy += random.LogChoose(int64(pairs), edges)
			}
		}
	}
	return max(entropy, 0)
}

// Scorer numbers the laws by snapshot, by pair of blocks, and by whether the pair is a loop.
func (m solved) Scorer() ensemble.Scorer {
	memo := pairlaw.NewMemo(int64(2*m.Timeline.Len()*m.q*m.q), func(number int64) random.Law {
		cell := int(number / 2)
		return m.law(cell/m.q/m.q, cell/m.q%m.q, cell%m.q, number%2 == 1)
	})
	return pairlaw.NewScorer(m.Sampler(), func(g *graph.Graph) float64 {
		var overlap pairlaw.Sum
		for e := range g.All() {
			if !m.joinable(e.From, e.To) {
				continue
			}
			t, r, s := m.cellOf(e.From, e.To)
			number := int64(2 * ((t*m.q+r)*m.q + s))
			if e.From == e.To {
				number++
			}
			overlap.Add(memo.ExpectedMin(number, e.Weight))
		}
		return overlap.Value
	})
}
