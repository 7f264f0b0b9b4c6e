package ergm

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/integrate/quad"
	"gonum.org/v1/gonum/stat"

	"github.com/graphspace/graphspace/internal/random"
)

func (law dyadLaw) entropy() float64 {
	entropy := law.logZ * math.Exp(-law.logZ)
	for _, p := range [3]float64{law.forth, law.back, law.both} {
		if p > 0 {
			entropy -= p * math.Log(p)
		}
	}
	return entropy
}

// tieEntropy is that of u→v, given whether v→u is there.
func (l *laws) tieEntropy(u, v uint32, returned bool) float64 {
	p, _, logZ := logistic(l.logOdds(u, v, returned))
	return dyadLaw{forth: p, logZ: logZ}.entropy()
}

// entropy estimates that of the law which the chain has reached, by path sampling. Tilting the
// log-odds of every tie from 0 to −∞ leads to a graph without free ties, and on the way ln Z
// falls at the rate of their mean number. The effort is in steps, if the chain is quick.
func (c *chain) entropy(ctx context.Context, p chainSettings, ties, effort float64, rng *random.Stream) (entropy, variance float64) {
	const points, power = 24, 4 // the tilt is power·ln x, for x from 1 down to 0
	xs, weights := make([]float64, points), make([]float64, points)
	quad.Legendre{}.FixedLocations(xs, weights, 0, 1)
	autocorrelation := 2 * max(ties, smallestSweep) * max(p.Sweeps, minSweeps) // in steps
	draws := int(min(max(effort/autocorrelation, 64), 4096))
	add := func(weight float64, draws int, of func() float64) {
		t := trace{series: make([][][]float64, 1), interval: 1}
		for i := -4; i < draws && ctx.Err() == nil; i++ { // the chain must first catch up with the tilt
			c.run(int(autocorrelation/4), rng)
			if i >= 0 {
				t.series[0] = append(t.series[0], []float64{of()})
			}
		}
		if ctx.Err() == nil {
			s := t.summarise()
			entropy, variance = entropy+weight*s.mean[0], variance+weight*weight*s.covariance[0]/s.effective
		}
	}
	c.deviation = make([]float64, len(c.theta))
	add(-1, 2*draws, func() float64 { return floats.Dot(c.theta, c.deviation) })
	for i, x := range xs { // they descend
		c.tilt = power * math.Log(x)
		add(weights[i]*power/x, draws/8+4, func() float64 { return float64(c.free()) })
	}
	entropy += floats.Dot(c.theta, c.deviation) // ln Z at the end of the path
	c.deviation, c.tilt = nil, 0
	return entropy, variance
}

// EstimateEntropy implements ensemble.Entropic.
func (m *markov) EstimateEntropy(ctx context.Context, seed uint64) (entropy, standardError float64, err error) {
	c, rng := newChain(m.proposal(), m.theta), random.For(seed, random.Diagnosis, 1<<32)
	c.burnIn(m.tuning, &rng)
	entropy, variance := c.entropy(ctx, m.tuning.chainSettings, m.tuning.Edges, 5e6, &rng)
	return max(entropy, 0), math.Sqrt(variance), ctx.Err()
}

// EstimateEntropy is of the snapshots after the first, given that one. It adds up the entropies
// of the steps of some histories. Where those need a chain, one step of each stands for all.
func (m *process) EstimateEntropy(ctx context.Context, seed uint64) (entropy, standardError float64, err error) {
	steps, h := len(m.observed)-1, m.Sampler().(*history)
	sums, whole := make([]float64, 16), 0.0
	if h.chain == nil {
		whole = m.direct.Entropy()
	} else {
		sums = sums[:8]
	}
	for i := range sums {
		rng := random.For(seed, random.Diagnosis, 1<<32+i)
		chosen := int(rng.Below(uint64(steps)))
		h.begin(&rng, func() bool { return ctx.Err() == nil })
		for t := 0; t < steps && ctx.Err() == nil; t++ {
			h.before.load(h.ties)
			if h.chain == nil {
				sums[i] += whole + h.entropyOfTies()
			} else if t == chosen {
				sums[i] = float64(steps) * h.entropyOfPhases(ctx, &rng)
				break
			}
			h.step(&rng)
		}
	}
	entropy, sd := stat.MeanStdDev(sums, nil)
	return max(entropy, 0), sd / math.Sqrt(float64(len(sums))), ctx.Err()
}

// entropyOfTies is what the last snapshot's ties add to the entropy of a step from the empty graph.
func (h *history) entropyOfTies() (entropy float64) {
	net, formation := h.before.net, h.dyadSampler.laws
	for _, a := range net.ties {
		u, v := net.ends(a)
		change := h.persistence.dyad(u, v).entropy() - formation.dyad(u, v).entropy()
		switch {
		case !net.directed:
			entropy += change
		case net.between(a) == 2:
			entropy += change / 2
		default:
			entropy += h.persistence.tieEntropy(u, v, false) + formation.tieEntropy(v, u, true) - formation.dyad(u, v).entropy()
		}
	}
	return entropy
}

// entropyOfPhases estimates that of the step from the last snapshot.
func (h *history) entropyOfPhases(ctx context.Context, rng *random.Stream) float64 {
	const effort = 1e5
	t := h.model.tuning
	h.form(rng)
	formation, _ := h.chain.entropy(ctx, t.chainSettings, float64(h.chain.free()), effort, rng)
	if len(h.ties) == 0 {
		return formation
	}
	h.persist(rng)
	persistence, _ := h.chain.entropy(ctx, t.Persistence, float64(len(h.ties)), effort, rng)
	return formation + persistence
}
