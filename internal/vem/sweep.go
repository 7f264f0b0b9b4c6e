package vem

import (
	"context"
	"math"
	"slices"

	"github.com/graphspace/graphspace/internal/array"
	"github.com/graphspace/graphspace/internal/random"
)

const (
	// negligible is the posterior probability below which a block is left out.
	negligible = 5e-4
	// maxDeficit is how far a block's log-likelihood may trail before it is left out.
	maxDeficit = 24
)

// sweeper is the E step's scratch memory, for the node in hand.
type sweeper struct {
	chain
	near             [2][][]blockWeight // the edges to each block, by direction and snapshot
	loops            []float64
	logs             []float64 // the log-likelihood of each block
	evidence         []relativeLikelihood
	edgelessEvidence [][]relativeLikelihood // the evidence of a node without edges, by snapshot and side
	tally            []float64              // all zero between uses
	row              []blockWeight
}

// sweep is the E step. Node by node, it gives the whole path its exact posterior
// given the others' or, with a stream, one draw from that, which is Gibbs sampling.
// It returns how far the posterior of a node with edges moved, on average.
func (f *fit) sweep(ctx context.Context, rng *random.Stream) (float64, error) {
	f.prepareSweep()
	var moved, updates float64
	for u := range f.n {
		if u*f.Snapshots%1024 < f.Snapshots && ctx.Err() != nil {
			return 0, ctx.Err()
		}
		side := f.sideOf(u)
		for t := range f.Snapshots {
			if v := t*f.n + u; f.edgeless[v] {
				f.filter(t, f.edgelessEvidence[2*t+int(side)], f.initial)
			} else {
				f.evidence = f.relativeLikelihood(f.evidence[:0], f.edgeEvidence(t, v), side)
				f.filter(t, f.evidence, f.initial)
			}
		}
		if rng == nil {
			f.entropy += f.smooth(f.moves)
		} else {
			f.entropy += f.draw(f.moves, rng)
		}
		for _, a := range f.belief[0] {
			f.first[a.block] += a.p
		}
		for t := range f.Snapshots {
			if v := t*f.n + u; f.edgeless[v] {
				f.updateEdgeless(t, v)
			} else {
				moved, updates = moved+f.update(t, v), updates+1
			}
		}
	}
	if rng == nil {
		for r, count := range f.first {
			f.entropy -= xlogy(count, f.initial[r])
		}
		for i, p := range f.transition {
			f.moves[i] *= p
			f.entropy -= f.moves[i] * f.logTransition[i]
		}
	}
	return moved / updates, nil
}

func (f *fit) prepareSweep() {
	if snapshots := f.Snapshots; f.loops == nil {
		f.near, f.loops = [2][][]blockWeight{make([][]blockWeight, snapshots), make([][]blockWeight, snapshots)}, make([]float64, snapshots)
		f.belief = make([][]state, snapshots)
		f.edgelessEvidence = make([][]relativeLikelihood, 2*snapshots)
	}
	f.logs, f.tally, f.entropy = array.Zeroed(f.logs, f.q), array.Zeroed(f.tally, f.q), 0
	clear(f.first)
	clear(f.edgelessCounts)
	clear(f.moves)
	f.from, f.prior = slices.Collect(slices.Chunk(f.transition, f.q)), array.Zeroed(f.prior, f.q)
	for i := range f.edgelessEvidence {
		if f.Absences {
			f.edgelessEvidence[i] = f.relativeLikelihood(f.edgelessEvidence[i][:0], f.vector(f.logEdgeless, i/2), uint8(i%2))
		}
	}
}

// edgeEvidence returns the log-likelihood of each block for node v, given the others.
func (f *fit) edgeEvidence(t, v int) []float64 {
	logs, row, period := f.logs, f.posterior(v), f.period(t)
	clear(logs)
	for k := range f.directions {
		own, far := f.directions[k].scale(v), f.opposite(k).scale(v)
		addScaled(logs, own, f.vector(f.field[k], t))
		for _, a := range row {
			addScaled(logs, -own*far*a.p, f.vector(f.psi[k], period*f.q+a.block))
		}
		f.near[k][t], f.loops[t] = f.gather(f.near[k][t][:0], &f.directions[k], v)
		for _, b := range f.near[k][t] {
			addScaled(logs, b.p, f.vector(f.eta[k], period*f.q+b.block))
		}
	}
	if f.loop > 0 {
		eta, psi, pairs := f.matrix(f.eta[0], period), f.matrix(f.psi[0], period), f.half*f.loop*f.directions[0].scale(v)*f.opposite(0).scale(v)
		for r := range logs {
			logs[r] += f.loops[t]*eta[r*(f.q+1)] + pairs*psi[r*(f.q+1)]
		}
	}
	return logs
}

