package blocks

import (
	"context"

	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/internal/mdl"
)

// Testable returns blocks under which a true block model holds the level.
//
// The best blocks fit a graph better than its true ones do, by a margin that a test
// of a large graph would notice. So each node whose block is in doubt draws one by
// its probability. Drawn blocks fit the graph just as well as the true ones.
//
// The description length misses blocks that are dense, or many and small, and invents
// heavy ones. A test would notice that too, so the search's blocks are refined first.
// It also misses faint ones, which are looked for if misfit, a rough test's largest z, is high.
func (m Method) Testable(ctx context.Context, p Problem, misfit func(blocks []uint32) (float64, error)) ([]uint32, error) {
	space, density := p.Graph.Space, float64(p.Graph.Edges())/pairsOf(p)
	if m.likelihood && !space.Multi && density > 0.5 && density < 1 {
		p.Graph = complement(p) // it has the same blocks
	}
	found, err := m.Infer(ctx, p)
	if err != nil {
		return nil, err
	}
	choosing := m.Name == methods[0].Name && p.Count == 0
	if choosing {
		if found.Blocks, err = mdl.Refine(ctx, mdl.Problem(p), found.Blocks); err != nil {
			return nil, err
		}
	}
	drawn, err := mdl.Draw(ctx, mdl.Problem(p), graph.Classes(found.Blocks), !m.likelihood)
	if err == nil && choosing {
		drawn, err = mdl.Finer(ctx, mdl.Problem(p), graph.Classes(drawn), func(blocks []uint32) (float64, error) { return misfit(graph.Classes(blocks)) })
	}
	return graph.Classes(drawn), err
}

// pairsOf returns how many pairs can hold an edge.
func pairsOf(p Problem) float64 {
	n := int64(p.Graph.Nodes())
	if p.Sides == nil {
		return float64(pairsWithin(n, p.Graph.Space))
	}
	var second int64
	for _, side := range p.Sides {
		second += int64(side)
	}
	if p.Graph.Space.Directed {
		return float64(2 * second * (n - second))
	}
	return float64(second * (n - second))
}

func pairsWithin(n int64, space graph.Space) int64 {
	pairs := n * (n - 1)
	if !space.Directed {
		pairs /= 2
	}
	if space.Loops {
		pairs += n
	}
	return pairs
}

// complement returns the simple graph with an edge on just those pairs that have none.
func complement(p Problem) *graph.Graph {
	g, space := p.Graph, p.Graph.Space
	h := &graph.Graph{Space: space, Offsets: make([]uint32, 1, g.Nodes()+1)}
	for u := range g.Nodes() {
		row := g.Row(u)
		for v := range g.Nodes() {
			if len(row) > 0 && int(row[0]) == v {
				row = row[1:]
			} else if (u < v || u > v && space.Directed || u == v && space.Loops) && (p.Sides == nil || p.Sides[u] != p.Sides[v]) {
				h.Targets = append(h.Targets, uint32(v))
			}
		}
		h.Offsets = append(h.Offsets, uint32(len(h.Targets)))
	}
	return h
}
