package model

import (
	"math"
	"slices"

	"github.com/graphspace/graphspace/pkg/graph"
)

// region is a set of pairs of ranks, numbered row by row as its cells.
type region struct {
	shape    shape
	row, col uint32 // the first rank of each block
	width    uint32
	cells    int64
}

type shape uint8

const (
	rectangle     shape = iota
	offDiagonal         // a square without its diagonal
	lowerTriangle       // the diagonal left out
	fullTriangle        // the diagonal included
	diagonal
)

func newRegion(shape shape, p partition, r, s uint32) region {
	rows, cols := int64(p.size(r)), int64(p.size(s))
	cells := [...]int64{
		rectangle:     rows * cols,
		offDiagonal:   rows * (rows - 1),
		lowerTriangle: rows * (rows - 1) / 2,
		fullTriangle:  rows * (rows + 1) / 2,
		diagonal:      rows,
	}[shape]
	return region{shape, p.starts[r], p.starts[s], p.size(s), cells}
}

// appendPairs decodes cells, in integers throughout: a float64 cannot tell the
// last cells of a large region apart.
func (g *region) appendPairs(dst []graph.Pair, cells []uint64) []graph.Pair {
	dst = slices.Grow(dst, len(cells))[:len(dst)+len(cells)]
	pairs := dst[len(dst)-len(cells):][:len(cells)]
	origin, width := uint64(graph.PairOf(g.row, g.col)), uint64(g.width)
	switch g.shape {
	case rectangle:
		for i, cell := range cells {
			pairs[i] = graph.Pair(origin + cell/width<<32 + cell%width)
		}
	case offDiagonal:
		for i, cell := range cells {
			row, col := cell/(width-1), cell%(width-1)
			col += (row - col - 1) >> 63 // step over the diagonal
			pairs[i] = graph.Pair(origin + row<<32 + col)
		}
	case lowerTriangle, fullTriangle:
		if g.shape == lowerTriangle {
			origin += 1 << 32
		}
		for i, cell := range cells {
			// The root is never too low, and too high only by rounding.
			row := uint64(int64(math.Sqrt(float64(int64(2*cell))+0.25) - 0.499999))
			if row*(row+1)/2 > cell {
				row--
			}
			pairs[i] = graph.Pair(origin + row<<32 + cell - row*(row+1)/2)
		}
	case diagonal:
		for i, cell := range cells {
			pairs[i] = graph.Pair(origin + cell<<32 + cell)
		}
	}
	return dst
}
