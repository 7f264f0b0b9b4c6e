package measure

import (
	"slices"

	"github.com/graphspace/graphspace/internal/array"
	"github.com/graphspace/graphspace/pkg/graph"
)

// dyad says which arcs join two nodes, as seen from one of them.
type dyad uint8

const (
	dyadIn dyad = 1 << iota
	dyadOut
	dyadMutual = dyadIn | dyadOut
)

func (w dyad) reversed() dyad { return (w>>1 | w<<1) & dyadMutual }

// link is a neighbour and the dyad with it. graph.MaxNodes leaves bits for both.
type link uint32

func linkTo(node uint32, w dyad) link { return link(node)<<2 | link(w) }
func (l link) node() uint32           { return uint32(l >> 2) }
func (l link) dyad() dyad             { return dyad(l) & dyadMutual }

// rankedGraph is the simplified, undirected graph with its nodes renumbered by
// rising degree and each edge listed under its higher end. A walk from there
// through the lower end costs the smaller of the two degrees, so hubs are cheap
// (Chiba and Nishizeki, 1985).
//
// Each row has space after its lower neighbours for the higher ones, which the
// counting algorithms insert as they go.
type rankedGraph struct {
	starts  []uint32 // where each row starts in links
	higher  []span   // the higher neighbours inserted so far, which start where the lower ones end
	links   []link
	degrees []uint32

	ranks    []uint32   // by the graph's own node number
	byDegree array.Rows // scratch for the ranking

	// Scratch for the algorithms that walk the graph.
	marks      []dyad // all 0 between uses
	found      []link
	paths      []uint32
	insertions []insertion
	common     intersector[link]
}

func (v *View) ranked() *rankedGraph {
	s := &v.rankedGraph
	if v.mustBuild(formRanked) {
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

func (s *rankedGraph) lower(u int) []link { return s.links[s.starts[u]:s.higher[u].start] }

func (s *rankedGraph) clearHigher() {
	for u := range s.higher {
		s.higher[u].end = s.higher[u].start
	}
}

// rank orders the nodes by a counting sort, and lays out their empty rows.
func (s *rankedGraph) rank(degrees []uint32) {
	n := len(degrees)
	s.ranks, s.degrees = array.Resize(s.ranks, n), array.Resize(s.degrees, n)
	s.starts, s.higher = array.Resize(s.starts, n), array.Resize(s.higher, n)
	s.marks = array.Zeroed(s.marks, n)
	if n == 0 {
		return
	}
	byDegree := array.NewRows(s.byDegree, int(slices.Max(degrees))+1)
	s.byDegree = byDegree
	for _, d := range degrees {
		byDegree.Count(d)
	}
	byDegree.Allot()
	for u, d := range degrees {
		rank := byDegree.Place(d)
		s.ranks[u], s.degrees[rank] = rank, d
	}
	var size uint32
	for rank, d := range s.degrees {
		s.starts[rank], s.higher[rank].start = size, size
		size += d
	}
	s.links = array.Resize(s.links, int(size))
}

func (s *rankedGraph) place(g *graph.Graph) {
	ranks, higher, links := s.ranks, s.higher, s.links
	for u, rank := range ranks {
		source := linkTo(rank, dyadIn)
		for _, w := range g.Row(u) {
			if int(w) == u {
				continue
			}
			target := linkTo(ranks[w], dyadOut)
			// Not min: the compiler would branch, since a load depends on it.
			low := target ^ (source^target)&link(int32(source-target)>>31)
			row := &higher[(source ^ target ^ low).node()]
			links[row.start] = low
			row.start++
		}
	}
}

// mergeMutual turns the two arcs of each mutual pair into one link.
func (s *rankedGraph) mergeMutual() {
	dyads := s.marks
	for u := range s.starts {
		row, kept := s.lower(u), 0
		for _, l := range row {
			if dyads[l.node()] != 0 {
				dyads[l.node()] = dyadMutual
				s.degrees[l.node()]--
				continue
			}
			dyads[l.node()] = l.dyad()
			row[kept] = l
			kept++
		}
		for i, l := range row[:kept] {
			row[i] = l | link(dyads[l.node()])
			dyads[l.node()] = 0
		}
		merged := uint32(len(row) - kept)
		s.higher[u].start -= merged
		s.degrees[u] -= merged
	}
}

// eachTriangle calls visit for each edge from top down to middle that lies on
// triangles with a still lower node. The links lead from middle to those nodes,
// and s.marks holds top's dyads with them.
func (s *rankedGraph) eachTriangle(visit func(top int, middle link, bottoms []link)) {
	s.found = array.Resize(s.found, len(s.starts))
	marks, found := s.marks, s.found
	for top := range s.starts {
		row := s.lower(top)
		for _, l := range row {
			marks[l.node()] = l.dyad()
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
