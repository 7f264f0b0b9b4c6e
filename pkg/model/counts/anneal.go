package counts

import (
	"context"
	"math"

	"gonum.org/v1/gonum/stat"

	"github.com/graphspace/graphspace/internal/random"
	"github.com/graphspace/graphspace/pkg/graph"
)

const (
	// maxAnnealed bounds the edges of a count, each of which is handled on its own.
	maxAnnealed = 2_000_000
	annealStep  = 0.5
	coldest     = 40
)

// EstimateLogNormaliser returns ln Z of a chain with fixed degrees, with its
// standard error. It is NaN past the limits above.
//
// Z is known where ends are matched freely. Give each violation, a loop or a parallel
// edge that the space forbids, the weight exp(−β). Then ln Z falls with β at the
// rate of the mean number of violations, which is integrated until none is left.
func (c *chain) EstimateLogNormaliser(ctx context.Context, start *graph.Graph, seed uint64) (logZ, standardError float64, err error) {
	e := c.ends
	if c.Walk == (stationary{}) {
		return -e.Surprise(start), 0, nil
	}
	// The sparser of the two has fewer violations to lose.
	if m := c.spec.edges(); !c.spec.Space.Multi && e.openAtMost(m+min(m-1, maxAnnealed)) {
		e, start = e.complement(start)
	}
	if e.heavy() || e.spec.edges() > maxAnnealed {
		return math.NaN(), 0, nil
	}
	// Runs go on until the error is a thousandth, or they have been many.
	var falls []float64
	for most := int(min(max(100_000/e.spec.edges(), 2), 16)); len(falls) < most; {
		fall, err := newAnnealer(e, start, random.For(seed, random.Counting, len(falls))).integrate(ctx)
		if math.IsNaN(fall) {
			return fall, 0, err
		}
		falls = append(falls, fall)
		mean, sd := stat.MeanStdDev(falls, nil)
		logZ, standardError = e.logNormaliser()-mean, sd/math.Sqrt(float64(len(falls)))
		if len(falls) >= 4 && standardError < logZ/1000 {
			break
		}
	}
	return logZ, standardError, nil
}

// annealer is a matching of ends that may have violations.
type annealer struct {
	space      graph.Space
	nodes      []uint32   // ends 2k and 2k+1 make edge k
	class      []uint32   // of each end
	classes    [][]uint32 // the ends of each class
	weights    map[graph.Pair]int32
	violations int
	// halved counts the loops of an undirected simple graph. Free matching gives each
	// half the weight of another edge, which must be undone on the way.
	halved int
	rng    random.Stream
}

func newAnnealer(e *ends, start *graph.Graph, rng random.Stream) *annealer {
	a := &annealer{space: e.spec.Space, classes: make([][]uint32, len(e.totals)), weights: make(map[graph.Pair]int32), rng: rng}
	for edge := range start.All() {
		for range edge.Weight {
			a.nodes = append(a.nodes, edge.From, edge.To)
			a.class = append(a.class, e.block(edge.From), uint32(e.entering(e.block(edge.To))))
		}
	}
	for end, class := range a.class {
		a.classes[class] = append(a.classes[class], uint32(end))
	}
	for _, ends := range a.classes {
		for i, end := range ends {
			other := ends[a.rng.Below(uint64(i+1))]
			a.nodes[end], a.nodes[other] = a.nodes[other], a.nodes[end]
		}
	}
	for end := 0; end < len(a.nodes); end += 2 {
		a.count(uint32(end), 1)
	}
	return a
}

// count adds the edge that has this end to the tallies, or with −1 takes it out.
func (a *annealer) count(end uint32, sign int32) {
	u, v := a.nodes[end&^1], a.nodes[end|1]
	if !a.space.Directed {
		u, v = min(u, v), max(u, v)
	}
	switch {
	case u == v && !a.space.Loops:
		a.violations += int(sign)
		return
	case a.space.Multi:
		return
	case u == v && !a.space.Directed:
		a.halved += int(sign)
	}
	pair := graph.PairOf(u, v)
	before := a.weights[pair]
	if before+sign == 0 {
		delete(a.weights, pair)
		return
	}
	a.weights[pair] = before + sign
	if before > 0 {
		a.violations += int(sign)
	}
}

func (a *annealer) exchange(x, y uint32) {
	a.count(x, -1)
	a.count(y, -1)
	a.nodes[x], a.nodes[y] = a.nodes[y], a.nodes[x]
	a.count(x, 1)
	a.count(y, 1)
}

// rate runs Metropolis steps at β. It returns the mean rate at which ln Z falls
// there, and a bound on its size.
func (a *annealer) rate(ctx context.Context, beta float64) (rate, size float64) {
	steps := max(len(a.nodes)/2, min(3*len(a.nodes)/2, 20_000), 3000) // one to three for each edge
	undone, undoing := math.Ln2*-math.Expm1(-beta), math.Ln2*math.Exp(-beta)
	var violations, halved float64
	for step := -steps; step < steps && (step&0xffff != 0 || ctx.Err() == nil); step++ {
		x := uint32(a.rng.Below(uint64(len(a.nodes))))
		ends := a.classes[a.class[x]]
		if y := ends[a.rng.Below(uint64(len(ends)))]; x>>1 != y>>1 {
			hadViolations, hadHalved := a.violations, a.halved
			a.exchange(x, y)
			if gain := undone*float64(a.halved-hadHalved) - beta*float64(a.violations-hadViolations); gain < 0 && a.rng.Float64() > math.Exp(gain) {
				a.exchange(x, y)
			}
		}
		if step >= 0 {
			violations, halved = violations+float64(a.violations), halved+float64(a.halved)
		}
	}
	return (violations - undoing*halved) / float64(steps), (violations + undoing*halved) / float64(steps)
}

// integrate uses Simpson's rule. Once violations are rare their number falls as exp(−β),
// so the rest of the integral is the last rate.
func (a *annealer) integrate(ctx context.Context) (fall float64, err error) {
	last, _ := a.rate(ctx, 0)
	for beta := 0.0; beta < coldest && ctx.Err() == nil; beta += 2 * annealStep {
		middle, _ := a.rate(ctx, beta+annealStep)
		next, size := a.rate(ctx, beta+2*annealStep)
		fall, last = fall+(last+4*middle+next)*annealStep/3, next
		if size < 0.02*max(fall, 1) && ctx.Err() == nil {
			return fall + last, nil
		}
	}
	return math.NaN(), ctx.Err()
}
