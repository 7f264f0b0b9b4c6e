package vem

import "slices"

// aligned renames the blocks of each snapshot in turn to suit those before it, which
// EM, moving one node at a time, cannot do. It goes by the nodes that stay or, if not
// byMembers, by the connectivity within blocks. It returns nil if nothing changes.
// The fit must be loaded with the labels.
func (f *fit) aligned(labels []uint32, byMembers bool) []uint32 {
	f.maximise(false)
	q, out := f.q, slices.Clone(labels)
	suits := make([]float64, q*q) // of a block to a name
	lastSeen := slices.Repeat([]int{-1}, f.n)
	for t := range f.Snapshots {
		own := out[t*f.n:][:f.n]
		clear(suits)
		for u, r := range own {
			if byMembers && lastSeen[u] >= 0 && !f.idle[t*f.n+u] {
				suits[int(r)*q+lastSeen[u]]++
			}
		}
		for r := 0; r < q && !byMembers; r++ {
			for name := range q {
				block, named := t*q*q+r*(q+1), name*(q+1)
				suits[r*q+name] = f.half * (f.edges[block]*f.eta[0][named] + f.pairs[block]*f.psi[0][named])
			}
		}
		names := f.assign(suits)
		for u, r := range own {
			if own[u] = uint32(names[r]); !f.idle[t*f.n+u] {
				lastSeen[u] = names[r]
			}
		}
	}
	if slices.Equal(out, labels) {
		return nil
	}
	return out
}

// assign swaps names, within a side, for as long as that suits the blocks clearly better.
func (f *fit) assign(suits []float64) []int {
	q, names := f.q, identity(f.q)
	for swapped, passes := true, 0; swapped && passes < q; passes++ {
		swapped = false
		for r := range q {
			for s := range r {
				a, b := names[r], names[s]
				if f.side[r] == f.side[s] && suits[r*q+b]+suits[s*q+a] > suits[r*q+a]+suits[s*q+b]+0.5 {
					names[r], names[s], swapped = b, a, true
				}
			}
		}
	}
	return names
}

// unswapped finds the two blocks and the stretch of time in which swapping their names
// would most even out the connectivity within them. EM can swap them by degrees, and
// then no one snapshot shows it. It returns nil if no swap is worth a try. The fit must
// be loaded with the labels.
func (f *fit) unswapped(labels []uint32) []uint32 {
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
	names, out := identity(f.q), slices.Clone(labels)
	names[best.r], names[best.s] = best.s, best.r
	for v := best.from * step * f.n; v < min(best.to*step*f.n, len(out)); v++ {
		out[v] = uint32(names[out[v]])
	}
	return out
}
