package spatial

import (
	"math"
	"slices"

	"github.com/graphspace/graphspace/pkg/graph"
)

// block is the pairs between two cells, with bounds on the sum of their means.
type block struct {
	a, b         uint32
	lower, upper float64
}

func (f *field) blockPairs(a, b uint32) float64 {
	return float64(f.cells[a].size()) * float64(f.cells[b].size())
}

// appendBlock leaves out a block that can hold no edge, and cuts a table's into single pairs.
func (f *field) appendBlock(blocks []block, a, b uint32) []block {
	out, in, pairs := f.outCells[a], f.inCells[b], f.blockPairs(a, b)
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

// survey bounds the sum of the means within a small factor, without visiting
// every pair, and from that the size of a sample.
func (f *field) survey() ([]block, error) {
	var blocks []block
	f.blocks(func(a, b uint32) { blocks = f.appendBlock(blocks, a, b) })
	blocks, ok := f.refine(blocks, func(lower, upper float64, _ int) bool { return upper <= 8*lower })
	lower, upper := bounds(blocks)
	switch {
	case !ok || upper > 1e300:
		return nil, graph.Invalidf("the parameters make the rate of some pair too large for a number; make them milder, or change the unit of distance")
	case lower < 1e-290:
		return nil, graph.Invalidf("the parameters give no pair any chance of an edge; make them milder, or change the unit of distance")
	}
	f.least = lower
	if f.link == poisson && upper > graph.MaxEdges/2 {
		return nil, graph.Invalidf("a sample would have about %.1g edges, too near the limit of %d; scale the rates down", upper, int64(graph.MaxEdges))
	}
	scale, pairs := f.scale(lower, upper), 0.0
	for _, b := range blocks {
		pairs += min(f.blockPairs(b.a, b.b), scale*(b.lower+b.upper)/2)
	}
	if pairs = min(pairs+4*math.Sqrt(pairs)+4, f.pairs()); f.link == multinomial {
		pairs = min(pairs, float64(f.edges))
	}
	f.maxPairs = int64(pairs)
	return blocks, nil
}

// scale is roughly what turns a pair's mean into its expected edges, given bounds on their sum.
func (f *field) scale(lower, upper float64) float64 {
	if f.link == multinomial {
		return 2 * float64(f.edges) / (lower + upper)
	}
	return 1
}

// plan is how to draw a field. Busy pairs are drawn one by one. The edges of the
// others are proposed within patches, as if all pairs there had the highest
// fading, and accepted in proportion to their own.
type plan struct {
	busy     []busyPair
	busyRate float64 // the sum of their means
	patches  []patch
	proposal float64  // the sum of the patches' rates
	which    []choice // of a patch
	members  []choice // of a node within a cell; nil if all weigh the same
}

// busyPair has, if the edges are fixed, its share of the pairs from it on; and otherwise its mean.
type busyPair struct {
	pair  graph.Pair
	share float64
}

// patch has the ranges of plan.members, or of slots, that its two ends come from.
type patch struct {
	from, froms, to, tos uint32
	ceiling              float64
}

// A pair is busy from these expected edges: a coin costs far less than a proposal, and a binomial more.
const (
	busySimple = 0.125
	busyMulti  = 3
)

func (f *field) newPlan(surveyed []block) *plan {
	p, scale, limit := new(plan), f.scale(bounds(surveyed)), float64(busyMulti)
	if f.link.simple() {
		limit = busySimple
	}
	var quiet []block
	for todo := surveyed; len(todo) > 0; {
		b := todo[len(todo)-1]
		todo = todo[:len(todo)-1]
		switch _, most := f.fadingBetween(b.a, b.b); {
		case f.outCells[b.a].most*most*f.inCells[b.b].most*scale <= limit:
			quiet = append(quiet, b)
		case f.divisible(b):
			todo = f.appendHalves(todo, b.a, b.b)
		default:
			p.busy = append(p.busy, busyPair{graph.PairOf(f.node[f.cells[b.a].lo], f.node[f.cells[b.b].lo]), b.upper})
		}
	}
	for i, busy := range slices.Backward(p.busy) {
		if p.busyRate += busy.share; f.link == multinomial {
			p.busy[i].share /= p.busyRate
		}
	}
	// Finer patches waste fewer proposals, but miss the cache once they are many.
	quiet, _ = f.refine(quiet, func(lower, upper float64, blocks int) bool {
		return (upper-lower)*scale <= max(16, float64(blocks)/8) || upper <= 1.3*lower || upper <= 4*lower && blocks > 1<<15
	})
	f.addPatches(p, quiet)
	return p
}

func (f *field) addPatches(p *plan, quiet []block) {
	even := slices.Min(f.out) == slices.Max(f.out) && slices.Min(f.in) == slices.Max(f.in)
	starts := [2]map[uint32]uint32{{}, {}}
	members := func(end int, at uint32, weights []float64) (start, n uint32) {
		c := &f.cells[at]
		if even {
			return c.lo, c.size()
		}
		if !f.frame.Space.Directed {
			end = 0
		}
		start, known := starts[end][at]
		if !known {
			start = uint32(len(p.members))
			starts[end][at], p.members = start, appendChoices(p.members, weights[c.lo:c.hi], c.lo)
		}
		return start, c.size()
	}
	weights := make([]float64, len(quiet))
	p.patches = make([]patch, len(quiet))
	for i, b := range quiet {
		out, in, patch := f.outCells[b.a], f.inCells[b.b], &p.patches[i]
		_, patch.ceiling = f.fadingBetween(b.a, b.b)
		patch.ceiling *= max(f.link.boost(out.most*patch.ceiling*in.most), 1)
		patch.from, patch.froms = members(0, b.a, f.out)
		patch.to, patch.tos = members(1, b.b, f.in)
		weights[i] = out.total * patch.ceiling * in.total
	}
	if p.proposal = sum(weights); p.proposal > 0 {
		p.which = appendChoices(nil, weights, 0)
	}
}

// boost is the factor by which a rate must rise, so that a Poisson count with that
// mean is above 0 just as often as the pair has an edge. It is within the rate of 1.
func (l link) boost(rate float64) float64 {
	switch {
	case !l.simple() || rate == 0:
		return 1
	case l == capped:
		return -math.Log1p(-rate) / rate
	}
	return math.Log1p(rate) / rate
}
