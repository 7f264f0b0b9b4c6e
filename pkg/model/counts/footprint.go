package counts

import (
	"github.com/graphspace/graphspace/internal/ensemble"
	"github.com/graphspace/graphspace/pkg/graph"
)

// footprint adds the nodes to a sampler's bytes, which are those of a list of pairs if 0.
func (s *fixed) footprint(maxPairs, bytes int64) ensemble.Footprint {
	pairs := maxPairs
	if s.Blocks != nil {
		pairs = min(pairs, s.partition().confine(s.BlockEdges))
	}
	if bytes == 0 {
		bytes = ensemble.ListBytes(s.Space, pairs, s.edges())
	}
	rows := len(s.BlockEdges)
	if s.Start != nil {
		rows += s.Start.Pairs()
	}
	return ensemble.Footprint{Pairs: pairs, Bytes: bytes + 4*int64(s.Nodes), Rows: int64(rows)}
}

func (m *blockModel) Footprint() ensemble.Footprint { return m.spec.footprint(m.MaxPairs(), 0) }

// footprintAt takes the bytes for each edge, of a sampler that handles each on its own.
func (e *ends) footprintAt(perEdge int64) ensemble.Footprint {
	if !e.spec.Space.Multi || e.heavy() {
		perEdge = 0
	}
	f := e.spec.footprint(e.MaxPairs(), perEdge*e.spec.edges())
	f.Bytes += 24 * int64(e.spec.Nodes)
	f.Scoring = f.Bytes
	return f
}

func (m *matching) Footprint() ensemble.Footprint { return m.footprintAt(36) }

func (m *configuration) Footprint() ensemble.Footprint {
	f := m.footprintAt(20)
	if !m.heavy() {
		f.Scoring = 8 * m.stubCount
	}
	return f
}

func (c *chain) Footprint() ensemble.Footprint {
	switch {
	case c.Walk == stationary{}: // it copies the one graph
		return c.spec.footprint(c.MaxPairs(), 4*int64(c.start.Pairs())+8*int64(len(c.start.Weights)))
	case c.spec.Blocks == nil:
		return c.footprintAt(24)
	}
	return c.footprintAt(36)
}

// confine bounds the pairs that the edges between blocks can take. It counts all the
// ordered pairs of a block.
func (p partition) confine(blockEdges []graph.Edge) (pairs int64) {
	for _, e := range blockEdges {
		pairs += min(e.Weight, int64(p.size(e.From))*int64(p.size(e.To)))
	}
	return pairs
}
