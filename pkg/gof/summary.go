package gof

import (
	"fmt"
	"slices"

	"github.com/graphspace/graphspace/internal/blocks"
	"github.com/graphspace/graphspace/internal/shard"
	"github.com/graphspace/graphspace/pkg/graph"
)

func summarise(net *graph.Network) GraphSummary {
	g := net.Graph
	s := GraphSummary{Nodes: net.Nodes(), Edges: g.Edges(), Pairs: g.Pairs(), Space: g.Space, Bipartite: net.Sides != nil, Notes: net.Notes}
	if net.Timeline != nil {
		s.Snapshots = net.Timeline.Snapshots
	}
	return s
}

func (r *Request) summary() GraphSummary {
	net := r.Input.Network()
	net.Notes = r.Notes
	return summarise(net)
}

func summariseModel(job *shard.Job) ModelSummary {
	spec, in, traits := job.Spec(), job.Input(), job.Traits()
	m := ModelSummary{Name: spec.Name, Parameters: spec.Parameters(), Free: traits.Free}
	if in.Fitted && in.Model == nil && spec.Blocks != nil {
		method, _ := blocks.Lookup(job.Settings().Fitting.Infer)
		m.Notes = append(m.Notes, fmt.Sprintf("Blocks were inferred by %s; `blocks`, `block-count` or `infer` changes that.", method.Summary))
		if job.Settings().Samples > 0 && slices.Max(spec.Blocks) > 0 {
			m.Notes = append(m.Notes, "For the test they were drawn once from their posterior, by the seed; `tested-blocks` writes them.")
		}
	}
	if job.Graph() != in.Graph && job.Graph().Pairs() < in.Graph.Pairs() {
		kept := job.Graph().Edges()
		m.Notes = append(m.Notes, fmt.Sprintf("The model is silent on loops, so the %d edges from a node to itself are left out, and %d remain.",
			in.Graph.Edges()-kept, kept))
	}
	m.Notes = slices.Concat(m.Notes, traits.Rules, job.Correction().Rules, job.Approximations())
	return m
}
