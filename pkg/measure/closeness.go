package measure

import "math"

func meanDistance(v *View) float64    { return v.directedDistances().mean() }
func sampledDistance(v *View) float64 { return v.seededDistances().mean() }

// mean is the mean length of the shortest paths that exist.
func (d distances) mean() float64 {
	var paths uint64
	var length int128
	for _, r := range d {
		paths += r.sources
		length = length.plus(wide(r.distance))
	}
	return ratio(length.float(), float64(paths))
}

// closeness is 1 over the mean distance from the sources that reach the node,
// and 0 if none does.
func (r reach) closeness() float64 { return float64(r.sources) / float64(r.divisor()) }

func (r reach) divisor() uint64 { return max(r.distance, 1) }

// lead is r's closeness less other's, exactly, times both their divisors.
func (r reach) lead(other reach) int128 {
	return product(r.sources, other.divisor()).minus(product(other.sources, r.divisor()))
}

// closenessCentralisation is Freeman's: Σ (largest closeness − closeness), over
// its value on a star.
func closenessCentralisation(v *View) float64 {
	n := uint64(v.graph.Nodes())
	if n < 3 {
		return math.NaN()
	}
	reaches := v.undirectedDistances()
	var best reach
	for _, r := range reaches {
		if best.lead(r).negative() {
			best = r
		}
	}
	var gaps compensatedSum
	for _, r := range reaches {
		gaps.add(best.lead(r).float() / product(best.divisor(), r.divisor()).float())
	}
	return gaps.value() * float64(2*n-3) / float64((n-1)*(n-2))
}
