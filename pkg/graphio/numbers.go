package graphio

import "strconv"

// numberMatrix is a matrix that a file holds as numbers, dense or sparse.
type numberMatrix struct {
	height, width         int      // each below numberLimit
	rowNames, columnNames []string // either may be nil
	// cells calls add with each cell, in any order. Rows and columns count from 0, and zeros may be left out.
	cells func(add func(row, column int, value float64) error) error
}

// readNumbers reads a matrix of numbers by the rules for one in text.
func readNumbers(b *builder, numbers numberMatrix) error {
	m := &matrixReader{builder: b, matrixShape: matrixShape{columns: numbers.width}}
	b.matrix, b.statesNodes = true, true
	for axis, names := range [][]string{numbers.columnNames, numbers.rowNames} {
		m.seen = nodeSet{}
		for _, name := range names {
			if err := m.addName([]*[]node{&m.columnNodes, &m.rowNodes}[axis], []byte(name)); err != nil {
				return err
			}
		}
	}
	var text []byte
	err := numbers.cells(func(row, column int, value float64) error {
		if value == 0 {
			return nil
		}
		text = strconv.AppendFloat(text[:0], value, 'g', -1, 64)
		return b.add(node(row+1), node(column+1), text)
	})
	if err != nil {
		return err
	}
	return m.nameNodes(numbers.height)
}
