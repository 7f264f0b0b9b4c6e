package main

import (
	"github.com/spf13/cobra"

	"github.com/graphspace/graphspace/pkg/gof"
	"github.com/graphspace/graphspace/pkg/report"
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
	stated, out, remote := addTestFlags(cmd), addOutputFlag(cmd, report.Test, wire.FromResult), addRemoteFlags(cmd)
	state := cmd.Flags().String("state", "", "keep finished shards in this `directory`, so that an interrupted run can resume")
	cmd.MarkFlagsMutuallyExclusive("state", "coordinator")

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		net, err := stated.read(args[0])
		if err != nil {
			return err
		}
		var bar progress
		opts := stated.opts
		opts.Progress = bar.callback()
		var result *gof.Result
		switch {
		case remote.wanted():
			result, err = remote.test(cmd.Context(), net, opts, bar.notice)
		case *state != "":
			result, err = testResumably(cmd.Context(), *state, net, opts, bar.notice)
		default:
			result, err = gof.Test(cmd.Context(), net, opts)
		}
		bar.clear()
		return out.write(result, err)
	}
	return cmd
}
