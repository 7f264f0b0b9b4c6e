package model

import (
	"fmt"
	"slices"

	"github.com/graphspace/graphspace/pkg/graph"
)

// Spec is a model as plain data: what a model file holds.
type Spec struct {
	Name  string
	Space graph.Space
	Nodes int
	IDs   []string // nil if a node's id is its number
	Sides []uint8  // nil unless the model is bipartite
	// Blocks is each node's block. A family without blocks leaves it nil, and
	// then has one block, or one for each side.
	Blocks []uint32
	// BlockEdges counts the edges between blocks, ordered by From, then To. If
	// the space is undirected, From ≤ To.
	BlockEdges []graph.Edge
	// OutDegrees and InDegrees are nil unless the family fixes them. If the
	// space is undirected they are equal, and a loop counts twice.
	OutDegrees, InDegrees []int64
	// Start, if not nil, is one graph of the model, for a Markov chain to start from.
	Start *graph.Graph
}

// Parameter is one named number of a model.
type Parameter struct {
	Name  string
	Value float64
}

// Fit returns the model of the family that fixes what it measures on g. Sides
// may be nil, and so may blocks if the family has none. A block that has nodes
// on both sides is split in two. A model with degrees has g itself as its Start.
func Fit(name string, g *graph.Graph, sides []uint8, blocks []uint32) (*Spec, error) {
	family, err := Lookup(name)
	if err != nil {
		return nil, err
	}
	spec := &Spec{Name: family.Name, Space: g.Space, Nodes: g.Nodes(), Sides: sides}
	if err := spec.checkSides(); err != nil {
		return nil, err
	}
	if family.Blocks {
		if len(blocks) != g.Nodes() {
			return nil, graph.Invalidf("%s needs a block for each of the %d nodes, and has %d; give them with --blocks COLUMN or --blocks FILE",
				name, g.Nodes(), len(blocks))
		}
		keys := make([]uint64, len(blocks))
		for u, block := range blocks {
			keys[u] = uint64(block)<<1 | uint64(spec.side(u))
		}
		spec.Blocks = graph.Classes(keys)
	}
	if spec.measure(g); family.Degrees {
		spec.Start = g
	}
	return spec, nil
}

func (s *Spec) measure(g *graph.Graph) {
	s.BlockEdges = s.partition().count(g)
	if s.family().Degrees {
		s.OutDegrees, s.InDegrees = g.Degrees()
	}
}

// Contains reports whether g, a graph on the model's nodes, has everything that
// the model fixes.
func (s *Spec) Contains(g *graph.Graph) bool {
	other := *s
	other.measure(g)
	return g.Space == s.Space && slices.Equal(s.BlockEdges, other.BlockEdges) &&
		slices.Equal(s.OutDegrees, other.OutDegrees) && slices.Equal(s.InDegrees, other.InDegrees)
}

// Edges returns the number of edges that every graph of the model has.
func (s *Spec) Edges() (m int64) {
	for _, e := range s.BlockEdges {
		m += e.Weight
	}
	return m
}

// Parameters returns the few numbers that sum the model up.
func (s *Spec) Parameters() []Parameter {
	parameters := []Parameter{{"nodes", float64(s.Nodes)}, {"edges", float64(s.Edges())}}
	if s.Blocks == nil {
		return parameters
	}
	var within int64
	for _, e := range s.BlockEdges {
		if e.From == e.To {
			within += e.Weight
		}
	}
	return append(parameters, Parameter{"blocks", float64(slices.Max(s.Blocks) + 1)}, Parameter{"edges_within_blocks", float64(within)})
}

// Matrix returns BlockEdges as a square matrix, for a model that has Blocks.
func (s *Spec) Matrix() [][]int64 {
	matrix := make([][]int64, slices.Max(s.Blocks)+1)
	for r := range matrix {
		matrix[r] = make([]int64, len(matrix))
	}
	for _, e := range s.BlockEdges {
		if matrix[e.From][e.To] = e.Weight; !s.Space.Directed {
			matrix[e.To][e.From] = e.Weight
		}
	}
	return matrix
}

func (s *Spec) family() Family {
	family, _ := Lookup(s.Name)
	return family
}

func (s *Spec) side(u int) uint8 {
	if s.Sides == nil {
		return 0
	}
	return s.Sides[u]
}

// between names a pair of blocks in a message, if the user gave any.
func (s *Spec) between(e graph.Edge) string {
	if s.Blocks == nil {
		return ""
	}
	return fmt.Sprintf(" between blocks %d and %d", e.From, e.To)
}

// ID returns the id of node u.
func (s *Spec) ID(u int) string { return (&graph.Network{IDs: s.IDs}).ID(u) }
