package gof

import (
	"fmt"
	"slices"

	"github.com/graphspace/graphspace/pkg/blocks"
	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/model"
	"github.com/graphspace/graphspace/pkg/shard"
)

// checkNetwork checks that the lists agree in length. The graph's own arrays are left to Graph.Check.
func checkNetwork(net *graph.Network, blocks []uint32) error {
	if net == nil || net.Graph == nil {
		return graph.Invalidf("there is no graph")
	}
	if t := net.Timeline; t != nil && t.Snapshots < 1 {
		return graph.Invalidf("a timeline needs a snapshot or more, not %d", t.Snapshots)
	}
	n := net.Nodes()
	if net.IDs != nil && len(net.IDs) != n || net.Sides != nil && len(net.Sides) != n || blocks != nil && len(blocks) != n {
		return graph.Invalidf("the graph has %d nodes, but there are %d ids, %d sides and %d blocks; give one for each node, or none",
			n, len(net.IDs), len(net.Sides), len(blocks))
	}
	return nil
}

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
		m.Notes = append(m.Notes, fmt.Sprintf("Blocks were inferred by %s; --blocks, --block-count or --infer changes that.", method.Summary))
		if job.Settings().Samples > 0 && slices.Max(spec.Blocks) > 0 {
			m.Notes = append(m.Notes, "For the test, each node whose block is in doubt drew one by its probability.")
		}
	}
	if job.Graph() != in.Graph && job.Graph().Pairs() < in.Graph.Pairs() {
		kept := job.Graph().Edges()
		m.Notes = append(m.Notes, fmt.Sprintf("The model is silent on loops, so the %d edges from a node to itself are left out, and %d remain.",
			in.Graph.Edges()-kept, kept))
	}
	m.Notes = slices.Concat(m.Notes, traits.Rules, job.Approximations())
	return m
}

// addCovariates adds what the model's fit reads besides the edges.
func (r *Request) addCovariates(net *graph.Network) error {
	family, err := model.Lookup(r.Settings.Model)
	if err != nil {
		return err
	}
	if family.Needs != nil {
		if err := net.Check(); err != nil {
			return err
		}
		r.Input.Distances = net.Distances
	}
	names, err := shard.Needs(family, net, r.Input.Blocks != nil, r.Settings.Fitting)
	for _, attribute := range net.Attributes {
		if slices.Contains(names, attribute.Name) {
			r.Input.Attributes = append(r.Input.Attributes, attribute)
		}
	}
	return err
}

// adopt puts the request's graph on the nodes of a given model, and in its space.
func (r *Request) adopt(net *graph.Network, spec *model.Spec) error {
	if err := spec.Check(); err != nil {
		return err
	}
	if err := net.Check(); err != nil {
		return err
	}
	snapshots := spec.Timeline.Len()
	if net.Timeline.Len() != snapshots || (net.Timeline == nil) != (spec.Timeline == nil) {
		return graph.Invalidf("the model has %d snapshots, but the graph has %d; read it with the --window that matches", snapshots, net.Timeline.Len())
	}
	to, err := matchNodes(net, spec)
	if err != nil {
		return err
	}
	stacked := to
	for t := 1; t < snapshots; t++ {
		for _, u := range to {
			stacked = append(stacked, uint32(t*spec.Nodes)+u)
		}
	}
	g, space := net.Graph.Relabel(stacked, spec.Size()), spec.Space
	space.Loops = space.Loops || spec.Family().DropsLoops && g.Space.Loops
	if g.Space, err = widen(net, space); err != nil {
		return err
	}
	if g.Space != net.Graph.Space {
		r.Notes = append(r.Notes, "Tested in the model's space, which is wider.")
	}
	if absent := spec.Nodes - len(to); absent > 0 {
		r.Notes = append(r.Notes, fmt.Sprintf("%d of the model's nodes are not in the graph, and count as isolated.", absent))
	}
	if blocks := r.Input.Blocks; blocks != nil {
		// An isolated node's block changes no statistic.
		r.Input.Blocks = make([]uint32, spec.Nodes)
		for u, block := range blocks {
			r.Input.Blocks[to[u]] = block
		}
	}
	r.Input.Graph, r.Input.IDs, r.Input.Sides, r.Input.Model = g, spec.IDs, spec.Sides, spec
	return nil
}

// widen returns the model's space if the graph is one of its graphs.
func widen(net *graph.Network, space graph.Space) (graph.Space, error) {
	if net.Graph.Space.Directed != space.Directed {
		return space, graph.Invalidf("the model is %s, but the graph is %s; read the graph with --directed or --undirected to match",
			space.Phrase(), net.Graph.Space.Phrase())
	}
	for e := range net.Graph.All() {
		if e.Weight > 1 && !space.Multi {
			return space, graph.Invalidf("the model has no parallel edges, but the graph has %d from %q to %q; merge them with --simple",
				e.Weight, net.ID(int(e.From)%net.Nodes()), net.ID(int(e.To)%net.Nodes()))
		}
		if e.From == e.To && !space.Loops {
			return space, graph.Invalidf("the model has no loops, but the graph has one at %q; drop them with --no-loops", net.ID(int(e.From)%net.Nodes()))
		}
	}
	return space, nil
}

// matchNodes returns the model's number for each node of the network.
func matchNodes(net *graph.Network, spec *model.Spec) ([]uint32, error) {
	n := net.Nodes()
	if n > spec.Nodes {
		return nil, graph.Invalidf("the graph has %d nodes, and the model only %d", n, spec.Nodes)
	}
	to, numbers := make([]uint32, n), newNumbering(spec.IDs, spec.Nodes)
	// Nodes that the model cannot tell apart need no matching.
	alike := spec.IDs == nil && spec.Blocks == nil && spec.Sides == nil && spec.OutDegrees == nil
	if spec.Estimate != nil {
		alike = spec.Traits().LabelFree
	}
	for u := range to {
		number, ok := numbers.find(net.ID(u))
		switch {
		case alike:
			number = uint32(u)
		case !ok && spec.IDs == nil:
			return nil, graph.Invalidf(`the graph's node %q is not in the model, whose nodes are 0 to %d; list the ids under "nodes" in the model file`,
				net.ID(u), spec.Nodes-1)
		case !ok:
			return nil, graph.Invalidf(`the graph's node %q is not among the model's "nodes"`, net.ID(u))
		}
		to[u] = number
	}
	return to, checkDistinct(net, to)
}

// checkDistinct refuses a network that gives two nodes one id.
func checkDistinct(net *graph.Network, to []uint32) error {
	sorted := slices.Sorted(slices.Values(to))
	for i := 1; i < len(sorted); i++ {
		if sorted[i] == sorted[i-1] {
			return graph.Invalidf("two nodes have the id %q", net.ID(slices.Index(to, sorted[i])))
		}
	}
	return nil
}
