package gof

import (
	"fmt"

	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/model"
)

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
		return graph.Invalidf("the model has %d snapshots, but the graph has %d; read it with the `window` that matches", snapshots, net.Timeline.Len())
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
		return space, graph.Invalidf("the model is %s, but the graph is %s; read the graph with `directed` or `undirected` to match",
			space.Phrase(), net.Graph.Space.Phrase())
	}
	for e := range net.Graph.All() {
		if e.Weight > 1 && !space.Multi {
			return space, graph.Invalidf("the model has no parallel edges, but the graph has %d from %q to %q; merge them with `simple`",
				e.Weight, net.ID(int(e.From)%net.Nodes()), net.ID(int(e.To)%net.Nodes()))
		}
		if e.From == e.To && !space.Loops {
			return space, graph.Invalidf("the model has no loops, but the graph has one at %q; drop them with `no-loops`", net.ID(int(e.From)%net.Nodes()))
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
	traits := spec.Traits()
	alike := traits.LabelFree || traits.Exchangeable && spec.IDs == nil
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
