package counts

import (
	"slices"

	"github.com/graphspace/graphspace/internal/ensemble"
	"github.com/graphspace/graphspace/pkg/graph"
)

// Check reports whether the counts agree with each other and the frame. Whether a graph
// can have them is left to Build.
func (e *Estimate) Check(f ensemble.Frame) error {
	if _, ok := kinds[f.Name]; !ok {
		return graph.Invalidf("%s fixes no counts, so it needs an estimate of its own kind", f.Name)
	}
	s := &fixed{f, *e}
	for _, check := range []func() error{s.checkBlocks, s.checkBlockEdges, s.checkDegrees, s.checkStart} {
		if err := check(); err != nil {
			return err
		}
	}
	return nil
}

func (s *fixed) checkBlocks() error {
	switch {
	case !kinds[s.Name].blocks && s.Blocks != nil:
		return graph.Invalidf("%s has no blocks; leave them out, or use sbm or dcsbm", s.Name)
	case !kinds[s.Name].blocks:
		return nil
	case len(s.Blocks) != s.Nodes:
		return s.WrongLength("blocks", len(s.Blocks))
	case int(slices.Max(s.Blocks)) >= s.Nodes:
		return graph.Invalidf("block %d is too high for %d nodes; number the blocks from 0, without gaps", slices.Max(s.Blocks), s.Nodes)
	}
	return nil
}

func (s *fixed) checkBlockEdges() error {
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
	// model.New would refuse it too, but only after a graph has been matched to all its nodes.
	if pairs := p.confine(s.BlockEdges); s.OutDegrees == nil && pairs > 2*graph.MaxPairs+graph.MaxNodes {
		return ensemble.CheckPairs(pairs)
	}
	return nil
}

func (s *fixed) checkDegrees() error {
	if !kinds[s.Name].degrees {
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
			return s.WrongLength("a list of degrees", len(degrees))
		}
	}
	for class, want := range e.totals {
		var got int64
		for u, k := range e.members(class) {
			if k < 0 || k > 2*graph.MaxEdges-got {
				return graph.Invalidf("node %q cannot have degree %d", (&graph.Network{IDs: s.IDs}).ID(int(u)), k)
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

func (s *fixed) checkStart() error {
	if s.Start == nil {
		return nil
	}
	if err := s.Start.Check(); err != nil {
		return graph.Invalidf("start: %w", err)
	}
	if s.Start.Nodes() != s.Nodes || s.Start.Space != s.Space || !s.Contains(s.Frame, s.Start) {
		return graph.Invalidf("the start graph lacks the model's degrees or edge counts; mend it or leave it out")
	}
	return nil
}
