package blocks

import (
	"bytes"
	"cmp"
	"context"
	"slices"

	"github.com/graphspace/graphspace/internal/mdl"
	"github.com/graphspace/graphspace/pkg/graph"
)

// Testable returns blocks under which a true block model holds the level.
//
// The best blocks fit a graph better than its true ones do, by a margin that a test
// of a large graph would notice. So each node whose block is in doubt draws one by
// its probability. Drawn blocks fit the graph just as well as the true ones.
//
// The description length misses blocks that are dense, or many and small, and invents
// heavy ones. A test would notice that too, so the search's blocks are refined first.
// Only likelihoods choose them, never the statistics that the test will compare.
func (m Method) Testable(ctx context.Context, p Problem) ([]uint32, error) {
	p, refined, err := m.refined(ctx, p, nil)
	if err != nil {
		return nil, err
	}
	drawn, err := mdl.Draw(ctx, p, refined, !m.likelihood)
	if err == nil && m.likelihood && p.Count > 0 && p.Sides == nil && 2*drawn.Doubtful > len(refined) {
		drawn, err = drawFaint(ctx, p, refined)
	}
	return graph.Classes(drawn.Blocks), err
}

// drawFaint is for a given number of blocks that leaves most nodes in doubt. The best partition
// is then no guide to where the posterior lies: it often has a few tiny blocks that fit noise. So
// chains also start from communities and from classes of degree, and the one with most evidence is kept.
func drawFaint(ctx context.Context, p Problem, best []uint32) (kept mdl.Drawn, err error) {
	communities, err := inferLeiden(ctx, p)
	if err != nil {
		return kept, err
	}
	starts := [][]uint32{best, graph.Classes(communities.Blocks)}
	if !p.DegreeCorrected {
		starts = append(starts, byDegree(p.Graph, p.Count))
	}
	for i, start := range starts {
		if int(slices.Max(start))+1 != p.Count {
			continue
		}
		drawn, err := mdl.Draw(ctx, p, start, true)
		if err != nil {
			return kept, err
		}
		if i == 0 || drawn.Evidence > kept.Evidence {
			kept = drawn
		}
	}
	return kept, nil
}

// byDegree cuts the nodes, in the order of their degrees, into so many equal blocks.
func byDegree(g *graph.Graph, count int) []uint32 {
	out, in := g.Degrees()
	order, blocks := leidenSingletons(g.Nodes()), make([]uint32, g.Nodes())
	slices.SortStableFunc(order, func(u, v uint32) int { return cmp.Compare(out[u]+in[u], out[v]+in[v]) })
	for place, u := range order {
		blocks[u] = uint32(place * count / len(order))
	}
	return blocks
}

// TestedCount returns how many blocks Testable gives, where Infer has given the best ones.
func (m Method) TestedCount(ctx context.Context, p Problem, best []uint32) (int, error) {
	_, refined, err := m.refined(ctx, p, best)
	if err != nil {
		return 0, err
	}
	return int(slices.Max(refined)) + 1, nil
}

// refined returns the blocks that a draw starts from, and the problem that it draws
// in. If best is not nil, it spares a search.
func (m Method) refined(ctx context.Context, p Problem, best []uint32) (Problem, []uint32, error) {
	space, density := p.Graph.Space, float64(p.Graph.Edges())/pairsOf(p)
	if m.likelihood && !space.Multi && density > 0.5 && density < 1 {
		p.Graph, best = complement(p), nil // it has the same blocks
	}
	if best == nil {
		found, err := m.Infer(ctx, p)
		if err != nil {
			return p, nil, err
		}
		best = found.Blocks
	}
	if m.Name != methods[0].Name || p.Count != 0 {
		return p, best, nil
	}
	refined, err := mdl.Refine(ctx, p, best)
	return p, graph.Classes(refined), err
}

// pairsOf returns how many pairs can hold an edge.
func pairsOf(p Problem) float64 {
	n, space := float64(p.Graph.Nodes()), p.Graph.Space
	pairs := n * (n - 1) / 2
	if p.Sides != nil {
		second := float64(bytes.Count(p.Sides, []byte{1}))
		pairs = second * (n - second)
	}
	if space.Directed {
		pairs *= 2
	}
	if space.Loops && p.Sides == nil {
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
