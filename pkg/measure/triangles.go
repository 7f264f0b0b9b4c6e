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
		v.triangles = v.trianglesFromGaps()
	case v.dense():
		v.triangles = v.matrixTriangles()
	case !v.graph.Space.Directed && v.fewWedges():
		v.triangles = v.rowTriangles()
	default:
		v.triangles = v.ranked().countTriangles(nil)
	}
	return v.triangles
}

// fewWedges reports whether the graph's own rows have so few paths u → v → w that the
// skeleton would cost more than it saves. They do if the degrees are about even.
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

// countTriangles is the forward algorithm (Schank and Wagner, 2005). Nodes
// enter their lower neighbours' rooms from the highest down, so a node closes a
// triangle with each one that is both in its own room and in the room it enters.
// Rooms hold plain node numbers here. Unless corners is nil, it gets each node's triangles.
func (s *skeleton) countTriangles(corners []uint64) (count uint64) {
	s.emptyRooms()
	s.common.start(len(s.starts))
	for u := len(s.starts) - 1; u >= 0; {
		entered, last := s.enterRooms(u)
		for ; u >= last; u-- {
			room, own := s.rooms[u], len(s.lower(u))
			closed := s.common.shared(s.links[room.start:room.end], s.links, entered[:own])
			count += closed
			if closed > 0 && corners != nil {
				s.addCorners(corners, u, entered[:own])
			}
			entered = entered[own:]
		}
	}
	return count
}

// move is a node on its way into a room.
type move struct{ room, node uint32 }

// enterRooms enters a batch of nodes, from first down to last, and returns each room
// as it was when it was entered. Short loops let the processor fetch many rooms at once.
func (s *skeleton) enterRooms(first int) (entered []span, last int) {
	moves := s.moves[:0]
	for last = first + 1; last > 0 && len(moves) < batchEdges; {
		last--
		for _, l := range s.lower(last) {
			moves = append(moves, move{l.node(), uint32(last)})
		}
	}
	entered, rooms, links := array.Resize(s.common.spans, len(moves)), s.rooms, s.links
	for i, m := range moves {
		entered[i] = rooms[m.room]
		rooms[m.room].end++
	}
	s.common.fetch(links, entered)
	for i, m := range moves {
		links[entered[i].end] = link(m.node)
	}
	s.moves, s.common.spans = moves, entered
	return entered, last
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
