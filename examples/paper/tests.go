package main

import (
	"context"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/plot"

	"github.com/graphspace/graphspace/internal/figure"
	"github.com/graphspace/graphspace/pkg/gof"
	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/model"
)

// published is the paper's test: EDEV alone, on both sides, at level 0.01.
func published(opts gof.Options) gof.Options {
	opts.Statistics, opts.Tail = []string{"edev"}, gof.Both
	return opts
}

func test(ctx context.Context, net *graph.Network, opts gof.Options, seed uint64) (*gof.Result, error) {
	opts.Seed, opts.Threads = seed, 1
	return gof.Test(ctx, net, opts)
}

func rejected(results []*gof.Result) int {
	return len(slices.DeleteFunc(slices.Clone(results), func(r *gof.Result) bool { return r.Verdict != gof.Rejected }))
}

// figures4To6 test five graphs from one model against another, or against their own.
func (r *rerun) figures4To6(ctx context.Context) error {
	halves, parity := blockModel(paperSpace, 50, 0, 500, 500), slices.Repeat([]uint32{0, 1}, 25)
	r.table("Figures 4 to 6", "Figure", "Observed EDEV", "Null mean", "Null s.d.", "p", "Rejected")
	for i, e := range []struct {
		title  string
		source *model.Spec
		opts   gof.Options
	}{
		{"configuration graphs against a fitted SBM", configuration(0, 1), gof.Options{Model: "sbm", Blocks: parity, Samples: 100}},
		{"SBM graphs against a fitted configuration model", halves, gof.Options{Model: "configuration", Samples: 100}},
		{"SBM graphs against their own model", halves, gof.Options{Given: halves, Samples: 200}},
	} {
		results, err := measure(ctx, r, e.source, 5, func(net *graph.Network, seed uint64) (*gof.Result, error) {
			return test(ctx, net, published(e.opts), seed)
		})
		if err != nil {
			return err
		}
		var boxes []box
		var observed, means, sds, p []float64
		for j, result := range results {
			s := result.Statistics[0]
			boxes = append(boxes, box{fmt.Sprintf("graph %d, p = %.4f", j+1, s.PValue), s.Values, s.Observed})
			observed, means, sds, p = append(observed, s.Observed), append(means, s.NullMean), append(sds, s.NullSD), append(p, s.PValue)
		}
		number := 4 + i
		r.row("%d | %.3f to %.3f | %.3f | %.3f | %.4f to %.4f | %d of %d", number, slices.Min(observed), slices.Max(observed),
			stat.Mean(means, nil), stat.Mean(sds, nil), slices.Min(p), slices.Max(p), rejected(results), len(results))
		panel := boxPanel(fmt.Sprintf("Figure %d: %s", number, e.title), "EDEV to the tested model", boxes, "the model's samples", "the observed graph")
		if err := r.save(fmt.Sprint("figure-", number), figure.Figure{Panels: []*plot.Plot{panel}, Width: 380, Height: 190}); err != nil {
			return err
		}
	}
	return nil
}
