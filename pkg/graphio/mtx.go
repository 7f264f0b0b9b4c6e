package graphio

import (
	"slices"
	"strings"
)

// matrixMarket reads NIST's format for sparse and dense matrices.
type matrixMarket struct {
	*builder
	lines                     *table
	dense, pattern, symmetric bool
	size                      [2]node
}

func readMatrixMarket(b *builder) error {
	m := &matrixMarket{builder: b, lines: &table{splitter: splitter{in: b.in, separator: blanks}}}
	b.notef("Read Matrix Market.")
	if err := m.lines.readComments(); err != nil {
		return err
	}
	if err := m.readBanner(m.lines.comments); err != nil {
		return err
	}
	own, err := parseHeader(b, m.lines.comments)
	if err != nil {
		return err
	}
	entries, err := m.readSizes()
	if err != nil {
		return err
	}
	sizesLine := b.in.line
	var found int64
	if m.dense {
		found, err = m.readCells()
	} else {
		found, err = m.readEntries()
	}
	if err != nil {
		return err
	}
	if found != entries {
		return b.in.errorAt(sizesLine, "this line promises %d entries, and the file has %d; correct it, or fetch the file again if it was cut short", entries, found)
	}
	return m.declareNodes(own, sizesLine)
}

func (m *matrixMarket) readBanner(comments []record) error {
	const example = "%%MatrixMarket matrix coordinate pattern general"
	var words []string
	if len(comments) > 0 {
		words = strings.Fields(strings.ToLower(strings.TrimLeft(comments[0].cells[0], "%")))
	}
	if len(words) != 5 || words[0] != "matrixmarket" || words[1] != "matrix" ||
		!slices.Contains([]string{"coordinate", "array"}, words[2]) ||
		!slices.Contains([]string{"pattern", "integer", "unsigned-integer", "real", "double"}, words[3]) ||
		!slices.Contains([]string{"general", "symmetric"}, words[4]) {
		return m.in.errorAt(1, "the first line does not declare a real, general or symmetric matrix; write it like %q, or name another format with `format`", example)
	}
	m.dense, m.pattern, m.symmetric = words[2] == "array", words[3] == "pattern", words[4] == "symmetric"
	m.matrix, m.halfMatrix = !m.symmetric, m.symmetric
	if m.symmetric {
		m.declareDirection(false)
	}
	return nil
}

// readSizes returns the number of entries that should follow.
func (m *matrixMarket) readSizes() (int64, error) {
	cells, err := m.lines.next()
	if untilEOF(err) != nil {
		return 0, err
	}
	sizes := parseSizes(cells)
	if len(sizes) != 3 && !m.dense || len(sizes) != 2 && m.dense || slices.Min(sizes) < 0 || m.symmetric && sizes[0] != sizes[1] {
		return 0, m.in.errorf("%s is not the size of the matrix; give its numbers of rows and columns and, if it is sparse, of entries", showRow(cells))
	}
	if err := m.in.checkNumbered(max(sizes[0], sizes[1])); err != nil {
		return 0, err
	}
	m.size = [2]node{node(sizes[0]), node(sizes[1])}
	switch {
	case !m.dense:
		return sizes[2], nil
	case m.symmetric:
		return sizes[0] * (sizes[0] + 1) / 2, nil
	}
	return sizes[0] * sizes[1], nil
}

func (m *matrixMarket) readEntries() (int64, error) {
	fast, width := numberedRows(!m.pattern, m.size), 3
	if m.pattern {
		width = 2
	}
	err := m.lines.each(func(cells [][]byte) error {
		if len(cells) != width {
			return m.in.errorf("the entry %s has %d numbers, and the first line calls for %d; correct one of them", showRow(cells), len(cells), width)
		}
		if err := m.addNumbered(cells, m.size); err != nil {
			return err
		}
		fast.scan(m.builder)
		return nil
	})
	return int64(m.rows.len()), err
}

// readCells reads a dense matrix, which is stored by columns.
func (m *matrixMarket) readCells() (found int64, err error) {
	row, column := node(1), node(1)
	err = m.lines.each(func(cells [][]byte) error {
		for _, cell := range cells {
			if err := m.addCell(row, column, cell); err != nil {
				return err
			}
			found, row = found+1, row+1
			if row > m.size[0] {
				row, column = 1, column+1
				if m.symmetric {
					row = column
				}
			}
		}
		return nil
	})
	return found, err
}

func (m *matrixMarket) twoSides() bool {
	return m.size[0] != m.size[1] || m.opts.Bipartite == Yes && !m.symmetric
}

func (m *matrixMarket) declareNodes(own header, sizesLine int) error {
	m.statesNodes = true
	var nodes []node
	rows, columns, listed := int(m.size[0]), int(m.size[1]), 0
	err := own.declareNodes(m.builder, func(n node) {
		listed++
		if listed <= rows {
			nodes = append(nodes, n)
		}
	})
	switch excess := m.in.checkSizes(sizesLine, rows, columns, m.twoSides()); {
	case err != nil:
		return err
	case listed > 0 && (listed != rows || rows != columns):
		return m.in.errorAt(sizesLine, "the matrix is %d by %d, but the comments list %s; correct or remove them", rows, columns, count(listed, "node"))
	case listed > 0:
		named := func(i node) node { return nodes[i-1] }
		m.rows.rename(named, named)
	case excess != nil:
		return excess
	case m.twoSides():
		reason := rowsAndColumns
		if rows != columns {
			reason = "since the matrix is not square"
		}
		m.declareSides(reason, [2][]node{orNumbers(nil, rows), orNumbers(nil, columns)})
	default:
		m.declareNumbers(rows)
	}
	return nil
}
