package model

import (
	"github.com/graphspace/graphspace/pkg/graph"
)

// Needs checks at little cost that the family can be fitted to the network with
// these options. It returns the attributes that the fit will read.
func Needs(f Family, net *graph.Network, opts Options) (attributes []string, err error) {
	if _, unheeded := opts.For(f); unheeded != nil {
		return nil, graph.Invalidf("%s has no use for --%s; leave it out", f.Name, unheeded[0])
	}
	if err := checkTime(f, net.Timeline); err != nil || f.Needs == nil {
		return nil, err
	}
	return f.Needs(net, opts)
}

func checkTime(f Family, timeline *graph.Timeline) error {
	switch {
	case f.Temporal && timeline == nil:
		return graph.Invalidf("%s needs snapshots: a time column, and --window to cut it", f.Name)
	case f.Temporal && timeline.Snapshots < 2:
		return graph.Invalidf("%s needs two snapshots or more, and there is %d; use a shorter --window", f.Name, timeline.Snapshots)
	case !f.Temporal && timeline != nil:
		return graph.Invalidf("%s describes one graph, not snapshots; leave --window out, or use dynamic-sbm or stergm", f.Name)
	}
	return nil
}
