package graph

import "slices"

// Sort orders each row by target and drops weights that are all 1, so that
// equal graphs have equal arrays.
func (g *Graph) Sort() {
	if !slices.ContainsFunc(g.Weights, func(w int64) bool { return w != 1 }) {
		g.Weights = nil
	}
	var keys []uint64
	var weights []int64
	for u := range g.Nodes() {
		row := g.Row(u)
		switch {
		case slices.IsSorted(row):
		case g.Weights == nil:
			sortRow(row)
		default:
			own := g.Weights[g.Offsets[u]:g.Offsets[u+1]]
			keys, weights = keys[:0], append(weights[:0], own...)
			for i, v := range row {
				keys = append(keys, uint64(v)<<32|uint64(i))
			}
			sortRow(keys)
			for i, key := range keys {
				row[i], own[i] = uint32(key>>32), weights[uint32(key)]
			}
		}
	}
}

// Sorted returns g if its rows are in order, and else a sorted copy.
func (g *Graph) Sorted() *Graph {
	for u := range g.Nodes() {
		if !slices.IsSorted(g.Row(u)) {
			sorted := g.Clone()
			sorted.Sort()
			return sorted
		}
	}
	return g
}

// sortRow sorts a short row without a branch on its values: mispredictions,
// not comparisons, are what short sorts spend their time on.
func sortRow[T uint32 | uint64](row []T) {
	if len(row) > 48 {
		slices.Sort(row)
		return
	}
	for i := 1; i < len(row); i++ {
		x, head := row[i], row[:i]
		for j, y := range head {
			head[j], x = min(x, y), max(x, y)
		}
		row[i] = x
	}
}
