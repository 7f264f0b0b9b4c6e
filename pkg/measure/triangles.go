package measure

func triangles(v *View) float64 { return float64(v.triangleCount()) }

// transitivity is the share of two-edge paths whose ends are adjacent.
func transitivity(v *View) float64 {
	var paths uint64
	for _, d := range v.neighbourCounts() {
		paths += choose2(d)
	}
	return ratio(float64(3*v.triangleCount()), float64(paths))
}

func (v *View) triangleCount() uint64 {
	switch {
	case !v.mustBuild(formTriangles):
	case v.dense():
		v.triangles = v.matrixTriangles()
	default:
		v.triangles = v.ranked().countTriangles()
	}
	return v.triangles
}

// matrixTriangles finds each triangle from its middle node u, as a lower
// neighbour that u shares with a higher one.
func (v *View) matrixTriangles() uint64 {
	var count uint64
	if v.graph.Space.Directed {
		m := v.symmetricMatrix()
		for u := range m.nodes {
			count += m.common(u, m.neighboursFrom(u, u), u)
		}
		return count
	}
	// An undirected graph's own rows are the higher neighbours, but for loops.
	m, simple := v.bitMatrix(), v.simple()
	for u := range m.nodes {
		count += m.common(u, v.graph.Row(u), u)
	}
	for _, u := range simple.looped {
		count -= uint64(simple.in[u])
	}
	return count
}
