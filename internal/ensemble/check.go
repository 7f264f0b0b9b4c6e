package ensemble

import (
	"slices"

	"github.com/graphspace/graphspace/pkg/graph"
)

// Check checks at little cost that the family can be fitted to the network with these
// options, and with given blocks or none. It returns the attributes that the fit will read.
func (f Family) Check(net *graph.Network, givenBlocks bool, opts Options) (attributes []string, err error) {
	if _, unheeded := opts.For(f); unheeded != nil {
		return nil, graph.Invalidf("%s has no use for `%s`; leave it out", f.Name, unheeded[0])
	}
	if err := checkTime(f, net.Timeline); err != nil || f.Needs == nil {
		return nil, err
	}
	if f.Blocks && givenBlocks && (opts.BlockCount != 0 || opts.Infer != "") {
		return nil, graph.Invalidf("`blocks` gives the blocks, while `block-count` and `infer` are for finding them; leave one or the other out")
	}
	attributes, err = f.Needs(net, opts)
	if err == nil && (f.OneWay == nil || !f.OneWay(opts)) && oneWay(net) {
		return nil, graph.Invalidf("every arc runs from one side to the other, and %s would send half of its own back; read the network with `undirected`", f.Name)
	}
	return attributes, err
}

func oneWay(net *graph.Network) bool {
	var leaves [2]bool
	for u := 0; net.Sides != nil && net.Graph.Space.Directed && u < net.Graph.Nodes(); u++ {
		if len(net.Graph.Row(u)) > 0 {
			leaves[net.Sides[u%len(net.Sides)]&1] = true
		}
	}
	return leaves[0] != leaves[1]
}

func checkTime(f Family, timeline *graph.Timeline) error {
	switch {
	case f.Temporal && timeline == nil:
		return graph.Invalidf("%s needs snapshots: a time column, and `window` to cut it", f.Name)
	case f.Temporal && timeline.Snapshots < 2:
		return graph.Invalidf("%s needs two snapshots or more, and there is %d; use a shorter `window`", f.Name, timeline.Snapshots)
	case !f.Temporal && timeline != nil:
		return graph.Invalidf("%s describes one graph, not snapshots; leave `window` out, or use dynamic-sbm or stergm", f.Name)
	}
	return nil
}

// WrongLength is the error for a list that should have an entry for each node.
func (f Frame) WrongLength(field string, n int) error {
	return graph.Invalidf("%s has %d entries for %d nodes; give one for each node", field, n, f.Nodes)
}

// CheckPairs refuses a model whose samples could have too many distinct pairs.
func CheckPairs(pairs int64) error {
	if pairs > graph.MaxPairs {
		return graph.Invalidf("a sample of this model could have %d distinct pairs, over the limit of %d; "+
			"scale the weights down, or ignore them with `simple`", pairs, graph.MaxPairs)
	}
	return nil
}

// Check reports whether the frame's parts agree with each other.
func (f Frame) Check() error {
	switch t := f.Timeline; {
	case f.Nodes < 1 || f.Nodes > graph.MaxNodes:
		return graph.Invalidf("a model needs from 1 to %d nodes, not %d", graph.MaxNodes, f.Nodes)
	case f.IDs != nil && len(f.IDs) != f.Nodes:
		return f.WrongLength("nodes", len(f.IDs))
	case f.Sides != nil && len(f.Sides) != f.Nodes:
		return f.WrongLength("sides", len(f.Sides))
	case f.Sides != nil && (slices.Min(f.Sides) != 0 || slices.Max(f.Sides) != 1):
		return graph.Invalidf("each node's side must be 0 or 1, and both sides must have nodes")
	case t != nil && (t.Snapshots < 2 || t.Snapshots > graph.MaxNodes/f.Nodes):
		return graph.Invalidf("with %d nodes there can be from 2 to %d snapshots, not %d", f.Nodes, graph.MaxNodes/f.Nodes, t.Snapshots)
	case t != nil && !(t.Window > 0):
		return graph.Invalidf("the window must be longer than 0, not %g", t.Window)
	}
	for u, class := range graph.Classes(f.IDs) {
		if int(class) != u {
			return graph.Invalidf("the node %q is listed twice", f.IDs[u])
		}
	}
	return nil
}
