package measure

import "github.com/graphspace/graphspace/internal/array"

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
	degrees = v.neighbourCounts()
	if !v.dense() {
		degrees = v.ranked().degrees
	}
	if v.mustBuild(formCorners) {
		v.corners = array.Zeroed(v.corners, len(degrees))
		switch {
		case v.nearlyComplete():
			v.cornersFromGaps(v.corners)
		case v.dense():
			v.symmetricMatrix().countCorners(v.corners)
		default:
			v.ranked().countTriangles(v.corners)
		}
	}
	return degrees, v.corners
}

func (m *bitMatrix) countCorners(corners []uint64) {
	for u := range corners {
		corners[u] = m.common(u, m.neighboursFrom(u, 0), m.nodes) / 2
	}
}

// addCorners looks again at the rooms that u entered, for the nodes of its triangles.
func (s *skeleton) addCorners(corners []uint64, u int, entered []span) {
	marks, own := s.common.marks, s.links[s.rooms[u].start:s.rooms[u].end]
	for _, w := range own {
		marks[w] = 1
	}
	for i, room := range entered {
		var closed uint64
		for _, w := range s.links[room.start:room.end] {
			if marks[w] == 1 {
				corners[w]++
				closed++
			}
		}
		corners[u] += closed
		corners[s.lower(u)[i].node()] += closed
	}
	for _, w := range own {
		marks[w] = 0
	}
}
