package gof

import (
	"context"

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
	request, job, err := fitOnly(ctx, net, Options{Model: opts.Model, Blocks: opts.Blocks, Fitting: opts.Fitting, Seed: opts.Seed, Threads: opts.Threads})
	if err != nil {
		return nil, err
	}
	spec := job.Spec()
	// People share model files, so the network itself must not stay behind as the
	// start. Only a chain with blocks needs one at all, and a distant one will do.
	fitted := *spec
	fitted.IDs, fitted.Start = net.IDs, nil
	if traits := job.Traits(); !traits.Exact || traits.NoVerdict != "" {
		fitted.FittedTo, fitted.FitChecksum = job.Graph().Digest(), spec.Checksum()
	}
	if spec.Blocks != nil {
		if chain, ok := job.Model().(*model.Chain); ok {
			rng := random.For(opts.Seed, random.Fitting, 0)
			fitted.Start = chain.After(3, &rng).Start()
			fitted.Start.Sort()
		}
	}
	return &Fitted{request.summary(), summariseModel(job), &fitted}, nil
}

// fitOnly returns a job without samples.
func fitOnly(ctx context.Context, net *graph.Network, opts Options) (*Request, *shard.Job, error) {
	opts.Statistics, opts.Samples, opts.Refit = nil, 0, false
	request, err := NewRequest(net, opts)
	if err == nil {
		err = request.fit(ctx, shard.Describing, opts.Threads)
	}
	if err != nil {
		return nil, nil, err
	}
	job, err := request.job()
	return request, job, err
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
	m = model.Anchor(m, nil, opts.Seed)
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
