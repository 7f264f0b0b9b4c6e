package measure

import (
	"github.com/graphspace/graphspace/internal/array"
	"github.com/graphspace/graphspace/internal/bfs"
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

// distances holds each node's reach.
type distances []bfs.Reach

// distancesFrom searches from so many sources, along the arcs or else along every pair both ways.
func (v *View) distancesFrom(dst distances, alongArcs bool, count int, source func(i int) uint32) distances {
	rows := &v.bothWays
	if alongArcs {
		v.arcs = graph.Adjacency{Offsets: v.graph.Offsets, Targets: v.graph.Targets}
		rows = &v.arcs
	} else if v.mustBuild(formBothWays) {
		bfs.Symmetrise(rows, v.graph, v.simple().total)
	}
	dst = array.Zeroed(dst, v.graph.Nodes())
	for first := 0; first < count; first += bfs.Width {
		sources := make([]uint32, 0, bfs.Width)
		for i := first; i < min(first+bfs.Width, count); i++ {
			sources = append(sources, source(i))
		}
		v.search.Run(rows, sources, dst, nil)
	}
	return dst
}

func (v *View) fromFixedSources(dst distances, alongArcs bool) distances {
	n := v.graph.Nodes()
	return v.distancesFrom(dst, alongArcs, sourceCount(n), func(i int) uint32 { return source(i, n) })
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

// seededDistances is directedDistances from as many random nodes as one search takes.
// They are random because a file's first nodes are not typical of its graph.
func (v *View) seededDistances() distances {
	n := v.graph.Nodes()
	v.rng = v.sourceDraw
	sources := v.subsets.Draw(&v.rng, min(n, bfs.Width), uint64(n))
	v.sampled = v.distancesFrom(v.sampled, v.graph.Space.Directed, len(sources), func(i int) uint32 { return uint32(sources[i]) })
	return v.sampled
}
