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

// Draw returns a partition into as many blocks, drawn near the given one from the
// posterior law of the amended length. Nodes whose block is clear keep it. If the given
// one may lie far from that law, there are more sweeps, and of all the nodes.
func Draw(ctx context.Context, p Problem, blocks []uint32, far bool) ([]uint32, error) {
	if last := slices.Max(blocks); last == 0 || last >= maxBlocks {
		return blocks, nil
	}
	s := newSearcher(ctx, p)
	s.adopt(blocks)
	s.rng = random.For(p.Seed, random.Posterior, 0)
	slices.Sort(s.order) // Gibbs sweeps need no shuffle, and read memory faster without
	d := drawer{searcher: s, amendment: newAmendment(s.state, p.Graph.Space)}
	for sweep, moved := 0, far; sweep < mostSweeps && moved; sweep++ {
		s.save(&s.before)
		d.redrawAll(s.order)
		moved = !slices.Equal(s.blockOf, s.before.blockOf) && (sweep < farSweeps || sweep*len(blocks) < 4*drawVisits)
	}
	doubtful := slices.DeleteFunc(s.order, func(u uint32) bool { return s.stopped() || d.redraw(u) })
	for range min(max(drawVisits/(len(doubtful)+1), fewestSweeps), mostSweeps) {
		d.redrawAll(doubtful)
	}
	return s.blockOf, ctx.Err()
}

type drawer struct {
	*searcher
	amendment *amendment
	costs     []float64
}

func (d *drawer) redrawAll(nodes []uint32) {
	for i, u := range nodes {
		if i%64 == 0 && d.stopped() {
			return
		}
		d.redraw(u)
	}
}

// redraw proposes a block for node u by the description length, and lets the
// amendment refuse it, by the rule of Metropolis and Hastings. Among very many
// blocks it looks only at likely ones, so the law is then a near one.
func (d *drawer) redraw(u uint32) (settled bool) {
	from, candidates := d.blockOf[u], d.used
	if d.blocks[from].size == 1 {
		return false
	}
	if d.liftNode(u); len(candidates) > manyBlocks {
		d.proposeFor([]uint32{u}, 3)
		d.offer(from)
		candidates = d.candidates
	}
	d.costs = d.costs[:0]
	for _, r := range candidates {
		cost := math.Inf(1)
		if d.blocks[r].side == d.lifted.side {
			cost = d.cost(r, cost)
		}
		d.costs = append(d.costs, cost)
	}
	chosen, rivals := choose(d.costs, &d.rng)
	to := candidates[chosen]
	if to != from && !d.amendment.accept(from, to, d.nodes[u].squares(), -math.Log(d.rng.Float64())) {
		to = from
	}
	d.deposit(to, 1)
	d.relabel(u, to)
	return rivals == 0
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
