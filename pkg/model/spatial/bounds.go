package spatial

import (
	"math"

	"github.com/graphspace/graphspace/pkg/graph"
)

// cellPair is the pairs between two cells, with bounds on the sum of their means.
type cellPair struct {
	a, b         uint32
	lower, upper float64
}

// appendCellPair leaves out a pair of cells that can hold no edge, and cuts a table's into single pairs.
func (f *field) appendCellPair(cellPairs []cellPair, a, b uint32) []cellPair {
	out, in, pairs := f.outCells[a], f.inCells[b], f.pairsBetween(a, b)
	if out.total == 0 || in.total == 0 {
		return cellPairs
	}
	if f.table != nil && pairs > 1 {
		return f.appendHalves(cellPairs, a, b)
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
		return cellPairs
	}
	return append(cellPairs, cellPair{a, b, lower, upper})
}

func (f *field) appendHalves(cellPairs []cellPair, a, b uint32) []cellPair {
	a0, b0, a1, b1 := f.halve(a, b)
	return f.appendCellPair(f.appendCellPair(cellPairs, a0, b0), a1, b1)
}

func bounds(cellPairs []cellPair) (lower, upper float64) {
	for _, b := range cellPairs {
		lower, upper = lower+b.lower, upper+b.upper
	}
	return lower, upper
}

// refine halves the loosest pairs of cells, until the bounds on their sum are tight enough.
// It returns false if rounding has made that impossible.
func (f *field) refine(cellPairs []cellPair, enough func(lower, upper float64, count int) bool) (_ []cellPair, ok bool) {
	var spare []cellPair
	for {
		lower, upper := bounds(cellPairs)
		if math.IsNaN(upper + lower) {
			return nil, false
		} else if upper < math.Inf(1) && enough(lower, upper, len(cellPairs)) {
			return cellPairs, true
		}
		var gap, count float64
		for _, b := range cellPairs {
			if f.divisible(b) {
				gap, count = gap+(b.upper-b.lower), count+1
			}
		}
		if count == 0 || gap == 0 {
			return cellPairs, upper < math.Inf(1)
		}
		if math.IsNaN(gap) {
			return nil, false
		}
		spare = spare[:0]
		for _, b := range cellPairs {
			if f.divisible(b) && b.upper-b.lower >= 0.9*gap/count {
				spare = f.appendHalves(spare, b.a, b.b)
			} else {
				spare = append(spare, b)
			}
		}
		cellPairs, spare = spare, cellPairs
	}
}

func (f *field) divisible(b cellPair) bool { return f.cells[b.a].left != 0 || f.cells[b.b].left != 0 }

func (f *field) coarsest() (cellPairs []cellPair) {
	f.eachCellPair(func(a, b uint32) { cellPairs = f.appendCellPair(cellPairs, a, b) })
	return cellPairs
}

// boundTotal bounds the sum of the means within a small factor, without visiting
// every pair, and from that the size of a sample.
func (f *field) boundTotal() error {
	cellPairs, ok := f.refine(f.coarsest(), func(lower, upper float64, _ int) bool { return upper <= 8*lower })
	lower, upper := bounds(cellPairs)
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
	for _, b := range cellPairs {
		pairs += min(f.pairsBetween(b.a, b.b), f.scale*(b.lower+b.upper)/2)
	}
	pairs = min(pairs+4*math.Sqrt(pairs)+4, f.pairs)
	if f.link == multinomial {
		pairs = min(pairs, float64(f.edges))
	}
	f.maxPairs = int64(pairs)
	return nil
}
