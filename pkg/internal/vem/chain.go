package vem

import (
	"math"
	"slices"

	"github.com/graphspace/graphspace/pkg/random"
)

// odds is the likelihood of a node's edges in one snapshot, were it in the block.
type odds struct {
	block  int
	p, log float64
}

// chain is the forward–backward algorithm, on the blocks that the evidence leaves open.
type chain struct {
	from, into    [][]float64 // the transition matrix's rows and columns
	evidence      [][]odds    // by snapshot
	belief        [][]share   // for the same blocks
	prior         [][]float64 // the same, before the snapshot's own evidence
	logLikelihood float64
	ratios        []share
}

func (c *chain) setTransitions(matrix []float64, q int) {
	columns := make([]float64, len(matrix))
	for i, p := range matrix {
		columns[i%q*q+i/q] = p
	}
	c.from, c.into = slices.Collect(slices.Chunk(matrix, q)), slices.Collect(slices.Chunk(columns, q))
}

// filter sets each belief from the evidence up to its snapshot.
func (c *chain) filter(initial []float64) {
	c.logLikelihood = 0
	product := 1.0
	var before []share
	for t, evidence := range c.evidence {
		belief, prior, sum := c.belief[t][:0], c.prior[t][:0], 0.0
		for _, e := range evidence {
			var p float64
			if t == 0 {
				p = initial[e.block]
			}
			into := c.into[e.block]
			for _, a := range before {
				p += a.p * into[a.block]
			}
			belief, prior, sum = append(belief, share{e.block, p * e.p}), append(prior, p), sum+p*e.p
		}
		scale := 1 / sum
		for i := range belief {
			belief[i].p *= scale
		}
		if product *= sum; product < 1e-200 {
			c.logLikelihood, product = c.logLikelihood+math.Log(product), 1
		}
		c.belief[t], c.prior[t], before = belief, prior, belief
	}
	c.logLikelihood += math.Log(product)
}

// smooth turns filtered beliefs into those given all the evidence. It adds the expected
// moves, each over its probability, and returns the path's entropy plus its expected ln P(path).
func (c *chain) smooth(moves []float64) float64 {
	sum, ratios := c.logLikelihood, c.ratios
	for t := len(c.belief) - 1; t >= 0; t-- {
		ratios = ratios[:0]
		for i, b := range c.belief[t] {
			if sum -= b.p * c.evidence[t][i].log; t > 0 && b.p > 1e-6 {
				ratios = append(ratios, share{b.block, b.p / c.prior[t][i]})
			}
		}
		if t == 0 {
			break
		}
		for i, a := range c.belief[t-1] {
			from := c.from[a.block]
			leaving, ahead := moves[a.block*len(from):][:len(from)], 0.0
			for _, b := range ratios {
				ahead += from[b.block] * b.p
				leaving[b.block] += a.p * b.p
			}
			c.belief[t-1][i].p *= ahead
		}
	}
	c.ratios = ratios
	return sum
}

// draw turns filtered beliefs into one path drawn from the posterior, and adds its moves.
func (c *chain) draw(moves []float64, rng *random.Stream) {
	next := -1
	for t := len(c.belief) - 1; t >= 0; t-- {
		belief, sum := c.belief[t], 0.0
		for i, a := range belief {
			if next >= 0 {
				belief[i].p *= c.into[next][a.block]
			}
			sum += belief[i].p
		}
		i := 0
		for x := sum * rng.Float64(); i < len(belief)-1 && x >= belief[i].p; i++ {
			x -= belief[i].p
		}
		block := belief[i].block
		if next >= 0 {
			moves[block*len(c.from)+next]++
		}
		c.belief[t], next = append(belief[:0], share{block, 1}), block
	}
}
