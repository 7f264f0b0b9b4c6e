package spatial

import (
	"math"

	"github.com/graphspace/graphspace/pkg/graph"
)

// block is the pairs between two cells, with bounds on the sum of their means.
type block struct {
	a, b         uint32
	lower, upper float64
}

// appendBlock leaves out a block that can hold no edge, and cuts a table's into single pairs.
func (f *field) appendBlock(blocks []block, a, b uint32) []block {
	out, in, pairs := f.outCells[a], f.inCells[b], f.pairsBetween(a, b)
	if out.total == 0 || in.total == 0 {
		return blocks
	}
	if f.table != nil && pairs > 1 {
		return f.appendHalves(blocks, a, b)
	}
	least, most := f.fadingBetween(a, b)
	lower, upper := out.total*least*in.total, out.total*most*in.total
	if f.link.simple() {
		// A mean is concave in the rate, which bounds it by a chord and a tangent.
		if top := out.most * least * in.most; top > 0 {
			lower *= f.link.mean(top) / top
		}
		upper = pairs * f.link.mean(upper/pairs)
	}
	if upper == 0 {
		return blocks
	}
	return append(blocks, block{a, b, lower, upper})
}

func (f *field) appendHalves(blocks []block, a, b uint32) []block {
	a0, b0, a1, b1 := f.halve(a, b)
	return f.appendBlock(f.appendBlock(blocks, a0, b0), a1, b1)
}

func bounds(blocks []block) (lower, upper float64) {
	for _, b := range blocks {
		lower, upper = lower+b.lower, upper+b.upper
	}
	return lower, upper
}

// refine halves the loosest blocks, until the bounds on their sum are tight enough.
// It returns false if rounding has made that impossible.
func (f *field) refine(blocks []block, enough func(lower, upper float64, blocks int) bool) (_ []block, ok bool) {
	var spare []block
	for {
		lower, upper := bounds(blocks)
		if math.IsNaN(upper + lower) {
			return nil, false
		} else if upper < math.Inf(1) && enough(lower, upper, len(blocks)) {
			return blocks, true
		}
		var loose, count float64
		for _, b := range blocks {
			if f.divisible(b) {
				loose, count = loose+(b.upper-b.lower), count+1
			}
		}
		if count == 0 || loose == 0 {
			return blocks, upper < math.Inf(1)
		}
		if math.IsNaN(loose) {
			return nil, false
		}
		spare = spare[:0]
		for _, b := range blocks {
			if f.divisible(b) && b.upper-b.lower >= 0.9*loose/count {
				spare = f.appendHalves(spare, b.a, b.b)
			} else {
				spare = append(spare, b)
			}
		}
		blocks, spare = spare, blocks
	}
}

func (f *field) divisible(b block) bool { return f.cells[b.a].left != 0 || f.cells[b.b].left != 0 }

func (f *field) coarsest() (blocks []block) {
	f.blocks(func(a, b uint32) { blocks = f.appendBlock(blocks, a, b) })
	return blocks
}

// survey bounds the sum of the means within a small factor, without visiting
// every pair, and from that the size of a sample.
func (f *field) survey() error {
	blocks, ok := f.refine(f.coarsest(), func(lower, upper float64, _ int) bool { return upper <= 8*lower })
	lower, upper := bounds(blocks)
	// Even a pair with a factor of 0 must not overflow on the way to its rate.
	_, most := f.fading.extremes(0, f.distance(f.farthest()))
	switch {
	case !ok || upper > 1e300 || !(most*max(f.outCells[0].most, f.inCells[0].most) < math.Inf(1)):
		return graph.Invalidf("the parameters make the rate of some pair too large for a number; make them milder, or change the unit of distance")
	case lower < 1e-290:
		return graph.Invalidf("the parameters give no pair any chance of an edge; make them milder, or change the unit of distance")
	case f.link == poisson && upper > graph.MaxEdges/2:
		return graph.Invalidf("a sample would have about %.1g edges, too near the limit of %d; scale the rates down", upper, int64(graph.MaxEdges))
	}
	f.least, f.scale = lower, 1
	if f.link == multinomial {
		f.scale = float64(f.edges) / math.Sqrt(lower) / math.Sqrt(upper)
	}
	var pairs float64
	for _, b := range blocks {
		pairs += min(f.pairsBetween(b.a, b.b), f.scale*(b.lower+b.upper)/2)
	}
	pairs = min(pairs+4*math.Sqrt(pairs)+4, f.pairs)
	if f.link == multinomial {
		pairs = min(pairs, float64(f.edges))
	}
	f.maxPairs = int64(pairs)
	return nil
}
