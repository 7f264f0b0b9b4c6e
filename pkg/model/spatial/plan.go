package spatial

import (
	"math"
	"slices"

	"github.com/graphspace/graphspace/internal/random"
	"github.com/graphspace/graphspace/pkg/graph"
)

// plan is how to draw a field. Dense pairs are drawn one by one, and the others by
// rejection sampling. Their edges are proposed within patches, which are pairs of cells,
// as if all pairs there had the highest fading, and accepted in proportion to their own.
type plan struct {
	dense     []densePair
	denseRate float64 // the sum of their means
	patches   []patch
	proposal  float64       // the sum of the patches' rates
	shares    []float64     // each group's, of the proposals of the groups from it on
	which     []aliasColumn // of a patch within its group
	accepted  float64       // about what share of the proposals
	members   []aliasColumn // of a node within a cell; nil if all weigh the same
}

// groupSize is how many neighbouring patches get their proposals together, which keeps
// their tables and their nodes in the cache. Halving leaves them in an order that is local at both ends.
const groupSize = 512

// densePair has, if the edges are fixed, its share of the pairs from it on; and otherwise its mean.
type densePair struct {
	pair  graph.Pair
	share float64
}

// patch has the ranges of plan.members, or of slots, that its two ends come from.
type patch struct {
	from, fromCount, to, toCount uint32
	envelope                     float64
}

// A pair is dense from these expected edges: a coin costs far less than a proposal, and a binomial more.
const (
	denseSimple = 0.125
	denseMulti  = 3
)

func (f *field) newPlan() *plan {
	p, scale, limit := new(plan), f.scale, float64(denseMulti)
	if f.link.simple() {
		limit = denseSimple
	}
	var sparse []cellPair
	for todo := f.coarsest(); len(todo) > 0; {
		b := todo[len(todo)-1]
		todo = todo[:len(todo)-1]
		switch _, most := f.fadingBetween(b.a, b.b); {
		case f.outCells[b.a].most*most*f.inCells[b.b].most*scale <= limit:
			sparse = append(sparse, b)
		case f.divisible(b):
			todo = f.appendHalves(todo, b.a, b.b)
		default:
			p.dense = append(p.dense, densePair{graph.PairOf(f.node[f.cells[b.a].lo], f.node[f.cells[b.b].lo]), b.upper})
		}
	}
	for i, dense := range slices.Backward(p.dense) {
		p.denseRate += dense.share
		if f.link == multinomial {
			p.dense[i].share /= p.denseRate
		}
	}
	// Finer patches waste fewer proposals, but miss the cache once they are many.
	sparse, _ = f.refine(sparse, func(lower, upper float64, count int) bool {
		waste := (upper - lower) * scale / float64(count)
		return waste <= 0.125 || upper <= 1.3*lower || waste <= 1 && count > 1<<14
	})
	f.addPatches(p, sparse)
	if f.link == multinomial && p.proposal > 0 {
		// The trial changes how soon a sample is complete, and not its law.
		trial, proposals, rng := fieldSampler{field: f}, int64(min(64*len(sparse), 1<<16)), random.For(0, random.Fitting, 0)
		p.accepted = max(float64(trial.propose(p, proposals, &rng))/float64(proposals), 0.1)
	}
	return p
}

func (f *field) addPatches(p *plan, sparse []cellPair) {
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
			starts[end][at], p.members = start, appendAliasTable(p.members, weights[c.lo:c.hi], c.lo)
		}
		return start, c.size()
	}
	weights := make([]float64, len(sparse))
	p.patches = make([]patch, len(sparse))
	for i, b := range sparse {
		out, in, patch := f.outCells[b.a], f.inCells[b.b], &p.patches[i]
		_, patch.envelope = f.fadingBetween(b.a, b.b)
		patch.envelope *= max(f.link.hazardFactor(out.most*patch.envelope*in.most), 1)
		patch.from, patch.fromCount = members(0, b.a, f.out)
		patch.to, patch.toCount = members(1, b.b, f.in)
		weights[i] = out.total * patch.envelope * in.total
	}
	for weights := range slices.Chunk(weights, groupSize) {
		p.shares, p.which = append(p.shares, sum(weights)), appendAliasTable(p.which, weights, uint32(len(p.which)))
	}
	for i, share := range slices.Backward(p.shares) {
		p.proposal += share
		p.shares[i] /= p.proposal
	}
}

// hazardFactor is the factor by which a rate must rise, so that a Poisson count with that
// mean is above 0 just as often as the pair has an edge. It is within the rate of 1.
func (l link) hazardFactor(rate float64) float64 {
	switch {
	case !l.simple() || rate == 0:
		return 1
	case l == capped:
		return -math.Log1p(-rate) / rate
	}
	return math.Log1p(rate) / rate
}
