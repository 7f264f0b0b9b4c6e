package measure

import (
	"slices"

	"github.com/graphspace/graphspace/internal/array"
	"github.com/graphspace/graphspace/pkg/graph"
)

// way says which arcs join two nodes, as seen from one of them.
type way uint8

const (
	wayIn way = 1 << iota
	wayOut
	wayMutual = wayIn | wayOut
)

func (w way) reversed() way { return (w>>1 | w<<1) & wayMutual }

// link is a neighbour and the way to it. graph.MaxNodes leaves room for both.
type link uint32

func linkTo(node uint32, w way) link { return link(node)<<2 | link(w) }
func (l link) node() uint32          { return uint32(l >> 2) }
func (l link) way() way              { return way(l) & wayMutual }

// skeleton is the simplified, undirected graph with its nodes renumbered by
// rising degree and each edge listed under its higher end. A walk from there
// through the lower end costs the smaller of the two degrees, so hubs are cheap
// (Chiba and Nishizeki, 1985).
//
// Each row has room after its lower neighbours for the higher ones, which the
// counting algorithms fill as they go.
type skeleton struct {
	starts  []uint32 // where each row starts in links
	rooms   []span   // the used part of each room, which starts where the lower neighbours end
	links   []link
	degrees []uint32

	ranks, buckets []uint32

	// Scratch for the algorithms that walk the skeleton.
	marks  []way // all 0 between uses
	found  []link
	paths  []uint32
	moves  []move
	common intersector[link]
}

func (v *View) ranked() *skeleton {
	s := &v.skeleton
	if v.mustBuild(formSkeleton) {
		s.rank(v.simple().total)
		s.place(v.graph)
		if v.graph.Space.Directed {
			s.mergeMutual()
		}
	}
	return s
}

// neighbourCounts returns the degrees of the simplified, undirected graph, in
// no set order.
func (v *View) neighbourCounts() []uint32 {
	switch {
	case !v.graph.Space.Directed:
		return v.simple().total
	case v.dense():
		return v.symmetricMatrix().degrees
	}
	return v.ranked().degrees
}

func (s *skeleton) lower(u int) []link { return s.links[s.starts[u]:s.rooms[u].start] }

func (s *skeleton) emptyRooms() {
	for u := range s.rooms {
		s.rooms[u].end = s.rooms[u].start
	}
}

// rank orders the nodes by a counting sort, and lays out their empty rows.
func (s *skeleton) rank(degrees []uint32) {
	n := len(degrees)
	s.ranks, s.degrees = array.Resize(s.ranks, n), array.Resize(s.degrees, n)
	s.starts, s.rooms = array.Resize(s.starts, n), array.Resize(s.rooms, n)
	s.marks = array.Zeroed(s.marks, n)
	if n == 0 {
		return
	}
	next := array.Zeroed(s.buckets, int(slices.Max(degrees))+2)
	s.buckets = next
	for _, d := range degrees {
		next[d+1]++
	}
	for d := 1; d < len(next); d++ {
		next[d] += next[d-1]
	}
	for u, d := range degrees {
		rank := next[d]
		next[d]++
		s.ranks[u], s.degrees[rank] = rank, d
	}
	var size uint32
	for rank, d := range s.degrees {
		s.starts[rank], s.rooms[rank].start = size, size
		size += d
	}
	s.links = array.Resize(s.links, int(size))
}

func (s *skeleton) place(g *graph.Graph) {
	ranks, rooms, links := s.ranks, s.rooms, s.links
	for u, rank := range ranks {
		source := linkTo(rank, wayIn)
		for _, w := range g.Row(u) {
			if int(w) == u {
				continue
			}
			target := linkTo(ranks[w], wayOut)
			// Not min: the compiler would branch, since a load depends on it.
			low := target ^ (source^target)&link(int32(source-target)>>31)
			room := &rooms[(source ^ target ^ low).node()]
			links[room.start] = low
			room.start++
		}
	}
}

// mergeMutual turns the two arcs of each mutual pair into one link.
func (s *skeleton) mergeMutual() {
	ways := s.marks
	for u := range s.starts {
		row, kept := s.lower(u), 0
		for _, l := range row {
			if ways[l.node()] != 0 {
				ways[l.node()] = wayMutual
				s.degrees[l.node()]--
				continue
			}
			ways[l.node()] = l.way()
			row[kept] = l
			kept++
		}
		for i, l := range row[:kept] {
			row[i] = l | link(ways[l.node()])
			ways[l.node()] = 0
		}
		merged := uint32(len(row) - kept)
		s.rooms[u].start -= merged
		s.degrees[u] -= merged
	}
}

// eachTriangle calls visit for each edge from top down to middle that lies on
// triangles with a still lower node. The links lead from middle to those nodes,
// and s.marks holds the ways from top to them.
func (s *skeleton) eachTriangle(visit func(top int, middle link, bottoms []link)) {
	s.found = array.Resize(s.found, len(s.starts))
	marks, found := s.marks, s.found
	for top := range s.starts {
		row := s.lower(top)
		for _, l := range row {
			marks[l.node()] = l.way()
		}
		for _, middle := range row {
			count := 0
			for _, l := range s.lower(int(middle.node())) {
				found[count] = l
				count += indicator(marks[l.node()] != 0)
			}
			if count > 0 {
				visit(top, middle, found[:count])
			}
		}
		for _, l := range row {
			marks[l.node()] = 0
		}
	}
}
