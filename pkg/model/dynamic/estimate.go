package dynamic

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/graphspace/graphspace/internal/ensemble"
	"github.com/graphspace/graphspace/pkg/graph"
)

// absent is ensemble.Absent in a path.
const absent = -1

// Estimate is the parameters of a model file. docs/dynamic-sbm.md describes each key.
type Estimate struct {
	Initial      []float64    `json:"initial,omitempty"`
	Transitions  [][]float64  `json:"transitions,omitempty"`
	Connectivity Connectivity `json:"connectivity"`
	Presence     []float64    `json:"presence,omitempty"`
	BlockSides   []int        `json:"block_sides,omitempty"`
	// Paths is each node's block in each snapshot. Without it, a sample draws its own.
	Paths [][]int32 `json:"paths,omitempty"`
	// FixedEdges gives every sample the expected number of edges between two blocks
	// in each snapshot, and within a block over all time. They are the connectivity's
	// sufficient statistics, so a test that fixes them owes nothing to its estimate.
	FixedEdges bool `json:"fixed_edges,omitempty"`

	// The rest records a fit, and has no bearing on samples.
	Likeliest  [][]int32 `json:"likeliest_paths,omitempty"`
	ICL        float64   `json:"icl,omitempty"`
	SteadyICL  float64   `json:"steady_icl,omitempty"`
	Faint      bool      `json:"faint,omitempty"`
	Dispersion float64   `json:"dispersion,omitempty"`
	// Tested is found in jobs that version 1 of the algorithms stored, and is not used.
	Tested json.RawMessage `json:"tested,omitempty"`
}

// Connectivity is the mean edges of a pair by its blocks: a matrix for each snapshot, or one for all.
type Connectivity [][][]float64

// UnmarshalJSON reads a list of matrices, or a single one.
func (c *Connectivity) UnmarshalJSON(data []byte) error {
	*c = make(Connectivity, 1)
	if json.Unmarshal(data, &(*c)[0]) != nil && json.Unmarshal(data, (*[][][]float64)(c)) != nil {
		return graph.Invalidf(`"connectivity" must be a matrix of numbers, or a list with one for each snapshot`)
	}
	return nil
}

func (c Connectivity) at(t int) [][]float64 { return c[min(t, len(c)-1)] }

func (e *Estimate) blockCount() int { return len(e.Connectivity[0]) }

func (e *Estimate) presence(t int) float64 {
	if e.Presence == nil {
		return 1
	}
	return e.Presence[min(t, len(e.Presence)-1)]
}

func (e *Estimate) sideOf(block int) int {
	if e.BlockSides == nil {
		return 0
	}
	return e.BlockSides[block]
}

func sideOf(f ensemble.Frame, u int) int {
	if f.Sides == nil {
		return 0
	}
	return int(f.Sides[u])
}

// Parameters gives the transition matrix, the connectivity within each block, and
// that between blocks as a plain mean over their pairs and the snapshots.
func (e *Estimate) Parameters() []ensemble.Parameter {
	list := []ensemble.Parameter{{Name: "blocks", Value: float64(e.blockCount())}}
	add := func(name string, values []float64) {
		var sum float64
		for _, x := range values {
			sum += x
		}
		if len(values) > 0 {
			list = append(list, ensemble.Parameter{Name: name, Value: sum / float64(len(values))})
		}
	}
	var between []float64
	for r := range e.blockCount() {
		var within []float64
		for t, matrix := range e.Connectivity {
			for s, mean := range matrix[r] {
				switch {
				case len(e.Connectivity) > 1 && e.presence(t) == 0, e.BlockSides != nil && e.sideOf(r) == e.sideOf(s):
				case r == s:
					within = append(within, mean)
				default:
					between = append(between, mean)
				}
			}
		}
		add(fmt.Sprintf("connectivity_%d", r), slices.Compact(within))
	}
	add("connectivity_between", between)
	add("presence", slices.DeleteFunc(slices.Clone(e.Presence), func(p float64) bool { return p == 0 }))
	for r, row := range e.Transitions {
		for s := range row {
			add(fmt.Sprintf("transition_%d_%d", r, s), row[s:s+1])
		}
	}
	return list
}

// Traits counts each step of a path as fitted.
func (e *Estimate) Traits(f ensemble.Frame) ensemble.Traits {
	q, snapshots := e.blockCount(), f.Timeline.Len()
	traits := ensemble.Traits{EdgesVary: !e.FixedEdges}
	traits.Edges, _ = newModel(e, f).expectedSize()
	traits.Free = q * (q - 1) * snapshots
	if !f.Space.Directed {
		traits.Free /= 2
	}
	traits.Free += q
	if q > 1 {
		traits.Free += f.Nodes * snapshots
	}
	switch {
	case e.Paths == nil:
		traits.Rules = []string{"Each sample draws its own block paths."}
	case e.FixedEdges:
		traits.Rules = []string{"Samples keep the block paths, who is present, and the numbers of edges within and between blocks."}
	}
	if e.Likeliest != nil {
		traits.Rules = append(traits.Rules, "Where a node's block or presence is uncertain, it is drawn once from its posterior, by the seed.")
	}
	if e.Paths != nil && slices.Contains(e.Presence, 0) {
		traits.Rules = append(traits.Rules, "Nobody is present in an empty window, and the paths pause there.")
	}
	if e.Faint {
		traits.Rules = append(traits.Rules, "ICL alone would choose fewer blocks, since many nodes' blocks are in doubt, but the edges show that these are there.")
	}
	if e.Dispersion > 0 {
		traits.Rules = append(traits.Rules, fmt.Sprintf("The counts vary more than the model's Poisson law allows, "+
			"so the blocks were found under a negative binomial law of dispersion %.3g; `simple` ignores the counts.", e.Dispersion))
	}
	return traits
}

// Partition returns the likeliest paths, and their ICL.
func (e *Estimate) Partition() ([]uint32, []ensemble.Parameter) {
	scores := []ensemble.Parameter{{Name: "icl", Value: e.ICL}}
	if e.SteadyICL != 0 {
		scores = append(scores, ensemble.Parameter{Name: "steady_icl", Value: e.SteadyICL})
	}
	switch {
	case e.Likeliest != nil:
		return stacked(e.Likeliest), scores
	case e.Paths != nil:
		return stacked(e.Paths), scores
	}
	return nil, nil
}

// Kept returns the paths, if there are any.
func (e *Estimate) Kept() []uint32 {
	if e.Paths == nil {
		return nil
	}
	return stacked(e.Paths)
}

// Build returns a model that knows the law of each pair, if the paths are given.
func (e *Estimate) Build(f ensemble.Frame) (ensemble.Model, error) {
	m := newModel(e, f)
	edges, pairs := m.expectedSize()
	if most := float64(graph.MaxEdges); edges > most || !e.FixedEdges && edges > most/2 || edges == 0 {
		return nil, graph.Invalidf(`a sample would have %.6g edges on average; change "connectivity" to give more than 0, and at most %g`, edges, most/2)
	}
	m.maxPairs = pairs
	if e.Paths == nil {
		return m, nil
	}
	return solved{m}, nil
}
