package main

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/graphspace/graphspace/internal/figure"
	"github.com/graphspace/graphspace/internal/report"
	"github.com/graphspace/graphspace/internal/shard"
	"github.com/graphspace/graphspace/internal/wire"
	"github.com/graphspace/graphspace/pkg/gof"
	"github.com/graphspace/graphspace/pkg/model"
	"github.com/graphspace/graphspace/pkg/modelio"
)

func newCompareCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "compare GRAPH [--model A,B]",
		Short: "Test every model that applies, in one table",
		Long: `Fit and test every model that the data allows, and say what the others need. Each
test is the one that 'graphspace test' would run with the same flags.` + statisticsHelp() + modelsHelp(),
		Example: `  graphspace compare network.csv
  graphspace compare network.csv --model dcsbm --block-count 1:8
  graphspace compare flows.csv --nodes places.csv --mass population --model gravity,radiation`,
		Args: cobra.ExactArgs(1),
	}
	stated := addVerdictFlags(cmd, addInputFlags(cmd).withFitting(model.Families()))
	out, remote := addOutputFlag(cmd, report.Comparison, wire.FromComparison), addRemoteFlags(cmd)
	files := addReportFlags(cmd)
	names := cmd.Flags().StringSlice("model", nil, "the `models` to test, by name or as model files (default all)")
	counts := &blockCounts{one: positive{&stated.in.fitting.BlockCount}}
	flag := cmd.Flags().Lookup("block-count")
	flag.Value, flag.Usage = counts, "the `number` of blocks to infer, or a range such as 1:8 to test each (default chosen from the data)"

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		candidates, err := readCandidates(*names)
		if err == nil && counts.last > 0 {
			candidates, err = gof.WithBlockCounts(candidates, counts.first, counts.last)
		}
		if err != nil {
			return err
		}
		sources := stated.in.files(args[0])
		for _, candidate := range candidates {
			if candidate.Given != nil {
				sources = append(sources, candidate.Name)
				// As in a test, a model file settles what the graph's file leaves in doubt.
				if options := &stated.in.options; options.Expected == nil {
					options.Expected, options.Timeline = &candidate.Given.Space, candidate.Given.Timeline
				}
			}
		}
		if err := files.check(append(remote.files(), sources...), ""); err != nil {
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
				return remote.test(ctx, request, &bar)
			}
		}
		comparison, err := gof.Compare(cmd.Context(), net, candidates, opts, run)
		bar.clear()
		if err != nil {
			return err
		}
		return errors.Join(out.write(comparison, nil), files.write(
			func(w io.Writer) error { return report.ComparisonValues(w, comparison) },
			func() figure.Figure { return report.ComparisonFigure(comparison) },
			func(w io.Writer) error {
				from, err := typedProvenance(cmd, sources, shard.Input{Graph: net.Graph, Sides: net.Sides, Timeline: net.Timeline})
				details := make([]report.Detail, len(comparison.Entries))
				for i := 0; i < len(details) && err == nil; i++ {
					details[i], err = diagnose(cmd.Context(), comparison.Entries[i].Request.Prepare, opts.Threads)
					details[i].Label = labelsOf(net)
				}
				if err != nil {
					return err
				}
				return report.ComparisonPage(w, comparison, details, from)
			}))
	}
	return cmd
}

// blockCounts is a flag for one number of blocks, or a range of them.
type blockCounts struct {
	one         positive
	first, last int
}

func (b *blockCounts) Type() string   { return b.one.Type() }
func (b *blockCounts) String() string { return b.one.String() }

func (b *blockCounts) Set(text string) error {
	*b.one.value, b.first, b.last = 0, 0, 0
	first, last, isRange := strings.Cut(text, ":")
	if !isRange {
		return b.one.Set(text)
	}
	if (positive{&b.first}).Set(first) != nil || (positive{&b.last}).Set(last) != nil {
		return errors.New("give two whole numbers, 1 or more, as in 1:8")
	}
	return nil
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
