package blocks

import (
	"cmp"
	"slices"

	"github.com/graphspace/graphspace/internal/bisect"
	"github.com/graphspace/graphspace/internal/sparse"
)

// splitCommunities cuts communities in two for as long as that raises modularity. On a large graph
// two true communities often fuse early, and neither moves nor refinement can part them again.
func (s *leidenSearch) splitCommunities(l *leidenLevel, communities []uint32) {
	count := leidenRenumber(communities)
	pending := sparse.Members(communities, count)
	matrix, position := bisect.New(l.size(), l.size()), make([]float64, l.size())
	for unused := uint32(count); len(pending) > 0 && s.ctx.Err() == nil; pending = pending[1:] {
		members := pending[0]
		matrix.Reset()
		for _, u := range members {
			row, weights, degree := matrix.Row(int(u)), l.rowWeights(u), 0.0
			for i, v := range l.row(u) {
				if communities[v] == communities[u] {
					matrix.Add(row, int(v), weights[i])
					degree += weights[i]
				}
			}
			// A lazy walk finds halves that keep to themselves, and not those that avoid themselves.
			matrix.Add(row, int(u), degree/2+1)
			position[u] = s.rng.Float64() - 0.5
		}
		matrix.Spectral(position, 1, 10)
		slices.SortFunc(members, func(u, v uint32) int { return cmp.Compare(position[u], position[v]) })
		if moved := s.sweepCut(l, communities, members, unused); moved > 0 {
			pending, unused = append(pending, members[:moved], members[moved:]), unused+1
		}
	}
}

// sweepCut moves the first members of a community to an unused one, as many as raise modularity most,
// and returns their number. Each part gets a tenth or more, so that the cuts are few.
func (s *leidenSearch) sweepCut(l *leidenLevel, communities, members []uint32, unused uint32) (moved int) {
	var first, rest leidenMass
	for _, u := range members {
		rest.add(l.masses[u])
	}
	own, margin := communities[members[0]], len(members)/10
	var between, best float64
	for i, u := range members[:len(members)-max(margin, 1)] {
		between += l.within(u, communities)
		communities[u] = unused
		between -= l.within(u, communities)
		first.add(l.masses[u])
		rest.remove(l.masses[u])
		if gain := s.resolution*l.scale*first.expected(rest)*(1-1e-12) - between; gain > best && i >= margin {
			moved, best = i+1, gain
		}
	}
	for _, u := range members[moved:] {
		communities[u] = own
	}
	return moved
}
