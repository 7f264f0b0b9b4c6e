package main

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"github.com/graphspace/graphspace/pkg/client"
	"github.com/graphspace/graphspace/pkg/gof"
	"github.com/graphspace/graphspace/pkg/model"
	"github.com/graphspace/graphspace/pkg/modelio"
	"github.com/graphspace/graphspace/pkg/report"
	"github.com/graphspace/graphspace/pkg/wire"
	pb "github.com/graphspace/graphspace/proto/graphspace/v1"
)

func newCompareCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "compare GRAPH [--model A,B]",
		Short: "Test every model that applies, in one table",
		Long: `Fit and test every model that the data allows, and say what the others need. Each
test is the one that 'graphspace test' would run with the same flags.` + statisticsHelp() + modelsHelp(),
		Example: `  graphspace compare network.csv
  graphspace compare flows.csv --nodes places.csv --mass population --model gravity,radiation`,
		Args: cobra.ExactArgs(1),
	}
	stated := addVerdictFlags(cmd, addInputFlags(cmd).withFitting())
	out, remote := addOutputFlag(cmd, report.Comparison, wire.FromComparison), addRemoteFlags(cmd)
	names := cmd.Flags().StringSlice("model", nil, "the `models` to test, by name or as model files (default all)")

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		candidates, err := readCandidates(*names)
		if err != nil {
			return err
		}
		net, err := stated.read(args[0])
		if err != nil {
			return err
		}
		var bar progress
		opts := stated.opts
		opts.Progress = bar.callback()
		var run gof.Runner
		if remote.wanted() {
			run = func(ctx context.Context, request *gof.Request) (*gof.Result, error) {
				defer bar.clear()
				return remote.follow(ctx, opts.Progress, bar.notice, func(ctx context.Context, c *client.Client, observe func(*pb.Job)) (*gof.Result, error) {
					return c.Test(ctx, request, observe)
				})
			}
		}
		comparison, err := gof.Compare(cmd.Context(), net, candidates, opts, run)
		bar.clear()
		return out.write(comparison, err)
	}
	return cmd
}

func readCandidates(names []string) (candidates []gof.Candidate, err error) {
	for _, name := range names {
		family, err := model.Lookup(name)
		candidate := gof.Candidate{Name: family.Name}
		if err != nil && looksLikeFile(name) {
			candidate.Name = name
			candidate.Given, err = modelio.ReadFile(name)
		}
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(candidates, func(c gof.Candidate) bool { return c.Name == candidate.Name }) {
			candidates = append(candidates, candidate)
		}
	}
	return candidates, nil
}
