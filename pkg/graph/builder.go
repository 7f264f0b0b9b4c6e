package graph

// Builder is New for edges that come one at a time. It holds an edge of weight 1
// in half the memory. The zero value is ready.
type Builder struct {
	list    EdgeList
	added   int
	total   int64
	named   int // one more than the largest node
	namedBy int // the first edge that has that node
}

// Add refuses a weight that is out of bounds.
func (b *Builder) Add(e Edge) error {
	if e.Weight < 0 || e.Weight > MaxEdges-b.total {
		return Invalidf("edge %d has weight %d; weights must be 0 or more, and at most %d in all", b.added, e.Weight, int64(MaxEdges))
	}
	if largest := int(max(e.From, e.To)); largest >= b.named {
		b.named, b.namedBy = largest+1, b.added
	}
	b.list.Add(e.From, e.To, e.Weight)
	b.added, b.total = b.added+1, b.total+e.Weight
	return nil
}

// Graph returns the sorted graph, and leaves the builder empty.
func (b *Builder) Graph(nodes int, space Space) (*Graph, error) {
	switch {
	case nodes < 0 || nodes > MaxNodes:
		return nil, Invalidf("%d nodes is outside the limit of %d", nodes, MaxNodes)
	case b.named > nodes:
		return nil, Invalidf("edge %d names node %d, but there are only %d nodes", b.namedBy, b.named-1, nodes)
	}
	g := new(Graph)
	b.list.Build(g, nodes, space)
	*b = Builder{}
	g.Sort()
	if err := g.Check(); err != nil {
		return nil, err
	}
	return g, nil
}
