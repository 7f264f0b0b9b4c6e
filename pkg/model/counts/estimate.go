package counts

import (
	"fmt"
	"slices"

	"github.com/graphspace/graphspace/internal/ensemble"
	"github.com/graphspace/graphspace/pkg/graph"
)

// Estimate is the counts that a model fixes.
type Estimate struct {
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

	inference *inference // nil unless the blocks were found in the graph
}

// inference is what a test must know of how blocks were found.
type inference struct {
	single bool // one block was asked for, so nothing was chosen
	rules  []string
}

// fixed is an estimate with its frame: all that a model fixes.
type fixed struct {
	ensemble.Frame
	Estimate
}

// Build returns the model, which keeps the estimate's slices.
func (e *Estimate) Build(f ensemble.Frame) (ensemble.Model, error) {
	if e.OutDegrees != nil {
		return newDegreeModel(&fixed{f, *e})
	}
	return newBlockModel(&fixed{f, *e})
}

// measure replaces the counts by those of g.
func (s *fixed) measure(g *graph.Graph, degrees bool) {
	s.BlockEdges = s.partition().count(g)
	if degrees {
		s.OutDegrees, s.InDegrees = g.Degrees()
	}
}

// Contains reports whether g, a graph of the frame, has everything that the model fixes.
func (e *Estimate) Contains(f ensemble.Frame, g *graph.Graph) bool {
	other := fixed{f, *e}
	other.measure(g, e.OutDegrees != nil)
	return slices.Equal(e.BlockEdges, other.BlockEdges) && slices.Equal(e.OutDegrees, other.OutDegrees) && slices.Equal(e.InDegrees, other.InDegrees)
}

// Shareable drops the fitted graph as the start. Only a chain with blocks needs a start
// at all, and a distant one will do.
func (e *Estimate) Shareable(distant func() *graph.Graph) ensemble.Estimate {
	shared := *e
	shared.Start, shared.inference = nil, nil
	if e.Blocks != nil {
		shared.Start = distant()
	}
	return &shared
}

// Traits says how the model is to be tested.
func (e *Estimate) Traits(f ensemble.Frame) ensemble.Traits {
	s := &fixed{f, *e}
	p := s.partition()
	blocks, ends := p.blocks(), 1
	free := blocks * (blocks + 1) / 2
	if s.Space.Directed {
		free, ends = blocks*blocks, 2
	}
	if s.Sides != nil {
		var onSide [2]int
		for r := range blocks {
			onSide[s.side(int(p.node(p.starts[r])))]++
		}
		free = ends * onSide[0] * onSide[1]
	}
	if s.OutDegrees != nil {
		free += ends * (s.Nodes - blocks) // each block's degrees have a known sum
	}
	t := ensemble.Traits{Edges: float64(e.edges()), Free: free, Exact: true, Exchangeable: p.of == nil && e.OutDegrees == nil}
	if e.inference != nil {
		t.Exact, t.Rules = e.inference.single, e.inference.rules
		// Unless the blocks are just the sides, each node's was chosen too.
		if blocks > 1+min(len(s.Sides), 1) {
			t.Free += s.Nodes
		}
	}
	return t
}

// edges returns the number of edges that every graph has.
func (e *Estimate) edges() (m int64) {
	for _, group := range e.BlockEdges {
		m += group.Weight
	}
	return m
}

// Parameters returns the few numbers that sum the model up.
func (e *Estimate) Parameters() []ensemble.Parameter {
	parameters := []ensemble.Parameter{{Name: "edges", Value: float64(e.edges())}}
	if e.Blocks == nil {
		return parameters
	}
	var within int64
	for _, group := range e.BlockEdges {
		if group.From == group.To {
			within += group.Weight
		}
	}
	return append(parameters,
		ensemble.Parameter{Name: "blocks", Value: float64(slices.Max(e.Blocks) + 1)}, ensemble.Parameter{Name: "edges_within_blocks", Value: float64(within)})
}

// Partition returns the blocks, which have no scores.
func (e *Estimate) Partition() ([]uint32, []ensemble.Parameter) { return e.Blocks, nil }

// Kept returns the blocks, which every sample keeps.
func (e *Estimate) Kept() []uint32 { return e.Blocks }

// Matrix returns BlockEdges as a square matrix, for a model that has Blocks.
func (e *Estimate) Matrix(directed bool) [][]int64 {
	matrix := make([][]int64, slices.Max(e.Blocks)+1)
	for r := range matrix {
		matrix[r] = make([]int64, len(matrix))
	}
	for _, group := range e.BlockEdges {
		matrix[group.From][group.To] = group.Weight
		if !directed {
			matrix[group.To][group.From] = group.Weight
		}
	}
	return matrix
}

func (s *fixed) side(u int) uint8 {
	if s.Sides == nil {
		return 0
	}
	return s.Sides[u]
}

// between names a pair of blocks in a message, if the user gave any.
func (s *fixed) between(e graph.Edge) string {
	if s.Blocks == nil {
		return ""
	}
	return fmt.Sprintf(" between blocks %d and %d", e.From, e.To)
}
