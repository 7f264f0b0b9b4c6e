package ergm

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/graphspace/graphspace/internal/optimise"
	"github.com/graphspace/graphspace/pkg/graph"
)

// survey tunes the search to the graphs that the chains are at. A model has a tie as
// often as it wants one, so their ties can stand for all the pairs. On a small graph
// the stiffness stays near the given one, and the mix near the even one.
func (r *replica) survey(stiffness []float64) (*covariance, mix) {
	p := r.chains[0].proposal
	information := newDerivatives(len(p.statistics))
	var x []entry
	var offers []offer
	var ties float64
	for _, c := range r.chains {
		for _, a := range c.net.ties[c.fixed:] {
			c.visitTie(a)
			x = changes(changes(x[:0], p.plain, &c.site), p.dependent, &c.site)
			_, absent, _ := logistic(weigh(c.theta, x))
			information.addInformation(absent, x, x)
			if c.within == nil {
				byAttributes, closing, returning := p.chances(&c.site)
				offers = append(offers, offer{absent, ways{byAttributes, closing, returning}})
			}
		}
		ties += float64(c.free())
	}
	trust := ties / (ties + 200*float64(len(p.statistics)))
	return newCovariance(optimise.Along(stiffness, trust, optimise.Along(information.information, -1, stiffness))), likeliestMix(offers, p.evenMix())
}

// offer is how likely each way is to propose a tie, and how much that tie comes and goes.
type offer struct {
	weight  float64
	chances ways
}

// likeliestMix finds by EM the mix under which the proposals are most like the ties.
func likeliestMix(offers []offer, even mix) mix {
	const (
		imagined = 20   // ties, proposed by the even mix
		reserve  = 0.15 // the share of the proposals that is left to it
	)
	prior, shares := even.shares(), even.shares()
	for range 20 {
		var credit ways
		total := float64(imagined)
		for _, o := range offers {
			scale := o.weight / floats.Dot(shares[:], o.chances[:])
			for way, chance := range o.chances {
				credit[way] += scale * shares[way] * chance
			}
			total += o.weight
		}
		for way := range shares {
			shares[way] = (credit[way] + imagined*prior[way]) / total
		}
	}
	share := func(way int) float64 { return (1-reserve)*shares[way] + reserve*prior[way] }
	return mix{share(1), share(2)}
}

// lengthen doubles the pace's time while a second leg takes the chains farther from their ties
// than one does. Where a model holds the degrees tight, say, its statistics forget long before its ties.
func (r *replica) lengthen(ctx context.Context, p pace) pace {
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
		once, leg, p.Sweeps = twice, 2*leg, min(2*max(p.Sweeps, shortestMemory), maxSweeps)
	}
	return p
}
