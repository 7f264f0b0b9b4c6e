package model

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"reflect"

	"github.com/graphspace/graphspace/internal/ensemble"
	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/model/counts"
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
	counts.File
	FittedTo    string    `json:"fitted_to,omitempty"`
	FitChecksum string    `json:"fit_checksum,omitempty"`
	Start       [][]int64 `json:"start,omitempty"`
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

// MarshalJSON writes the model file.
func (s *Spec) MarshalJSON() ([]byte, error) {
	if s.own != nil {
		return nil, graph.Invalidf("%s is the program's own model, so it can be neither stored nor sent", s.Name)
	}
	f := specFile{
		FormatVersion: formatVersion, Model: s.Name,
		Directed: &s.Space.Directed, Multi: &s.Space.Multi, Loops: &s.Space.Loops,
		Nodes: nodeList{s.Nodes, s.IDs}, Parameters: s.Estimate, FittedTo: s.FittedTo, FitChecksum: s.FitChecksum,
	}
	if t := s.Timeline; t != nil {
		f.Snapshots, f.StartTime, f.Window, f.Dates = t.Snapshots, t.Start, t.Window, t.Dates
	}
	for _, side := range s.Sides {
		f.Sides = append(f.Sides, int(side))
	}
	if e, counted := s.Estimate.(*counts.Estimate); counted { // format 1 has their keys at the top
		f.Parameters = nil
		f.File, f.Start = e.File(s.Space)
	}
	return json.Marshal(f)
}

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
		Name: family.Name, Space: graph.Space{Directed: *f.Directed, Multi: *f.Multi, Loops: *f.Loops}, IDs: f.Nodes.ids, Nodes: f.Nodes.count,
		FittedTo: f.FittedTo, FitChecksum: f.FitChecksum,
	}
	s.Estimate = f.Parameters
	if f.Snapshots != 0 || f.StartTime != 0 || f.Window != 0 || f.Dates {
		s.Timeline = &graph.Timeline{Snapshots: f.Snapshots, Start: f.StartTime, Window: cmp.Or(f.Window, 1), Dates: f.Dates}
	}
	for _, side := range f.Sides {
		s.Sides = append(s.Sides, uint8(min(uint(side), 2)))
	}
	switch {
	case family.Counted:
		frame := s.Frame()
		s.Estimate, err = f.Estimate(&frame, f.Start)
		s.Nodes = frame.Nodes
		return cmp.Or(s.checkTime(), err)
	case f.Edges != 0:
		return graph.Invalidf(`%s has all its numbers under "parameters"; move "edges" there, or leave it out`, s.Name)
	case f.Parameters == nil || f.Start != nil || !reflect.ValueOf(f.File).IsZero():
		return graph.Invalidf(`%s needs "parameters", and no blocks, degrees, counts or start beside them`, s.Name)
	}
	s.Nodes = cmp.Or(s.Nodes, len(s.Sides))
	return s.Check()
}
