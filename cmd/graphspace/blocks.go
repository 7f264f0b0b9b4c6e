package main

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/graphspace/graphspace/pkg/gof"
	"github.com/graphspace/graphspace/pkg/model"
	"github.com/graphspace/graphspace/pkg/report"
	"github.com/graphspace/graphspace/pkg/wire"
)

func newBlocksCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "blocks GRAPH [--model M] [-o blocks.csv]",
		Short: "Find the graph's blocks, or score given ones",
		Long: `Find the blocks that describe the graph best, and give their description
length. With --blocks, score those instead.`,
		Example: "  graphspace blocks network.csv --model dcsbm -o blocks.csv",
		Args:    cobra.ExactArgs(1),
	}
	var opts gof.Options
	in, out, flags := addInputFlags(cmd).withInference(), addOutputFlag(cmd, report.Partition, wire.FromPartition), cmd.Flags()
	flags.StringVar(&in.model, "model", "", "the `model`: sbm, dcsbm or dynamic-sbm (default sbm, or dynamic-sbm with --window)")
	path := flags.StringP("output", "o", "", "write each node's block to this `file`, as CSV that --blocks reads")
	flags.Uint64Var(&opts.Seed, "seed", 1, "the same seed gives the same blocks")
	addThreadsFlag(cmd, &opts.Threads)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if _, err := model.Lookup(in.model); err != nil && in.model != "" {
			return err
		}
		if err := checkOutput(*path, in.files(args[0])); err != nil {
			return err
		}
		net, err := in.read(args[0], &opts)
		if err != nil {
			return err
		}
		partition, err := gof.Blocks(cmd.Context(), net, opts)
		if err == nil && *path != "" {
			err = writeFile(*path, func(w io.Writer) error { return report.Assignments(w, partition) })
		}
		return out.write(partition, err)
	}
	return cmd
}
