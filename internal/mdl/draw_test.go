package mdl

import (
	"math"
	"slices"
	"testing"

	"github.com/graphspace/graphspace/internal/planted"
	"github.com/graphspace/graphspace/internal/random"
	"github.com/graphspace/graphspace/internal/stattest"
	"github.com/graphspace/graphspace/pkg/graph"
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
			for dir := range uint32(4) {
				_, a := amended(Problem{Graph: g, DegreeCorrected: corrected}, []uint32{0, 0, 1, 1, dir / 2, dir % 2})
				a.planted = true
				law[dir] = math.Exp(-a.recount())
			}
			stattest.Follows(t, law, 1000, func(i int) uint32 {
				drawn, err := Draw(t.Context(), Problem{Graph: g, DegreeCorrected: corrected, Seed: uint64(i)}, []uint32{0, 0, 1, 1, 0, 0}, false)
				if err != nil || !slices.Equal(drawn.Blocks[:4], []uint32{0, 0, 1, 1}) {
					t.Fatalf("drew %v (%v)", drawn, err)
				}
				return 2*drawn.Blocks[4] + drawn.Blocks[5]
			})
		}
	}
}

// Without histograms, a block's degrees are one of the ways to share its ends among its nodes.
func TestGeometricDegreesCostTheirCompositions(t *testing.T) {
	for _, directed := range []bool{false, true} {
		g, blocks := planted.Graph(graph.Space{Directed: directed}, []int{1, 5, 6}, planted.Means(3, 0.9, 0.2), 1)
		s := newState(newNetwork(Problem{Graph: g, DegreeCorrected: true}, true))
		s.reserve(3)
		for u, r := range blocks {
			s.move(uint32(u), r)
		}
		length := func(blocks []uint32, sizes ...int64) float64 {
			nats := Length(g, blocks, false)
			for _, ends := range degreeLists(g.Contract(blocks, len(sizes))) {
				for r, n := range sizes {
					nats += random.LogFactorial(ends[r]) + random.LogChoose(ends[r]+n-1, ends[r]) - float64(ends[r])*math.Log(float64(n))
				}
			}
			return nats
		}
		if want := length(blocks, 1, 5, 6) - length(make([]uint32, 12), 12); math.Abs(s.length-want) > 1e-9 {
			t.Errorf("directed %t: the length is %g, want %g", directed, s.length, want)
		}
	}
}

// Two blocks with equal ends leave the edges within no choice but their number, so the
// planted statement must then cost about as much as naming the ends and that number.
func TestPlantedLengthIsNearlyNormalised(t *testing.T) {
	for _, directed := range []bool{false, true} {
		g, blocks := planted.Graph(graph.Space{Directed: directed, Multi: true, Loops: true}, []int{40, 40}, planted.Means(2, 0.3, 0.3), 1)
		_, a := amended(Problem{Graph: g}, blocks)
		want := math.Log(float64(2*a.edges+1) * float64(a.edges+1) / 2)
		if directed {
			want = math.Log(math.Pow(float64(a.edges+1), 3) / 2)
		}
		if got := a.plantedLength(a.edgeCounts, 2); math.Abs(got-want) > 0.2 {
			t.Errorf("directed %t: got %g nats, want %g", directed, got, want)
		}
	}
}
