package ergm

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/graphspace/graphspace/internal/optimise"
	"github.com/graphspace/graphspace/internal/random"
)

// replica is a chain for each panel of a problem. Together they draw its statistics.
type replica struct {
	chains    []*chain
	sizes     []float64 // the ties that make a sweep of each
	deviation []float64 // the statistics, less the observed ones
	limit     int       // more ties than this are taken for a runaway
	rng       random.Stream
}

var errRunaway = errors.New("the chain runs away")

// newReplica starts at the observed panels.
func (p *problem) newReplica(index int) *replica {
	m := p.ties
	r := &replica{
		deviation: make([]float64, len(p.statistics)), rng: random.For(p.seed, random.Fitting, 1+index),
		// The ties of a small graph can triple for a while, and come back.
		limit: int(max(m+10*math.Sqrt(m)+20, min(3*m+400, (m+p.places)/2))),
	}
	shared := new(expCache)
	for _, panel := range p.panels {
		c := &chain{site: site{net: newNetwork(p.design)}, deviation: r.deviation, expCache: shared, listed: p.listed}
		size := (float64(len(panel.ties)) + m/float64(len(p.panels))) / 2
		if panel.within != nil {
			size = float64(len(panel.within))
		}
		c.enter(panel)
		r.chains, r.sizes = append(r.chains, c), append(r.sizes, max(size, smallestSweep))
	}
	return r
}

// smallestSweep is in ties.
const smallestSweep = 8

// copyFrom takes over the other replica's graphs.
func (r *replica) copyFrom(other *replica) {
	for i, c := range r.chains {
		c.net.copy(other.chains[i].net)
	}
	copy(r.deviation, other.deviation)
}

func (r *replica) use(p *proposal, theta []float64) {
	for _, c := range r.chains {
		c.proposal, c.theta = p, theta
	}
}

// sweepSteps is the steps in one sweep.
func (r *replica) sweepSteps() (steps float64) {
	for _, size := range r.sizes {
		steps += 2 * size
	}
	return steps
}

func (r *replica) run(ctx context.Context, sweeps float64) error {
	for ; sweeps > 0; sweeps-- {
		ties := 0
		for i, c := range r.chains {
			for steps := int(math.Ceil(2 * r.sizes[i] * min(sweeps, 1))); steps > 0; steps -= 1 << 14 {
				c.run(min(steps, 1<<14), &r.rng)
				if steps >= 1<<14 && ctx.Err() != nil {
					return ctx.Err()
				}
			}
			ties += c.free()
		}
		if ties > r.limit {
			return errRunaway
		}
	}
	return ctx.Err()
}

// refine improves the guess by stochastic approximation, to coefficients under which the chain stays
// near the observed statistics. It runs the chain while feedback on the coefficients holds it there,
// and averages them. Unlike a free chain, it cannot then be lost because the first guess was poor.
func (r *replica) refine(ctx context.Context, nodes *classes, g guess) (guess, error) {
	const (
		interval = 0.25 // sweeps between corrections
		integral = 0.03 // the share of a correction that stays
	)
	centre, first := slices.Clone(g.theta), g.sensitivity.matrix
	for _, sweeps := range []float64{16, 24, 32, 64, 128, 256} {
		proposal, last, mean := newProposal(nodes, g.theta, g.mix), g.theta, make([]float64, len(centre))
		for range int(sweeps / interval) {
			correction := g.sensitivity.solve(r.deviation)
			// On average, a correction moves a tie's log-odds by 1 at most.
			gain := min(1, math.Sqrt(r.sweepSteps()/2/floats.Dot(correction, r.deviation)))
			theta := optimise.Along(centre, -gain, correction)
			centre, mean = optimise.Along(centre, -gain*integral, correction), optimise.Along(mean, interval/sweeps, theta)
			r.use(proposal, theta)
			if err := r.run(ctx, interval); err != nil {
				return g, err
			}
		}
		// A poor model's graphs are not like the observed one, and call for other corrections.
		r.use(proposal, mean)
		g.theta = mean
		g.sensitivity, g.mix = r.adapt(first)
		if sweeps > 16 && g.sensitivity.variance(optimise.Along(mean, -1, last)) < float64(len(mean))/2 {
			break
		}
	}
	return g, nil
}
