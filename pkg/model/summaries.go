package model

import (
	"math"

	"github.com/graphspace/graphspace/internal/random"
	"github.com/graphspace/graphspace/pkg/graph"
)

// Surprise returns the part of −ln P(g) that depends on g, under any model here.
func Surprise(g *graph.Graph) float64 {
	var total sum
	for e := range g.All() {
		total.add(random.LogFactorial(e.Weight))
		if e.From == e.To && g.Space.Multi && !g.Space.Directed {
			total.add(float64(e.Weight) * math.Ln2)
		}
	}
	return total.value
}

// entropyOfPairs is the pairs' part of a multigraph's entropy, E[Surprise], less
// the terms x ln x − x that cancel against those of LogNormaliser.
func entropyOfPairs(m Solved) float64 {
	var total sum
	for c := range m.Classes() {
		total.add(c.Pairs * c.Law.LogFactorialExcess())
	}
	return total.value
}

// Radius returns the mean edit distance from the model's graphs to its barycenter.
func Radius(m Solved) float64 {
	var shared, edges sum
	for c := range m.Classes() {
		shared.add(c.Pairs * c.Law.ExpectedMinWithMean())
		edges.add(c.Pairs * c.Law.Mean())
	}
	return max(1-shared.value/edges.value, 0)
}

// BarycenterOverlap returns the weight that g shares with the model's mean graph.
func BarycenterOverlap(m Solved, g *graph.Graph) float64 {
	var shared sum
	for e := range g.All() {
		shared.add(min(float64(e.Weight), m.PairLaw(e.From, e.To).Mean()))
	}
	return shared.value
}
