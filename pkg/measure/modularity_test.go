package measure

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/graphspace/graphspace/pkg/graph"
)

// highestModularity tries every partition.
func highestModularity(g *graph.Graph) float64 {
	plain, blocks, highest := newPlainGraph(g), make([]uint32, g.Nodes()), math.Inf(-1)
	var fill func(u int, used uint32)
	fill = func(u int, used uint32) {
		if u == len(blocks) {
			highest = max(highest, plain.modularity(blocks))
			return
		}
		for r := range used + 1 {
			blocks[u] = r
			fill(u+1, max(used, r+1))
		}
	}
	fill(0, 0)
	return highest
}

func TestBestModularityIsNearTheHighestWhateverTheRowsOrder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := drawShuffledGraph(t, rapid.IntRange(2, 6).Draw(t, "nodes"))
		if g.Pairs() == 0 {
			return
		}
		got, want := bestModularity(viewOf(g, nil)), highestModularity(g)
		if got > want+1e-12 || got < want-0.05 {
			t.Fatalf("the search finds %g, and the highest is %g", got, want)
		}
		if sorted := bestModularity(viewOf(g.Sorted(), nil)); sorted != got {
			t.Fatalf("sorted rows give %g, and others %g", sorted, got)
		}
	})
}

// Two stars with their hubs on the same side, which are joined by a leaf. The two communities
// have 3 and 3 of the hubs' ends, and 4 and 2 of the leaves', so Barber's sum is 5/6 − (3·4 + 3·2)/36.
func TestBestModularityIsBarbersWithSides(t *testing.T) {
	var edges []graph.Edge
	for _, pair := range [][2]uint32{{0, 2}, {1, 2}, {2, 3}, {3, 4}, {4, 5}, {4, 6}} {
		edges = append(edges, graph.Edge{From: pair[0], To: pair[1], Weight: 1})
	}
	g, err := graph.New(7, graph.Space{}, edges)
	if err != nil {
		t.Fatal(err)
	}
	sides := slices.Repeat([]uint8{1}, 7)
	sides[2], sides[4] = 0, 0
	if got := bestModularity(viewOf(g, nil).Sided(sides)); math.Abs(got-1.0/3) > 1e-12 {
		t.Errorf("got %g, want 1/3", got)
	}
}
