package shard

import (
	"context"
	"math"
	"slices"

	"github.com/graphspace/graphspace/internal/ensemble"
	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/model"
)

// Input is the large part of a job, which a worker receives once and caches.
// Lists of nodes are for one snapshot.
type Input struct {
	Graph      *graph.Graph
	Sides      []uint8           // nil unless bipartite
	Attributes []graph.Attribute // those that the fit reads
	Distances  *graph.Distances
	Timeline   *graph.Timeline
	Bare       bool        // as in graph.Network
	Blocks     []uint32    // nil unless there is a partition
	Model      *model.Spec // nil unless there is a whole model; on Graph's nodes
	// Fitted says that Model, or else Blocks, was not given but found from Graph.
	// A search is made once and travels with the input, so that workers neither
	// repeat it nor, by rounding otherwise, end elsewhere.
	Fitted bool
	// IDs name the nodes in the errors of a local fit. They are never sent or stored.
	IDs []string
}

// Network returns the graph with what is known about its nodes.
func (in Input) Network() *graph.Network {
	return &graph.Network{Graph: in.Graph, IDs: in.IDs, Sides: in.Sides, Attributes: in.Attributes, Distances: in.Distances, Timeline: in.Timeline, Bare: in.Bare}
}

// Aim is what a fit is for.
type Aim int

// Describing takes the best blocks. Testing draws them: see blocks.Method.Testable.
const (
	Testing Aim = iota
	Describing
)

// Fit is an input with its model. Nothing after it fits again, except a test's refits.
type Fit struct {
	// Input is checked and sorted, and Fitted if there was a search. A process
	// that is sent it gets the same Fit at little cost.
	Input  Input
	Graph  *graph.Graph // the part of the input's that the model describes
	Spec   *model.Spec
	Traits model.Traits // the model's own, allowing for where it came from
}

// Given reports whether the model is the caller's own, and was not fitted to this input.
func (f *Fit) Given() bool { return f.Input.Model != nil && !f.Input.Fitted }

// Blocks returns the partition that the model's samples keep, or nil.
func (f *Fit) Blocks() []uint32 {
	if p, ok := f.Spec.Estimate.(ensemble.Partitioned); ok {
		return p.Kept()
	}
	return nil
}

// NeedsSearch reports whether a fit has blocks or estimates to find, which can take long.
func (in Input) NeedsSearch(s Settings) bool {
	family, err := s.Family()
	return err == nil && in.Model == nil && (!family.Counted || family.Blocks && in.Blocks == nil)
}

// NewFit checks the input, and fits the family unless the input has a model.
func NewFit(ctx context.Context, in Input, s Settings, aim Aim, threads int) (*Fit, error) {
	return newFit(ctx, in, s, model.Task{Testing: aim == Testing, Refitting: s.Refit, Threads: threads})
}

func newFit(ctx context.Context, in Input, s Settings, task model.Task) (f *Fit, err error) {
	if in, err = in.checked(); err != nil {
		return nil, err
	}
	f = &Fit{Input: in, Spec: in.Model}
	if in.Model == nil {
		err = f.estimate(ctx, s, task)
	} else {
		err = f.adopt(s.Fitting)
	}
	if err != nil {
		return nil, err
	}
	f.Traits = f.Spec.Traits()
	switch t := &f.Traits; {
	case !f.Given():
	case f.Spec.FittedTo != "" && f.Spec.FittedTo == f.Graph.Digest():
		t.Exact = false // passing through a file does not make a fit independent of its graph
	default:
		t.Exact, t.Matched, t.NoVerdict = true, nil, ""
	}
	return f, nil
}

func (f *Fit) estimate(ctx context.Context, s Settings, task model.Task) error {
	family, task, err := f.Input.task(s, task)
	if err != nil {
		return err
	}
	f.Graph = task.Network.Graph
	f.Spec, err = model.Fit(ctx, family, task)
	switch {
	case err != nil || !f.Input.NeedsSearch(s):
	case family.Counted:
		f.Input.Blocks, f.Input.Fitted = f.Blocks(), true
	default:
		f.Input.Model, f.Input.Fitted = f.Spec, true
	}
	return err
}

