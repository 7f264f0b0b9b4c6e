// Package diagnosis finds where a graph and its model differ, for the figures of a report.
package diagnosis

import (
	"context"

	"github.com/graphspace/graphspace/internal/random"
	"github.com/graphspace/graphspace/internal/shard"
	"github.com/graphspace/graphspace/pkg/graph"
)

// Diagnosis shows where a graph and its model differ. It plays no part in the
// verdict, and its size does not grow with the graph's. Nodes go by their numbers.
type Diagnosis struct {
	Samples int // drawn for it alone
	// Coverage is the chance that a further sample lies within a Band, ties apart.
	Coverage  float64
	Envelopes []Envelope
	// The rest is nil where it does not apply, as when the model is label-free.
	Matrix  *Matrix
	Decay   *Decay
	History *History
	// Surplus has the pairs with most edges beyond the model's, and Deficit those with fewest.
	Surplus, Deficit *Misfits
}

// Band sets one number of the graph against the same number of the samples.
type Band struct{ Observed, Low, Median, High float64 }

// Envelope is a distribution of the graph among those of the samples.
type Envelope struct {
	Name string // one of the constants below
	// Bands[i] is the share with a value from From[i] to From[i+1]. If the tail is
	// long it is Cumulative: the share with From[i] or more.
	From       []float64
	Bands      []Band
	Cumulative bool
	Estimated  bool // it was counted from some of the nodes only
	// Rest is the share with no value: for Distance, the pairs that no path joins.
	Rest Band
}

// The distributions of a Diagnosis.
const (
	Degree         = "degree"
	OutDegree      = "out-degree"
	InDegree       = "in-degree"
	PairWeight     = "weight"          // of the linked pairs of a multigraph
	SharedPartners = "shared-partners" // of the linked pairs
	TwoPaths       = "two-paths"       // the shared partners of the pairs that have any, if the graph is bipartite
	PathLength     = "distance"
)

// diagnosisSamples returns how many graphs to draw: few beside the test's own,
// and few enough to hold them all. It depends on the job alone.
func diagnosisSamples(job *shard.Job) int {
	const ample, limit = 5_000_000, 50_000_000 // pairs in all
	cost := job.DrawCost()
	for _, samples := range []int64{199, 79, 39, 19, 9} {
		if samples*cost <= ample && samples <= int64(max(job.Settings().Samples/5, 39)) || samples <= 19 && samples*cost <= limit {
			return int(samples)
		}
	}
	return 3
}

// Of draws a few more graphs from the model, none of them the test's, and
// sets the graph against them. The outcome does not depend on the threads.
func Of(ctx context.Context, job *shard.Job, threads int) (*Diagnosis, error) {
	local := shard.Local{Threads: threads}
	d := &Diagnosis{Samples: diagnosisSamples(job)}
	d.Coverage = 1 - 2*float64(outside(d.Samples)+1)/float64(d.Samples+1)
	// Here and below, the observed graph comes first.
	graphs, shapes := make([]*graph.Graph, d.Samples+1), make([][]distribution, d.Samples+1)
	graphs[0] = job.Graph
	err := local.Each(ctx, len(graphs), 0, func() shard.Task {
		sampler, shaper := job.Null().Sampler(), shaper{nodes: job.Spec.Nodes, bipartite: job.Spec.Sides != nil}
		var scratch graph.Graph
		return func(_ context.Context, i int, _ func()) error {
			if i > 0 {
				rng := random.For(job.Settings().Seed, random.Diagnosis, i-1)
				sampler.Sample(&scratch, &rng)
				graphs[i] = scratch.Clone()
			}
			shapes[i] = shaper.of(graphs[i])
			return nil
		}
	})
	if err != nil {
		return nil, err
	}
	d.Envelopes = envelopes(shapes)
	if job.Traits.LabelFree {
		return d, nil
	}
	blocks := partitionOf(job)
	d.History = newHistory(job.Spec, blocks)
	steps := []func(context.Context) error{
		func(ctx context.Context) (err error) {
			d.Surplus, d.Deficit, err = misfits(ctx, job.Model(), graphs)
			return err
		},
		func(ctx context.Context) (err error) {
			d.Matrix, err = newMatrix(ctx, job.Spec, blocks, graphs)
			return err
		},
		func(ctx context.Context) (err error) {
			d.Decay, err = newDecay(ctx, job, graphs)
			return err
		},
	}
	err = local.Each(ctx, len(steps), 0, func() shard.Task {
		return func(ctx context.Context, i int, _ func()) error { return steps[i](ctx) }
	})
	if err != nil {
		return nil, err
	}
	return d, nil
}
