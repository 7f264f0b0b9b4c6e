// Package bfs is breadth-first search from many sources at once.
package bfs

import (
	"math/bits"

	"github.com/graphspace/graphspace/internal/array"
	"github.com/graphspace/graphspace/pkg/graph"
)

// Width is the most sources of one search.
const Width = 64

// Reach sums up the shortest paths to one node from the sources other than itself.
type Reach struct{ Sources, Distance uint64 }

// Visit is the sources that have just reached a node, a bit for each.
type Visit struct {
	Node    uint32
	Sources uint64
}

// Search is the memory of a search. The zero value is ready. A step costs in proportion
// to its frontier, so even a long path takes no more steps than plain searches would.
type Search struct {
	seen     []uint64
	arrived  []uint64 // all 0 between steps
	frontier []Visit
	touched  []uint32
	allNodes []uint32
}

// Run searches from distinct sources, and adds their paths to each node's reach. Unless
// it is nil, observe gets the frontier at each distance, starting with the sources at 0.
func (s *Search) Run(a *graph.Adjacency, sources []uint32, reach []Reach, observe func(distance int, frontier []Visit)) {
	n := len(reach)
	s.seen, s.arrived = array.Zeroed(s.seen, n), array.Resize(s.arrived, n)
	// Lists are written without a branch, one place past their ends.
	s.frontier, s.touched = array.Resize(s.frontier, n+1), array.Resize(s.touched, n+1)
	for u := len(s.allNodes); u < n; u++ {
		s.allNodes = append(s.allNodes, uint32(u))
	}
	frontier := s.frontier[:len(sources)]
	for i, u := range sources {
		frontier[i], s.seen[u] = Visit{u, 1 << i}, 1<<i
	}
	for distance := 0; len(frontier) > 0; distance++ {
		if observe != nil {
			observe(distance, frontier)
		}
		frontier = s.record(reach, s.expand(a, frontier), uint64(distance+1))
	}
}

// expand passes each node's new sources to its neighbours, and returns nodes among
// which are all that got one.
func (s *Search) expand(a *graph.Adjacency, frontier []Visit) []uint32 {
	arrived, touched := s.arrived, s.touched
	// Looking at every node, in order, is cheaper than listing many.
	if len(frontier) > len(arrived)/8 {
		for _, f := range frontier {
			for _, w := range a.Row(f.Node) {
				arrived[w] |= f.Sources
			}
		}
		return s.allNodes[:len(arrived)]
	}
	count := 0
	for _, f := range frontier {
		for _, w := range a.Row(f.Node) {
			touched[count] = w
			if arrived[w] == 0 {
				count++
			}
			arrived[w] |= f.Sources
		}
	}
	return touched[:count]
}

// record counts the sources that arrived at the nodes for the first time, and
// returns them as the next frontier.
func (s *Search) record(reach []Reach, nodes []uint32, distance uint64) []Visit {
	seen, arrived, frontier := s.seen, s.arrived, s.frontier
	count := 0
	for _, u := range nodes {
		fresh := arrived[u] &^ seen[u]
		arrived[u] = 0
		seen[u] |= fresh
		sources := uint64(bits.OnesCount64(fresh))
		reach[u].Sources += sources
		reach[u].Distance += sources * distance
		frontier[count] = Visit{u, fresh}
		if fresh != 0 {
			count++
		}
	}
	return frontier[:count]
}

// Symmetrise sets a to list each pair of g under both its ends, but for loops. The
// degrees are the lengths of those rows: having them saves array.Rows' counting pass.
func Symmetrise(a *graph.Adjacency, g *graph.Graph, degrees []uint32) {
	// Row u fills from its end, which leaves offsets[u] at its start.
	offsets := array.Resize(a.Offsets, g.Nodes()+1)
	var end uint32
	for u, d := range degrees {
		end += d
		offsets[u] = end
	}
	offsets[g.Nodes()] = end
	targets := array.Resize(a.Targets, int(end))
	for u := range uint32(g.Nodes()) {
		own := offsets[u]
		for _, w := range g.Row(int(u)) {
			if w != u {
				own--
				offsets[w]--
				targets[own], targets[offsets[w]] = w, u
			}
		}
		offsets[u] = own
	}
	*a = graph.Adjacency{Offsets: offsets, Targets: targets}
}
