package gof

import (
	"context"
	"math"
	"slices"

	"github.com/graphspace/graphspace/pkg/blocks"
	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/model"
	"github.com/graphspace/graphspace/pkg/model/ensemble"
	"github.com/graphspace/graphspace/pkg/shard"
)

// Partition is the outcome of Blocks.
type Partition struct {
	Graph      GraphSummary
	Model      string
	Method     string // how the blocks were found; empty if they were given
	Seed       uint64
	BlockCount int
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
	if opts.Given = nil; opts.Model == "" {
		if opts.Model = "sbm"; net != nil && net.Timeline != nil {
			opts.Model = "dynamic-sbm"
		}
	}
	family, err := model.Lookup(opts.Model)
	if err != nil {
		return nil, err
	}
	if !slices.Contains(family.Takes, "block-count") {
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
	if p.Graph = request.summary(); family.Blocks {
		p.DescriptionLength = blocks.DescriptionLength(request.Input.Graph, found, family.Degrees)
	}
	n, snapshots := net.Nodes(), net.Timeline.Len()
	all := make([]int, len(found))
	for u := range n {
		own := all[u*snapshots:][:snapshots:snapshots]
		for t := range own {
			own[t] = int(int32(found[t*n+u])) // Absent becomes −1
			p.BlockCount = max(p.BlockCount, own[t]+1)
		}
		p.Assignments = append(p.Assignments, Assignment{net.ID(u), own})
	}
	return p, nil
}

// find notes the method and its scores, and leaves the request's graph checked and sorted.
func (p *Partition) find(ctx context.Context, family model.Family, r *Request, opts Options) (found []uint32, err error) {
	switch {
	case !family.Blocks && opts.Blocks != nil:
		return nil, graph.Invalidf("%s finds its own blocks; leave --blocks out", family.Name)
	case !family.Blocks || opts.Blocks != nil:
		if err := r.Fit(ctx, opts.Threads); err != nil || family.Blocks {
			return graph.SplitBySide(opts.Blocks, r.Input.Sides), err
		}
		p.Method = "em"
		found, p.Scores = r.Input.Model.Estimate.(ensemble.Partitioned).Partition()
		return found, nil
	}
	// The one-block model checks the input, and has nothing to search for.
	if r.Input, err = r.Input.Fit(ctx, shard.Settings{Model: "er"}, shard.Describing, 1); err != nil {
		return nil, err
	}
	partition, err := shard.Infer(ctx, family, ensemble.Task{Network: r.Input.Network(), Options: opts.Fitting, Seed: opts.Seed, Threads: opts.local().Width()}, shard.Describing)
	method, _ := blocks.Lookup(opts.Fitting.Infer)
	p.Method = method.Name
	for _, score := range partition.Scores {
		p.Scores = append(p.Scores, model.Parameter{Name: score.Name, Value: score.Value})
	}
	return partition.Blocks, err
}
