package model

import (
	"github.com/graphspace/graphspace/pkg/graph"
)

// Needs checks at little cost that the family can be fitted to the network with
// these options. It returns the attributes that the fit will read.
func Needs(f Family, net *graph.Network, opts Options) (attributes []string, err error) {
	if _, unheeded := opts.For(f); unheeded != nil {
		return nil, graph.Invalidf("%s has no use for `%s`; leave it out", f.Name, unheeded[0])
	}
	if err := checkTime(f, net.Timeline); err != nil || f.Needs == nil {
		return nil, err
	}
	if attributes, err = f.Needs(net, opts); err == nil && oneWay(net) && (f.OneWay == nil || !f.OneWay(opts)) {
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
