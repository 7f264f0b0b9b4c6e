package blocks

import (
	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/internal/mdl"
)

// DescriptionLength returns the nats that it takes to state g by way of the
// blocks, which may have any numbers. Weights count as parallel edges.
func DescriptionLength(g *graph.Graph, blocks []uint32, degreeCorrected bool) float64 {
	return mdl.Length(g, blocks, degreeCorrected)
}
