package vem

import (
	"cmp"
	"slices"
)

// swap exchanges the names of two blocks in some snapshots.
type swap struct {
	r, s int
	when []bool
	gain float64
}

// apply renames the labels in place.
func (w swap) apply(labels []uint32) {
	n := len(labels) / len(w.when)
	for v, block := range labels {
		if r := int(block); (r == w.r || r == w.s) && w.when[v/n] {
			labels[v] = uint32(w.r + w.s - r)
		}
	}
}

// swapped makes the swaps that the present parameters favour most, of those that share
// no block. It returns nil if there are none. The fit must be loaded with the labels.
func (f *fit) swapped(labels []uint32) []uint32 {
	f.maximise(true)
	q := f.q
	steps := make([]float64, len(f.edges))
	for v := f.n; v < len(labels); v++ {
		f.matrix(steps, v/f.n)[int(labels[v-f.n])*q+int(labels[v])]++
	}
	var swaps []swap
	for r := range q {
		for s := range r {
			if w := f.bestSwap(r, s, steps); w.gain > 0.5 && f.side[r] == f.side[s] {
				swaps = append(swaps, w)
			}
		}
	}
	if swaps == nil {
		return nil
	}
	slices.SortStableFunc(swaps, func(a, b swap) int { return cmp.Compare(b.gain, a.gain) })
	labels, taken := slices.Clone(labels), make([]bool, q)
	for _, w := range swaps {
		if !taken[w.r] && !taken[w.s] {
			w.apply(labels)
			taken[w.r], taken[w.s] = true, true
		}
	}
	return labels
}

// bestSwap is Viterbi's algorithm on whether two blocks are swapped. Steps has the moves into each snapshot.
func (f *fit) bestSwap(r, s int, steps []float64) swap {
	q, logs, names := f.q, f.logTransition, [2][]int{identity(f.q), identity(f.q)}
	names[1][r], names[1][s] = s, r
	var gains [2]float64
	came := make([][2]int, f.Snapshots)
	for t := range came {
		var step [2][2]float64 // by whether they are swapped before, and now
		moves := f.matrix(steps, t)
		add := func(from, to int) {
			if count := moves[from*q+to]; count > 0 {
				for i := 1; i < 4; i++ {
					step[i/2][i%2] += count * (logs[names[i/2][from]*q+names[i%2][to]] - logs[from*q+to])
				}
			}
		}
		for l := range q {
			add(r, l)
			add(s, l)
			if l != r && l != s {
				add(l, r)
				add(l, s)
			}
		}
		before := gains
		for now := range gains {
			if before[1]+step[1][now] > before[0]+step[0][now] {
				came[t][now] = 1
			}
			gains[now] = before[came[t][now]] + step[came[t][now]][now]
		}
		gains[1] += f.within(f, t, r, s) + f.within(f, t, s, r) - f.within(f, t, r, r) - f.within(f, t, s, s)
	}
	w, state := swap{r, s, make([]bool, len(came)), max(gains[0], gains[1])}, 0
	if gains[1] > gains[0] {
		state = 1
	}
	for t := len(came) - 1; t >= 0; t-- {
		w.when[t], state = state == 1, came[t][state]
	}
	return w
}

// within is the log-likelihood of the pairs within a block in one snapshot of a
// fit, were it given the name and the connectivity of one of f's blocks.
func (f *fit) within(of *fit, t, block, name int) float64 {
	own, named := t*of.q*of.q+block*(of.q+1), name*(f.q+1)
	return f.half * (of.edges[own]*f.eta[0][named] + of.pairs[own]*f.psi[0][named])
}

// evenOutConnectivity finds the two blocks and the stretch of time in which swapping their names
// would most even out the connectivity within them. EM can swap them by degrees, and
// then no one snapshot shows it. It returns nil if no swap is worth a try. The fit must
// be loaded with the labels.
func (f *fit) evenOutConnectivity(labels []uint32) []uint32 {
	f.countPairs()
	step := (f.Snapshots + 31) / 32
	marks := (f.Snapshots+step-1)/step + 1
	// The edges and pairs within each block, before each mark.
	edges, pairs := make([]float64, marks*f.q), make([]float64, marks*f.q)
	for r := range f.q {
		for t := range f.Snapshots {
			mark := r*marks + t/step + 1
			if t%step == 0 {
				edges[mark], pairs[mark] = edges[mark-1], pairs[mark-1]
			}
			edges[mark] += f.matrix(f.edges, t)[r*(f.q+1)]
			pairs[mark] += f.matrix(f.pairs, t)[r*(f.q+1)]
		}
	}
	var best struct{ r, s, from, to int }
	highest := 3.0
	for r := range f.q {
		for s := range r {
			swapped := func(from, to int) float64 {
				e := edges[r*marks+to] - edges[r*marks+from] - edges[s*marks+to] + edges[s*marks+from]
				p := pairs[r*marks+to] - pairs[r*marks+from] - pairs[s*marks+to] + pairs[s*marks+from]
				endR, endS := (r+1)*marks-1, (s+1)*marks-1
				return f.half * (f.cell(edges[endR]-e, pairs[endR]-p) + f.cell(edges[endS]+e, pairs[endS]+p))
			}
			before := swapped(0, 0)
			for to := 1; to < marks && f.side[r] == f.side[s]; to++ {
				for from := range to {
					if gain := swapped(from, to) - before; gain > highest {
						best.r, best.s, best.from, best.to, highest = r, s, from, to, gain
					}
				}
			}
		}
	}
	if best.to == 0 {
		return nil
	}
	w := swap{r: best.r, s: best.s, when: make([]bool, f.Snapshots)}
	for t := range w.when {
		w.when[t] = t/step >= best.from && t/step < best.to
	}
	labels = slices.Clone(labels)
	w.apply(labels)
	return labels
}
