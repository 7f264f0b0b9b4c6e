package model

import (
	"cmp"

	"github.com/graphspace/graphspace/pkg/graph"
)

// Footprint is the size of a model's samples.
type Footprint struct {
	Pairs   int64 // MaxPairs, or less where blocks confine the edges
	Bytes   int64 // about what one sampler needs, with its sample
	Scoring int64 // the same for a Scorer that is asked for no sample
}

// FootprintOf estimates the footprint of the spec's model.
func FootprintOf(spec *Spec, m Model) Footprint {
	nodes, pairs, edges := int64(spec.Size()), m.MaxPairs(), spec.Edges()
	if spec.Blocks != nil {
		pairs = min(pairs, spec.partition().confine(spec.BlockEdges))
	}
	var bytes, scoring int64
	_, shuffled := m.(*configuration)
	chain, swept := m.(*Chain)
	if swept && chain.walk == (standing{}) { // it copies the one graph
		return Footprint{Pairs: pairs, Bytes: 4*(nodes+int64(chain.start.Pairs())) + 8*int64(len(chain.start.Weights))}
	}
	stubs := spec.OutDegrees != nil && !heavy(edges, m.MaxPairs()) // each edge is handled on its own
	switch {
	case !spec.Space.Multi:
		bytes = 12 * pairs // 8 in a list, and 4 in the graph
	case stubs && shuffled:
		bytes, scoring = 20*edges, 8*edges
	case stubs && swept && spec.Blocks == nil:
		bytes = 24 * edges
	case stubs:
		bytes = 36 * edges
	case edges > 2*pairs:
		bytes = 36 * pairs // a weight takes 8 in the graph, and up to 16 on its way there
	default:
		bytes = 20 * pairs
	}
	if spec.OutDegrees != nil {
		bytes += 24 * nodes
		scoring = cmp.Or(scoring, bytes)
	}
	return Footprint{pairs, bytes + 4*nodes, scoring}
}

// confine bounds the pairs that the edges between blocks can take. It counts all the
// ordered pairs of a block.
func (p partition) confine(blockEdges []graph.Edge) (pairs int64) {
	for _, e := range blockEdges {
		pairs += min(e.Weight, int64(p.size(e.From))*int64(p.size(e.To)))
	}
	return pairs
}

func checkPairs(pairs int64) error {
	if pairs > graph.MaxPairs {
		return graph.Invalidf("a sample of this model could have %d distinct pairs, over the limit of %d; "+
			"scale the weights down, or ignore them with `simple`", pairs, graph.MaxPairs)
	}
	return nil
}
