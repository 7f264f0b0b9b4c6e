package blocks

import (
	"context"

	"github.com/graphspace/graphspace/pkg/internal/vem"
)

func inferEM(ctx context.Context, p Problem) (Partition, error) {
	fit, err := vem.Fit(ctx, vem.Problem{Graph: p.Graph, Snapshots: 1, Sides: p.Sides, DegreeCorrected: p.DegreeCorrected, Count: p.Count, Seed: p.Seed, Threads: p.Threads})
	if err != nil {
		return Partition{}, err
	}
	return Partition{fit.Blocks, []Score{{"icl", fit.ICL}}}, nil
}
