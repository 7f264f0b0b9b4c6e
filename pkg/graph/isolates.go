package graph

// WithoutIsolates returns the network of the nodes that have an edge in some
// snapshot. Unless it has snapshots it is bare, since it could show no others.
func (n *Network) WithoutIsolates() *Network {
	nodes := uint32(n.Nodes())
	linked := make([]bool, nodes)
	for e := range n.Graph.All() {
		linked[e.From%nodes], linked[e.To%nodes] = true, true
	}
	kept := *n
	kept.IDs, kept.Sides, kept.Attributes, kept.Bare = nil, filter(n.Sides, linked), nil, n.Timeline == nil
	number, renamed := make([]uint32, n.Graph.Nodes()), n.IDs != nil
	for u, keep := range linked {
		if keep {
			number[u], renamed = uint32(len(kept.IDs)), renamed || u != len(kept.IDs)
			kept.IDs = append(kept.IDs, n.ID(u))
		}
	}
	size := len(kept.IDs)
	if !renamed {
		kept.IDs = nil
	}
	for u := int(nodes); u < len(number); u++ {
		number[u] = number[u-int(nodes)] + uint32(size)
	}
	kept.Graph = n.Graph.Relabel(number, size*n.Timeline.Len())
	for _, a := range n.Attributes {
		a.Values = filter(a.Values, linked)
		kept.Attributes = append(kept.Attributes, a)
	}
	if n.Distances != nil {
		kept.Distances = new(Distances)
		for i, p := range n.Distances.Pairs {
			if linked[p.From()] && linked[p.To()] {
				kept.Distances.Pairs = append(kept.Distances.Pairs, PairOf(number[p.From()], number[p.To()]))
				kept.Distances.Values = append(kept.Distances.Values, n.Distances.Values[i])
			}
		}
	}
	return &kept
}

func filter[T any](values []T, keep []bool) (kept []T) {
	for i, value := range values {
		if keep[i] {
			kept = append(kept, value)
		}
	}
	return kept
}
