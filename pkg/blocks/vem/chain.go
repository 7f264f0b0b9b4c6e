package vem

import (
	"math"

	"github.com/graphspace/graphspace/pkg/random"
)

// odds is the likelihood of a node's edges in one snapshot, were it in the block.
type odds struct {
	block  int
	p, log float64
}

// chain is the forward–backward algorithm, on the blocks that the evidence leaves open.
type chain struct {
	blocks        int
	evidence      [][]odds  // by snapshot
	belief        [][]share // for the same blocks
	logLikelihood float64
	ratios        []share
}

// filter sets each belief from the evidence up to its snapshot.
func (c *chain) filter(initial, transition []float64) {
	c.blocks, c.logLikelihood = len(initial), 0
	product := 1.0
	var before []share
	for t, evidence := range c.evidence {
		belief, sum := c.belief[t][:0], 0.0
		for _, e := range evidence {
			p := initial[e.block]
			if t > 0 {
				p = c.arriving(before, transition, e.block)
			}
			belief, sum = append(belief, share{e.block, p * e.p}), sum+p*e.p
		}
		scale := 1 / sum
		for i := range belief {
			belief[i].p *= scale
		}
		if product *= sum; product < 1e-200 {
			c.logLikelihood, product = c.logLikelihood+math.Log(product), 1
		}
		c.belief[t], before = belief, belief
	}
	c.logLikelihood += math.Log(product)
}

func (c *chain) arriving(before []share, transition []float64, block int) (p float64) {
	for _, a := range before {
		p += a.p * transition[a.block*c.blocks+block]
	}
	return p
}

// smooth turns filtered beliefs into those given all the evidence, and adds the
// expected moves. It returns the path's entropy plus its expected ln P(path).
func (c *chain) smooth(transition, moves []float64) float64 {
	sum := c.logLikelihood
	for t := len(c.belief) - 1; t >= 0; t-- {
		c.ratios = c.ratios[:0]
		for i, b := range c.belief[t] {
			if sum -= b.p * c.evidence[t][i].log; t > 0 && b.p > 1e-6 {
				c.ratios = append(c.ratios, share{b.block, b.p / c.arriving(c.belief[t-1], transition, b.block)})
			}
		}
		if t == 0 {
			break
		}
		for i, a := range c.belief[t-1] {
			var p float64
			for _, b := range c.ratios {
				at := a.block*c.blocks + b.block
				move := a.p * transition[at] * b.p
				p, moves[at] = p+move, moves[at]+move
			}
			c.belief[t-1][i].p = p
		}
	}
	return sum
}

// draw turns filtered beliefs into one path drawn from the posterior, and adds its moves.
func (c *chain) draw(transition, moves []float64, rng *random.Stream) {
	next := -1
	for t := len(c.belief) - 1; t >= 0; t-- {
		belief, sum := c.belief[t], 0.0
		for i, a := range belief {
			if next >= 0 {
				belief[i].p *= transition[a.block*c.blocks+next]
			}
			sum += belief[i].p
		}
		i := 0
		for x := sum * rng.Float64(); i < len(belief)-1 && x >= belief[i].p; i++ {
			x -= belief[i].p
		}
		block := belief[i].block
		if next >= 0 {
			moves[block*c.blocks+next]++
		}
		c.belief[t], next = append(belief[:0], share{block, 1}), block
	}
}
