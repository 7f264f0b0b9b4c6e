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
	degrees, perNode := v.trianglesByNode()
	var total compensatedSum
	for u, d := range degrees {
		if d >= 2 {
			total.add(float64(perNode[u]) / float64(choose2(d)))
			counted++
		}
	}
	return total.value(), counted
}

// trianglesByNode returns each node's number of neighbours and of triangles,
// with the nodes in no set order.
func (v *View) trianglesByNode() (degrees []uint32, perNode []uint64) {
	degrees = v.neighbourCounts()
	if !v.dense() {
		degrees = v.ranked().degrees
	}
	if v.mustBuild(formNodeTriangles) {
		v.nodeTriangles = array.Zeroed(v.nodeTriangles, len(degrees))
		switch {
		case v.nearlyComplete():
			v.nodeTrianglesByComplement(v.nodeTriangles)
		case v.dense():
			v.symmetricMatrix().countNodeTriangles(v.nodeTriangles)
		default:
			v.ranked().countTriangles(v.nodeTriangles)
		}
	}
	return degrees, v.nodeTriangles
}

func (m *bitMatrix) countNodeTriangles(perNode []uint64) {
	for u := range perNode {
		perNode[u] = m.common(u, m.neighboursFrom(u, 0), m.nodes) / 2
	}
}

// addNodeTriangles looks again at what u's insertions found, for the nodes of its triangles.
func (s *rankedGraph) addNodeTriangles(perNode []uint64, u int, found []span) {
	marks, own := s.common.marks, s.links[s.higher[u].start:s.higher[u].end]
	for _, w := range own {
		marks[w] = 1
	}
	for i, list := range found {
		var closed uint64
		for _, w := range s.links[list.start:list.end] {
			if marks[w] == 1 {
				perNode[w]++
				closed++
			}
		}
		perNode[u] += closed
		perNode[s.lower(u)[i].node()] += closed
	}
	for _, w := range own {
		marks[w] = 0
	}
}
