package gof

import (
	"slices"

	"github.com/graphspace/graphspace/pkg/graph"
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

// addCovariates adds what the model's fit reads besides the edges.
func (r *Request) addCovariates(net *graph.Network) error {
	family, err := r.Settings.Family()
	if err != nil {
		return err
	}
	if !family.Counted {
		if err := net.Check(); err != nil {
			return err
		}
		r.Input.Distances = net.Distances
	}
	names, err := family.Check(net, r.Input.Blocks != nil, r.Settings.Fitting)
	for _, attribute := range net.Attributes {
		if slices.Contains(names, attribute.Name) {
			r.Input.Attributes = append(r.Input.Attributes, attribute)
		}
	}
	return err
}
