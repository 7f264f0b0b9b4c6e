package counts

import (
	"iter"

	"github.com/graphspace/graphspace/pkg/graph"
)

// open yields the pairs that could hold an edge: those of two nodes that have ends,
// in blocks that have edges between them.
func (e *ends) open() iter.Seq[graph.Pair] {
	space, lots := e.spec.Space, e.lots()
	return func(yield func(graph.Pair) bool) {
		for _, group := range e.spec.BlockEdges {
			for i, from := range lots[group.From] {
				targets := lots[e.entering(group.To)]
				if group.From == group.To && !space.Directed {
					targets = targets[i:]
				}
				for _, to := range targets {
					if (space.Loops || from.Label != to.Label) && !yield(graph.PairOf(from.Label, to.Label)) {
						return
					}
				}
			}
		}
	}
}

// openAtMost reports whether so many pairs are open, or fewer.
func (e *ends) openAtMost(pairs int64) bool {
	for range e.open() {
		pairs--
		if pairs < 0 {
			return false
		}
	}
	return true
}

// complement returns the open pairs that a simple graph of the model leaves empty, and
// their model. That has as many graphs as this one.
func (e *ends) complement(g *graph.Graph) (*ends, *graph.Graph) {
	list, rest, spec := new(graph.EdgeList), new(graph.Graph), *e.spec
	for p := range e.open() {
		list.Singles = append(list.Singles, p)
	}
	for edge := range g.All() {
		list.Add(edge.From, edge.To, 1)
	}
	list.Build(rest, spec.Nodes, spec.Space)
	list.Reset()
	for edge := range rest.All() {
		list.Add(edge.From, edge.To, 2-edge.Weight)
	}
	list.Place(rest, spec.Nodes, spec.Space)
	spec.measure(rest, true)
	return newEnds(&spec), rest
}
