package model

import (
	"slices"

	"github.com/graphspace/graphspace/pkg/graph"
)

// Check reports whether the spec's parts agree with each other. Whether a graph
// can have its counts is left to New.
func (s *Spec) Check() error {
	family, err := Lookup(s.Name)
	if err != nil {
		return err
	}
	checks := []func() error{s.checkNodes, s.checkSides, s.checkTimeline, s.checkBlocks, s.checkBlockEdges, s.checkDegrees, s.checkStart}
	if family.Fit != nil || s.Estimate != nil {
		checks = []func() error{s.checkNodes, s.checkSides, s.checkTimeline, s.checkEstimate}
	}
	for _, check := range checks {
		if err := check(); err != nil {
			return err
		}
	}
	return nil
}

func (s *Spec) checkNodes() error {
	if s.Nodes < 1 || s.Nodes > graph.MaxNodes {
		return graph.Invalidf("a model needs from 1 to %d nodes, not %d", graph.MaxNodes, s.Nodes)
	}
	if s.IDs != nil && len(s.IDs) != s.Nodes {
		return s.wrongLength("nodes", len(s.IDs))
	}
	for u, class := range graph.Classes(s.IDs) {
		if int(class) != u {
			return graph.Invalidf("the node %q is listed twice", s.ID(u))
		}
	}
	return nil
}

func (s *Spec) wrongLength(field string, n int) error {
	return graph.Invalidf("%s has %d entries for %d nodes; give one for each node", field, n, s.Nodes)
}

func (s *Spec) checkSides() error {
	switch {
	case s.Sides == nil:
		return nil
	case len(s.Sides) != s.Nodes:
		return s.wrongLength("sides", len(s.Sides))
	case s.Nodes == 0 || slices.Min(s.Sides) != 0 || slices.Max(s.Sides) != 1:
		return graph.Invalidf("each node's side must be 0 or 1, and both sides must have nodes")
	}
	return nil
}

func (s *Spec) checkTimeline() error {
	switch t := s.Timeline; {
	case s.Family().Temporal != (t != nil):
		return graph.Invalidf(`dynamic-sbm and stergm, and no other model, need "snapshots"`)
	case t != nil && (t.Snapshots < 2 || t.Snapshots > graph.MaxNodes/s.Nodes):
		return graph.Invalidf("with %d nodes there can be from 2 to %d snapshots, not %d", s.Nodes, graph.MaxNodes/s.Nodes, t.Snapshots)
	case t != nil && !(t.Window > 0):
		return graph.Invalidf("the window must be longer than 0, not %g", t.Window)
	}
	return nil
}

func (s *Spec) checkEstimate() error {
	switch family := s.Family(); {
	case family.Fit == nil:
		return graph.Invalidf(`%s has no "parameters"; leave them out`, s.Name)
	case s.Estimate == nil || s.Blocks != nil || s.BlockEdges != nil || s.OutDegrees != nil || s.InDegrees != nil || s.Start != nil:
		return graph.Invalidf(`%s needs "parameters", and no blocks, degrees, counts or start beside them`, s.Name)
	case family.DropsLoops && s.Space.Loops:
		return graph.Invalidf(`%s does not describe loops; set "loops" to false`, s.Name)
	}
	return s.Estimate.Check(s.Frame())
}

func (s *Spec) checkBlocks() error {
	switch {
	case !s.Family().Blocks && s.Blocks != nil:
		return graph.Invalidf("%s has no blocks; leave them out, or use sbm or dcsbm", s.Name)
	case !s.Family().Blocks:
		return nil
	case len(s.Blocks) != s.Nodes:
		return s.wrongLength("blocks", len(s.Blocks))
	case int(slices.Max(s.Blocks)) >= s.Nodes:
		return graph.Invalidf("block %d is too high for %d nodes; number the blocks from 0, without gaps", slices.Max(s.Blocks), s.Nodes)
	}
	return nil
}

func (s *Spec) checkBlockEdges() error {
	p := s.partition()
	sides := make([]uint8, p.blocks())
	for r := range uint32(p.blocks()) {
		if p.size(r) == 0 {
			return graph.Invalidf("block %d has no nodes; number the blocks from 0, without gaps", r)
		}
		sides[r] = s.side(int(p.node(p.starts[r])))
	}
	for u, side := range s.Sides {
		if r := p.block(uint32(u)); sides[r] != side {
			return graph.Invalidf("block %d has nodes on both sides; split it in two", r)
		}
	}
	var total int64
	for i, e := range s.BlockEdges {
		switch {
		case int(max(e.From, e.To)) >= p.blocks():
			return graph.Invalidf("there are edges for block %d, but the nodes' blocks end at %d", max(e.From, e.To), p.blocks()-1)
		case e.Weight < 1 || e.Weight > graph.MaxEdges-total:
			return graph.Invalidf("%d is not a possible number of edges; counts must be positive, and at most %d in all", e.Weight, int64(graph.MaxEdges))
		case !s.Space.Directed && e.From > e.To, i > 0 && comparePairs(s.BlockEdges[i-1], e) >= 0:
			return graph.Invalidf("the edges between blocks %d and %d are given twice or out of order", e.From, e.To)
		case s.Sides != nil && sides[e.From] == sides[e.To]:
			return graph.Invalidf("%d edges stay within one side, which a bipartite network does not allow", e.Weight)
		}
		total += e.Weight
	}
	if total == 0 {
		return graph.Invalidf("there are no edges, so there is nothing to model")
	}
	// New would refuse it too, but only after a graph has been matched to all its nodes.
	if pairs := p.confine(s.BlockEdges); s.OutDegrees == nil && pairs > 2*graph.MaxPairs+graph.MaxNodes {
		return checkPairs(pairs)
	}
	return nil
}

func (s *Spec) checkDegrees() error {
	if !s.Family().Degrees {
		if s.OutDegrees != nil || s.InDegrees != nil {
			return graph.Invalidf("%s has no degrees; leave them out, or use configuration or dcsbm", s.Name)
		}
		return nil
	}
	if !s.Space.Directed && !slices.Equal(s.OutDegrees, s.InDegrees) {
		return graph.Invalidf("in an undirected model, the out- and in-degrees must be equal")
	}
	e := newEnds(s)
	for _, degrees := range e.degrees {
		if len(degrees) != s.Nodes {
			return s.wrongLength("a list of degrees", len(degrees))
		}
	}
	for class, want := range e.totals {
		var got int64
		for u, k := range e.members(class) {
			if k < 0 || k > 2*graph.MaxEdges-got {
				return graph.Invalidf("node %q cannot have degree %d", s.ID(int(u)), k)
			}
			got += k
		}
		if got != want && s.Blocks == nil {
			return graph.Invalidf("some degrees add up to %d, but those of the edges' other ends to %d", got, want)
		} else if got != want {
			return graph.Invalidf("the degrees in block %d add up to %d, but its edges have %d such ends", class%e.blocks(), got, want)
		}
	}
	return nil
}

func (s *Spec) checkStart() error {
	if s.Start == nil {
		return nil
	}
	if err := s.Start.Check(); err != nil {
		return graph.Invalidf("start: %w", err)
	}
	if s.Start.Nodes() != s.Nodes || !s.Contains(s.Start) {
		return graph.Invalidf("the start graph lacks the model's degrees or edge counts; mend it or leave it out")
	}
	return nil
}
