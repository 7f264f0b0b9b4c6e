package gof

import (
	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/model"
)

// Verdict is the outcome of a test.
type Verdict int

// A test is Uninformative when none of its statistics varies under the model.
const (
	Rejected Verdict = iota + 1
	NotRejected
	Uninformative
)

// Result is the outcome of a test. It holds no times or machine names, so equal
// jobs give equal results. A number that is undefined is NaN.
type Result struct {
	Graph   GraphSummary
	Model   ModelSummary
	Samples int
	Seed    uint64
	Alpha   float64
	Tail    Tail
	PValue  float64
	Exact   bool // PValue is exact: the model was given, or conditions on all it measured
	Refit   bool // the model was fitted again on every sample, and the samples' values allow for that
	// Scores counts the columns that were regressed out. The samples' values are then
	// moved to what they would be at the graph's own scores.
	Scores int
	// GivenBlocks says that the test used the caller's blocks. PValue holds only if they
	// were chosen without the graph's edges.
	GivenBlocks bool
	Verdict     Verdict
	Statistics  []Statistic
	Shared      Shared
	Mixing      *Mixing // nil unless the samples come from a Markov chain
	Warnings    []Warning
}

// GraphSummary says what was read.
type GraphSummary struct {
	Nodes     int
	Snapshots int   // 0 unless the network is temporal; Edges and Pairs are then summed over them
	Edges     int64 // total weight
	Pairs     int   // distinct pairs
	Space     graph.Space
	Bipartite bool
	Notes     []string // what was assumed, merged or dropped
}

// ModelSummary names a model and its main parameters.
type ModelSummary struct {
	Name       string
	Parameters []model.Parameter
	Free       int      // how many numbers the model takes from a graph
	Notes      []string // the choices and rules of the fit, a sentence each
}

// BlockCount returns the model's number of blocks, or 0 if it has none.
func (m ModelSummary) BlockCount() int {
	for _, p := range m.Parameters {
		if p.Name == "blocks" {
			return int(p.Value)
		}
	}
	return 0
}

// Statistic sets one statistic of the observed graph against the samples'.
type Statistic struct {
	Name     string
	Observed float64
	NullMean float64
	NullSD   float64
	Theta    float64 // NullMean − Observed
	Z        float64 // (Observed − NullMean) / NullSD, or NaN if NullSD is 0
	PValue   float64 // for this statistic alone
	// AdjustedPValue allows for the other statistics. The smallest is the test's p-value.
	AdjustedPValue float64
	// Below and Above count the samples under and over the observed value, ties apart.
	Below, Above int
	// Constant means equal, or undefined, on all graphs, and so left out of the verdict.
	Constant bool
	// LeftOut, unless empty, says why else the statistic is no evidence.
	LeftOut string
	// Undefined counts the graphs, the observed one included, that have no value.
	// They are given the mean of the others.
	Undefined int
	Values    []float64 // one for each sample; empty if all are undefined
}

// Shared is the share of edges in common with a draw from the model, 1 − EDEV.
type Shared struct {
	Observed      float64
	Null          float64 // the mean over the model's own samples
	Method        Method
	References    int     // 0 if exact
	StandardError float64 // of Observed; 0 if exact
}

// Mixing shows how well the Markov chain forgot the observed graph.
type Mixing struct {
	Surviving float64 // the share of the graph's edges found in a sample
	Expected  float64 // the same share in graphs much further along the chain
}

// Warning is a caveat that travels with a result.
type Warning struct {
	Code string
	Text string
}

// Expectation is the outcome of EDEV.
type Expectation struct {
	Graph         GraphSummary
	Model         ModelSummary
	EDEV          float64
	StandardError float64 // 0 if exact
	Method        Method
	References    int // 0 if exact
	Seed          uint64
	// BarycenterDistance is the edit distance from the graph to the model's mean graph.
	BarycenterDistance float64
	// ModelRadius is the mean of that distance over the model's own graphs, or NaN
	// where the law of a pair is not known.
	ModelRadius float64
	// Entropy is the Shannon entropy of the model in nats, or NaN where it can be
	// neither computed nor estimated.
	Entropy              float64
	EntropyStandardError float64 // 0 if exact
	Warnings             []Warning
}

// Description is the outcome of Describe.
type Description struct {
	Graph      GraphSummary
	Statistics []Observation
	Central    []CentralNode
	Snapshots  []Snapshot // nil unless the network is temporal
}

// Snapshot describes one window of a temporal network.
type Snapshot struct {
	Start      string // its first time, as a number or a date
	Nodes      int    // those with an edge in it
	Edges      int64
	Pairs      int
	Statistics []Observation
}

// Observation is one statistic of one graph.
type Observation struct {
	Name     string
	Observed float64
}

// CentralNode is a node's place in the ranking by one centrality.
type CentralNode struct {
	Centrality string // "degree" or "closeness"
	Node       string
	Value      float64
}

// Fitted is the outcome of Fit.
type Fitted struct {
	Graph GraphSummary
	Model ModelSummary
	Spec  *model.Spec // the whole model, as a model file holds it
}

// Separation is the outcome of Distance.
type Separation struct {
	Graphs        [2]GraphSummary
	Metric        string
	Distance      float64
	StandardError float64 // 0 if exact
	Method        string  // how the distance was approximated; empty if it is exact
	Warnings      []Warning
}
