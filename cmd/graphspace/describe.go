package main

import (
	"github.com/spf13/cobra"

	"github.com/graphspace/graphspace/internal/report"
	"github.com/graphspace/graphspace/internal/wire"
	"github.com/graphspace/graphspace/pkg/gof"
)

func newDescribeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "describe GRAPH",
		Short: "Say what was read, and give its statistics",
		Long:  "Say how the file was read, and give the graph's statistics." + statisticsHelp(),
		Args:  cobra.ExactArgs(1),
	}
	var opts gof.Options
	in, out := addInputFlags(cmd).withBlocks(), addOutputFlag(cmd, report.Description, wire.FromDescription)
	in.options.AnyWeights = true
	cmd.Flags().StringSliceVar(&opts.Statistics, "stat", nil, "the `statistics` to give (default all that apply)")
	cmd.Flags().Uint64Var(&opts.Seed, "seed", 1, "draws the sources of sampled-distance, as in a test")
	top := cmd.Flags().Int("top", 0, "list this many of the most central nodes, by degree and by closeness")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		net, err := in.read(args[0], &opts)
		if err != nil {
			return err
		}
		return out.write(gof.Describe(cmd.Context(), net, *top, opts))
	}
	return cmd
}
