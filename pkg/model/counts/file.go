package counts

import (
	"cmp"
	"slices"

	"github.com/graphspace/graphspace/internal/ensemble"
	"github.com/graphspace/graphspace/pkg/graph"
)

// File is the keys of a model file that hold the counts. docs/models.md describes them.
type File struct {
	Edges       int64     `json:"edges,omitempty"`
	ReturnEdges int64     `json:"return_edges,omitempty"`
	Blocks      []uint32  `json:"blocks,omitempty"`
	BlockSizes  []uint32  `json:"block_sizes,omitempty"`
	BlockEdges  [][]int64 `json:"block_edges,omitempty"`
	BlockPairs  [][]int64 `json:"block_pairs,omitempty"`
	Degrees     []int64   `json:"degrees,omitempty"`
	OutDegrees  []int64   `json:"out_degrees,omitempty"`
	InDegrees   []int64   `json:"in_degrees,omitempty"`
}

// largestMatrix is the most blocks whose edge counts are written as a matrix.
const largestMatrix = 50

// File returns the estimate's keys of a model file, and the value of its "start".
func (e *Estimate) File(space graph.Space) (f File, start [][]int64) {
	f.Blocks, f.Degrees = e.Blocks, e.OutDegrees
	if space.Directed {
		f.Degrees, f.OutDegrees, f.InDegrees = nil, e.OutDegrees, e.InDegrees
	}
	switch {
	case len(e.Blocks) > 0 && slices.Max(e.Blocks) < largestMatrix:
		f.BlockEdges = e.Matrix(space.Directed)
	case len(e.Blocks) > 0:
		f.BlockPairs = triples(e.BlockEdges)
	case e.OutDegrees == nil:
		f.Edges = e.edges()
		if last := len(e.BlockEdges) - 1; last >= 0 && e.BlockEdges[last].From == 1 {
			f.ReturnEdges = e.BlockEdges[last].Weight
		}
	}
	if e.Start != nil {
		start = triples(slices.Collect(e.Start.All()))
	}
	return f, start
}

func triples(edges []graph.Edge) (rows [][]int64) {
	for _, e := range edges {
		rows = append(rows, []int64{int64(e.From), int64(e.To), e.Weight})
	}
	return rows
}

// Estimate undoes Estimate.File, and checks the outcome. It sets the frame's number of nodes, if that is 0.
func (f *File) Estimate(frame *ensemble.Frame, start [][]int64) (*Estimate, error) {
	s := &fixed{Frame: *frame}
	if err := cmp.Or(f.readBlocks(s), f.readDegrees(s)); err != nil {
		return nil, err
	}
	s.Nodes = cmp.Or(s.Nodes, len(s.Blocks), len(s.OutDegrees), len(s.Sides))
	frame.Nodes = s.Nodes
	if err := cmp.Or(frame.Check(), f.readCounts(s), s.readStart(start)); err != nil {
		return nil, err
	}
	if err := s.Estimate.Check(s.Frame); err != nil {
		return nil, err
	}
	if f.Edges != 0 && f.Edges != s.edges() {
		return nil, graph.Invalidf(`"edges" is %d, but the model's other numbers make %d; mend it or leave it out`, f.Edges, s.edges())
	}
	return &s.Estimate, nil
}

func (f *File) readBlocks(s *fixed) error {
	s.Blocks = f.Blocks
	if f.Blocks != nil && f.BlockSizes != nil {
		return graph.Invalidf(`give "blocks" or "block_sizes", not both`)
	}
	var total uint64
	for _, size := range f.BlockSizes {
		total += uint64(size)
	}
	if total > graph.MaxNodes {
		return graph.Invalidf(`"block_sizes" add up to %d nodes, over the limit of %d`, total, graph.MaxNodes)
	}
	s.Blocks = slices.Grow(s.Blocks, int(total))
	for r, size := range f.BlockSizes {
		for range size {
			s.Blocks = append(s.Blocks, uint32(r))
		}
	}
	return nil
}

func (f *File) readDegrees(s *fixed) error {
	s.OutDegrees, s.InDegrees = f.OutDegrees, f.InDegrees
	needed, stray := `"out_degrees" and "in_degrees"`, f.Degrees != nil
	if !s.Space.Directed {
		s.OutDegrees, s.InDegrees = f.Degrees, f.Degrees
		needed, stray = `"degrees"`, f.OutDegrees != nil || f.InDegrees != nil
	}
	switch {
	case kinds[s.Name].degrees && (stray || s.OutDegrees == nil || s.InDegrees == nil):
		return graph.Invalidf("in this space, %s needs %s, and no other degrees", s.Name, needed)
	case stray:
		return graph.Invalidf("%s has no degrees; leave them out, or use configuration or dcsbm", s.Name)
	}
	return nil
}

