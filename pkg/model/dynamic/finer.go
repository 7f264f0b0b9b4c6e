package dynamic

import (
	"context"
	"math"

	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/internal/vem"
	"github.com/graphspace/graphspace/pkg/measure"
	"github.com/graphspace/graphspace/pkg/model/ensemble"
	"github.com/graphspace/graphspace/pkg/random"
)

// Misfits are in standard deviations of a pilot's samples.
const (
	// fitting is a misfit that no test would reject.
	fitting = 2
	// hopeless is more than blocks could cause, and yet be too faint for the fit to keep.
	hopeless = 12
)

// finer returns a model with more blocks than the coarse one that suits the network
// better, or nil if there is none or no need. A test notices blocks that are far too
// faint for ICL, and would reject a true model for the lack of them. But blocks that
// are only noise push the statistics the other way, so they cannot be added unasked.
func finer(ctx context.Context, task ensemble.Task, coarse *Estimate, result *vem.Result, kept []int) (best *Estimate, err error) {
	first, err := misfit(ctx, task, coarse)
	if err != nil || first <= fitting {
		return nil, err
	}
	least := first
	for way := range vem.Halvings {
		result.Halve(way, int(math.Sqrt(float64(maxCells/len(coarse.Connectivity)))))
		for _, sweeps := range []int{20, 20, 40, 80} {
			draw, err := result.Draw(ctx, sweeps)
			if err != nil {
				return nil, err
			}
			e := keeping(draw, task.Network, kept)
			z, err := misfit(ctx, task, e)
			if err != nil || z <= fitting {
				return e, err
			}
			if z > max(hopeless, first/2) {
				break
			}
			if z < least {
				best, least = e, z
			}
		}
	}
	return best, nil
}

// misfit is the largest z of the network among a few samples, over the default statistics.
func misfit(ctx context.Context, task ensemble.Task, e *Estimate) (largest float64, err error) {
	f := ensemble.FrameOf(task.Network)
	scorer, view := solved{newModel(e, f)}.Scorer(), measure.NewView(nil).Stacking(f.Timeline.Len())
	overlaps := []float64{scorer.Overlap(task.Network.Graph)}
	largest, err = view.Misfit(ctx, task.Network.Graph, func(i int, dst *graph.Graph) {
		rng := random.For(task.Seed, random.Fitting, i)
		overlaps = append(overlaps, scorer.SampleOverlap(dst, &rng))
	})
	// EDEV counts only when it is high.
	return max(largest, -measure.ZOfFirst(overlaps)), err
}
