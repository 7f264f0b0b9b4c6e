// Package graph holds graphs as flat arrays, with the space they live in.
package graph

import (
	"iter"
	"slices"
)

// Limits on one graph. Below them, indices fit 32 bits, pair counts fit 63,
// and weights are exact as float64.
const (
	MaxNodes = 500_000_000
	MaxPairs = 1_000_000_000
	MaxEdges = 1_000_000_000_000_000
)

// Space says which graphs are possible. There are eight.
type Space struct {
	Directed bool
	Multi    bool // a pair may hold parallel edges
	Loops    bool
}

// Spaces lists all eight spaces.
func Spaces() []Space {
	spaces := make([]Space, 8)
	for i := range spaces {
		spaces[i] = Space{Directed: i&4 != 0, Multi: i&2 != 0, Loops: i&1 != 0}
	}
	return spaces
}

// String gives the space in words, such as "directed multigraph with loops".
func (s Space) String() string {
	direction, kind, loops := "undirected", "simple graph", "without"
	if s.Directed {
		direction = "directed"
	}
	if s.Multi {
		kind = "multigraph"
	}
	if s.Loops {
		loops = "with"
	}
	return direction + " " + kind + " " + loops + " loops"
}

// Phrase is String with its article, for use in a sentence.
func (s Space) Phrase() string {
	if s.Directed {
		return "a " + s.String()
	}
	return "an " + s.String()
}

// Graph is a graph on the nodes 0 to n−1, in compressed rows. Each pair that
// holds an edge is stored once: in the row of its source or, if the graph is
// undirected, of its smaller end.
//
// A row's targets are distinct but in no set order, because sorting would
// double the cost of a sample. Sort makes the arrays canonical.
type Graph struct {
	Space   Space
	Offsets []uint32 // row u is Offsets[u]:Offsets[u+1]
	Targets []uint32
	Weights []int64 // parallel edges on each pair; empty means 1 on all
}

// Edge is a pair of nodes and the number of parallel edges on it.
type Edge struct {
	From, To uint32
	Weight   int64
}

// New returns the sorted graph with the given edges, adding up repeated pairs.
// It refuses edges that the space does not allow.
func New(nodes int, space Space, edges []Edge) (*Graph, error) {
	var b Builder
	for _, e := range edges {
		if err := b.Add(e); err != nil {
			return nil, err
		}
	}
	return b.Graph(nodes, space)
}

// Nodes returns the number of nodes.
func (g *Graph) Nodes() int { return max(len(g.Offsets)-1, 0) }

// Pairs returns the number of distinct pairs that hold an edge.
func (g *Graph) Pairs() int { return len(g.Targets) }

// Edges returns the total weight.
func (g *Graph) Edges() int64 {
	if len(g.Weights) == 0 {
		return int64(len(g.Targets))
	}
	var m int64
	for _, w := range g.Weights {
		m += w
	}
	return m
}

// Row returns the targets stored for node u.
func (g *Graph) Row(u int) []uint32 { return g.Targets[g.Offsets[u]:g.Offsets[u+1]] }

// Weight returns the number of edges on the pair at position i of Targets.
func (g *Graph) Weight(i uint32) int64 {
	if len(g.Weights) == 0 {
		return 1
	}
	return g.Weights[i]
}

// All yields every stored pair, row by row.
func (g *Graph) All() iter.Seq[Edge] {
	return func(yield func(Edge) bool) {
		for u := range uint32(g.Nodes()) {
			for i, end := g.Offsets[u], g.Offsets[u+1]; i < end; i++ {
				if !yield(Edge{u, g.Targets[i], g.Weight(i)}) {
					return
				}
			}
		}
	}
}

// Degrees returns each node's out- and in-degree, counting parallel edges. For
// an undirected graph both are the same slice, and a loop counts twice.
func (g *Graph) Degrees() (out, in []int64) {
	out = make([]int64, g.Nodes())
	in = out
	if g.Space.Directed {
		in = make([]int64, g.Nodes())
	}
	for e := range g.All() {
		out[e.From] += e.Weight
		in[e.To] += e.Weight
	}
	return out, in
}

// Isolated counts the nodes without an edge.
func (g *Graph) Isolated() (count int) {
	entered := make([]bool, g.Nodes())
	for _, v := range g.Targets {
		entered[v] = true
	}
	for u, found := range entered {
		if !found && g.Offsets[u] == g.Offsets[u+1] {
			count++
		}
	}
	return count
}

// Clone returns a copy that shares no memory with g.
func (g *Graph) Clone() *Graph {
	return &Graph{g.Space, slices.Clone(g.Offsets), slices.Clone(g.Targets), slices.Clone(g.Weights)}
}

// Relabel returns the sorted graph on the given number of nodes in which node
// u of g is called to[u]. No two nodes may get the same number.
func (g *Graph) Relabel(to []uint32, nodes int) *Graph {
	var list EdgeList
	for e := range g.All() {
		list.Add(to[e.From], to[e.To], e.Weight)
	}
	h := new(Graph)
	list.Place(h, nodes, g.Space)
	h.Sort()
	return h
}

// WithoutLoops returns a copy in the space that has none.
func (g *Graph) WithoutLoops() *Graph {
	var list EdgeList
	for e := range g.All() {
		if e.From != e.To {
			list.Add(e.From, e.To, e.Weight)
		}
	}
	h := new(Graph)
	list.Place(h, g.Nodes(), Space{Directed: g.Space.Directed, Multi: g.Space.Multi})
	h.Sort()
	return h
}

// Contract returns the sorted multigraph of the edges between so many blocks.
func (g *Graph) Contract(blockOf []uint32, blocks int) *Graph {
	var list EdgeList
	for e := range g.All() {
		list.Add(blockOf[e.From], blockOf[e.To], e.Weight)
	}
	h := new(Graph)
	list.Build(h, blocks, Space{Directed: g.Space.Directed, Multi: true, Loops: true})
	h.Sort()
	return h
}
