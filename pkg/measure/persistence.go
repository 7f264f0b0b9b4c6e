package measure

import "github.com/graphspace/graphspace/internal/array"

// persistence is the share of a snapshot's pairs that hold an edge in the next
// one too, pooled over all snapshots but the last.
func persistence(v *View) float64 {
	g := v.graph
	n := g.Nodes() / v.snapshots
	earlier := g.Nodes() - n
	// Tarjan's algorithm keeps nothing between calls, so its memory is free.
	v.tarjan.places = array.Zeroed(v.tarjan.places, earlier)
	lastSource := v.tarjan.places
	pairs, kept := 0, 0
	for u := range earlier {
		mark, row := uint32(u+1), g.Row(u)
		for _, w := range row {
			lastSource[w] = mark
		}
		pairs += len(row)
		for _, w := range g.Row(u + n) {
			if lastSource[w-uint32(n)] == mark {
				kept++
			}
		}
	}
	return ratio(float64(kept), float64(pairs))
}
