package model

import (
	"fmt"
	"slices"

	"github.com/graphspace/graphspace/internal/ensemble"
	"github.com/graphspace/graphspace/pkg/graph"
)

// Spec is a model as plain data: what a model file holds.
type Spec struct {
	Name  string
	Space graph.Space
	Nodes int      // of one snapshot
	IDs   []string // nil if a node's id is its number
	Sides []uint8  // nil unless the model is bipartite
	// Timeline is nil unless the family is temporal.
	Timeline *graph.Timeline
	// FittedTo is empty, or the Digest of the graph from which the blocks or estimates came.
	FittedTo string
	// FitChecksum is empty, or what Checksum gave for the estimate as it was fitted.
	FitChecksum string
	// Estimate is nil if the family fixes counts. Otherwise all that follows it is.
	Estimate ensemble.Estimate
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

// Fit returns the model of a counting family that fixes what it measures on g. Sides
// may be nil, and so may blocks if the family has none. A block that has nodes
// on both sides is split in two. A model with degrees has g itself as its Start.
func Fit(name string, g *graph.Graph, sides []uint8, blocks []uint32) (*Spec, error) {
	family, err := Lookup(name)
	if err != nil {
		return nil, err
	}
	if family.Fit != nil {
		return nil, graph.Invalidf("%s is not fitted by counting", family.Name)
	}
	spec := &Spec{Name: family.Name, Space: g.Space, Nodes: g.Nodes(), Sides: sides}
	if err := spec.checkSides(); err != nil {
		return nil, err
	}
	if family.Blocks {
		if len(blocks) != g.Nodes() {
			return nil, graph.Invalidf("%s needs a block for each of the %d nodes, and has %d; give them with `blocks` COLUMN or `blocks` FILE",
				name, g.Nodes(), len(blocks))
		}
		spec.Blocks = graph.SplitBySide(blocks, sides)
	}
	spec.measure(g)
	if family.Degrees {
		spec.Start = g
	}
	return spec, nil
}

func (s *Spec) measure(g *graph.Graph) {
	s.BlockEdges = s.partition().count(g)
	if s.Family().Degrees {
		s.OutDegrees, s.InDegrees = g.Degrees()
	}
}

// Contains reports whether g, a graph on the model's nodes, has everything that
// the model fixes.
func (s *Spec) Contains(g *graph.Graph) bool {
	if s.Estimate != nil {
		traits := s.Traits()
		return g.Space == s.Space && (traits.EdgesVary || float64(g.Edges()) == traits.Edges)
	}
	other := *s
	other.measure(g)
	return g.Space == s.Space && slices.Equal(s.BlockEdges, other.BlockEdges) &&
		slices.Equal(s.OutDegrees, other.OutDegrees) && slices.Equal(s.InDegrees, other.InDegrees)
}

// Size returns the number of nodes of a sample, which stacks any snapshots.
func (s *Spec) Size() int { return s.Nodes * s.Timeline.Len() }

// Frame returns what the model states besides its own parameters.
func (s *Spec) Frame() ensemble.Frame {
	return ensemble.Frame{Space: s.Space, Nodes: s.Nodes, Sides: s.Sides, Timeline: s.Timeline}
}

// Traits says how the model is to be tested. Any blocks count as given.
func (s *Spec) Traits() ensemble.Traits {
	if s.Estimate != nil {
		return s.Estimate.Traits(s.Frame())
	}
	blocks, ends := s.partition().blocks(), 1
	free := blocks * (blocks + 1) / 2
	if s.Space.Directed {
		free, ends = blocks*blocks, 2
	}
	if s.Sides != nil {
		var onSide [2]int
		for r, p := 0, s.partition(); r < blocks; r++ {
			onSide[s.side(int(p.node(p.starts[r])))]++
		}
		free = ends * onSide[0] * onSide[1]
	}
	if s.OutDegrees != nil {
		free += ends * (s.Nodes - blocks) // each block's degrees have a known sum
	}
	return ensemble.Traits{Edges: float64(s.Edges()), Free: free, Exact: true}
}

// Edges returns the number of edges that every graph has, of a model that fixes counts.
func (s *Spec) Edges() (m int64) {
	for _, e := range s.BlockEdges {
		m += e.Weight
	}
	return m
}

// Parameters returns the few numbers that sum the model up.
func (s *Spec) Parameters() []Parameter {
	if s.Estimate != nil {
		return s.Estimate.Parameters()
	}
	parameters := []Parameter{{Name: "nodes", Value: float64(s.Nodes)}, {Name: "edges", Value: float64(s.Edges())}}
	if s.Blocks == nil {
		return parameters
	}
	var within int64
	for _, e := range s.BlockEdges {
		if e.From == e.To {
			within += e.Weight
		}
	}
	return append(parameters,
		Parameter{Name: "blocks", Value: float64(slices.Max(s.Blocks) + 1)}, Parameter{Name: "edges_within_blocks", Value: float64(within)})
}

// Matrix returns BlockEdges as a square matrix, for a model that has Blocks.
func (s *Spec) Matrix() [][]int64 {
	matrix := make([][]int64, slices.Max(s.Blocks)+1)
	for r := range matrix {
		matrix[r] = make([]int64, len(matrix))
	}
	for _, e := range s.BlockEdges {
		matrix[e.From][e.To] = e.Weight
		if !s.Space.Directed {
			matrix[e.To][e.From] = e.Weight
		}
	}
	return matrix
}

// Family returns the spec's row of the table of models.
func (s *Spec) Family() Family {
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
