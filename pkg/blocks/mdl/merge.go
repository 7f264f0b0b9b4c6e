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
func (c *chain) bestMerger(r uint32, all int) merger {
	c.liftBlock(r)
	candidates := c.used
	if len(c.used) > all {
		c.candidates = c.candidates[:0]
		for range 8 {
			u := c.someone(c.blocks[r].members)
			c.offer(c.rivals[u])
			c.propose(u, 2)
		}
		candidates = c.candidates
	}
	m := c.cheapest(r, candidates)
	c.deposit(r, 1)
	return m
}

// cheapest is bestMerger among the candidates, with block r lifted.
func (c *chain) cheapest(r uint32, candidates []uint32) merger {
	m := merger{r, r, math.Inf(1)}
	for _, into := range candidates {
		if c.blocks[into].side == c.lifted.side {
			if cost := c.cost(into, m.cost); cost < m.cost {
				m.into, m.cost = into, cost
			}
		}
	}
	m.cost -= c.cost(r, math.Inf(1))
	return m
}

// merge joins two blocks if that costs less than limit.
func (c *chain) merge(from, into uint32, limit float64) bool {
	c.liftBlock(from)
	m := c.cheapest(from, []uint32{into})
	if m.cost >= limit {
		c.deposit(from, 1)
		return false
	}
	c.deposit(into, 1)
	c.length += m.cost
	for _, u := range c.blocks[from].members {
		c.enrol(u, into)
	}
	c.blocks[from].members = c.blocks[from].members[:0]
	return true
}

// shrink makes the cheapest mergers that cost less than limit, until at most so many blocks are left.
func (c *chain) shrink(blocks int, limit float64) (merged bool) {
	for len(c.used) > blocks && c.ctx.Err() == nil {
		before, mergers := len(c.used), c.mergers[:0]
		for _, r := range slices.Clone(c.used) {
			m := c.bestMerger(r, int(pMergeAll))
			if m.into == r {
				m = c.bestMerger(r, math.MaxInt)
			}
			mergers = append(mergers, m)
		}
		slices.SortStableFunc(mergers, func(a, b merger) int { return cmp.Compare(a.cost, b.cost) })
		c.mergers = mergers
		// A merger changes the costs of the others. One that has become dearer than
		// the last that could be needed waits for the next round.
		mergers = mergers[:min(len(mergers), 2*(before-blocks), max(before*2/3, 1))]
		bound := min(limit, mergers[len(mergers)-1].cost)
		for _, m := range mergers {
			if len(c.used) == blocks || m.cost >= limit {
				break
			}
			if c.blocks[m.from].size > 0 && c.blocks[m.into].size > 0 {
				if len(c.used) == before {
					c.merge(m.from, m.into, limit)
				} else {
					c.merge(m.from, m.into, bound+negligible)
				}
			}
		}
		if len(c.used) == before {
			break
		}
		merged = true
	}
	return merged
}
