package mdl

import (
	"math"
	"slices"
	"testing"

	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/internal/stattest"
)

// Two heavy pairs hold the blocks apart, and nodes 4 and 5 hang between them. The
// law of their blocks follows from the amended lengths of the four partitions.
func TestDrawnBlocksFollowThePosterior(t *testing.T) {
	for _, directed := range []bool{false, true} {
		for _, corrected := range []bool{false, true} {
			g, err := graph.New(6, graph.Space{Directed: directed, Multi: true, Loops: true}, []graph.Edge{
				{From: 0, To: 1, Weight: 12}, {From: 1, To: 0, Weight: 12}, {From: 2, To: 3, Weight: 12}, {From: 3, To: 2, Weight: 12},
				{From: 4, To: 0, Weight: 2}, {From: 4, To: 2, Weight: 1}, {From: 5, To: 1, Weight: 1}, {From: 5, To: 3, Weight: 1},
			})
			if err != nil {
				t.Fatal(err)
			}
			law := make(map[uint32]float64)
			for way := range uint32(4) {
				length, _ := amended(Problem{Graph: g, DegreeCorrected: corrected}, []uint32{0, 0, 1, 1, way / 2, way % 2})
				law[way] = math.Exp(-length)
			}
			stattest.Follows(t, law, 1000, func(i int) uint32 {
				drawn, err := Draw(t.Context(), Problem{Graph: g, DegreeCorrected: corrected, Seed: uint64(i)}, []uint32{0, 0, 1, 1, 0, 0}, false)
				if err != nil || !slices.Equal(drawn[:4], []uint32{0, 0, 1, 1}) {
					t.Fatalf("drew %v (%v)", drawn, err)
				}
				return 2*drawn[4] + drawn[5]
			})
		}
	}
}
