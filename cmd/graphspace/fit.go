package main

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/graphspace/graphspace/internal/report"
	"github.com/graphspace/graphspace/internal/wire"
	"github.com/graphspace/graphspace/pkg/gof"
	"github.com/graphspace/graphspace/pkg/modelio"
)

func newFitCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "fit GRAPH --model M [-o model.json]",
		Short: "Fit a model, and write it as a model file",
		Long:  "Fit a model and give its parameters. With -o, write the whole model as a file\nthat sample and --model accept.",
		Args:  cobra.ExactArgs(1),
	}
	var opts gof.Options
	in, out := addInputFlags(cmd).withModel(false), addOutputFlag(cmd, report.Fitted, wire.FromFitted)
	path := cmd.Flags().StringP("output", "o", "", "write the model to this `file`")
	cmd.Flags().Uint64Var(&opts.Seed, "seed", 1, "the same seed gives the same model file")
	addThreadsFlag(cmd, &opts.Threads)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := checkOutput(*path, in.files(args[0])); err != nil {
			return err
		}
		net, err := in.read(args[0], &opts)
		if err != nil {
			return err
		}
		fitted, err := gof.FitContext(cmd.Context(), net, opts)
		if err == nil && *path != "" {
			err = writeFile(*path, func(w io.Writer) error { return modelio.Write(w, fitted.Spec) })
		}
		return out.write(fitted, err)
	}
	return cmd
}
