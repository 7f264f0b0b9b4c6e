package measure

import "github.com/graphspace/graphspace/pkg/graph"

// countTriangles is the forward algorithm (Schank and Wagner, 2005). Nodes
// enter their lower neighbours' rooms from the highest down, so a node closes a
// triangle with each one that is both in its own room and in the room it enters.
// Rooms hold plain node numbers here.
func (s *skeleton) countTriangles() uint64 {
	s.emptyRooms()
	s.found = graph.Resize(s.found, batchEdges*shortRow)
	s.entries = graph.Resize(s.entries, len(s.starts)+batchEdges)
	var count uint64
	for u := len(s.starts) - 1; u >= 0; {
		entries, last := s.enterRooms(u)
		for ; u >= last; u-- {
			own := len(s.lower(u))
			count += s.countShared(s.rooms[u], entries[:own])
			entries = entries[own:]
		}
	}
	return count
}

// batchEdges is enough edges for their cache misses to overlap, and few enough
// for their rooms to stay in the cache.
const batchEdges = 256

// entry is a node that enters a room, and what was there before it.
type entry struct {
	span
	node link
}

// enterRooms enters a batch of nodes, from first down to last, and returns the
// entries of their edges in order. Its short loops leave the processor free to
// fetch many rooms at once.
func (s *skeleton) enterRooms(first int) (entries []entry, last int) {
	entries, rooms, links := s.entries[:0], s.rooms, s.links
	for last = first + 1; last > 0 && len(entries) < batchEdges; {
		last--
		for _, l := range s.lower(last) {
			// Until the next loop, start says which room.
			entries = append(entries, entry{span{start: l.node()}, link(last)})
		}
	}
	for i := range entries {
		room := &rooms[entries[i].start]
		entries[i].span = *room
		room.end++
	}
	var fetched link
	for _, e := range entries {
		links[e.end] = e.node
		fetched += links[e.start] + links[e.start+shortRow-1]
	}
	s.fetched = fetched
	return entries, last
}

// countShared counts the nodes of one room in the rooms that its owner entered.
func (s *skeleton) countShared(room span, entries []entry) uint64 {
	marks, higher := s.marks, s.links[room.start:room.end]
	if len(higher) == 0 || len(entries) == 0 {
		return 0
	}
	for _, w := range higher {
		marks[w] = 1
	}
	var count uint64
	for len(entries) > 0 {
		batch := entries[:min(len(entries), batchEdges)]
		entries = entries[len(batch):]
		count += s.countEntered(batch)
	}
	for _, w := range higher {
		marks[w] = 0
	}
	return count
}

// countEntered counts the marked nodes that the entries found. It joins short
// rooms by copies of a fixed size and counts them in one loop: a loop each would
// cost a mispredicted branch per edge.
func (s *skeleton) countEntered(entries []entry) uint64 {
	links, joined := s.links, s.found
	var count uint64
	size := 0
	for _, e := range entries {
		start, length := int(e.start), int(e.end-e.start)
		if length > shortRow {
			count += countMarked(s.marks, links[start:start+length])
			continue
		}
		copyShortRow(joined[size:size+shortRow], links[start:start+shortRow])
		size += length
	}
	return count + countMarked(s.marks, joined[:size])
}

// copyShortRow copies in pieces that compile to one vector move each.
func copyShortRow(dst, src []link) {
	type piece = [4]link
	*(*piece)(dst) = piece(src)
	*(*piece)(dst[4:]) = piece(src[4:])
	*(*piece)(dst[8:]) = piece(src[8:])
	*(*piece)(dst[12:]) = piece(src[12:])
}

// countMarked stays out of line so that its loop keeps its values in registers.
//
//go:noinline
func countMarked(marks []way, nodes []link) uint64 {
	var count uint64
	for _, w := range nodes {
		count += uint64(marks[w])
	}
	return count
}
