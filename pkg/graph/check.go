package graph

import (
	"errors"
	"fmt"

	"github.com/graphspace/graphspace/internal/array"
)

// ErrInvalid matches every error, in any package of this module, that the
// caller can mend by changing the input or the options.
var ErrInvalid = errors.New("invalid input")

type invalidError struct{ error }

func (e invalidError) Is(target error) bool { return target == ErrInvalid }
func (e invalidError) Unwrap() error        { return e.error }

// Invalidf is fmt.Errorf for an error that matches ErrInvalid.
func Invalidf(format string, args ...any) error {
	return invalidError{fmt.Errorf(format, args...)}
}

// Check reports whether the arrays are a graph of its space, within the limits.
// Call it on any graph that came from outside.
func (g *Graph) Check() error {
	if err := g.checkShape(); err != nil {
		return err
	}
	n := uint32(g.Nodes())
	var total int64
	for e := range g.All() {
		switch {
		case e.To >= n:
			return Invalidf("node %d has an edge to node %d, but there are only %d nodes", e.From, e.To, n)
		case !g.Space.Directed && e.To < e.From:
			return Invalidf("the undirected pair (%d, %d) must be stored under its smaller node", e.From, e.To)
		case !g.Space.Loops && e.To == e.From:
			return Invalidf("node %d has a loop, which the space (%v) does not allow", e.From, g.Space)
		case e.Weight < 1 || e.Weight > MaxEdges-total:
			return Invalidf("the pair (%d, %d) has weight %d; weights must be 1 or more, and at most %d in all",
				e.From, e.To, e.Weight, int64(MaxEdges))
		case !g.Space.Multi && e.Weight > 1:
			return Invalidf("the pair (%d, %d) has %d edges, which the space (%v) does not allow", e.From, e.To, e.Weight, g.Space)
		}
		total += e.Weight
	}
	return g.checkDistinct()
}

func (g *Graph) checkDistinct() error {
	var lastRow []uint32 // only rows out of order need it
	for u := range g.Nodes() {
		row, rising := g.Row(u), 1
		for rising < len(row) && row[rising-1] < row[rising] {
			rising++
		}
		if rising >= len(row) {
			continue
		}
		if lastRow == nil {
			lastRow = array.Make[uint32](g.Nodes())
		}
		for _, v := range row {
			if int(lastRow[v]) == u+1 {
				return Invalidf("the pair (%d, %d) is stored twice; store it once, with a weight", u, v)
			}
			lastRow[v] = uint32(u + 1)
		}
	}
	return nil
}

func (g *Graph) checkShape() error {
	switch n := g.Nodes(); {
	case n > MaxNodes || g.Pairs() > MaxPairs:
		return Invalidf("%d nodes and %d pairs is over the limit of %d and %d", n, g.Pairs(), MaxNodes, MaxPairs)
	case len(g.Offsets) == 0 || g.Offsets[0] != 0 || int(g.Offsets[n]) != g.Pairs():
		return Invalidf("the row offsets must run from 0 to the number of targets, %d", g.Pairs())
	case len(g.Weights) != 0 && len(g.Weights) != g.Pairs():
		return Invalidf("there are %d weights for %d pairs", len(g.Weights), g.Pairs())
	}
	for u := range g.Nodes() {
		if g.Offsets[u] > g.Offsets[u+1] {
			return Invalidf("the row of node %d ends before it starts", u)
		}
	}
	return nil
}

// Check reports whether the graph is sound, and the network's other parts agree with it.
func (n *Network) Check() error {
	if n == nil || n.Graph == nil {
		return Invalidf("there is no graph")
	}
	if err := n.Graph.Check(); err != nil {
		return err
	}
	if n.Timeline != nil {
		if err := n.Graph.CheckStack(n.Timeline.Snapshots); err != nil {
			return err
		}
	}
	nodes := n.Nodes()
	if n.IDs != nil && len(n.IDs) != nodes || n.Sides != nil && len(n.Sides) != nodes {
		return Invalidf("the graph has %d nodes, but there are %d ids and %d sides; give one for each node, or none", nodes, len(n.IDs), len(n.Sides))
	}
	for _, a := range n.Attributes {
		if len(a.Values) != nodes {
			return Invalidf("the attribute %q has %d values for %d nodes; give one for each node", a.Name, len(a.Values), nodes)
		}
	}
	if n.Distances != nil {
		return n.Distances.check(nodes)
	}
	return nil
}
