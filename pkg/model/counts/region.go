package counts

import (
	"math"
	"math/bits"

	"github.com/graphspace/graphspace/pkg/graph"
)

// region is a set of pairs of ranks, numbered row by row as its cells.
type region struct {
	shape    shape
	row, col uint32 // the first rank of each block
	width    uint32
	cells    int64
	// reciprocal is 2^64 over the cells in a row of a rectangle, rounded up. It is 0
	// where multiplying by it would not divide exactly.
	reciprocal uint64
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
	g := region{shape: shape, row: p.starts[r], col: p.starts[s], width: p.size(s), cells: cells}
	if length := uint64(cells / rows); length > 1 && uint64(cells) <= math.MaxUint64/length {
		g.reciprocal = math.MaxUint64/length + 1
	}
	return g
}

// split returns a cell's row and column, for rows of the given length.
func split(cell, length, reciprocal uint64) (row, col uint64) {
	row, _ = bits.Mul64(cell, reciprocal)
	if reciprocal == 0 {
		row = cell / length
	}
	return row, cell - row*length
}

// decode turns cells into their pairs, in integers throughout: a float64 cannot
// tell the last cells of a large region apart.
func (g *region) decode(pairs []graph.Pair) {
	origin, width, reciprocal := uint64(graph.PairOf(g.row, g.col)), uint64(g.width), g.reciprocal
	switch g.shape {
	case rectangle:
		for i, cell := range pairs {
			row, col := split(uint64(cell), width, reciprocal)
			pairs[i] = graph.Pair(origin + row<<32 + col)
		}
	case offDiagonal:
		for i, cell := range pairs {
			row, col := split(uint64(cell), width-1, reciprocal)
			col += (row - col - 1) >> 63 // step over the diagonal
			pairs[i] = graph.Pair(origin + row<<32 + col)
		}
	case lowerTriangle, fullTriangle:
		if g.shape == lowerTriangle {
			origin += 1 << 32
		}
		for i, signed := range pairs {
			cell := uint64(signed)
			// The root is never too low, and too high only by rounding.
			row := uint64(int64(math.Sqrt(float64(int64(2*cell))+0.25) - 0.499999))
			if row*(row+1)/2 > cell {
				row--
			}
			pairs[i] = graph.Pair(origin + row<<32 + cell - row*(row+1)/2)
		}
	case diagonal:
		for i, cell := range pairs {
			pairs[i] = graph.Pair(origin + uint64(cell<<32+cell))
		}
	}
}
