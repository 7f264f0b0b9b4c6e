package measure

// clustering is the mean local clustering coefficient of the nodes with two
// neighbours or more.
func clustering(v *View) float64 {
	sum, counted := v.localClustering()
	return ratio(sum, float64(counted))
}

// clusteringZero counts the other nodes too, as 0.
func clusteringZero(v *View) float64 {
	sum, _ := v.localClustering()
	return ratio(sum, float64(v.graph.Nodes()))
}

// localClustering sums the coefficients of the nodes that have one.
func (v *View) localClustering() (sum float64, counted int) {
	degrees, corners := v.triangleCorners()
	var total compensatedSum
	for u, d := range degrees {
		if d >= 2 {
			total.add(float64(corners[u]) / float64(choose2(d)))
			counted++
		}
	}
	return total.value(), counted
}

// triangleCorners returns each node's number of neighbours and of triangles,
// with the nodes in no set order.
func (v *View) triangleCorners() (degrees []uint32, corners []uint64) {
	if degrees = v.neighbourCounts(); !v.dense() {
		degrees = v.ranked().degrees
	}
	if v.mustBuild(formCorners) {
		switch v.corners = zeroed(v.corners, len(degrees)); {
		case v.nearlyComplete():
			v.cornersFromGaps(v.corners)
		case v.dense():
			v.symmetricMatrix().countCorners(v.corners)
		default:
			v.ranked().countCorners(v.corners)
		}
	}
	return degrees, v.corners
}

func (m *bitMatrix) countCorners(corners []uint64) {
	for u := range corners {
		corners[u] = m.common(u, m.neighboursFrom(u, 0), m.nodes) / 2
	}
}

func (s *skeleton) countCorners(corners []uint64) {
	s.eachTriangle(func(top int, middle link, bottoms []link) {
		corners[top] += uint64(len(bottoms))
		corners[middle.node()] += uint64(len(bottoms))
		for _, l := range bottoms {
			corners[l.node()]++
		}
	})
}
