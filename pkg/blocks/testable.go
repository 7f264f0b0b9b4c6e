package blocks

import (
	"context"
	"math"
	"slices"

	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/internal/mdl"
	"github.com/graphspace/graphspace/pkg/random"
)

// crowded is the mean edges on a pair above which it matters that a simple graph
// has no parallel edges, or that a multigraph has no loops.
const crowded = 0.2

// Testable returns blocks under which a true block model holds the level.
//
// The best blocks fit a graph better than its true ones do, by a margin that a test
// of a large graph would notice. So each node whose block is in doubt draws one by
// its probability. Drawn blocks fit the graph just as well as the true ones.
//
// The description length takes every graph for a multigraph with loops. In a crowded
// graph of another space it misses blocks or invents them, so there it gets a rival.
func (m Method) Testable(ctx context.Context, p Problem) ([]uint32, error) {
	space, density := p.Graph.Space, float64(p.Graph.Edges())/pairsOf(p)
	if m.likelihood && !space.Multi && density > 0.5 && density < 1 {
		p.Graph = complement(p) // it has the same blocks
	}
	found, err := m.Infer(ctx, p)
	if err != nil {
		return nil, err
	}
	misjudged := space.Multi && !space.Loops && p.Sides == nil || !space.Multi && !p.DegreeCorrected
	if m.Name == methods[0].Name && density > crowded && density != 1 && misjudged && p.Count == 0 {
		rival, err := inferEM(ctx, p)
		if err != nil {
			return nil, err
		}
		if rival.Blocks = graph.Classes(rival.Blocks); lengthInSpace(p, rival.Blocks) < lengthInSpace(p, found.Blocks) {
			found = rival
		}
	}
	problem := mdl.Problem{Graph: p.Graph, Sides: p.Sides, DegreeCorrected: p.DegreeCorrected, Seed: p.Seed}
	drawn, err := mdl.Draw(ctx, problem, found.Blocks, !m.likelihood)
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

// lengthInSpace is the description length, less what it spends on graphs outside the
// space, up to a constant. With degrees, it allows only for the lack of loops, roughly.
func lengthInSpace(p Problem, blocks []uint32) float64 {
	g, count := p.Graph, slices.Max(blocks)+1
	out, in := g.Degrees()
	type totals struct{ size, out, in, both float64 }
	of := make([]totals, count)
	for u, r := range blocks {
		from, to := 1.0, 1.0
		if p.DegreeCorrected {
			from, to = float64(out[u]), float64(in[u])
		}
		of[r] = totals{of[r].size + 1, of[r].out + from, of[r].in + to, of[r].both + from*to}
	}
	nats := mdl.Length(g, blocks, p.DegreeCorrected)
	for e := range g.Contract(blocks, int(count)).All() {
		r, edges := of[e.From], float64(e.Weight)
		assumed := r.size * of[e.To].size
		pairs := int64(assumed)
		if e.From == e.To {
			if pairs = pairsWithin(int64(r.size), g.Space); !g.Space.Directed {
				assumed /= 2
			}
		}
		if !g.Space.Multi {
			nats += random.LogChoose(pairs, e.Weight) + random.LogFactorial(e.Weight) - edges*math.Log(assumed)
		} else if e.From == e.To {
			nats += edges * math.Log1p(-r.both/(r.out*r.in))
		}
	}
	return nats
}
