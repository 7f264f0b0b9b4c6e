package measure

import "github.com/graphspace/graphspace/pkg/graph"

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
		v.triangles = v.bitMatrix().countTriangles()
	default:
		v.triangles = v.ranked().countTriangles()
	}
	return v.triangles
}

// countTriangles finds each triangle from its lowest node u, as an edge between
// two of u's higher neighbours.
func (m *bitMatrix) countTriangles() uint64 {
	var count uint64
	for u := range m.nodes {
		count += m.edgesAmongNeighbours(u, u)
	}
	return count
}

// countTriangles is the forward algorithm (Schank and Wagner, 2005). Nodes
// enter their lower neighbours' rooms from the highest down, so a node closes a
// triangle with each one that is both in its own room and in the room it enters.
// Rooms hold plain node numbers here.
func (s *skeleton) countTriangles() uint64 {
	s.emptyRooms()
	var count uint64
	for u := len(s.starts) - 1; u >= 0; u-- {
		higher := s.links[s.rooms[u].start:s.rooms[u].end]
		for _, w := range higher {
			s.marks[w] = 1
		}
		for row := s.lower(u); len(row) > 0; {
			batch := row[:min(len(row), batchRows)]
			count += s.enterRooms(link(u), batch)
			row = row[len(batch):]
		}
		for _, w := range higher {
			s.marks[w] = 0
		}
	}
	return count
}

const batchRows = 64

// enterRooms adds u to the rooms of up to batchRows nodes, and counts the marked
// nodes already there. It joins short rooms by copies of a fixed size and counts
// them in one loop: a loop each would cost a mispredicted branch per edge.
func (s *skeleton) enterRooms(u link, nodes []link) uint64 {
	s.found = graph.Resize(s.found, batchRows*shortRow)
	joined, rooms, links := s.found, s.rooms, s.links
	var count uint64
	var size uint32
	for _, l := range nodes {
		room := &rooms[l.node()]
		start, end := room.start, room.end
		if end-start > shortRow {
			count += countMarked(s.marks, links[start:end])
		} else {
			short := [shortRow]link(links[start : start+shortRow])
			*(*[shortRow]link)(joined[size : size+shortRow]) = short
			size += end - start
		}
		links[end], room.end = u, end+1
	}
	return count + countMarked(s.marks, joined[:size])
}

func countMarked(marks []way, nodes []link) uint64 {
	var count uint64
	for _, w := range nodes {
		count += uint64(marks[w])
	}
	return count
}
