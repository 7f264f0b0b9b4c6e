package main

import (
	"github.com/spf13/cobra"

	"github.com/graphspace/graphspace/pkg/gof"
	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/report"
	"github.com/graphspace/graphspace/pkg/shard"
	"github.com/graphspace/graphspace/pkg/wire"
)

func newTestCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "test GRAPH --model M",
		Short: "Fit a model, sample it, and say whether it explains the graph",
		Long: `Fit a model to the graph, draw samples from it, and rank the graph among them on
each statistic. The verdict covers all the statistics at once. The exit status
is 0 whatever the verdict.` + statisticsHelp(),
		Example: `  graphspace test network.csv --model configuration
  graphspace test network.csv --model sbm --nodes nodes.csv --blocks group --json`,
		Args: cobra.ExactArgs(1),
	}
	var opts gof.Options
	in, out, flags := addInputFlags(cmd).withModel(true), addOutputFlag(cmd, report.Test, wire.FromResult), cmd.Flags()
	addMethodFlags(cmd, &opts)
	flags.StringSliceVar(&opts.Statistics, "stat", gof.DefaultStatistics(), "the `statistics` to compare")
	flags.IntVar(&opts.Samples, "samples", gof.DefaultSamples, "graphs to draw from the model")
	flags.Float64Var(&opts.Alpha, "alpha", gof.DefaultAlpha, "the level: reject when p is at most this")
	tails := map[string]gof.Tail{"both": gof.Both, "greater": gof.Greater, "less": gof.Less}
	flags.Var(word[gof.Tail]{&opts.Tail, tails}, "tail", "the side on which a statistic counts against the model (default both)")
	remote := addRemoteFlags(cmd)

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		// Reading can take long, so refuse what can be refused without it.
		if err := gof.CheckLevel(opts.Samples, opts.Alpha); err != nil {
			return err
		}
		if len(opts.Statistics) == 0 {
			return graph.Invalidf("--stat is empty; name a statistic, or leave the flag out")
		}
		if _, _, err := shard.Resolve(opts.Statistics, true); err != nil {
			return err
		}
		net, err := in.read(args[0], &opts)
		if err != nil {
			return err
		}
		var bar progress
		defer bar.clear()
		opts.Progress = bar.callback()
		if !remote.wanted() {
			return out.write(gof.Test(cmd.Context(), net, opts))
		}
		result, err := remote.test(cmd.Context(), net, opts, bar.notice)
		bar.clear()
		return out.write(result, err)
	}
	return cmd
}
