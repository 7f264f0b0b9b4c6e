package ensemble

import (
	"context"

	"github.com/graphspace/graphspace/pkg/graph"
)

// Family is one row of the table of models.
type Family struct {
	Name    string
	Summary string

	// Blocks says that the fit takes a partition of the nodes, and infers one if none is given.
	Blocks bool
	// Counted says that, given any blocks, the fit only counts. Every process then repeats
	// it, which is cheaper than sending it. The family's estimates are Conditioned.
	Counted  bool
	Spatial  bool // it reads positions or distances
	Temporal bool // it describes snapshots, and no single graph
	// DropsLoops says that the family is silent on loops. They are taken out of the
	// network before it is fitted or tested, and the result says so.
	DropsLoops bool
	// OneWay, unless nil, reports whether the family can describe a directed bipartite
	// network whose arcs all leave one side. Others would send half of theirs back.
	OneWay func(Options) bool
	// Options are the choices that its fit offers.
	Options []Option
	// Needs, unless nil, checks at little cost that the family can be fitted to the network, or
	// says what it lacks. It returns the exact names of the attributes that Fit reads.
	Needs func(net *graph.Network, opts Options) (attributes []string, err error)
	// Fit estimates the parameters. The graph is checked, sorted, and has an edge.
	// The outcome depends on the task's data and seed, and not on its threads.
	Fit func(ctx context.Context, task Task) (Estimate, error)
	// Partition, unless nil, finds the best blocks, or scores the given ones, without a whole fit.
	Partition func(ctx context.Context, task Task) (Partition, error)
	// Blank returns an empty estimate, to read a model file's "parameters" into.
	Blank func() Estimate
}

// Task is one fit.
type Task struct {
	Network *graph.Network
	Options Options
	Seed    uint64
	Threads int // at least 1
	// Blocks is nil, or each node's block. Inferred says that an earlier fit found them in this graph.
	Blocks   []uint32
	Inferred bool
	// Testing says that the estimate is to be tested against the same network. Refitting
	// says that the test sets every graph against its own estimate, so none is to be drawn.
	Testing, Refitting bool
	// Parent is nil, or the estimate that the graph was drawn from. A refit may take
	// tables and a first guess from it, but must end where a fresh fit would.
	Parent Estimate
}

// Frame is what every model states besides its own parameters.
type Frame struct {
	Name     string   // of the family
	IDs      []string // nil if a node's id is its number
	Space    graph.Space
	Nodes    int             // of one snapshot
	Sides    []uint8         // nil unless the model is bipartite
	Timeline *graph.Timeline // nil unless the family is Temporal
}

// FrameOf returns the frame of a model of the network.
func FrameOf(net *graph.Network) Frame {
	return Frame{Space: net.Graph.Space, Nodes: net.Nodes(), Sides: net.Sides, Timeline: net.Timeline}
}

// Estimate is a model's parameters as plain data, with the covariates that
// sampling needs. Its JSON is the "parameters" of a model file, and reads back
// to the last bit. It is a pointer to a struct, and is never changed once made.
type Estimate interface {
	// Check reports whether the parameters, which may have been written by hand,
	// agree with each other and the frame. The other methods count on it.
	Check(f Frame) error
	// Build returns the model. It leaves costly tables to the first draw or score.
	Build(f Frame) (Model, error)
	// Parameters returns the few numbers that sum the model up.
	Parameters() []Parameter
	// Traits says how the model is to be tested.
	Traits(f Frame) Traits
}

// Parameter is one named number of a model.
type Parameter struct {
	Name          string
	Value         float64
	StandardError float64 // 0 if it has none
}

// Traits is what a test must know of a model besides its samples.
type Traits struct {
	// Edges is the mean number of edges of a sample. It may be 0 if that varies and
	// the model is not Solved: the references then give it.
	Edges     float64
	EdgesVary bool
	// Free counts the numbers that a fit takes from the graph's edges.
	Free int
	// LabelFree says that it means nothing which node is which, so that EDEV and
	// other distances between labelled graphs do not apply.
	LabelFree bool
	// Exchangeable says that renaming the nodes leaves the law as it is.
	Exchangeable bool
	// Rules are choices that the result must show, a sentence each.
	Rules []string

	// The rest holds only for the graph to which the model was fitted.

	// Exact says that the fit conditions on all it measured, so that p is exact.
	Exact bool
	// Matched names the statistics that the fit has matched, which are no evidence.
	Matched []string
	// NoVerdict, unless empty, says why the fit allows no verdict, and the way out.
	NoVerdict string
}

// Conditioned is an estimate whose graphs all have certain counts, such as the degrees.
type Conditioned interface {
	// Contains reports whether g, a graph of the frame, has those counts.
	Contains(f Frame, g *graph.Graph) bool
	// WithoutIsolatedNodes returns how to test the model against a network that cannot list them.
	WithoutIsolatedNodes(m Model) Correction
	// Shareable returns a copy that holds no more of the fitted graph than its counts. It
	// may ask for a graph far along the model's Markov chain, which is nil if there is none.
	Shareable(distant func() *graph.Graph) Estimate
}

// Partition is the blocks that a family finds.
type Partition struct {
	Blocks []uint32    // as in Partitioned
	Method string      // empty if they were given
	Scores []Parameter // the method's own
	// TestedCount is how many blocks a test would use, or 0 if as many.
	TestedCount       int
	DescriptionLength float64 // in nats; NaN if the family has none
}

// Partitioned is an estimate that can put nodes in blocks.
type Partitioned interface {
	// Partition returns the block of each node of the stacked graph, from 0 without
	// gaps, or Absent; and the scores that chose them. Both are nil if it has no blocks.
	Partition() (blocks []uint32, scores []Parameter)
	// Kept returns the blocks that samples keep, in the same form, or nil if each draws its own.
	Kept() []uint32
}

// Absent is the block of a node that is not in a snapshot.
const Absent = ^uint32(0)

// Spatial is a model whose nodes lie at distances from each other.
type Spatial interface {
	Distance(u, v uint32) float64
	// Unit is "km", or empty if the distances are in the input's own units.
	Unit() string
}
