package measure

import "math"

// assortativity is Pearson's correlation, over the arcs of the simplified
// graph, of the source's out-degree and the target's in-degree. An undirected
// edge is an arc each way.
func assortativity(v *View) float64 {
	simple := v.simple()
	out, in, ways := simple.out, simple.in, uint64(1)
	if !v.graph.Space.Directed {
		out, in, ways = simple.total, simple.total, 2
	}
	// The products sum to at most arcs², which fits 64 bits.
	var products uint64
	for u, d := range out {
		var sum uint64
		for _, w := range v.graph.Row(u) {
			sum += uint64(in[w])
		}
		products += uint64(d) * sum
	}
	for _, u := range simple.looped {
		products -= uint64(out[u]) * uint64(in[u])
	}
	arcs := ways * simple.pairs
	sumOut, spreadOut := endMoments(out, arcs)
	sumIn, spreadIn := sumOut, spreadOut
	if v.graph.Space.Directed {
		sumIn, spreadIn = endMoments(in, arcs)
	}
	covariance := product(arcs, ways*products).minus(product(sumOut, sumIn))
	return ratio(covariance.float(), math.Sqrt(spreadOut*spreadIn))
}

// endMoments returns the sum, and arcs² times the variance, of the degree at
// one end of the arcs. A node of degree d is that end of d of them.
func endMoments(degrees []uint32, arcs uint64) (sum uint64, spread float64) {
	var cubes int128
	for _, d := range degrees {
		square := uint64(d) * uint64(d)
		sum += square
		cubes = cubes.plus(product(square, uint64(d)))
	}
	return sum, cubes.times(arcs).minus(product(sum, sum)).float()
}
