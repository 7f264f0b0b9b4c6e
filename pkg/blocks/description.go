package blocks

import (
	"math"

	"github.com/graphspace/graphspace/pkg/graph"
)

// DescriptionLength returns the nats that it takes to state g by way of the blocks.
func DescriptionLength(g *graph.Graph, blocks []uint32, degreeCorrected bool) float64 {
	return math.NaN()
}
