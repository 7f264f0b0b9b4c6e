package graphio

import (
	"errors"
	"math"
	"strconv"
)

// numberMatrix is a matrix that a file holds as numbers, dense or sparse.
type numberMatrix struct {
	height, width         int      // each below numberLimit
	rowNames, columnNames []string // either may be nil
	// cells calls add with each cell, in any order. Rows and columns count from 0, and zeros may be left out.
	cells func(add func(row, column int, value float64) error) error
}

// readNumbers reads a matrix of numbers by the rules for one in text. NaN is a cell such as NA.
func readNumbers(b *builder, m numberMatrix) error {
	g := &grid{numbers: true, height: m.height, width: m.width}
	if err := g.nameColumns(b.in, m.columnNames, m.rowNames); err != nil {
		return err
	}
	for _, name := range m.rowNames {
		if err := g.nameRow(b.in, name); err != nil {
			return err
		}
	}
	var text []byte
	err := m.cells(func(row, column int, value float64) error {
		if math.IsNaN(value) {
			g.halfOf(g.diagonalOf(row), column).addMissing(b.in.line, "NaN")
		} else if value != 0 {
			text = strconv.AppendFloat(text[:0], value, 'g', -1, 64)
			return b.add(node(row+1), node(column+1), text)
		}
		return nil
	})
	if err != nil {
		return err
	}
	for side := range g.halves {
		g.halves[side].zeros = g.halves[side].missing.cells == nil
	}
	err = g.settle(b)
	if d, ok := errors.AsType[*doubt](err); ok {
		return newTrials(b, new(table)).refuse(d, reading{}, nil)
	}
	return err
}
