package gof

import (
	"cmp"
	"context"
	"math"

	"github.com/graphspace/graphspace/internal/blocks"
	"github.com/graphspace/graphspace/internal/ensemble"
	"github.com/graphspace/graphspace/internal/shard"
	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/model"
)

// Partition is the outcome of Blocks.
type Partition struct {
	Graph      GraphSummary
	Model      string
	Method     string // how the blocks were found; empty if they were given
	Seed       uint64
	BlockCount int
	// TestedBlockCount is how many blocks Test uses with the same options. It can differ,
	// since a test refines the blocks that it infers.
	TestedBlockCount int
	// DescriptionLength is in nats, under the model. It is NaN for snapshots.
	DescriptionLength float64
	Scores            []model.Parameter // the method's own
	Assignments       []Assignment
}

// Assignment is a node's block in each snapshot, or −1 where it is absent.
type Assignment struct {
	Node   string
	Blocks []int
}

// Blocks finds the best blocks under opts.Model, or scores those
// in opts.Blocks. The model is sbm by default, or dynamic-sbm for snapshots.
func Blocks(ctx context.Context, net *graph.Network, opts Options) (*Partition, error) {
	opts.Given = nil
	if opts.Model == "" {
		opts.Model = "sbm"
		if net != nil && net.Timeline != nil {
			opts.Model = "dynamic-sbm"
		}
	}
	family, err := model.Lookup(opts.Model)
	if err != nil {
		return nil, err
	}
	if !family.Takes(ensemble.BlockCount.Name) {
		return nil, graph.Invalidf("%s has no blocks; choose sbm, dcsbm or dynamic-sbm", family.Name)
	}
	request, err := NewRequest(net, opts)
	if err != nil {
		return nil, err
	}
	p := &Partition{Model: family.Name, Seed: opts.Seed, DescriptionLength: math.NaN()}
	found, err := p.find(ctx, family, request, opts)
	if err != nil {
		return nil, err
	}
	p.Graph = request.summary()
	if family.Blocks {
		p.DescriptionLength = blocks.DescriptionLength(request.Input.Graph, found, family.Degrees)
	}
	p.assign(net, found)
	p.TestedBlockCount = cmp.Or(p.TestedBlockCount, p.BlockCount)
	return p, nil
}

// assign takes the blocks of the network's stacked graph.
func (p *Partition) assign(net *graph.Network, blocks []uint32) {
	n, snapshots := net.Nodes(), net.Timeline.Len()
	all := make([]int, len(blocks))
	for u := range n {
		own := all[u*snapshots:][:snapshots:snapshots]
		for t := range own {
			own[t] = int(int32(blocks[t*n+u])) // Absent becomes −1
			p.BlockCount = max(p.BlockCount, own[t]+1)
		}
		p.Assignments = append(p.Assignments, Assignment{net.ID(u), own})
	}
}

// TestedBlocks returns the blocks that the experiment's samples keep, without any scores.
// The ids name the nodes, and are those of the request if nil.
func (e *Experiment) TestedBlocks(ids []string) (*Partition, error) {
	spec, net := e.Job.Spec(), e.request.Input.Network()
	tested := spec.Blocks
	if estimate, ok := spec.Estimate.(ensemble.Partitioned); ok {
		tested = estimate.Kept()
	}
	if tested == nil {
		return nil, graph.Invalidf("the samples of this %s model keep no blocks", spec.Name)
	}
	if ids != nil {
		net.IDs = ids
	}
	p := &Partition{Graph: e.request.summary(), Model: spec.Name, Seed: e.request.Settings.Seed, DescriptionLength: math.NaN()}
	p.assign(net, tested)
	p.TestedBlockCount = p.BlockCount
	return p, nil
}

// find notes the method and its scores, and leaves the request's graph checked and sorted.
func (p *Partition) find(ctx context.Context, family model.Family, r *Request, opts Options) (found []uint32, err error) {
	switch {
	case !family.Blocks && opts.Blocks != nil:
		return nil, graph.Invalidf("%s finds its own blocks; leave `blocks` out", family.Name)
	case !family.Blocks || opts.Blocks != nil:
		if err := r.Fit(ctx, opts.Threads); err != nil || family.Blocks {
			return graph.SplitBySide(opts.Blocks, r.Input.Sides), err
		}
		p.Method = "em"
		found, p.Scores = r.Input.Model.Estimate.(ensemble.Partitioned).Partition()
		p.TestedBlockCount = ModelSummary{Parameters: r.Input.Model.Parameters()}.BlockCount()
		return found, nil
	}
	// The one-block model checks the input, and has nothing to search for.
	if r.Input, err = r.Input.Fit(ctx, shard.Settings{Model: "er"}, shard.Describing, 1); err != nil {
		return nil, err
	}
	method, problem := shard.Inference(family, ensemble.Task{Network: r.Input.Network(), Options: opts.Fitting, Seed: opts.Seed, Threads: opts.local().Width()})
	partition, err := method.Infer(ctx, problem)
	if err != nil {
		return nil, err
	}
	p.Method = method.Name
	p.TestedBlockCount, err = method.TestedCount(ctx, problem, partition.Blocks)
	for _, score := range partition.Scores {
		p.Scores = append(p.Scores, model.Parameter{Name: score.Name, Value: score.Value})
	}
	return partition.Blocks, err
}
