package mdl

import (
	"context"
	"math"
	"slices"

	"github.com/graphspace/graphspace/pkg/random"
)

const (
	// A draw takes about so many visits to nodes, within these bounds on its sweeps.
	drawVisits, fewestSweeps, mostSweeps = 5000, 10, 300
	farSweeps                            = 30
	// sure is the lead, in nats, of a block that its node would all but never leave.
	sure = 12
)

// Draw returns a partition into as many blocks, drawn from the posterior law near
// the given one by Gibbs sampling. Nodes whose block is clear keep it. If the given
// one may lie far from that law, there are more sweeps, and of all the nodes.
func Draw(ctx context.Context, p Problem, blocks []uint32, far bool) ([]uint32, error) {
	count := int(slices.Max(blocks)) + 1
	if count == 1 || count > maxBlocks {
		return blocks, nil
	}
	s := newState(newNetwork(p))
	s.adopt(blocks)
	doubtful := make([]uint32, len(blocks))
	for u := range blocks {
		doubtful[u] = uint32(u)
	}
	rng, amendment, costs := random.For(p.Seed, random.Posterior, 0), newAmendment(s, p.Graph.Space), make([]float64, count)
	redraw := func(u uint32) (settled bool) {
		if s.blocks[s.blockOf[u]].size == 1 {
			return false
		}
		s.liftNode(u)
		for r := range costs {
			if costs[r] = math.Inf(1); s.blocks[r].side == s.lifted.side {
				costs[r] = s.cost(uint32(r), math.Inf(1))
			}
		}
		r, rivals := choose(costs, &rng)
		if from := s.blockOf[u]; r != from && !amendment.accept(from, r, s.nodes[u].squares(), -math.Log(rng.Float64())) {
			r = from
		}
		s.deposit(r, 1)
		s.relabel(u, r)
		return rivals == 0
	}
	for sweep, moved := 0, far; sweep < mostSweeps && moved && ctx.Err() == nil; sweep++ {
		moved = false
		for _, u := range doubtful {
			from := s.blockOf[u]
			redraw(u)
			moved = moved || s.blockOf[u] != from
		}
		moved = moved && (sweep < farSweeps || sweep*len(doubtful) < 4*drawVisits)
	}
	doubtful = slices.DeleteFunc(doubtful, func(u uint32) bool { return ctx.Err() != nil || redraw(u) })
	for sweeps := min(max(drawVisits/(len(doubtful)+1), fewestSweeps), mostSweeps); sweeps > 0 && ctx.Err() == nil; sweeps-- {
		for _, u := range doubtful {
			redraw(u)
		}
	}
	return s.blockOf, ctx.Err()
}

// choose draws i with weight exp(−costs[i]), and counts the other choices that had a chance.
func choose(costs []float64, rng *random.Stream) (chosen uint32, rivals int) {
	least, total := slices.Min(costs), 0.0
	for i, cost := range costs {
		if cost-least < sure {
			weight := math.Exp(least - cost)
			if total, rivals = total+weight, rivals+1; rng.Float64()*total <= weight {
				chosen = uint32(i)
			}
		}
	}
	return chosen, rivals - 1
}

