package measure

import "github.com/graphspace/graphspace/internal/array"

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
	case v.nearlyComplete():
		v.triangles = v.trianglesByComplement()
	case v.dense():
		v.triangles = v.matrixTriangles()
	case !v.graph.Space.Directed && v.fewWedges():
		v.triangles = v.rowTriangles()
	default:
		v.triangles = v.ranked().countTriangles(nil)
	}
	return v.triangles
}

// fewWedges reports whether the graph's own rows have so few paths u → v → w that
// ranking would cost more than it saves. They do if the degrees are about even.
func (v *View) fewWedges() bool {
	simple := v.simple()
	var wedges uint64
	for u, out := range simple.out {
		wedges += uint64(out) * uint64(simple.in[u])
	}
	return wedges <= 18*simple.pairs
}

// rowTriangles needs an undirected graph, whose rows hold only higher nodes and loops.
// A triangle is then a node that is in u's row, and in that of another node there.
func (v *View) rowTriangles() (count uint64) {
	g, c, simple := v.graph, &v.rows, v.simple()
	c.start(g.Nodes())
	for u := 0; u < g.Nodes(); {
		first, end := g.Offsets[u], u+1
		for end < g.Nodes() && g.Offsets[end]-first < batchEdges {
			end++
		}
		rows := array.Resize(c.spans, int(g.Offsets[end]-first))
		for i, w := range g.Targets[first:][:len(rows)] {
			rows[i] = span{g.Offsets[w], g.Offsets[w+1]}
		}
		c.fetch(g.Targets, rows)
		for c.spans = rows; u < end; u++ {
			own := g.Row(u)
			count += c.shared(own, g.Targets, rows[:len(own)])
			rows = rows[len(own):]
		}
	}
	for _, u := range simple.looped { // a loop was counted with each edge of its node, and with itself
		count -= uint64(simple.total[u]) + 1
	}
	return count
}

// countTriangles is the forward algorithm (Schank and Wagner, 2005). Nodes are
// inserted in their lower neighbours' rows from the highest down, so an edge closes a
// triangle with each higher neighbour that both its ends have so far. Those are plain
// node numbers here. Unless perNode is nil, it gets each node's triangles.
func (s *rankedGraph) countTriangles(perNode []uint64) (count uint64) {
	s.clearHigher()
	s.common.start(len(s.starts))
	for u := len(s.starts) - 1; u >= 0; {
		found, last := s.insertBatch(u)
		for ; u >= last; u-- {
			higher, lower := s.higher[u], len(s.lower(u))
			closed := s.common.shared(s.links[higher.start:higher.end], s.links, found[:lower])
			count += closed
			if closed > 0 && perNode != nil {
				s.addNodeTriangles(perNode, u, found[:lower])
			}
			found = found[lower:]
		}
	}
	return count
}

// insertion is a node that is to join the higher neighbours in a row.
type insertion struct{ row, node uint32 }

// insertBatch inserts some nodes, from first down to last, and returns the higher neighbours
// that each insertion found in its row. Short loops let the processor fetch many rows at once.
func (s *rankedGraph) insertBatch(first int) (found []span, last int) {
	insertions := s.insertions[:0]
	for last = first + 1; last > 0 && len(insertions) < batchEdges; {
		last--
		for _, l := range s.lower(last) {
			insertions = append(insertions, insertion{l.node(), uint32(last)})
		}
	}
	found, higher, links := array.Resize(s.common.spans, len(insertions)), s.higher, s.links
	for i, m := range insertions {
		found[i] = higher[m.row]
		higher[m.row].end++
	}
	s.common.fetch(links, found)
	for i, m := range insertions {
		links[found[i].end] = link(m.node)
	}
	s.insertions, s.common.spans = insertions, found
	return found, last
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
