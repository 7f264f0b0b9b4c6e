package measure

import (
	"math"

	"github.com/graphspace/graphspace/internal/bfs"
)

func meanDistance(v *View) float64    { return v.directedDistances().mean() }
func sampledDistance(v *View) float64 { return v.seededDistances().mean() }

// mean is the mean length of the shortest paths that exist.
func (d distances) mean() float64 {
	var paths uint64
	var length int128
	for _, r := range d {
		paths += r.Sources
		length = length.plus(wide(r.Distance))
	}
	return ratio(length.float(), float64(paths))
}

// closeness is 1 over the mean distance from the sources that reach the node,
// and 0 if none does.
func closeness(r bfs.Reach) float64 { return float64(r.Sources) / float64(divisor(r)) }

func divisor(r bfs.Reach) uint64 { return max(r.Distance, 1) }

// closenessDifference is a's closeness less b's, exactly, times both their divisors.
func closenessDifference(a, b bfs.Reach) int128 {
	return product(a.Sources, divisor(b)).minus(product(b.Sources, divisor(a)))
}

// closenessCentralisation is Freeman's: Σ (largest closeness − closeness), over
// its value on a star.
func closenessCentralisation(v *View) float64 {
	n := uint64(v.graph.Nodes())
	if n < 3 {
		return math.NaN()
	}
	reaches := v.undirectedDistances()
	var best bfs.Reach
	for _, r := range reaches {
		if closenessDifference(best, r).negative() {
			best = r
		}
	}
	var differences compensatedSum
	for _, r := range reaches {
		differences.add(closenessDifference(best, r).float() / product(divisor(best), divisor(r)).float())
	}
	return differences.value() * float64(2*n-3) / float64((n-1)*(n-2))
}
