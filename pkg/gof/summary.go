package gof

import (
	"fmt"
	"slices"

	"github.com/graphspace/graphspace/internal/shard"
	"github.com/graphspace/graphspace/pkg/graph"
)

func summarise(net *graph.Network, notes []string) GraphSummary {
	g := net.Graph
	s := GraphSummary{Nodes: net.Nodes(), Edges: g.Edges(), Pairs: g.Pairs(), Space: g.Space, Bipartite: net.Sides != nil, Notes: notes}
	if net.Timeline != nil {
		s.Snapshots = net.Timeline.Snapshots
	}
	return s
}

func summariseModel(job *shard.Job) ModelSummary {
	in, traits := job.Input, job.Traits
	m := ModelSummary{Name: job.Spec.Name, Parameters: job.Spec.Parameters(), Free: traits.Free}
	if job.Graph != in.Graph && job.Graph.Pairs() < in.Graph.Pairs() {
		kept := job.Graph.Edges()
		m.Notes = append(m.Notes, fmt.Sprintf("The model is silent on loops, so the %d edges from a node to itself are left out, and %d remain.",
			in.Graph.Edges()-kept, kept))
	}
	m.Notes = slices.Concat(m.Notes, traits.Rules, job.Correction().Rules, job.Approximations())
	return m
}
