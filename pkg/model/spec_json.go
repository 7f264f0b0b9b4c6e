package model

import (
	"encoding/json"
	"fmt"
	"hash/crc32"
	"slices"

	"github.com/graphspace/graphspace/internal/ensemble"
	"github.com/graphspace/graphspace/pkg/graph"
)

// formatVersion is the version of the model file that this release writes.
const formatVersion = 1

// specFile is the model file. docs/models.md describes each key.
type specFile struct {
	FormatVersion int               `json:"format_version"`
	Model         string            `json:"model"`
	Directed      *bool             `json:"directed"`
	Multi         *bool             `json:"multi"`
	Loops         *bool             `json:"loops"`
	Nodes         nodeList          `json:"nodes"`
	Sides         []int             `json:"sides,omitempty"`
	Snapshots     int               `json:"snapshots,omitempty"`
	StartTime     float64           `json:"start_time,omitempty"`
	Window        float64           `json:"window,omitempty"`
	Dates         bool              `json:"dates,omitempty"`
	Parameters    ensemble.Estimate `json:"parameters,omitempty"`
	Edges         int64             `json:"edges,omitempty"`
	ReturnEdges   int64             `json:"return_edges,omitempty"`
	Blocks        []uint32          `json:"blocks,omitempty"`
	BlockSizes    []uint32          `json:"block_sizes,omitempty"`
	BlockEdges    [][]int64         `json:"block_edges,omitempty"`
	BlockPairs    [][]int64         `json:"block_pairs,omitempty"`
	Degrees       []int64           `json:"degrees,omitempty"`
	OutDegrees    []int64           `json:"out_degrees,omitempty"`
	InDegrees     []int64           `json:"in_degrees,omitempty"`
	FittedTo      string            `json:"fitted_to,omitempty"`
	FitChecksum   string            `json:"fit_checksum,omitempty"`
	Start         [][]int64         `json:"start,omitempty"`
}

// nodeList is a number of nodes, or their ids.
type nodeList struct {
	count int
	ids   []string
}

func (n nodeList) MarshalJSON() ([]byte, error) {
	if n.ids == nil {
		return json.Marshal(n.count)
	}
	return json.Marshal(n.ids)
}

func (n *nodeList) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, &n.count) == nil {
		return nil
	}
	var numbers []json.Number // ids are text, so a number keeps its spelling
	if json.Unmarshal(data, &n.ids) != nil {
		n.ids = nil
		if json.Unmarshal(data, &numbers) != nil {
			return graph.Invalidf(`"nodes" must be a whole number of nodes, or a list of their ids in quotes`)
		}
	}
	for _, number := range numbers {
		n.ids = append(n.ids, number.String())
	}
	n.count = len(n.ids)
	return nil
}

// largestMatrix is the most blocks whose edge counts are written as a matrix.
const largestMatrix = 50

// MarshalJSON writes the model file.
func (s *Spec) MarshalJSON() ([]byte, error) {
	f := specFile{
		FormatVersion: formatVersion, Model: s.Name,
		Directed: &s.Space.Directed, Multi: &s.Space.Multi, Loops: &s.Space.Loops,
		Nodes: nodeList{s.Nodes, s.IDs}, Blocks: s.Blocks, Parameters: s.Estimate, FittedTo: s.FittedTo, FitChecksum: s.FitChecksum,
	}
	if t := s.Timeline; t != nil {
		f.Snapshots, f.StartTime, f.Window, f.Dates = t.Snapshots, t.Start, t.Window, t.Dates
	}
	for _, side := range s.Sides {
		f.Sides = append(f.Sides, int(side))
	}
	f.Degrees = s.OutDegrees
	if s.Space.Directed {
		f.Degrees, f.OutDegrees, f.InDegrees = nil, s.OutDegrees, s.InDegrees
	}
	switch {
	case len(s.Blocks) > 0 && slices.Max(s.Blocks) < largestMatrix:
		f.BlockEdges = s.Matrix()
	case len(s.Blocks) > 0:
		f.BlockPairs = triples(s.BlockEdges)
	case s.OutDegrees == nil && s.Estimate == nil:
		f.Edges = s.Edges()
		if last := len(s.BlockEdges) - 1; last >= 0 && s.BlockEdges[last].From == 1 {
			f.ReturnEdges = s.BlockEdges[last].Weight
		}
	}
	if s.Start != nil {
		f.Start = triples(slices.Collect(s.Start.All()))
	}
	return json.Marshal(f)
}

// Checksum sums up the parameters that a test would regress out, so that a file in which
// they were edited can be told from a fit. It is empty if there are none.
func (s *Spec) Checksum() string {
	estimate, ok := s.Estimate.(ensemble.Correctable)
	if !ok {
		return ""
	}
	return fmt.Sprintf("%08x", crc32.ChecksumIEEE(fmt.Append(nil, estimate.Regressed())))
}

func triples(edges []graph.Edge) (rows [][]int64) {
	for _, e := range edges {
		rows = append(rows, []int64{int64(e.From), int64(e.To), e.Weight})
	}
	return rows
}
