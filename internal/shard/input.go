package shard

import (
	"cmp"
	"context"
	"slices"

	"github.com/graphspace/graphspace/internal/blocks"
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

// Fit checks the input, and returns it Fitted if the named model needs a search:
// for blocks, or for estimates. It replaces an unsorted graph by a sorted copy,
// since a chain's draws depend on the order.
func (in Input) Fit(ctx context.Context, s Settings, aim Aim, threads int) (Input, error) {
	if err := in.check(); err != nil {
		return in, err
	}
	in.Graph = in.Graph.Sorted()
	return in.fit(ctx, s.Model, aim, ensemble.Task{Options: s.Fitting, Seed: s.Seed, Refitting: s.Refit, Threads: Local{Threads: threads}.Width()})
}

func (in Input) fit(ctx context.Context, name string, aim Aim, task ensemble.Task) (Input, error) {
	switch _, unheeded := task.Options.For(model.Family{}); {
	case in.Model != nil && !in.Fitted && unheeded != nil:
		return in, graph.Invalidf("a model file is not fitted, so `%s` has no use; leave it out", unheeded[0])
	case in.Model != nil || in.Fitted:
		return in, nil
	}
	family, err := model.Lookup(name)
	if err != nil {
		return in, err
	}
	task.Network, task.Testing = in.Network(), aim == Testing
	if task.Network.Graph, err = in.tested(family); err != nil {
		return in, err
	}
	if _, err := Needs(family, task.Network, in.Blocks != nil, task.Options); err != nil {
		return in, err
	}
	switch g := task.Network.Graph; {
	case family.Fit != nil:
		in.Model = &model.Spec{Name: family.Name, Space: g.Space, Nodes: task.Network.Nodes(), Sides: in.Sides, Timeline: in.Timeline}
		in.Model.Estimate, err = family.Fit(ctx, task)
		in.Fitted = true
	case family.Blocks && in.Blocks == nil:
		method, problem := Inference(family, task)
		var best blocks.Partition
		if aim == Testing {
			best.Blocks, err = method.Testable(ctx, problem)
		} else {
			best, err = method.Infer(ctx, problem)
		}
		in.Blocks, in.Fitted = best.Blocks, true
	}
	return in, err
}

// Needs is model.Needs, and checks the options of inference too.
func Needs(family model.Family, net *graph.Network, haveBlocks bool, opts model.Options) (attributes []string, err error) {
	attributes, err = model.Needs(family, net, opts)
	switch {
	case err != nil || !family.Blocks:
		return attributes, err
	case haveBlocks && (opts.BlockCount != 0 || opts.Infer != ""):
		return nil, graph.Invalidf("`blocks` gives the blocks, while `block-count` and `infer` are for finding them; leave one or the other out")
	}
	_, err = blocks.Lookup(opts.Infer)
	return nil, cmp.Or(err, blocks.CheckCount(opts.BlockCount, net.Nodes(), net.Sides != nil))
}

// Inference states the search for the blocks of a family that fixes the edges between
// them. Needs has checked the task's options.
func Inference(family model.Family, task ensemble.Task) (blocks.Method, blocks.Problem) {
	method, _ := blocks.Lookup(task.Options.Infer)
	return method, blocks.Problem{
		Graph: task.Network.Graph, Sides: task.Network.Sides, DegreeCorrected: family.Degrees,
		Count: task.Options.BlockCount, Seed: task.Seed, Threads: task.Threads,
	}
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

// Spec returns the model of an input that has been through Fit, and the part of
// the graph that it describes.
func (in Input) Spec(name string) (*model.Spec, *graph.Graph, error) {
	if in.Model == nil {
		spec, err := model.Fit(name, in.Graph, in.Sides, in.Blocks)
		return spec, in.Graph, err
	}
	g, err := in.tested(in.Model.Family())
	switch m := in.Model; {
	case err != nil:
		return nil, nil, err
	case m.Timeline.Len() != in.Timeline.Len():
		return nil, nil, graph.Invalidf("the model has %d snapshots, but the graph has %d", m.Timeline.Len(), in.Timeline.Len())
	case m.Size() != g.Nodes() || m.Space != g.Space:
		return nil, nil, graph.Invalidf("the model is %s on %d nodes, but the graph is %s on %d",
			m.Space.Phrase(), m.Nodes, g.Space.Phrase(), in.Network().Nodes())
	}
	return in.Model, g, nil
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
