package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/graphspace/graphspace/internal/shard"
	"github.com/graphspace/graphspace/pkg/gof"
	"github.com/graphspace/graphspace/pkg/graph"
)

// testFlags is the flags that state a test, wherever it is to run.
type testFlags struct {
	in   *input
	opts gof.Options
}

func addTestFlags(cmd *cobra.Command) *testFlags {
	return addVerdictFlags(cmd, addInputFlags(cmd).withModel(true))
}

func addVerdictFlags(cmd *cobra.Command, in *input) *testFlags {
	t := &testFlags{in: in}
	opts, flags := &t.opts, cmd.Flags()
	addMethodFlags(cmd, opts)
	flags.StringSliceVar(&opts.Statistics, "stat", gof.DefaultStatistics(), "the `statistics` to compare; of the defaults, those that suit the graph")
	flags.IntVar(&opts.Samples, "samples", gof.DefaultSamples, "graphs to draw from the model")
	flags.Float64Var(&opts.Alpha, "alpha", gof.DefaultAlpha, "the level: reject when p is at most this")
	tails := map[string]gof.Tail{"both": gof.Both, "greater": gof.Greater, "less": gof.Less}
	flags.Var(word[gof.Tail]{&opts.Tail, tails}, "tail", "the side on which a statistic counts against the model (default both, but greater for distances where a fit leaves the graph closer than the samples)")
	flags.BoolVar(&opts.Refit, "refit", false, "fit the model again on every sample, which checks an approximate p-value")
	return t
}

// read reads the network, and completes the options.
func (t *testFlags) read(path string) (*graph.Network, error) {
	// Reading can take long, so refuse what can be refused without it.
	if err := gof.CheckLevel(t.opts.Samples, t.opts.Alpha); err != nil {
		return nil, err
	}
	if len(t.opts.Statistics) == 0 {
		return nil, graph.Invalidf("--stat is empty; name a statistic, or leave the flag out")
	}
	if _, err := (shard.Settings{Statistics: t.opts.Statistics}).Resolve(true, true); err != nil {
		return nil, err
	}
	if !t.in.cmd.Flags().Changed("stat") {
		t.opts.Statistics = nil // the default depends on the network
	}
	return t.in.read(path, &t.opts)
}

// fittedRequest fits the model here, where all threads can search and errors can name nodes.
func fittedRequest(ctx context.Context, net *graph.Network, opts gof.Options) (*gof.Request, error) {
	request, err := gof.NewRequest(net, opts)
	if err != nil {
		return nil, err
	}
	return request, request.Fit(ctx, opts.Threads)
}
