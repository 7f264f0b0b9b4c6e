package calibration

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/graphspace/graphspace/internal/shard"
	"github.com/graphspace/graphspace/pkg/gof"
	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/model"
)

// Case is a number of tests, each of a fresh network from one source.
type Case struct {
	Name   string // the source and the test, such as "gravity/power, 30 nodes"
	True   bool   // the model tested is the source
	Trials int
	// High says that p may err on the high side. Gap, unless 0, is how far from uniform it may lie.
	High bool
	Gap  float64
	// Options state the test. Each trial has its own seed, and fits the model afresh.
	Options gof.Options
	// Draw returns the network of a trial. Several threads may call it at once.
	Draw func(trial int) (*graph.Network, error)
}

// levelTrials is how many true graphs show whether p is uniform.
const levelTrials = 400

// Cases lists the studies of fitted models, and of the distances.
func Cases() []Case {
	return slices.Concat(blockCases(), shapeCases(), rivalCases(), bareCases(), spatialCases(), growthCases(), distanceCases(), ergmCases(), dynamicCases())
}

// Calibrated reports whether the p-values of true graphs are close to uniform: from 2.5% to 7.5% of
// them at most 0.05, and none further than 0.08 from the diagonal. A miss that an exact test
// would show with the given chance or more is let pass.
func (c Case) Calibrated(p PValues, chance float64) bool {
	share := float64(p.Rejected(0.05)) / float64(len(p))
	if len(p) == 0 || share > 0.075 && p.Excess(0.05) < chance || p.Excess(0.01) < chance {
		return false
	}
	// The bound of Dvoretzky, Kiefer and Wolfowitz.
	gap := max(cmp.Or(c.Gap, 0.08), math.Sqrt(math.Log(2/chance)/float64(2*len(p))))
	return c.High || (share >= 0.025 || p.Shortfall(0.05, 0.05) >= chance) && p.Gap(c.Options.Samples) <= gap
}

// Run runs the trials on all cores. A network to which the model cannot be fitted, or
// whose test is uninformative, gives no p-value, and is counted as refused.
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
			if err == nil && result.Verdict != gof.Uninformative {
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

// withStructural returns the case with three structural statistics in place of the default ones.
func (c Case) withStructural() Case {
	// Of the first two, the models here leave one constant.
	c.Name, c.Options.Statistics = c.Name+", three statistics", []string{"degree-variance", "reciprocity", "transitivity", "assortativity"}
	return c
}
