package blocks

import (
	"cmp"
	"slices"
)

// withCount returns communities that make so many blocks. It raises the resolution
// until there are enough, merges them down to the count, and improves on that.
func (s *leidenSearch) withCount(l *leidenLevel, count int) []uint32 {
	communities := leidenSingletons(l.size())
	for count < l.size() && s.ctx.Err() == nil {
		found := s.improve(l, communities)
		blocks := l.blocks(found)
		if blocks >= count {
			communities = found
			break
		}
		s.resolution *= max(1.5, float64(count)/float64(blocks))
	}
	s.resolution, s.keepCount = 1, true
	s.merge(l, communities, count)
	return s.improve(l, communities)
}

func (l *leidenLevel) blocks(communities []uint32) (count int) {
	for _, t := range l.totals(communities, l.size()) {
		count += t.blocks()
	}
	return count
}

// merge joins communities until they make so many blocks. Each pass does a fixed
// share of the merges, the best that it can, so that there are few passes.
func (s *leidenSearch) merge(base *leidenLevel, communities []uint32, count int) {
	excess := base.blocks(communities) - count
	l := base.contract(communities, leidenRenumber(communities), &s.links)
	for excess > 0 && s.ctx.Err() == nil {
		into, busy := leidenSingletons(l.size()), make([]bool, l.size())
		quota := 1 + excess/8
		for _, m := range l.mergers() {
			if quota == 0 || excess == 0 {
				break
			} else if busy[m.a] || busy[m.b] {
				continue
			}
			saved := l.masses[m.a].blocks() - l.masses[m.a].newBlocks(l.masses[m.b])
			if saved > excess { // one block is to go, so they merge on one side only
				for u, c := range communities {
					communities[u] = into[c]
					if c == m.a && base.masses[u].members[0] > 0 {
						communities[u] = m.b
					}
				}
				return
			}
			into[m.a], busy[m.a], busy[m.b] = m.b, true, true
			quota, excess = quota-1, excess-saved
		}
		l = l.contract(into, leidenRenumber(into), &s.links)
		leidenFollow(communities, into)
	}
}

type leidenMerger struct {
	a, b uint32
	gain float64
}

// mergers lists pairs of nodes to join, the best first: each node with its best
// neighbour, and with the node of the next degree, which suits small components.
func (l *leidenLevel) mergers() (list []leidenMerger) {
	merger := func(a, b uint32, edges float64) leidenMerger {
		return leidenMerger{a, b, edges - l.scale*l.masses[a].expected(l.masses[b])}
	}
	order := leidenSingletons(l.size())
	degree := func(u uint32) float64 { return l.masses[u].out + l.masses[u].in }
	slices.SortStableFunc(order, func(u, v uint32) int { return cmp.Compare(degree(u), degree(v)) })
	for i, u := range order {
		if i > 0 {
			list = append(list, merger(u, order[i-1], 0))
		}
		for j, v := range l.row(u) {
			if m := merger(u, v, l.rowWeights(u)[j]); j == 0 {
				list = append(list, m)
			} else if best := &list[len(list)-1]; m.gain > best.gain {
				*best = m
			}
		}
	}
	slices.SortStableFunc(list, func(x, y leidenMerger) int { return cmp.Compare(y.gain, x.gain) })
	return list
}
