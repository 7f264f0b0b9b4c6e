package calibration

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/graphspace/graphspace/pkg/gof"
	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/model"
	"github.com/graphspace/graphspace/pkg/shard"
)

// Case is a number of tests, each of a fresh network from one source.
type Case struct {
	Name   string // the source and the test, such as "gravity/power, 30 nodes"
	True   bool   // the model tested is the source
	Trials int
	// Options state the test. Each trial has its own seed, and fits the model afresh.
	Options gof.Options
	// Draw returns the network of a trial. Several threads may call it at once.
	Draw func(trial int) (*graph.Network, error)
}

// Cases lists the studies of fitted models, and of the distances.
func Cases() []Case {
	return slices.Concat(blockCases(), shapeCases(), spatialCases(), growthCases(), distanceCases(), ergmCases(), dynamicCases())
}

// Run runs the trials on all cores. A network to which the model cannot be fitted
// gives no p-value, and is counted as refused.
func (c Case) Run(ctx context.Context) (p PValues, refused int, err error) {
	p = make(PValues, c.Trials)
	err = shard.Local{}.Each(ctx, c.Trials, 0, func() shard.Task {
		return func(ctx context.Context, i int, _ func()) error {
			net, err := c.Draw(i)
			if err != nil {
				return err
			}
			opts := c.Options
			opts.Seed, opts.Threads, p[i] = uint64(i), 1, math.NaN()
			result, err := gof.Test(ctx, net, opts)
			if err == nil {
				p[i] = result.PValue
			} else if !errors.Is(err, graph.ErrInvalid) {
				return err
			}
			return nil
		}
	})
	p = slices.DeleteFunc(p, math.IsNaN)
	return p, c.Trials - len(p), err
}

// Draw returns sample i of a model, with the given attributes.
func Draw(spec *model.Spec, i int, attributes ...graph.Attribute) (net *graph.Network, err error) {
	// A seed of its own gives each trial of a Markov chain its own hub.
	err = gof.Sample(context.Background(), spec, 1, gof.Options{Seed: uint64(i), Threads: 1}, func(_ int, drawn *graph.Network) error {
		net, drawn.Attributes = drawn, attributes
		return nil
	})
	return net, err
}
