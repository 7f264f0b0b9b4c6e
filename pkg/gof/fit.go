package gof

import (
	"context"

	"github.com/graphspace/graphspace/internal/ensemble"
	"github.com/graphspace/graphspace/internal/random"
	"github.com/graphspace/graphspace/internal/shard"
	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/model"
)

// Fit returns the model of the family opts.Model that fits the network.
func Fit(net *graph.Network, opts Options) (*Fitted, error) {
	return FitContext(context.Background(), net, opts)
}

// FitContext is Fit, and gives up a search when the context ends.
func FitContext(ctx context.Context, net *graph.Network, opts Options) (*Fitted, error) {
	job, summary, err := fitOnly(ctx, net, Options{
		Model: opts.Model, Family: opts.Family, Blocks: opts.Blocks, Fitting: opts.Fitting, Seed: opts.Seed, Threads: opts.Threads,
	})
	if err != nil {
		return nil, err
	}
	spec := *job.Spec
	spec.IDs = net.IDs
	if !job.Traits.Exact || job.Traits.NoVerdict != "" {
		spec.FittedTo, spec.FitChecksum = job.Graph.Digest(), ensemble.Checksum(spec.Estimate)
	}
	// People share model files, so the network itself must not stay behind in one.
	if conditioned, ok := spec.Estimate.(ensemble.Conditioned); ok {
		spec.Estimate = conditioned.Shareable(func() *graph.Graph {
			if chain, ok := job.Anchored().(ensemble.Chain); ok {
				return chain.After(3, random.For(opts.Seed, random.Fitting, 0)).Start.Sorted()
			}
			return nil
		})
	}
	return &Fitted{summary, summariseModel(job), &spec}, nil
}

// fitOnly returns a job without samples.
func fitOnly(ctx context.Context, net *graph.Network, opts Options) (*shard.Job, GraphSummary, error) {
	opts.Statistics, opts.Measures, opts.Samples = nil, nil, 0
	r, err := NewRequest(net, opts)
	if err == nil {
		r.Settings.Refit = false
		err = r.fitFor(ctx, shard.Describing, opts.Threads)
	}
	if err != nil {
		return nil, GraphSummary{}, err
	}
	job, err := shard.NewJob(r.fit, r.Settings)
	return job, summarise(r.Input.Network(), r.Notes), err
}

// Sample draws so many graphs from the model, and passes each to use with its
// index. Graph i depends only on the model, opts.Seed and i, and is never one
// that a test with that seed draws. Several threads may call use at once.
func Sample(ctx context.Context, spec *model.Spec, count int, opts Options, use func(i int, net *graph.Network) error) error {
	if count < 1 {
		return graph.Invalidf("`count` must be 1 or more, not %d", count)
	}
	if err := checkSeed(opts.Seed); err != nil {
		return err
	}
	m, err := model.New(spec)
	if err != nil {
		return err
	}
	local, err := opts.local().Drawing(spec, m)
	if err != nil {
		return err
	}
	m = ensemble.BurnedIn(m, opts.Seed)
	return local.Each(ctx, count, int64(count), func() shard.Task {
		sampler := m.Sampler()
		return func(_ context.Context, i int, step func()) error {
			defer step()
			g, rng := new(graph.Graph), random.For(opts.Seed, random.Output, i)
			sampler.Sample(g, &rng)
			g.Sort()
			return use(i, &graph.Network{Graph: g, IDs: spec.IDs, Sides: spec.Sides, Timeline: spec.Timeline})
		}
	})
}
