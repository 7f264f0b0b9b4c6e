package kmeans

import (
	"slices"
	"testing"

	"github.com/graphspace/graphspace/internal/random"
	"github.com/graphspace/graphspace/pkg/graph"
)

func TestFindsManyClustersAndLeavesNoneEmpty(t *testing.T) {
	const clusters = 40
	rng := new(random.For(1, random.Samples, 0))
	points := make([]Point, 15*clusters)
	for u := range points {
		points[u] = make(Point, clusters/8)
		for i := range clusters {
			points[u][i/8][i%8] = 0.3 * float32(rng.Float64())
		}
		points[u][u%clusters/8][u%8]++
		points[u].normalise()
	}
	for u, label := range graph.Classes(Cluster(t.Context(), points, clusters, rng).Labels) {
		if int(label) != u%clusters {
			t.Fatalf("point %d is in cluster %d", u, label)
		}
	}
	same := slices.Repeat([]Point{{{1}}}, 300)
	for _, k := range []int{1, 7, 280, 300} {
		labels := Cluster(t.Context(), same, k, rng).Labels
		if got := slices.Max(graph.Classes(labels)) + 1; int(got) != k || int(slices.Max(labels)) != k-1 {
			t.Errorf("%d clusters of equal points, want %d", got, k)
		}
	}
}
