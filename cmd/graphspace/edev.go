package main

import (
	"github.com/spf13/cobra"

	"github.com/graphspace/graphspace/internal/report"
	"github.com/graphspace/graphspace/internal/wire"
	"github.com/graphspace/graphspace/pkg/gof"
)

func newEDEVCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "edev GRAPH --model M",
		Short: "Give the graph's expected edit distance to a model, without a test",
		Long: `Give the edit distance expected value (EDEV) from the graph to a draw from the
model, the distance to the model's barycenter, and the model's entropy.`,
		Args: cobra.ExactArgs(1),
	}
	var opts gof.Options
	in, out := addInputFlags(cmd).withModel(true), addOutputFlag(cmd, report.Expectation, wire.FromExpectation)
	addMethodFlags(cmd, &opts)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		net, err := in.read(args[0], &opts)
		if err != nil {
			return err
		}
		opts.Progress = new(progress).callback()
		return out.write(gof.EDEV(cmd.Context(), net, opts))
	}
	return cmd
}
