package blocks

import (
	"context"

	"github.com/graphspace/graphspace/pkg/internal/mdl"
)

func inferMDL(ctx context.Context, p Problem) (Partition, error) {
	found, err := mdl.Search(ctx, mdl.Problem{
		Graph: p.Graph, Sides: p.Sides, DegreeCorrected: p.DegreeCorrected, Count: p.Count, Seed: p.Seed, Threads: p.Threads,
	})
	return Partition{Blocks: found}, err
}
