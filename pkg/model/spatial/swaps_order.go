package spatial

import (
	"cmp"
	"slices"
)

// firstSide counts the slots of the first side, or all of them.
func (g *geometry) firstSide() int {
	if g.frame.Sides == nil {
		return g.frame.Nodes
	}
	return int(g.cells[g.cells[0].left].hi)
}

// nearOrder is that of the k-d tree. A table of distances is halved again and again instead,
// by which of two pivots each node is nearer to.
func (g *geometry) nearOrder() []uint32 {
	order := make([]uint32, g.frame.Nodes)
	for u := range order {
		order[u] = uint32(u)
	}
	if g.table == nil {
		return order
	}
	all := slices.Clone(order)
	between := func(u, v uint32) float64 { return g.Distance(g.node[u], g.node[v]) }
	// A pivot must have a distance to every node of the set, so with sides it is on the other one.
	pivotNear := func(u uint32) uint32 {
		if g.frame.Sides == nil {
			return u
		}
		others := all[:g.firstSide()]
		if int(u) < g.firstSide() {
			others = all[g.firstSide():]
		}
		return slices.MinFunc(others, func(a, b uint32) int { return cmp.Compare(between(u, a), between(u, b)) })
	}
	var halve func(set []uint32)
	halve = func(set []uint32) {
		if len(set) < 3 {
			return
		}
		farFrom := func(p uint32) uint32 {
			return pivotNear(slices.MaxFunc(set, func(a, b uint32) int { return cmp.Compare(between(a, p), between(b, p)) }))
		}
		p := farFrom(pivotNear(set[0]))
		q := farFrom(p)
		slices.SortStableFunc(set, func(a, b uint32) int { return cmp.Compare(between(a, p)-between(a, q), between(b, p)-between(b, q)) })
		halve(set[:len(set)/2])
		halve(set[len(set)/2:])
	}
	halve(order[:g.firstSide()])
	halve(order[g.firstSide():])
	return order
}
