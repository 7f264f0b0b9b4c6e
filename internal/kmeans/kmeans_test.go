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
	points := make([][]float64, 15*clusters)
	for u := range points {
		for range clusters {
			points[u] = append(points[u], 0.3*rng.Float64())
		}
		points[u][u%clusters]++
	}
	for u, label := range graph.Classes(Cluster(t.Context(), points, clusters, rng).Labels) {
		if int(label) != u%clusters {
			t.Fatalf("point %d is in cluster %d", u, label)
		}
	}
	same := slices.Repeat([][]float64{{1}}, 300)
	for _, k := range []int{1, 7, 280, 300} {
		labels := Cluster(t.Context(), same, k, rng).Labels
		if got := slices.Max(graph.Classes(labels)) + 1; int(got) != k || int(slices.Max(labels)) != k-1 {
			t.Errorf("%d clusters of equal points, want %d", got, k)
		}
	}
}
