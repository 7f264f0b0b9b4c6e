package ergm

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/graphspace/graphspace/internal/optimise"
	"github.com/graphspace/graphspace/pkg/graph"
)

// adapt tunes the search to the graphs that the chains are at. A pair is tied with its
// conditional probability, so a sum over the ties can stand for one over all pairs.
// On a small graph the sensitivity stays near the given one, and the mix near the even one.
func (r *replica) adapt(sensitivity []float64) (*covariance, mix) {
	p := r.chains[0].proposal
	information := newDerivatives(len(p.statistics))
	var x []entry
	var chances []tieChances
	var ties float64
	for _, c := range r.chains {
		for _, a := range c.net.ties[c.fixed:] {
			c.visitTie(a)
			x = changes(changes(x[:0], p.exogenous, &c.site), p.dependent, &c.site)
			_, absent, _ := logistic(linearPredictor(c.theta, x))
			information.addInformation(absent, x, x)
			if c.within == nil {
				byAttributes, closing, returning := p.chances(&c.site)
				chances = append(chances, tieChances{absent, ways{byAttributes, closing, returning}})
			}
		}
		ties += float64(c.free())
	}
	trust := ties / (ties + 200*float64(len(p.statistics)))
	change := optimise.Along(information.information, -1, sensitivity)
	return newCovariance(optimise.Along(sensitivity, trust, change)), likeliestMix(chances, p.evenMix())
}

// tieChances is how likely each way is to propose a tie, and how much that tie comes and goes.
type tieChances struct {
	weight  float64
	chances ways
}

// likeliestMix finds by EM the mix under which the proposals are most like the ties.
func likeliestMix(chances []tieChances, even mix) mix {
	const (
		pseudocount = 20   // ties imagined as proposed by the even mix
		reserve     = 0.15 // the share of the proposals that is left to it
	)
	prior, shares := even.shares(), even.shares()
	for range 20 {
		var expected ways
		total := float64(pseudocount)
		for _, tie := range chances {
			scale := tie.weight / floats.Dot(shares[:], tie.chances[:])
			for way, chance := range tie.chances {
				expected[way] += scale * shares[way] * chance
			}
			total += tie.weight
		}
		for way := range shares {
			shares[way] = (expected[way] + pseudocount*prior[way]) / total
		}
	}
	share := func(way int) float64 { return (1-reserve)*shares[way] + reserve*prior[way] }
	return mix{share(1), share(2)}
}

// lengthenLegs doubles the autocorrelation time while a second leg takes the chains farther from their ties
// than one does. Where a model holds the degrees tight, say, its statistics forget long before its ties.
func (r *replica) lengthenLegs(ctx context.Context, p chainSettings) chainSettings {
	starts, ties := make([][]graph.Pair, len(r.chains)), r.sweepSteps()/2
	for i, c := range r.chains {
		starts[i] = c.net.appendTies(nil, c.fixed)
	}
	lostAfter := func(sweeps float64) (lost float64) {
		if r.run(ctx, sweeps) != nil {
			return 0
		}
		for i, c := range r.chains {
			for _, tie := range starts[i] {
				a := c.net.find(tie.From(), tie.To())
				lost += indicator(a == noArc || c.net.arcs[a].held == 0)
			}
		}
		return lost
	}
	leg := float64(p.steps(ties)) / r.sweepSteps()
	once := lostAfter(leg)
	for range 5 {
		twice := lostAfter(leg)
		if twice-once < 0.05*twice+4*math.Sqrt(min(twice, 2*max(ties-once, 0))) {
			break
		}
		once, leg, p.Sweeps = twice, 2*leg, min(2*max(p.Sweeps, minSweeps), maxSweeps)
	}
	return p
}
