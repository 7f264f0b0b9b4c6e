package measure

import (
	"math/bits"

	"github.com/graphspace/graphspace/internal/array"
	"github.com/graphspace/graphspace/pkg/graph"
)

// Distances are measured from every node of a graph with up to
// ExactDistanceNodes of them, and from SampledSources nodes of a larger one.
const (
	ExactDistanceNodes = 10_000
	SampledSources     = 256
)

func sourceCount(nodes int) int {
	if nodes <= ExactDistanceNodes {
		return nodes
	}
	return SampledSources
}

// source returns the i-th source: one node from the i-th of equal runs of node
// numbers, at a place that varies so as not to fall in step with a grid. A choice
// that looked at the edges would treat a graph and its samples differently.
func source(i, nodes int) uint32 {
	const goldenRatio = 0x9E3779B97F4A7C15 // its fractional part, times 2⁶⁴
	n, count := uint64(nodes), uint64(sourceCount(nodes))
	start, end := uint64(i)*n/count, uint64(i+1)*n/count
	return uint32(start + product(uint64(i+1)*goldenRatio, end-start).hi)
}

// mirror sets a to list each pair of the view's graph under both its ends, but for loops.
func (v *View) mirror(a *graph.Adjacency) {
	g, simple := v.graph, v.simple()
	// Row u fills from its end, which leaves offsets[u] at its start.
	offsets, targets := array.Resize(a.Offsets, g.Nodes()+1), array.Resize(a.Targets, 2*int(simple.pairs))
	var end uint32
	for u, d := range simple.total {
		end += d
		offsets[u] = end
	}
	offsets[g.Nodes()] = end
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

// reach sums up the shortest paths to one node from the other sources.
type reach struct{ sources, distance uint64 }

// distances holds each node's reach.
type distances []reach

// paths returns the lists that a path follows: the arcs, or else every pair both ways.
func (v *View) paths(alongArcs bool) *graph.Adjacency {
	if alongArcs {
		v.arcs = graph.Adjacency{Offsets: v.graph.Offsets, Targets: v.graph.Targets}
		return &v.arcs
	}
	if v.mustBuild(formBothWays) {
		v.mirror(&v.bothWays)
	}
	return &v.bothWays
}

func (v *View) fromFixedSources(dst distances, alongArcs bool) distances {
	n := v.graph.Nodes()
	return v.search.run(dst, v.paths(alongArcs), sourceCount(n), func(i int) uint32 { return source(i, n) })
}

func (v *View) undirectedDistances() distances {
	if v.mustBuild(formUndirectedDistances) {
		v.undirected = v.fromFixedSources(v.undirected, false)
	}
	return v.undirected
}

// directedDistances follows the arcs, if the graph has a direction.
func (v *View) directedDistances() distances {
	if !v.graph.Space.Directed {
		return v.undirectedDistances()
	}
	if v.mustBuild(formDirectedDistances) {
		v.directed = v.fromFixedSources(v.directed, true)
	}
	return v.directed
}

// seededDistances is directedDistances from as many random nodes as fit in one word.
// They are random because a file's first nodes are not typical of its graph.
func (v *View) seededDistances() distances {
	n := v.graph.Nodes()
	v.rng = v.sourceDraw
	sources := v.subsets.Draw(&v.rng, min(n, 64), uint64(n))
	v.sampled = v.search.run(v.sampled, v.paths(v.graph.Space.Directed), len(sources), func(i int) uint32 { return uint32(sources[i]) })
	return v.sampled
}

// search is a breadth-first search from 64 sources at once, a bit for each. A
// step costs in proportion to its frontier, so even a long path takes no more
// steps than 64 plain searches would.
type search struct {
	seen     []uint64
	arrived  []uint64 // all 0 between steps
	frontier []wave
	touched  []uint32
	everyone []uint32
}

// wave is the sources that have just reached a node.
type wave struct {
	node    uint32
	sources uint64
}

// start makes room for a graph with n nodes.
func (s *search) start(n int) {
	s.arrived = array.Zeroed(s.arrived, n)
	// Lists are written without a branch, one place past their ends.
	s.frontier, s.touched = array.Resize(s.frontier, n+1), array.Resize(s.touched, n+1)
	for u := len(s.everyone); u < n; u++ {
		s.everyone = append(s.everyone, uint32(u))
	}
}

func (s *search) run(dst distances, a *graph.Adjacency, count int, source func(i int) uint32) distances {
	n := max(len(a.Offsets)-1, 0)
	dst = array.Zeroed(dst, n)
	s.start(n)
	for first := 0; first < count; first += 64 {
		s.seen = array.Zeroed(s.seen, n)
		frontier := s.frontier[:min(64, count-first)]
		for i := range frontier {
			u := source(first + i)
			frontier[i], s.seen[u] = wave{u, 1 << i}, 1<<i
		}
		for distance := uint64(1); len(frontier) > 0; distance++ {
			frontier = s.settle(dst, s.spread(a, frontier), distance)
		}
	}
	return dst
}

// spread passes each wave to its neighbours, and returns nodes among which are
// all that got one.
func (s *search) spread(a *graph.Adjacency, frontier []wave) []uint32 {
	arrived, touched := s.arrived, s.touched
	// Looking at every node, in order, is cheaper than listing many.
	if len(frontier) > len(arrived)/8 {
		for _, f := range frontier {
			for _, w := range a.Row(f.node) {
				arrived[w] |= f.sources
			}
		}
		return s.everyone[:len(arrived)]
	}
	count := 0
	for _, f := range frontier {
		for _, w := range a.Row(f.node) {
			touched[count] = w
			count += indicator(arrived[w] == 0)
			arrived[w] |= f.sources
		}
	}
	return touched[:count]
}

// settle records the sources that arrived at the nodes for the first time, and
// returns them as the next frontier.
func (s *search) settle(dst distances, nodes []uint32, distance uint64) []wave {
	seen, arrived, frontier := s.seen, s.arrived, s.frontier
	count := 0
	for _, u := range nodes {
		fresh := arrived[u] &^ seen[u]
		arrived[u] = 0
		seen[u] |= fresh
		sources := uint64(bits.OnesCount64(fresh))
		dst[u].sources += sources
		dst[u].distance += sources * distance
		frontier[count] = wave{u, fresh}
		count += indicator(fresh != 0)
	}
	return frontier[:count]
}