// gather appends the expected edges from v to each block, and returns its loops apart.
func (f *fit) gather(near []blockWeight, w *direction, v int) (_ []blockWeight, loops float64) {
	tally := f.tally
	for i, end := w.Offsets[v], w.Offsets[v+1]; i < end; i++ {
		far, weight := int(w.Targets[i]), float64(w.Weight(i))
		if far == v {
			loops = weight
		} else if r := f.onlyBlock[far]; r >= 0 {
			tally[r] += weight
		} else {
			for _, b := range f.mixed[far] {
				tally[b.block] += weight * b.p
			}
		}
	}
	for r, edges := range tally {
		if edges > 0 {
			near, tally[r] = append(near, blockWeight{r, edges}), 0
		}
	}
	return near, loops
}

// relativeLikelihood appends the side's blocks that are likely enough, relative to the best.
func (f *fit) relativeLikelihood(dst []relativeLikelihood, logs []float64, side uint8) []relativeLikelihood {
	top := math.Inf(-1)
	for r, x := range logs {
		if x > top && f.side[r] == side {
			top = x
		}
	}
	reach := float64(maxDeficit)
	if f.Snapshots == 1 {
		reach /= 2 // no past or future can make up for it
	}
	for r, x := range logs {
		if x >= top-reach && f.side[r] == side {
			dst = append(dst, relativeLikelihood{r, math.Exp(x - top), x - top})
		}
	}
	return dst
}

// updateEdgeless keeps only the likeliest block. A node without edges acts on the others
// so weakly that its part can wait for the next M step, which needs only the sum.
func (f *fit) updateEdgeless(t, v int) {
	edgelessCounts := f.vector(f.edgelessCounts, t)
	var likeliest blockWeight
	for _, a := range f.belief[t] {
		edgelessCounts[a.block] += a.p
		if a.p > likeliest.p {
			likeliest = a.blockWeight
		}
	}
	f.onlyBlock[v] = int32(likeliest.block)
}

// update makes the chain's belief the posterior of node v, and returns the change.
func (f *fit) update(t, v int) (change float64) {
	row, kept := f.row[:0], 0.0
	for _, a := range f.belief[t] {
		if a.p >= negligible {
			row, kept = append(row, a.blockWeight), kept+a.p
		}
	}
	old := f.posterior(v)
	f.row = row
	if len(row) == 1 && len(old) == 1 && row[0].block == old[0].block {
		return 0
	}
	for _, a := range old {
		f.tally[a.block] = -a.p
	}
	for i := range row {
		row[i].p /= kept
		f.tally[row[i].block] += row[i].p
	}
	for r, delta := range f.tally {
		if delta != 0 {
			f.shift(t, v, r, delta)
			change, f.tally[r] = change+math.Abs(delta)/2, 0
		}
	}
	f.addMass(t, v, -1)
	f.onlyBlock[v] = int32(row[0].block)
	if len(row) > 1 {
		f.onlyBlock[v], f.mixed[v] = -1, append(slices.Grow(f.mixed[v][:0], len(row)), row...)
	}
	f.addMass(t, v, 1)
	return change
}

// shift adds so much of node v to block r, in the edges and the fields.
func (f *fit) shift(t, v, r int, delta float64) {
	edges, q := f.matrix(f.edges, t), f.q
	for _, b := range f.near[0][t] {
		edges[r*q+b.block] += delta * b.p
	}
	for _, b := range f.near[len(f.directions)-1][t] {
		edges[b.block*q+r] += delta * b.p
	}
	edges[r*q+r] += delta * f.loops[t] / f.half
	for k := range f.directions {
		addScaled(f.vector(f.field[k], t), delta*f.opposite(k).scale(v), f.vector(f.psi[k], f.period(t)*q+r))
	}
}
