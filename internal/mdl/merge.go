package mdl

import (
	"cmp"
	"math"
	"slices"
)

// merger is a way to do without a block.
type merger struct {
	from, into uint32
	cost       float64
}

// bestMerger finds the block that r is cheapest to join. The cost is infinite if r is alone on its side.
func (s *searcher) bestMerger(r uint32) merger {
	s.removeBlock(r)
	m := merger{into: r}
	if len(s.used) > 48 {
		m = s.cheapest(r, s.proposeFor(s.blocks[r].members, 5))
	}
	if m.into == r {
		m = s.cheapest(r, s.used)
	}
	s.addGroup(r, 1)
	return m
}

// cheapest is bestMerger among the candidates, once block r is removed.
func (s *searcher) cheapest(r uint32, candidates []uint32) merger {
	m := merger{r, r, math.Inf(1)}
	for _, into := range candidates {
		if s.blocks[into].side == s.moving.side {
			if cost := s.cost(into, m.cost); cost < m.cost {
				m.into, m.cost = into, cost
			}
		}
	}
	m.cost -= s.cost(r, math.Inf(1))
	return m
}

// merge joins two blocks if that costs less than limit.
func (s *searcher) merge(from, into uint32, limit float64) {
	s.removeBlock(from)
	m := s.cheapest(from, []uint32{into})
	if m.cost >= limit {
		s.addGroup(from, 1)
		return
	}
	s.addGroup(into, 1)
	s.length += m.cost
	for _, u := range s.blocks[from].members {
		s.addMember(u, into)
	}
	s.blocks[from].members = s.blocks[from].members[:0]
}

// mergeAny makes the cheapest merger of a few random blocks.
func (s *searcher) mergeAny() {
	best := merger{cost: math.Inf(1)}
	for range min(len(s.used), 8) {
		if m := s.bestMerger(s.pick(s.used)); m.cost < best.cost {
			best = m
		}
	}
	if best.from != best.into {
		s.merge(best.from, best.into, math.Inf(1))
	}
}

// shrink makes the cheapest mergers that cost less than limit, until at most so many blocks are left.
func (s *searcher) shrink(blocks int, limit float64) (merged bool) {
	for len(s.used) > blocks && !s.stopped() {
		before, mergers := len(s.used), s.mergers[:0]
		for _, r := range slices.Clone(s.used) {
			mergers = append(mergers, s.bestMerger(r))
			if s.stopped() {
				return merged
			}
		}
		slices.SortStableFunc(mergers, func(a, b merger) int { return cmp.Compare(a.cost, b.cost) })
		s.mergers = mergers
		// A merger changes the costs of the others. One that has become dearer than
		// the last that could be needed waits for the next round.
		mergers = mergers[:min(len(mergers), 2*(before-blocks), max(before*2/3, 1))]
		last := mergers[len(mergers)-1].cost
		for _, m := range mergers {
			if len(s.used) == blocks || m.cost >= limit {
				break
			}
			bound := limit
			if len(s.used) < before {
				bound = min(limit, last+negligible)
			}
			if s.blocks[m.from].size > 0 && s.blocks[m.into].size > 0 {
				s.merge(m.from, m.into, bound)
			}
		}
		if len(s.used) == before {
			break
		}
		merged = true
	}
	return merged
}
