package counts

import (
	"github.com/graphspace/graphspace/internal/ensemble"
	"github.com/graphspace/graphspace/internal/random"
	"github.com/graphspace/graphspace/pkg/graph"
)

// looplessBlocks walks among multigraphs with blocks and without loops. Only an
// edge within a block can be a loop, so the blocks are independent. Each is a
// configuration model of its own, with one more node that stands for all the
// others. The ends that it joins to that node are then matched freely across
// blocks. Unlike swaps of two edges, this reaches every graph of the model.
type looplessBlocks struct {
	*ends
	inner   []*loopless    // by block; nil if it has no edges within
	between *ends          // the model without those edges
	members [][]random.Lot // by class: all its ends
}

func newLooplessBlocks(e *ends) *looplessBlocks {
	l := &looplessBlocks{ends: e, inner: make([]*loopless, e.blocks()), members: e.lots()}
	between, boost := *e.spec, boostFor(e)
	between.BlockEdges = nil
	for _, group := range e.spec.BlockEdges {
		if group.From == group.To {
			l.inner[group.From] = newLoopless(newEnds(e.blockAlone(group)), boost)
		} else {
			between.BlockEdges = append(between.BlockEdges, group)
		}
	}
	l.between = newEnds(&between)
	return l
}

// blockAlone returns the model of one block, given its edges within. Its nodes go by rank.
func (e *ends) blockAlone(within graph.Edge) *fixed {
	r := within.From
	spec := &fixed{Frame: ensemble.Frame{Space: e.spec.Space, Nodes: int(e.size(r)) + 1}}
	for u := range e.nodes(int(r)) {
		spec.OutDegrees, spec.InDegrees = append(spec.OutDegrees, e.spec.OutDegrees[u]), append(spec.InDegrees, e.spec.InDegrees[u])
	}
	leaving, entering := e.totals[r]-within.Weight, e.totals[e.entering(r)]-within.Weight
	edges := within.Weight + leaving + entering
	if !spec.Space.Directed {
		leaving -= within.Weight
		entering, edges = leaving, within.Weight+leaving
	}
	spec.OutDegrees, spec.InDegrees = append(spec.OutDegrees, entering), append(spec.InDegrees, leaving)
	spec.BlockEdges = []graph.Edge{{Weight: edges}}
	return spec
}

func (l *looplessBlocks) From(g *graph.Graph) ensemble.Sampler {
	place := make([]uint32, l.spec.Nodes) // within its block
	for rank := range uint32(l.spec.Nodes) {
		u := l.node(rank)
		place[u] = rank - l.starts[l.block(u)]
	}
	lists := make([]graph.EdgeList, l.blocks())
	for e := range l.edges(g) {
		if e.from == e.to {
			lists[e.from].Add(place[e.From], place[e.To], e.Weight)
			continue
		}
		lists[e.from].Add(place[e.From], l.size(e.from), e.Weight)
		lists[e.to].Add(l.size(e.to), place[e.To], e.Weight)
	}
	w := &looplessBlocksWalker{looplessBlocks: l, legs: make([]ensemble.Sampler, l.blocks()), outward: make([][]random.Lot, len(l.members))}
	scratch := new(stubScratch)
	for r, inner := range l.inner {
		if inner != nil {
			start := new(graph.Graph)
			lists[r].Build(start, inner.spec.Nodes, l.spec.Space)
			w.legs[r] = inner.from(start, scratch)
		}
	}
	w.matcher = matcherFor(l.between, l.heavy())()
	return w
}

type looplessBlocksWalker struct {
	*looplessBlocks
	legs    []ensemble.Sampler
	alone   graph.Graph
	outward [][]random.Lot // by class: its ends of edges between blocks
	matcher endMatcher
	list    graph.EdgeList
}

func (w *looplessBlocksWalker) Sample(dst *graph.Graph, rng *random.Stream) {
	w.list.Reset()
	for r, leg := range w.legs {
		leaving, entering := &w.outward[r], &w.outward[w.entering(uint32(r))]
		if leg == nil {
			*leaving, *entering = w.members[r], w.members[w.entering(uint32(r))]
			continue
		}
		*leaving, *entering = (*leaving)[:0], (*entering)[:0]
		leg.Sample(&w.alone, rng)
		first, others := w.starts[r], w.size(uint32(r))
		for e := range w.alone.All() {
			switch others {
			case e.To:
				*leaving = append(*leaving, random.Lot{Label: w.node(first + e.From), Count: e.Weight})
			case e.From:
				*entering = append(*entering, random.Lot{Label: w.node(first + e.To), Count: e.Weight})
			default:
				w.list.Add(w.node(first+e.From), w.node(first+e.To), e.Weight)
			}
		}
	}
	w.matcher.match(&w.list, w.outward, rng)
	w.list.Build(dst, w.spec.Nodes, w.spec.Space)
}
