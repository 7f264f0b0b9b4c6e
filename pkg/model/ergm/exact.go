package ergm

import (
	"context"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/graphspace/graphspace/pkg/graph"
)

// dyadLaw is the law of the ties between u and v, where dyads are independent.
// An undirected tie counts as forth.
type dyadLaw struct {
	forth, back, both float64 // the probabilities of u→v alone, v→u alone, and the two
	logZ              float64 // minus the log-probability of none
}

// laws evaluates a model whose terms are all dyadic, for one goroutine.
type laws struct {
	*design
	theta  []float64
	mutual float64
	site   site
}

func newLaws(d *design, theta []float64) *laws {
	l := &laws{design: d, theta: theta}
	if k := d.index("mutual"); k >= 0 {
		l.mutual = theta[k]
	}
	return l
}

// logOdds are those of u→v, given whether v→u is there.
func (l *laws) logOdds(u, v uint32, returned bool) float64 {
	l.site.u, l.site.v = u, v
	return logOdds(l.theta, l.exogenous, &l.site) + l.mutual*indicator(returned)
}

func (l *laws) dyad(u, v uint32) (law dyadLaw) {
	a := l.logOdds(u, v, false)
	if !l.directed {
		law.forth, _, law.logZ = logistic(a)
		return law
	}
	b := l.logOdds(v, u, false)
	top := max(0, a, b, a+b+l.mutual)
	forth, back, both := math.Exp(a-top), math.Exp(b-top), math.Exp(a+b+l.mutual-top)
	excess := math.Expm1(-top) + forth + back + both
	return dyadLaw{forth / (1 + excess), back / (1 + excess), both / (1 + excess), top + math.Log1p(excess)}
}

// dyadCounts counts the dyads in which the panels differ from a graph with all its ties free.
// Its keys are pairs of nodes that stand for their classes.
type dyadCounts struct {
	whole   float64                   // the panels in which any dyad is free unless it is taken
	taken   map[graph.Pair]float64    // dyads with a fixed tie, the lower class first
	free    map[graph.Pair]float64    // further free dyads
	singles [2]map[graph.Pair]float64 // single free ties, by whether the reverse is there
}

func (p *problem) countDyads() dyadCounts {
	c := dyadCounts{taken: map[graph.Pair]float64{}, free: map[graph.Pair]float64{}, singles: [2]map[graph.Pair]float64{{}, {}}}
	for _, panel := range p.panels {
		given := panel.within
		if given == nil {
			given, c.whole = panel.fixed, c.whole+1
		}
		for _, tie := range given {
			r, s := p.class[tie.From()], p.class[tie.To()]
			_, returned := slices.BinarySearch(given, graph.PairOf(tie.To(), tie.From()))
			share, dyad := 1-indicator(returned)/2, graph.PairOf(min(r, s), max(r, s))
			switch single := p.directed && !returned; {
			case panel.within == nil:
				c.taken[dyad] += share
				if single {
					c.singles[1][graph.PairOf(s, r)]++
				}
			case single:
				c.singles[0][graph.PairOf(r, s)]++
			default:
				c.free[dyad] += share
			}
		}
	}
	return c
}

// exact maximises the likelihood of independent dyads, in a time that goes by pairs of classes.
func (p *problem) exact(ctx context.Context) (solution, error) {
	start := p.bernoulli()
	if p.count() > 500 { // each step is costly, so begin near the optimum
		guess, err := p.pseudo(ctx)
		if err == nil && guess.separation == nil {
			start = guess.theta
		}
	}
	counts := p.countDyads()
	o, err := maximise(func(theta []float64, c *derivatives) error {
		c.value = floats.Dot(theta, p.observed)
		copy(c.gradient, p.observed)
		return counts.subtract(ctx, p.classes, &likelihood{laws: newLaws(p.design, theta), derivatives: c})
	}, start)
	switch {
	case err != nil:
		return solution{}, err
	case o.flat != nil:
		return solution{}, p.collinear(o.flat)
	case o.recession != nil:
		return solution{}, p.infinite(o.recession)
	}
	return solution{theta: o.theta, information: o.information}, nil
}

// subtract takes every dyad's normaliser from the likelihood.
func (c dyadCounts) subtract(ctx context.Context, nodes *classes, l *likelihood) error {
	if k := l.index("mutual"); k >= 0 {
		l.both = []entry{{k, 1}}
	}
	for _, key := range slices.Sorted(maps.Keys(c.free)) {
		l.freeDyad(nodes.first(key.From()), nodes.first(key.To()), c.free[key])
	}
	for returned, singles := range c.singles {
		for _, key := range slices.Sorted(maps.Keys(singles)) {
			l.freeTie(nodes.first(key.From()), nodes.first(key.To()), returned == 1, singles[key])
		}
	}
	if c.whole == 0 {
		return nil
	}
	var seen uint16
	for dyad, alike := range nodes.dyads() {
		seen++
		if seen == 0 && ctx.Err() != nil {
			break
		}
		u, v := dyad.From(), dyad.To()
		l.freeDyad(u, v, c.whole*alike-c.taken[graph.PairOf(nodes.class[u], nodes.class[v])])
	}
	return ctx.Err()
}

// likelihood takes dyads' normalisers from the derivatives.
type likelihood struct {
	*laws
	*derivatives
	forth, back, both []entry // what each tie adds to the statistics, and what more the two do
}

func (l *likelihood) changesOf(dst []entry, u, v uint32) []entry {
	l.site.u, l.site.v = u, v
	return changes(dst[:0], l.exogenous, &l.site)
}

// freeTie takes so many dyads in which only u→v is free.
func (l *likelihood) freeTie(u, v uint32, returned bool, alike float64) {
	l.forth = l.changesOf(l.forth, u, v)
	if returned {
		l.forth = append(l.forth, l.both...)
	}
	l.addBinomial(l.theta, l.forth, 0, alike)
}

// freeDyad takes so many dyads that are wholly free.
func (l *likelihood) freeDyad(u, v uint32, alike float64) {
	if !l.directed {
		l.freeTie(u, v, false, alike)
		return
	}
	law := l.dyad(u, v)
	l.value -= alike * law.logZ
	l.forth, l.back = l.changesOf(l.forth, u, v), l.changesOf(l.back, v, u)
	vectors, means := [3][]entry{l.forth, l.back, l.both}, [3]float64{law.forth + law.both, law.back + law.both, law.both}
	for i, a := range vectors {
		l.addGradient(-alike*means[i], a)
		for j, b := range vectors {
			joint := law.both
			if i == j {
				joint = means[i]
			}
			l.addInformation(alike*(joint-means[i]*means[j]), a, b)
		}
	}
}
