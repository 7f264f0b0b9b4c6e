package vem

import "slices"

// aligned renames the blocks of each snapshot in turn to suit those before it, which
// EM, moving one node at a time, cannot do. It goes by the nodes that stay or, if not
// byMembers, by the connectivity within blocks. It returns nil if nothing changes.
// The fit must be loaded with the labels.
func (f *fit) aligned(labels []uint32, byMembers bool) []uint32 {
	f.maximise(false)
	q, out := f.q, slices.Clone(labels)
	affinity := make([]float64, q*q) // of a block to a name
	lastSeen := slices.Repeat([]int{-1}, f.n)
	for t := range f.Snapshots {
		own := out[t*f.n:][:f.n]
		clear(affinity)
		for u, r := range own {
			if byMembers && lastSeen[u] >= 0 && !f.edgeless[t*f.n+u] {
				affinity[int(r)*q+lastSeen[u]]++
			}
		}
		for r := 0; r < q && !byMembers; r++ {
			for name := range q {
				affinity[r*q+name] = f.within(f, t, r, name)
			}
		}
		names := f.assign(affinity)
		for u, r := range own {
			own[u] = uint32(names[r])
			if !f.edgeless[t*f.n+u] {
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
func (f *fit) assign(affinity []float64) []int {
	q, names := f.q, identity(f.q)
	for swapped, passes := true, 0; swapped && passes < q; passes++ {
		swapped = false
		for r := range q {
			for s := range r {
				a, b := names[r], names[s]
				if f.side[r] == f.side[s] && affinity[r*q+b]+affinity[s*q+a] > affinity[r*q+a]+affinity[s*q+b]+0.5 {
					names[r], names[s], swapped = b, a, true
				}
			}
		}
	}
	return names
}
