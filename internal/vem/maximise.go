package vem

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/graphspace/graphspace/internal/array"
)

// parameters are laid out for the E step.
type parameters struct {
	// For each direction and period, row s has the natural parameters of each block towards a
	// far end in block s. The periods are the snapshots, or all time if nothing changes.
	eta, psi   [2][]float64
	lastPeriod int
	field      [2][]float64 // ψ summed over all far ends
	// logEdgeless is the log-likelihood of having no edge, by snapshot and block.
	logEdgeless         []float64
	initial, transition []float64
	logTransition       []float64 // 0 between sides
	pooled              bool      // hold the connectivity between blocks constant too
	planted             bool      // take the parameters of a faint planted partition in place of estimates
}

// Small prior counts keep every estimate above 0, from which EM could not return.
const (
	priorEdges    = 0.05
	priorSnapshot = 0.5 // the least that draws a snapshot's connectivity to that of all time
	priorMoves    = 0.1
)

// maximise is the M step. A fresh start may have no moves at all, so its prior adds some.
func (f *fit) maximise(fresh bool) {
	f.countPairs()
	f.maximiseConnectivity()
	if f.Absences {
		f.stepPresence()
	}
	f.initial, f.transition = array.Zeroed(f.initial, f.q), array.Zeroed(f.transition, f.q*f.q)
	blocks, sizes := f.blocksBySide(), f.sideSizes()
	for r, side := range f.side {
		choices, leaving := float64(blocks[side]), floats.Sum(f.vector(f.moves, r))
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
	if f.planted {
		f.plantTransitions()
	}
	f.logTransition = f.logTransition[:0]
	for _, p := range f.transition {
		f.logTransition = append(f.logTransition, xlogy(1, p))
	}
}

// period is the number of snapshot t's matrix in eta and psi.
func (f *fit) period(t int) int { return min(t, f.lastPeriod) }

func (f *fit) maximiseConnectivity() {
	q, last := f.q, len(f.directions)-1
	means := make([]float64, q*q)
	for i := range means {
		// Under heavy counts, the least addition to the pairs would be a gross error.
		pairs := max(f.allPairs[i], 2*priorEdges)
		if f.dispersion == bernoulli {
			pairs = f.allPairs[i] + 2*priorEdges
		}
		means[i] = f.mean(f.allEdges[i]+priorEdges, pairs)
	}
	if f.planted {
		f.plantMeans(means)
	}
	set := func(t, r, s int, mean float64) {
		eta, psi := natural(mean, f.dispersion)
		forth, back := (t*q+r)*q+s, (t*q+s)*q+r
		f.eta[0][back], f.psi[0][back], f.eta[last][forth], f.psi[last][forth] = eta, psi, eta, psi
	}
	changing := f.changing(means)
	f.lastPeriod = 0
	if changing != nil {
		f.lastPeriod = f.Snapshots - 1
	}
	for k := range f.directions {
		size := (f.lastPeriod + 1) * q * q
		f.eta[k], f.psi[k], f.field[k] = array.Zeroed(f.eta[k], size), array.Zeroed(f.psi[k], size), array.Zeroed(f.field[k], len(f.edgelessCounts))
	}
	for i, mean := range means {
		if r, s := i/q, i%q; f.joinable(r, s) && (r <= s || last == 1) {
			set(0, r, s, mean)
		}
	}
	for t := f.lastPeriod; t >= 0; t-- {
		for k := range f.directions {
			copy(f.matrix(f.eta[k], t), f.eta[k])
			copy(f.matrix(f.psi[k], t), f.psi[k])
		}
		edges, pairs := f.matrix(f.edges, t), f.matrix(f.pairs, t)
		for _, c := range changing {
			i := c.r*q + c.s
			set(t, c.r, c.s, f.mean(edges[i]+c.shape, pairs[i]+c.shape/means[i]))
		}
	}
	for k := range f.directions {
		for t := range f.Snapshots {
			for s := range q {
				addScaled(f.vector(f.field[k], t), f.present(last-k, t, s), f.vector(f.psi[k], f.period(t)*q+s))
			}
		}
	}
}

// change is two blocks whose connectivity differs between snapshots.
type change struct {
	r, s  int
	shape float64 // of the prior: the edges, at the mean of all time, that are added to each snapshot's own
}

// changing lists the pairs of blocks whose snapshots differ by more than chance. Each has
// a gamma prior, whose shape is fitted by moments. Left quite free, a snapshot's
// connectivity follows its misplaced nodes, and holds them where they are.
func (f *fit) changing(means []float64) (list []change) {
	if f.pooled || f.Snapshots == 1 {
		return nil
	}
	sums := make([]struct{ excess, squares, noise float64 }, len(means))
	for t := range f.Snapshots {
		edges, pairs := f.matrix(f.edges, t), f.matrix(f.pairs, t)
		for i, mean := range means {
			expected, sum := mean*pairs[i], &sums[i]
			variance, gap := expected*(1+f.dispersion*mean), edges[i]-expected
			sum.excess += gap*gap - variance
			sum.squares += expected * expected
			sum.noise += variance * (2*variance + 1)
		}
	}
	for i, sum := range sums {
		r, s, excess := i/f.q, i%f.q, sum.excess-2*math.Sqrt(sum.noise)
		if excess > 0 && f.joinable(r, s) && (r < s || r > s && len(f.directions) == 2) {
			list = append(list, change{r, s, max(sum.squares/excess, priorSnapshot)})
		}
	}
	return list
}

// mean guards a ratio against the rounding that the statistics gather.
func (f *fit) mean(edges, pairs float64) float64 {
	if f.dispersion == bernoulli {
		return min(math.Abs(edges)/pairs, 1-1e-12)
	}
	return math.Abs(edges) / pairs
}