func (f *File) readCounts(s *fixed) (err error) {
	switch {
	case kinds[s.Name].blocks != (f.BlockEdges != nil || f.BlockPairs != nil), f.BlockEdges != nil && f.BlockPairs != nil:
		return graph.Invalidf(`sbm and dcsbm, and no other model, need one of "block_edges" and "block_pairs"`)
	case f.ReturnEdges != 0 && (s.Name != "er" || s.Sides == nil || !s.Space.Directed):
		return graph.Invalidf(`"return_edges" is only for a directed er model with "sides"`)
	case f.BlockEdges != nil && len(s.Blocks) > 0 && len(f.BlockEdges) != int(slices.Max(s.Blocks))+1:
		return graph.Invalidf(`"block_edges" has %d rows, but there are %d blocks; they are numbered from 0`, len(f.BlockEdges), int(slices.Max(s.Blocks))+1)
	case f.BlockEdges != nil:
		s.BlockEdges, err = fromMatrix(f.BlockEdges, s.Space.Directed)
	case f.BlockPairs != nil:
		s.BlockEdges, err = fromTriples("block_pairs", f.BlockPairs, s.Space.Directed)
	default:
		s.BlockEdges, err = f.impliedCounts(s)
	}
	s.BlockEdges = slices.DeleteFunc(s.BlockEdges, func(e graph.Edge) bool { return e.Weight == 0 })
	return err
}

// impliedCounts gives the edge counts of a model whose blocks are its sides, or all its nodes.
func (f *File) impliedCounts(s *fixed) ([]graph.Edge, error) {
	leaving := [2]int64{f.Edges - f.ReturnEdges, f.ReturnEdges}
	if s.OutDegrees != nil {
		leaving = [2]int64{}
		for u, k := range s.OutDegrees[:min(len(s.OutDegrees), max(s.Nodes, 0))] {
			if k < 0 || k > 2*graph.MaxEdges {
				return nil, graph.Invalidf("entry %d of the degrees cannot be %d", u+1, k)
			}
			side := 0
			if u < len(s.Sides) && s.Sides[u] == 1 {
				side = 1
			}
			leaving[side] = min(leaving[side]+k, 4*graph.MaxEdges)
		}
	}
	switch {
	case s.Sides != nil && s.Space.Directed:
		return []graph.Edge{{From: 0, To: 1, Weight: leaving[0]}, {From: 1, To: 0, Weight: leaving[1]}}, nil
	case s.Sides != nil:
		return []graph.Edge{{From: 0, To: 1, Weight: leaving[0]}}, nil
	case s.Space.Directed || s.OutDegrees == nil:
		return []graph.Edge{{Weight: leaving[0]}}, nil
	case leaving[0]%2 == 1:
		return nil, graph.Invalidf("the degrees add up to %d, but every edge has two ends; make the sum even", leaving[0])
	}
	return []graph.Edge{{Weight: leaving[0] / 2}}, nil
}

func fromMatrix(matrix [][]int64, directed bool) (edges []graph.Edge, err error) {
	for r, row := range matrix {
		if len(row) != len(matrix) {
			return nil, graph.Invalidf(`"block_edges" must be square, but has %d rows and %d numbers in row %d`, len(matrix), len(row), r+1)
		}
		for c, count := range row {
			if directed || r <= c {
				edges = append(edges, graph.Edge{From: uint32(r), To: uint32(c), Weight: count})
			} else if count != matrix[c][r] {
				return nil, graph.Invalidf(`"block_edges" must be symmetric in an undirected model, but gives blocks %d and %d both %d and %d edges`,
					c, r, matrix[c][r], count)
			}
		}
	}
	return edges, nil
}

func fromTriples(key string, rows [][]int64, directed bool) (edges []graph.Edge, err error) {
	for i, row := range rows {
		if len(row) != 3 || slices.Min(row) < 0 || max(row[0], row[1]) >= graph.MaxNodes {
			return nil, graph.Invalidf("entry %d of %q is %v; it must be [from, to, edges], counting from 0", i+1, key, row)
		}
		if !directed {
			slices.Sort(row[:2])
		}
		edges = append(edges, graph.Edge{From: uint32(row[0]), To: uint32(row[1]), Weight: row[2]})
	}
	slices.SortFunc(edges, comparePairs)
	return edges, nil
}

func (s *fixed) readStart(start [][]int64) error {
	if start == nil {
		return nil
	}
	if len(s.OutDegrees) != s.Nodes {
		return graph.Invalidf(`"start" is only for a model with a degree for each node`)
	}
	edges, err := fromTriples("start", start, s.Space.Directed)
	if err != nil {
		return err
	}
	if s.Start, err = graph.New(s.Nodes, s.Space, edges); err != nil {
		return graph.Invalidf("start: %w", err)
	}
	return nil
}
