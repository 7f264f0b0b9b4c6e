package vem

import "math"

// parameters are laid out for the E step.
type parameters struct {
	// For each way and snapshot, row s has the natural parameters of each block
	// towards a far end in block s.
	eta, psi [2][]float64
	field    [2][]float64 // ψ summed over all far ends
	// idling is the log-likelihood of having no edge, by snapshot and block.
	idling              []float64
	initial, transition []float64
	logTransition       []float64 // 0 between sides
	pooled              bool      // hold the connectivity between blocks constant too
}

// Small prior counts keep every estimate above 0, from which EM could not return.
const (
	priorEdges    = 0.05
	priorSnapshot = 0.5 // draws a snapshot's connectivity to that of all time
	priorMoves    = 0.1
)

// maximise is the M step. A fresh start may have no moves at all, and is lent some.
func (f *fit) maximise(fresh bool) {
	f.countPairs()
	f.maximiseConnectivity()
	if f.Absences {
		f.attend()
	}
	f.initial, f.transition = zeros(f.initial, f.q), zeros(f.transition, f.q*f.q)
	blocks, sizes := f.blocksBySide(), f.sideSizes()
	for r, side := range f.side {
		choices, leaving := float64(blocks[side]), total(f.vector(f.moves, r))
		prior := priorMoves
		if fresh && f.Snapshots > 1 {
			prior += 0.05 * leaving / choices
		}
		f.initial[r] = (f.first[r] + prior) / (float64(sizes[side]) + choices*prior)
		for s := range f.q {
			if f.side[s] == side {
				f.transition[r*f.q+s] = (f.moves[r*f.q+s] + prior) / (leaving + choices*prior)
			}
		}
	}
	f.logTransition = f.logTransition[:0]
	for _, p := range f.transition {
		f.logTransition = append(f.logTransition, xlogy(1, p))
	}
}

func (f *fit) maximiseConnectivity() {
	q, last := f.q, len(f.ways)-1
	for k := range f.ways {
		f.eta[k], f.psi[k], f.field[k] = zeros(f.eta[k], len(f.edges)), zeros(f.psi[k], len(f.edges)), zeros(f.field[k], len(f.idlers))
	}
	for r := range q {
		for s := range q {
			if !f.joinable(r, s) || last == 0 && s < r {
				continue
			}
			pooled := f.mean(f.overTime(f.edges, r, s)+priorEdges, f.overTime(f.pairs, r, s)+2*priorEdges)
			eta, psi := natural(pooled, f.dispersion)
			for at := 0; at < len(f.edges); at += q * q {
				forth, back := at+r*q+s, at+s*q+r
				if r != s && f.Snapshots > 1 && !f.pooled {
					eta, psi = natural(f.mean(f.edges[forth]+priorSnapshot, f.pairs[forth]+priorSnapshot/pooled), f.dispersion)
				}
				f.eta[0][back], f.psi[0][back], f.eta[last][forth], f.psi[last][forth] = eta, psi, eta, psi
			}
		}
	}
	for k := range f.ways {
		for t := range f.Snapshots {
			for s := range q {
				addScaled(f.vector(f.field[k], t), f.present(last-k, t, s), f.vector(f.psi[k], t*q+s))
			}
		}
	}
}

// mean guards a ratio against the rounding that the statistics gather.
func (f *fit) mean(edges, pairs float64) float64 {
	if f.dispersion == bernoulli {
		return min(math.Abs(edges)/pairs, 1-1e-12)
	}
	return math.Abs(edges) / pairs
}
