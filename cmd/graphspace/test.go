package main

import (
	"cmp"
	"errors"
	"sync"

	"github.com/spf13/cobra"

	"github.com/graphspace/graphspace/internal/report"
	"github.com/graphspace/graphspace/internal/wire"
	"github.com/graphspace/graphspace/pkg/gof"
)

func newTestCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "test GRAPH --model M",
		Short: "Fit a model, sample it, and say whether it explains the graph",
		Long: `Fit a model to the graph, draw samples from it, and rank the graph among them on
each statistic. The verdict covers all the statistics at once. The exit status
is 0 whatever the verdict.` + statisticsHelp(),
		Example: `  graphspace test network.csv --model configuration
  graphspace test network.csv --model sbm --nodes nodes.csv --blocks group --json
  graphspace test network.csv --model dcsbm --report report.html --plot null.pdf`,
		Args: cobra.ExactArgs(1),
	}
	stated, out, remote := addTestFlags(cmd), addOutputFlag(cmd, report.Test, wire.FromResult), addRemoteFlags(cmd)
	files := addReportFlags(cmd)
	state := cmd.Flags().String("state", "", "keep finished shards in this `directory`, so that an interrupted run can resume")
	blocksPath := addTestedBlocksFlag(cmd)
	cmd.MarkFlagsMutuallyExclusive("state", "coordinator")

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		sources := append(stated.in.files(args[0]), remote.files()...)
		if err := cmp.Or(files.check(sources, *state), checkOutput(*blocksPath, sources)); err != nil {
			return err
		}
		net, err := stated.read(args[0])
		if err != nil {
			return err
		}
		var bar progress
		opts := stated.opts
		opts.Progress = bar.callback()
		request, err := fittedRequest(cmd.Context(), net, opts)
		if err != nil {
			return err
		}
		var result *gof.Result
		prepare := sync.OnceValues(request.Prepare)
		if err := writeTestedBlocks(*blocksPath, prepare, nil); err != nil {
			return err
		}
		switch {
		case remote.wanted():
			result, err = remote.test(cmd.Context(), request, &bar)
		case *state != "":
			result, err = testResumably(cmd.Context(), *state, request, opts, bar.notice)
		default:
			var experiment *gof.Experiment
			if experiment, err = prepare(); err == nil {
				result, err = experiment.Run(cmd.Context(), opts)
			}
		}
		bar.clear()
		if err != nil {
			return err
		}
		return files.writeTest(out, result, func() (report.Detail, report.Provenance, error) {
			detail, err := diagnose(cmd.Context(), prepare, opts.Threads)
			detail.Label = labelsOf(net)
			from, unread := typedProvenance(cmd, stated.in.files(args[0]), request.Input)
			return detail, from, errors.Join(err, unread)
		})
	}
	return cmd
}
