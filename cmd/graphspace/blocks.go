package main

import (
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/graphspace/graphspace/internal/report"
	"github.com/graphspace/graphspace/internal/wire"
	"github.com/graphspace/graphspace/pkg/gof"
	"github.com/graphspace/graphspace/pkg/model"
)

func newBlocksCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "blocks GRAPH [--model M] [-o blocks.csv]",
		Short: "Find the graph's blocks, or score given ones",
		Long: `Find the blocks that describe the graph best, and give their description
length. With --blocks, score those instead. Blocks found here are no input for a
test of the same graph: 'graphspace test' infers its own, and allows for that.`,
		Example: "  graphspace blocks network.csv --model dcsbm -o blocks.csv",
		Args:    cobra.ExactArgs(1),
	}
	var opts gof.Options
	in, out, flags := addInputFlags(cmd).withFitting(slices.DeleteFunc(model.Families(), func(f model.Family) bool { return !f.Takes("block-count") })), addOutputFlag(cmd, report.Partition, wire.FromPartition), cmd.Flags()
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

func addTestedBlocksFlag(cmd *cobra.Command) (path *string) {
	return cmd.Flags().String("tested-blocks", "", "write the blocks that the samples keep to this `FILE.csv`")
}

// writeTestedBlocks does nothing without a path. It needs only the fit, so it can come before the samples.
func writeTestedBlocks(path string, prepare func() (*gof.Experiment, error), ids []string) error {
	if path == "" {
		return nil
	}
	experiment, err := prepare()
	if err != nil {
		return err
	}
	partition, err := experiment.TestedBlocks(ids)
	if err != nil {
		return fmt.Errorf("--tested-blocks: %w", err)
	}
	return writeFile(path, func(w io.Writer) error { return report.Assignments(w, partition) })
}
