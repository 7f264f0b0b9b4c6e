package pairlaw

import (
	"github.com/graphspace/graphspace/internal/ensemble"
	"github.com/graphspace/graphspace/pkg/graph"
)

// Radius returns the mean edit distance from the model's graphs to its barycenter.
func Radius(m ensemble.Solved) float64 {
	var shared, edges Sum
	for c := range m.Classes() {
		shared.Add(c.Pairs * c.Law.ExpectedMinWithMean())
		edges.Add(c.Pairs * c.Law.Mean())
	}
	return max(1-shared.Value/edges.Value, 0)
}

// BarycenterOverlap returns the weight that g shares with the model's mean graph.
func BarycenterOverlap(m ensemble.Solved, g *graph.Graph) float64 {
	var shared Sum
	for e := range g.All() {
		shared.Add(min(float64(e.Weight), m.PairLaw(e.From, e.To).Mean()))
	}
	return shared.Value
}
