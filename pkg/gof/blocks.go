package gof

import (
	"cmp"
	"context"
	"math"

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
	if err = cmp.Or(err, checkSeed(opts.Seed)); err != nil {
		return nil, err
	}
	found, err := shard.FindBlocks(ctx, request.Input, request.Settings, opts.Threads)
	if err != nil {
		return nil, err
	}
	p := &Partition{
		Graph: summarise(net, net.Notes), Model: family.Name, Method: found.Method, Seed: opts.Seed,
		DescriptionLength: found.DescriptionLength, Scores: found.Scores,
	}
	p.assign(net, found.Blocks)
	p.TestedBlockCount = cmp.Or(found.TestedCount, p.BlockCount)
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
	spec, net, tested := e.Job.Spec, e.Job.Input.Network(), e.Job.Blocks()
	if tested == nil {
		return nil, graph.Invalidf("the samples of this %s model keep no blocks", spec.Name)
	}
	if ids != nil {
		net.IDs = ids
	}
	p := &Partition{Graph: summarise(net, e.notes), Model: spec.Name, Seed: e.Job.Settings().Seed, DescriptionLength: math.NaN()}
	p.assign(net, tested)
	p.TestedBlockCount = p.BlockCount
	return p, nil
}
