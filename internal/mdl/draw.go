package mdl

import (
	"context"
	"math"
	"slices"

	"github.com/graphspace/graphspace/internal/random"
)

const (
	// A draw takes about so many visits to nodes, within these bounds on its sweeps.
	drawVisits, fewestSweeps, mostSweeps = 5000, 10, 300
	// A start that may lie far from the posterior first gets so many more, of all the nodes.
	farVisits, farSweeps = 60_000, 30
	// drawCutoff is the lead, in nats, of a block that its node would all but never leave.
	drawCutoff = 12
)

// Drawn is a partition from the posterior law.
type Drawn struct {
	Blocks []uint32
	// Doubtful counts the nodes that might have been in another block.
	Doubtful int
	// Evidence estimates the logarithm of the posterior mass around the partition, up to a constant of
	// the graph: the nodes' entropies, less the amended length. Only a draw from far has it.
	Evidence float64
}

// Draw returns a partition into as many blocks, drawn near the given one from the
// posterior law of the amended length. Nodes whose block is clear keep it. If the given
// one may lie far from that law, there are more sweeps, and of all the nodes.
func Draw(ctx context.Context, p Problem, blocks []uint32, far bool) (Drawn, error) {
	if last := slices.Max(blocks); last == 0 || last >= maxBlocks {
		return Drawn{Blocks: blocks}, nil
	}
	// From far, a histogram of degrees costs each block so much that faint ones would give way to classes of equal degree.
	s := newSearcher(ctx, p, far)
	s.reserve(int(slices.Max(blocks)) + 1)
	if far { // the evidence needs the length from the coarsest partition
		for u, r := range blocks {
			s.move(uint32(u), r)
		}
	} else {
		s.restore(&checkpoint{blockOf: blocks})
	}
	s.rng = random.For(p.Seed, random.Posterior, 0)
	slices.Sort(s.order) // Gibbs sweeps need no shuffle, and read memory faster without
	d := gibbs{searcher: s, amendment: newAmendment(s.state, p.Graph.Space), temperature: 1}
	d.amendment.planted = p.Sides == nil
	var drawn Drawn
	if far {
		drawn.Evidence = d.burnIn(min(max(farVisits/len(blocks), farSweeps), mostSweeps))
	}
	doubtful := slices.DeleteFunc(s.order, func(u uint32) bool { return s.stopped() || d.redraw(u) })
	for range min(max(drawVisits/(len(doubtful)+1), fewestSweeps), mostSweeps) {
		d.redrawAll(doubtful)
	}
	drawn.Blocks, drawn.Doubtful = s.blockOf, len(doubtful)
	return drawn, ctx.Err()
}

type gibbs struct {
	*searcher
	amendment   *amendment
	temperature float64
	entropy     float64 // of the choices that nodes have had
}

// burnIn sweeps over all nodes, and returns the mean evidence in the second half of the sweeps.
// It stops early if no node moves.
func (d *gibbs) burnIn(sweeps int) (evidence float64) {
	for sweep := range sweeps {
		d.save(&d.before)
		d.entropy = 0
		d.redrawAll(d.order)
		if slices.Equal(d.blockOf, d.before.blockOf) {
			return d.entropy - d.amendment.recount()
		} else if sweep >= sweeps/2 {
			evidence += (d.entropy - d.amendment.recount()) / float64(sweeps-sweeps/2)
		}
	}
	return evidence
}

func (d *gibbs) redrawAll(nodes []uint32) {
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
func (d *gibbs) redraw(u uint32) (settled bool) {
	from, candidates := d.blockOf[u], d.used
	if d.blocks[from].size == 1 {
		return false
	}
	d.removeNode(u)
	if len(candidates) > manyBlocks {
		d.proposeFor([]uint32{u}, 3)
		d.offer(from)
		candidates = d.candidates
	}
	d.options = d.options[:0]
	stay, least := 0.0, math.Inf(1)
	for _, r := range candidates {
		if d.blocks[r].side == d.moving.side {
			cost := d.cost(r, math.Inf(1))
			d.options, least = append(d.options, option{r, cost}), min(least, cost)
			if r == from {
				stay = cost
			}
		}
	}
	chosen, choices, total, energy := d.choose(least, d.temperature, drawCutoff)
	d.entropy += math.Log(total) + energy
	if chosen.block != from && !d.amendment.accept(from, chosen.block, d.nodes[u].wedges(), d.temperature*d.rng.Exponential()) {
		chosen = option{from, stay}
	}
	d.length += chosen.cost - stay
	d.addGroup(chosen.block, 1)
	d.relabel(u, chosen.block)
	return choices == 1
}
