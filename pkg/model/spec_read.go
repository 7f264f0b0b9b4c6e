package model

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"slices"

	"github.com/graphspace/graphspace/pkg/graph"
)

// UnmarshalJSON reads and checks a model file.
func (s *Spec) UnmarshalJSON(data []byte) error {
	var f specFile
	var named struct {
		Model      string    `json:"model"`
		Parameters *struct{} `json:"parameters"`
	}
	// The full reading explains any other error.
	if syntax, broken := errors.AsType[*json.SyntaxError](json.Unmarshal(data, &named)); broken {
		return syntax
	}
	family, unknown := Lookup(named.Model)
	switch {
	case named.Parameters != nil && family.Blank != nil:
		f.Parameters = family.Blank()
	case named.Parameters != nil:
		return cmp.Or(unknown, graph.Invalidf(`%s has no "parameters"; leave them out`, family.Name))
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(&f)
	switch {
	case f.FormatVersion < 0 || f.FormatVersion > formatVersion:
		return graph.Invalidf("format_version is %d, and this release reads up to %d; upgrade graphspace", f.FormatVersion, formatVersion)
	case err != nil:
		return graph.Invalidf("%w", err)
	case f.Directed == nil || f.Multi == nil || f.Loops == nil:
		return graph.Invalidf(`a model must state its space: set each of "directed", "multi" and "loops" to true or false`)
	case unknown != nil:
		return unknown
	}
	*s = Spec{
		Name: family.Name, Space: graph.Space{Directed: *f.Directed, Multi: *f.Multi, Loops: *f.Loops}, IDs: f.Nodes.ids,
		FittedTo: f.FittedTo, FitChecksum: f.FitChecksum,
	}
	s.Estimate = f.Parameters
	if f.Snapshots != 0 || f.StartTime != 0 || f.Window != 0 || f.Dates {
		s.Timeline = &graph.Timeline{Snapshots: f.Snapshots, Start: f.StartTime, Window: cmp.Or(f.Window, 1), Dates: f.Dates}
	}
	for _, side := range f.Sides {
		s.Sides = append(s.Sides, uint8(min(uint(side), 2)))
	}
	if err := cmp.Or(f.readBlocks(s), f.readDegrees(s, family)); err != nil {
		return err
	}
	s.Nodes = cmp.Or(f.Nodes.count, len(s.Blocks), len(s.OutDegrees), len(s.Sides))
	if err := cmp.Or(s.checkNodes(), s.checkSides(), f.readCounts(s, family), f.readStart(s)); err != nil {
		return err
	}
	if err := s.Check(); err != nil {
		return err
	}
	if f.Edges != 0 && f.Edges != s.Edges() {
		return graph.Invalidf(`"edges" is %d, but the model's other numbers make %d; mend it or leave it out`, f.Edges, s.Edges())
	}
	return nil
}

func (f *specFile) readBlocks(s *Spec) error {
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

func (f *specFile) readDegrees(s *Spec, family Family) error {
	s.OutDegrees, s.InDegrees = f.OutDegrees, f.InDegrees
	needed, stray := `"out_degrees" and "in_degrees"`, f.Degrees != nil
	if !s.Space.Directed {
		s.OutDegrees, s.InDegrees = f.Degrees, f.Degrees
		needed, stray = `"degrees"`, f.OutDegrees != nil || f.InDegrees != nil
	}
	switch {
	case family.Degrees && (stray || s.OutDegrees == nil || s.InDegrees == nil):
		return graph.Invalidf("in this space, %s needs %s, and no other degrees", s.Name, needed)
	case stray:
		return graph.Invalidf("%s has no degrees; leave them out, or use configuration or dcsbm", s.Name)
	}
	return nil
}

func (f *specFile) readCounts(s *Spec, family Family) (err error) {
	switch {
	case family.Blocks != (f.BlockEdges != nil || f.BlockPairs != nil), f.BlockEdges != nil && f.BlockPairs != nil:
		return graph.Invalidf(`sbm and dcsbm, and no other model, need one of "block_edges" and "block_pairs"`)
	case f.ReturnEdges != 0 && (s.Name != "er" || s.Sides == nil || !s.Space.Directed):
		return graph.Invalidf(`"return_edges" is only for a directed er model with "sides"`)
	case family.Fit != nil && f.Edges != 0:
		return graph.Invalidf(`%s has all its numbers under "parameters"; move "edges" there, or leave it out`, s.Name)
	case family.Fit != nil:
		return nil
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
func (f *specFile) impliedCounts(s *Spec) ([]graph.Edge, error) {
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

func (f *specFile) readStart(s *Spec) error {
	if f.Start == nil {
		return nil
	}
	if len(s.OutDegrees) != s.Nodes {
		return graph.Invalidf(`"start" is only for a model with a degree for each node`)
	}
	edges, err := fromTriples("start", f.Start, s.Space.Directed)
	if err != nil {
		return err
	}
	if s.Start, err = graph.New(s.Nodes, s.Space, edges); err != nil {
		return graph.Invalidf("start: %w", err)
	}
	return nil
}
