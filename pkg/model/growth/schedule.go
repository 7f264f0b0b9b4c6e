package growth

import (
	"fmt"
	"sort"

	"github.com/graphspace/graphspace/internal/ensemble"
	"github.com/graphspace/graphspace/pkg/graph"
)

// schedule says how many edges each node brings. Nodes are numbered by arrival.
// After the seed, a node brings each edges, or as many as it can. Of the
// nodes that can bring more, extra random ones bring one more.
type schedule struct {
	space            graph.Space
	nodes, seedNodes int64
	seed             seedGraph
	each, extra      int64
}

func newSchedule(ba BarabasiAlbert, f ensemble.Frame) schedule {
	s := schedule{space: f.Space, nodes: int64(f.Nodes), seed: ba.Seed, seedNodes: int64(ba.SeedNodes)}
	// A search in int64, whatever the size of an int.
	for step := int64(1) << 50; step > 0; step /= 2 {
		if more := s.each + step; s.firstWithOver(more-1) < s.nodes && s.edges(more) <= ba.Edges {
			s.each = more
		}
	}
	s.extra = ba.Edges - s.edges(s.each)
	return s
}

// candidates counts the nodes to which node t can attach.
func (s *schedule) candidates(t int64) int64 {
	if s.space.Loops {
		return t + 1
	}
	return t
}

// firstWithOver returns the first node after the seed that can bring over k edges, or else nodes.
func (s *schedule) firstWithOver(k int64) int64 {
	if s.space.Multi {
		k = 0
	}
	return min(max(k+1-s.candidates(0), s.seedNodes), s.nodes)
}

// edges counts those of the whole graph if each node brings k, up to one past the limit.
func (s *schedule) edges(k int64) int64 {
	seed := max(s.seedNodes-1, 0)
	if s.seed == completeSeed {
		seed = seed * s.seedNodes / 2
	}
	first := s.firstWithOver(k)
	if first < s.nodes && k > graph.MaxEdges/(s.nodes-first) {
		return graph.MaxEdges + 1
	}
	limited := (first - s.seedNodes) * (s.candidates(s.seedNodes) + s.candidates(first-1)) / 2
	return seed + limited + k*(s.nodes-first)
}

// pairs counts those that can hold an edge.
func (s *schedule) pairs() int64 { return s.nodes * (s.candidates(0) + s.candidates(s.nodes-1)) / 2 }

// heavy says that it is quicker to go through the pairs than the edges.
func (s *schedule) heavy(edges int64) bool { return edges/4 > s.pairs() }

// usualSeed returns the seed from which a common generator reaches exactly so many
// edges, with none left over. Hubs remember the seed however large the graph grows,
// so with another one the test would reject that generator's graphs.
func usualSeed(f ensemble.Frame, edges int64) (seedGraph, int) {
	s := newSchedule(BarabasiAlbert{Edges: edges}, f)
	if f.Space.Multi || f.Space.Loops || s.extra == 0 {
		return noSeed, 0
	}
	// NetworkX starts from a star of k edges, and ends with k(n − k).
	n := s.nodes
	if k := int64(sort.Search(f.Nodes/2, func(k int) bool { return int64(k)*(n-int64(k)) >= edges })); k*(n-k) == edges {
		return starSeed, int(k + 1)
	}
	// Textbooks start from a small complete graph, which need not have just k + 1 nodes.
	for more := int64(1); more < 10 && s.each > 0; more++ {
		if size := s.each + 1 + more; more*(more+1)/2 == s.extra && size <= n/5 {
			return completeSeed, int(size)
		}
	}
	return noSeed, 0
}

// likeIgraph says that igraph's generator gives these counts.
func (s *schedule) likeIgraph() bool {
	return s.seedNodes == 0 && s.extra == 0 && !s.space.Loops && s.nodes > s.each+2
}

func (s *schedule) describe() string {
	start, first := "one node", s.firstWithOver(s.each)
	switch {
	case s.seed == starSeed:
		start = fmt.Sprintf("a star on %d nodes", s.seedNodes)
	case s.seed == completeSeed || first > 1:
		start = fmt.Sprintf("a complete graph on %d nodes", first)
	}
	brings := fmt.Sprintf("Growth starts from %s, and each later node brings %d edges", start, s.each)
	if s.each == 1 {
		brings = brings[:len(brings)-1]
	}
	if s.extra == 0 {
		return brings + "."
	}
	return fmt.Sprintf("%s, with one more from %d of them picked at random.", brings, s.extra)
}
