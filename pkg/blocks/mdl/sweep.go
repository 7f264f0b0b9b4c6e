package mdl

import (
	"math"
	"slices"
)

// negligible is a change of length that is only rounding.
const negligible = 1e-7

// reach is how many temperatures above the best a block may cost and still be drawn.
const reach = 7

// someone returns a random member of the list.
func (c *chain) someone(list []uint32) uint32 { return list[c.rng.Below(uint64(len(list)))] }

// propose adds blocks that may suit node u to the candidates: those of random
// neighbours, and those of nodes that share such a neighbour with u.
func (c *chain) propose(u uint32, draws int) {
	c.offer(c.someone(c.used))
	arcs := c.row(u)
	for range min(draws, 2*len(arcs)) {
		v := c.someone(arcs) >> c.shift
		c.offer(c.blockOf[v])
		c.offer(c.blockOf[c.someone(c.row(v))>>c.shift])
	}
	c.work += int64(8 * draws)
}

func (c *chain) offer(r uint32) {
	if c.blocks[r].size > 0 && !slices.Contains(c.candidates, r) {
		c.candidates = append(c.candidates, r)
	}
}

// place draws a block for node u by Gibbs sampling, from its own and the
// candidates. It returns how much more than the best the second best costs.
func (c *chain) place(u uint32, candidates []uint32, temperature float64) (margin float64) {
	from := c.blockOf[u]
	stay := c.cost(from, math.Inf(1))
	best, least, rival, second := from, stay-negligible, from, math.Inf(1)
	c.options = append(c.options[:0], option{from, stay})
	for _, r := range candidates {
		if b := &c.blocks[r]; r == from || b.size == 0 || b.side != c.lifted.side {
			continue
		}
		limit := least + reach*temperature
		cost := c.cost(r, limit)
		if cost < limit {
			c.options = append(c.options, option{r, cost})
		}
		if cost < least {
			best, least, rival, second = r, cost, best, least
		} else if cost < second {
			rival, second = r, cost
		}
	}
	chosen := option{best, least}
	if second-least < reach*temperature {
		var total float64
		for _, o := range c.options {
			if excess := o.cost - least; excess < reach*temperature {
				weight := math.Exp(-excess / temperature)
				if total += weight; c.rng.Float64()*total <= weight {
					chosen = o
				}
				c.work += 15
			}
		}
	}
	if c.rivals[u] = rival; chosen.block != best {
		c.rivals[u] = best
	}
	c.deposit(chosen.block, 1)
	if chosen.block != from {
		c.length += chosen.cost - stay
		c.relabel(u, chosen.block)
	}
	return second - least
}

// option is a block that a node may join.
type option struct {
	block uint32
	cost  float64
}

// visit lets node u choose a block, among all if there are at most so many.
func (c *chain) visit(u uint32, temperature float64, all int) (margin float64) {
	if c.blocks[c.blockOf[u]].size == 1 && len(c.used) <= c.count {
		return 0
	}
	c.liftNode(u)
	if len(c.used) <= all {
		return c.place(u, c.used, temperature)
	}
	c.candidates = c.candidates[:0]
	c.offer(c.rivals[u])
	heaviest := cell{}
	for _, link := range c.lifted.cells {
		if link.count > heaviest.count && link.column >= c.classes && uint32(link.column-c.classes)>>c.shift != c.blockOf[u] {
			heaviest = link
		}
	}
	if heaviest.count > 0 {
		c.offer(uint32(heaviest.column-c.classes) >> c.shift)
	}
	c.propose(u, int(pDraws))
	return c.place(u, c.candidates, temperature)
}

// sweep visits the nodes that are due, and returns what that saved. A node that
// is sure of its block rests for some sweeps.
func (c *chain) sweep(temperature float64, all int) (saved float64) {
	before := c.length
	for i, u := range c.order {
		if i%4096 == 0 && c.ctx.Err() != nil {
			break
		}
		if c.rests[u] > 0 {
			c.rests[u]--
			continue
		}
		c.rests[u] = uint8(min(c.visit(u, temperature, all)/(pRest*max(temperature, 0.3)), pRestMax))
	}
	c.work += int64(len(c.order))
	return before - c.length
}

// quench sweeps greedily until little more is saved.
func (c *chain) quench(sweeps, all int) {
	clear(c.rests)
	for range sweeps {
		if c.sweep(0, all) <= pTol*float64(len(c.nodes)) {
			return
		}
	}
}

// anneal cools from the temperature to 0.
func (c *chain) anneal(temperature float64, sweeps int) {
	clear(c.rests)
	for i := range sweeps {
		c.sweep(temperature*float64(sweeps-i)/float64(sweeps), int(pAll))
	}
	c.quench(3, int(pAll))
}
