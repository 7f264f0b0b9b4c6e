package dynamic_test

import (
	"testing"

	"github.com/graphspace/graphspace/pkg/gof"
	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/model"
	"github.com/graphspace/graphspace/pkg/model/dynamic"
)

func TestBlocksTooFaintToReportDoNotCountAgainstTheModel(t *testing.T) {
	if testing.Short() {
		t.Skip("too slow for a short run")
	}
	spec := &model.Spec{
		Name: "dynamic-sbm", Space: graph.Space{Multi: true}, Nodes: 30, Timeline: &graph.Timeline{Snapshots: 5, Window: 1},
		Estimate: &dynamic.Estimate{
			Initial: []float64{0.5, 0.5}, Transitions: [][]float64{{0.6, 0.4}, {0.4, 0.6}},
			Connectivity: dynamic.Connectivity{{{1.25, 1}, {1, 0.8}}},
		},
	}
	const trials = 20
	var rejected [2]int // by --block-count
	single := 0
	err := gof.Sample(t.Context(), spec, trials, gof.Options{Seed: 1, Threads: 1}, func(i int, net *graph.Network) error {
		for count := range rejected {
			opts := gof.Options{Model: spec.Name, Samples: 59, Alpha: 0.05, Seed: uint64(i), Threads: 1}
			opts.Fitting.BlockCount = count
			r, err := gof.Test(t.Context(), net, opts)
			if err != nil {
				return err
			}
			if r.Verdict == gof.Rejected {
				rejected[count]++
			}
			if count == 0 && r.Model.Parameters[0].Value == 1 {
				single++
			}
		}
		return nil
	})
	// At the level, 5 rejections or more have a chance of 0.003.
	if err != nil || single < trials/2 || rejected[1] < trials/2 || rejected[0] >= 5 {
		t.Errorf("%d fits have one block; %d are rejected, and %d when held to one; %v", single, rejected[0], rejected[1], err)
	}
}
