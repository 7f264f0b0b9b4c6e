package vem

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/graphspace/graphspace/internal/parallel"
	"github.com/graphspace/graphspace/internal/random"
)

// Under a given number of faint blocks the posterior has several modes, between which Gibbs
// sampling seldom moves. EM often stops in a minor one, which has a nearly empty block, or names
// that change from snapshot to snapshot. A draw from there misses structure that a test then sees.

const (
	plantedStarts = 4
	plantedSweeps = 40
	// Each chain is burnt in, and then its evidence is averaged.
	burnInSweeps, evidenceSweeps = 20, 40
)

// fromSeveralStarts runs chains from the result and from planted partitions, and returns the end
// of the one with most evidence, under the result's names. The logarithm of a mode's posterior
// mass is its mean ln P(edges, paths) plus its entropy, and the score of a draw estimates that sum.
func (r *Result) fromSeveralStarts(ctx context.Context) ([]uint32, error) {
	s := r.search
	ends, evidence := make([][]uint32, 1+plantedStarts), make([]float64, 1+plantedStarts)
	err := parallel.Try(ctx, s.Threads, len(ends), func(ctx context.Context, _, i int) error {
		f, rng := newFit(s.data), random.For(s.Seed, random.Posterior, i)
		f.nuisance = s.nuisance
		f.timeVarying = r.best.timeVarying
		f.load(r.best.labels)
		if i > 0 {
			if err := f.startPlanted(ctx, &rng); err != nil {
				return err
			}
		}
		for sweep := range burnInSweeps + evidenceSweeps {
			if err := f.gibbsStep(ctx, &rng, sweep == 0); err != nil {
				return err
			}
			if sweep >= burnInSweeps {
				evidence[i] += f.score() / evidenceSweeps
			}
		}
		ends[i] = f.likeliest()
		return nil
	})
	if err != nil {
		return nil, err
	}
	labels, shared := ends[floats.MaxIdx(evidence)], make([]float64, s.q*s.q)
	for v, block := range labels {
		shared[int(block)*s.q+int(r.best.labels[v])]++
	}
	names := s.assign(shared)
	for v, block := range labels {
		labels[v] = uint32(names[block])
	}
	return labels, nil
}

// startPlanted draws paths under fixed parameters, of equal communities that change slowly. Estimates
// would follow the noise, and starve a block before it has formed. It is only a start, so the model need not be such.
func (f *fit) startPlanted(ctx context.Context, rng *random.Stream) error {
	labels := make([]uint32, f.n)
	for u := range labels {
		labels[u] = uint32(rng.Below(uint64(f.q)))
	}
	f.relabel(slices.Repeat(labels, f.Snapshots))
	f.planted, f.pooled = true, true
	for sweep := range plantedSweeps {
		if err := f.gibbsStep(ctx, rng, false); err != nil {
			return err
		}
		// Snapshots form their communities at once, and may name them differently.
		if sweep%10 == 9 {
			if renamed := f.aligned(f.likeliest(), true); renamed != nil {
				f.relabel(renamed)
			}
		}
	}
	f.planted, f.pooled = false, false
	return nil
}

// plantMeans gives the communities the least contrast that one snapshot can show: the Kesten–Stigum bound.
func (f *fit) plantMeans(means []float64) {
	density := f.mean(floats.Sum(f.allEdges), floats.Sum(f.allPairs))
	gap := min(math.Sqrt(density*(1+f.dispersion*density)/float64(f.n)), 0.9*density)
	for i := range means {
		means[i] = density - gap
	}
	for r := range f.q {
		means[r*(f.q+1)] = f.mean(density+float64(f.q-1)*gap, 1)
	}
}

func (f *fit) plantTransitions() {
	const stay = 0.75
	for r := range f.q {
		row := f.vector(f.transition, r)
		for s := range row {
			row[s] = (1 - stay) / float64(f.q-1)
		}
		f.initial[r], row[r] = 1/float64(f.q), stay
	}
}
