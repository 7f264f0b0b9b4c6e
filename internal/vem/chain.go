package vem

import (
	"math"

	"github.com/graphspace/graphspace/internal/random"
)

// relativeLikelihood is the likelihood of a node's edges in one snapshot, were it in the block.
type relativeLikelihood struct {
	block  int
	p, log float64
}

// state is a block that a node may be in, in one snapshot.
type state struct {
	blockWeight
	prior float64 // the probability before the snapshot's own evidence
	log   float64 // that evidence
}

// chain is the forward–backward algorithm. It drops each block that is unlikely given the
// evidence so far, so a step costs O(Q) for each that is left, rather than O(Q²).
type chain struct {
	from          [][]float64 // the rows of the transition matrix
	belief        [][]state   // by snapshot
	logLikelihood float64
	product       float64 // a factor of the likelihood that is not yet in its logarithm
	prior         []float64
	ratios        []blockWeight
}

// filter sets the belief of snapshot t from the evidence up to it. They must come in order.
func (c *chain) filter(t int, evidence []relativeLikelihood, initial []float64) {
	prior := initial
	if t == 0 {
		c.logLikelihood, c.product = 0, 1
	} else if before := c.belief[t-1]; len(before) == 1 {
		prior = c.from[before[0].block]
	} else {
		prior = c.prior
		clear(prior)
		for _, a := range before {
			addScaled(prior, a.p, c.from[a.block])
		}
	}
	var all, kept float64
	for _, e := range evidence {
		all += prior[e.block] * e.p
	}
	belief := c.belief[t][:0]
	for _, e := range evidence {
		if p := prior[e.block] * e.p; p >= negligible*all {
			belief, kept = append(belief, state{blockWeight{e.block, p}, prior[e.block], e.log}), kept+p
		}
	}
	scale := 1 / kept
	for i := range belief {
		belief[i].p *= scale
	}
	c.belief[t], c.product = belief, c.product*kept
	if c.product < 1e-200 {
		c.logLikelihood, c.product = c.logLikelihood+math.Log(c.product), 1
	}
}

// smooth turns filtered beliefs into those given all the evidence. It adds the expected
// moves, each over its probability, and returns the path's entropy plus its expected ln P(path).
func (c *chain) smooth(moves []float64) float64 {
	sum, ratios := c.logLikelihood+math.Log(c.product), c.ratios
	for t := len(c.belief) - 1; t >= 0; t-- {
		ratios = ratios[:0]
		for _, b := range c.belief[t] {
			sum -= b.p * b.log
			if t > 0 && b.p > 1e-6 {
				ratios = append(ratios, blockWeight{b.block, b.p / b.prior})
			}
		}
		if t == 0 {
			break
		}
		before := c.belief[t-1]
		for i, a := range before {
			from := c.from[a.block]
			leaving, ahead := moves[a.block*len(from):][:len(from)], 0.0
			for _, b := range ratios {
				ahead += from[b.block] * b.p
				leaving[b.block] += a.p * b.p
			}
			before[i].p *= ahead
		}
	}
	c.ratios = ratios
	return sum
}

// draw turns filtered beliefs into one path drawn from the posterior, and adds its moves.
// It returns −ln P(path), whose mean is the posterior's entropy.
func (c *chain) draw(moves []float64, rng *random.Stream) (surprisal float64) {
	next, chance := -1, 1.0
	for t := len(c.belief) - 1; t >= 0; t-- {
		belief, sum := c.belief[t], 0.0
		for i, a := range belief {
			if next >= 0 {
				belief[i].p *= c.from[a.block][next]
			}
			sum += belief[i].p
		}
		i := 0
		for x := sum * rng.Float64(); i < len(belief)-1 && x >= belief[i].p; i++ {
			x -= belief[i].p
		}
		block := belief[i].block
		chance *= belief[i].p / sum
		if chance < 1e-200 {
			surprisal, chance = surprisal-math.Log(chance), 1
		}
		if next >= 0 {
			moves[block*len(c.from)+next]++
		}
		c.belief[t], next = append(belief[:0], state{blockWeight: blockWeight{block, 1}}), block
	}
	return surprisal - math.Log(chance)
}