// task completes the task of fitting the family to a checked input.
func (in Input) task(s Settings, task model.Task) (model.Family, model.Task, error) {
	family, err := s.Family()
	if err != nil {
		return family, task, err
	}
	task.Network, task.Blocks, task.Inferred = in.Network(), in.Blocks, in.Fitted
	task.Options, task.Seed, task.Threads = s.Fitting, s.Seed, Local{Threads: task.Threads}.Width()
	if task.Network.Graph, err = in.tested(family); err == nil {
		_, err = family.Check(task.Network, in.Blocks != nil && !in.Fitted, s.Fitting)
	}
	return family, task, err
}

// adopt checks that the input's model is one of its graph.
func (f *Fit) adopt(opts model.Options) (err error) {
	in, m := f.Input, f.Spec
	if _, unheeded := opts.For(model.Family{}); f.Given() && unheeded != nil {
		return graph.Invalidf("a model file is not fitted, so `%s` has no use; leave it out", unheeded[0])
	}
	if f.Graph, err = in.tested(m.Family()); err != nil {
		return err
	}
	switch g := f.Graph; {
	case m.Timeline.Len() != in.Timeline.Len():
		return graph.Invalidf("the model has %d snapshots, but the graph has %d", m.Timeline.Len(), in.Timeline.Len())
	case m.Size() != g.Nodes() || m.Space != g.Space:
		return graph.Invalidf("the model is %s on %d nodes, but the graph is %s on %d",
			m.Space.Phrase(), m.Nodes, g.Space.Phrase(), in.Network().Nodes())
	}
	return m.Check()
}

// FindBlocks returns the best blocks under a family that has some, or scores the input's.
func FindBlocks(ctx context.Context, in Input, s Settings, threads int) (ensemble.Partition, error) {
	in, err := in.checked()
	if err != nil {
		return ensemble.Partition{}, err
	}
	family, task, err := in.task(s, model.Task{Testing: true, Threads: threads})
	switch {
	case err != nil:
		return ensemble.Partition{}, err
	case in.Blocks != nil && !family.Blocks:
		return ensemble.Partition{}, graph.Invalidf("%s finds its own blocks; leave `blocks` out", family.Name)
	}
	if family.Partition != nil {
		return family.Partition(ctx, task)
	}
	spec, err := model.Fit(ctx, family, task)
	if err != nil {
		return ensemble.Partition{}, err
	}
	p := ensemble.Partition{Method: "em", DescriptionLength: math.NaN(), TestedCount: int(spec.Parameters()[0].Value)}
	p.Blocks, p.Scores = spec.Estimate.(ensemble.Partitioned).Partition()
	return p, nil
}

// tested returns the part of the graph that the family describes.
func (in Input) tested(family model.Family) (*graph.Graph, error) {
	g := in.Graph
	if family.DropsLoops && g.Space.Loops {
		g = g.WithoutLoops()
		if g.Pairs() == 0 {
			return nil, graph.Invalidf("the graph has only loops, which %s does not describe", family.Name)
		}
	}
	return g, nil
}

// checked replaces an unsorted graph by a sorted copy, since a chain's draws depend on the order.
func (in Input) checked() (Input, error) {
	err := in.check()
	if err == nil {
		in.Graph = in.Graph.Sorted()
	}
	return in, err
}

func (in Input) check() error {
	net := in.Network()
	if err := net.Check(); err != nil {
		return err
	}
	switch n := net.Nodes(); {
	case in.Graph.Pairs() == 0:
		return graph.Invalidf("the graph has no edges, so there is nothing to model")
	case in.Blocks != nil && (len(in.Blocks) != n || int(slices.Max(in.Blocks)) >= n):
		return graph.Invalidf("the blocks must be one number below %d for each of the %[1]d nodes", n)
	case in.Fitted && in.Blocks == nil && in.Model == nil:
		return graph.Invalidf("the input is said to be fitted, but has neither blocks nor a model")
	}
	return nil
}
