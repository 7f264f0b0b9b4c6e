package vem

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/graphspace/graphspace/internal/random"
)

// Draw is one set of paths from the posterior, with the law of the paths.
type Draw struct {
	Blocks      []uint32 // as in Result, but a block may be empty
	Sides       []uint8  // of each block
	Initial     []float64
	Transitions [][]float64
	Presence    []float64 // the probability of being present, by snapshot
}

// Draw runs stochastic EM on from the result. The likeliest paths fit the edges better
// than the true ones do, and move less, while a draw from the posterior can stand in for
// the truth. The law is averaged over the second half of the sweeps.
func (r *Result) Draw(ctx context.Context, sweeps int) (*Draw, error) {
	f, rng := r.search.fit, &r.search.rng
	if f.dispersion > 0 {
		f.fitDispersion() // blocks that were missed pass for bursts
	}
	if f.Count > 1 && f.Sides == nil && !f.costly(f.q) {
		labels, err := r.fromSeveralStarts(ctx)
		if err != nil {
			return nil, err
		}
		f.relabel(labels)
	}
	first, moves := make([]float64, f.q), make([]float64, f.q*f.q)
	for i := range sweeps {
		if err := f.gibbsStep(ctx, rng, i == 0); err != nil {
			return nil, err
		}
		if 2*i >= sweeps {
			addScaled(first, 1, f.first)
			addScaled(moves, 1, f.moves)
		}
	}
	f.fitPresence()
	d := &Draw{Blocks: f.withAbsences(f.likeliest(), rng), Sides: slices.Clone(f.side)}
	sizes := f.sideSizes()
	for block, side := range f.side {
		d.Initial = append(d.Initial, first[block]/float64(sweeps/2*sizes[side]))
		row := make([]float64, f.q)
		if leaving := floats.Sum(f.vector(moves, block)); leaving == 0 {
			row[block] = 1
		} else {
			for to, count := range f.vector(moves, block) {
				row[to] = count / leaving
			}
		}
		d.Transitions = append(d.Transitions, row)
	}
	for t := range f.Snapshots {
		d.Presence = append(d.Presence, f.presenceAt(t))
	}
	return d, nil
}

// gibbsStep is one step of stochastic EM: it estimates the parameters, and draws every path.
func (f *fit) gibbsStep(ctx context.Context, rng *random.Stream, fresh bool) error {
	f.maximise(fresh)
	_, err := f.sweep(ctx, rng)
	return err
}

// withAbsences returns the labels with Absent for the nodes that are: by a draw or,
// without a stream, where that is likelier than not and leaves the block a member.
func (f *fit) withAbsences(labels []uint32, rng *random.Stream) []uint32 {
	seen := make([]bool, f.q)
	for v, r := range labels {
		seen[r] = seen[r] || !f.edgeless[v]
	}
	labels = slices.Clone(labels)
	for v, r := range labels {
		if !f.edgeless[v] {
			continue
		}
		presentChance := f.presentChance[v/f.n*f.q+int(r)]
		if rng == nil && seen[r] && presentChance < 0.5 || rng != nil && presentChance < rng.Float64() {
			labels[v] = Absent
		}
	}
	return labels
}
