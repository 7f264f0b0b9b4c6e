package shard

import (
	"context"
	"errors"
	"math"

	"github.com/graphspace/graphspace/internal/random"
	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/model"
)

// InnerSamples is how many graphs are drawn from each graph's own fit. There are
// at most as many references.
const InnerSamples = 30

// fitCost is a guess at a fit's time, in samples.
const fitCost = 200

// Gap sets a statistic of one graph against the samples of that graph's own fit.
// For EDEV it is of the share of edges in common.
type Gap struct {
	Excess float64 // the graph's value less the samples' mean; NaN where that is undefined
	Spread float64 // the samples' standard deviation
}

// appendRefit fits the model to graph i as it was fitted to the observed one. It
// appends a Gap for each statistic, and then 1 if no fit could be made, or else 0.
func (j *Job) appendRefit(ctx context.Context, values []float64, i int, g *graph.Graph) ([]float64, error) {
	table, err := j.refit(ctx, i, g)
	if errors.Is(err, graph.ErrInvalid) && i > 0 {
		return append(append(values, make([]float64, 2*len(j.chosen.Names))...), 1), nil
	} else if err != nil {
		return nil, err
	}
	for _, s := range table.Statistics {
		gap := NewGap(s.Values[0], s.Values[1:], s.Rounding)
		values = append(values, gap.Excess, gap.Spread)
	}
	return append(values, 0), nil
}

func (j *Job) refit(ctx context.Context, i int, g *graph.Graph) (_ *Table, err error) {
	rng := random.For(j.settings.Seed, random.Refitting, i)
	fit, s := &j.Fit, j.settings
	s.Refit, s.Seed, s.Samples = false, rng.Uint64(), InnerSamples
	s.References, s.Panel = min(s.References, InnerSamples), min(s.Panel, InnerSamples)
	if i > 0 {
		in := j.Input
		if in.Model == nil {
			in.Blocks = nil // they are what was fitted
		}
		in.Graph, in.Model, in.Fitted = g, nil, false
		if fit, err = newFit(ctx, in, s, model.Task{Testing: true, Refitting: true, Threads: 1, Parent: j.Spec.Estimate}); err != nil {
			return nil, err
		}
	}
	inner, err := newJob(fit, s, true)
	if err != nil {
		return nil, err
	}
	return Local{Threads: 1}.run(ctx, inner)
}

// NewGap sets x against the samples that are defined. Differences within the
// relative rounding are none.
func NewGap(x float64, samples []float64, rounding float64) (gap Gap) {
	var n, sum, squares float64
	for _, y := range samples {
		if !math.IsNaN(y) {
			n, sum = n+1, sum+(y-x)
		}
	}
	gap.Excess = -sum / n
	if math.IsNaN(gap.Excess) {
		return gap
	}
	for _, y := range samples {
		if d := y - x + gap.Excess; !math.IsNaN(d) {
			squares += d * d
		}
	}
	tie := rounding * math.Abs(x)
	gap.Spread = math.Sqrt(squares / max(n-1, 1))
	if gap.Spread <= tie {
		gap.Spread = 0
	}
	if math.Abs(gap.Excess) <= tie {
		gap.Excess = 0
	}
	return gap
}
