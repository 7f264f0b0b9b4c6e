package graphio

import (
	"bytes"
	"slices"

	"github.com/graphspace/graphspace/internal/notation"
)

// matrixReader reads the cells of a matrix in text.
type matrixReader struct {
	*builder
	*grid
	table *table
	shape matrixShape
	// cutLine is that of the latest row, if it ends early though no cell before was empty.
	cutLine int
}

func readMatrix(b *builder, t *table, r reading) error {
	s := shapeOf(t, r.margins)
	g := &grid{width: s.columns, partial: t.partial}
	m := &matrixReader{builder: b, grid: g, table: t, shape: s}
	if s.header {
		t.takeFirstRow()
		b.in.line = t.headerLine
		if err := g.nameColumns(b.in, s.names, s.rowNames); err != nil {
			return err
		}
	}
	// Without its diagonal, a triangle has a row with no cells, which does not show without a name.
	lacksRow := s.triangle != bothTriangles && !s.labels && !s.diagonal
	if lacksRow && s.triangle == lowerTriangle {
		g.height++
	}
	if err := t.each(m.readRow); err != nil {
		return err
	}
	if lacksRow && s.triangle == upperTriangle {
		g.height++
	}
	if s.columns == 0 {
		g.width = g.height
	}
	if m.cutLine > 0 {
		return b.in.errorAt(m.cutLine, "the last row alone ends early; fill it in with 0, remove it if it is a remark, or fetch the file again if it was cut short")
	}
	if err := g.settle(b); err != nil {
		return err
	}
	b.notes = slices.Insert(b.notes, 0, "Read an adjacency matrix; `format` changes that.")
	return t.checkComments(b)
}

func (m *matrixReader) readRow(cells [][]byte) error {
	padding, row := m.table.padding, m.height
	m.height++
	if m.shape.labels {
		if err := m.nameRow(m.in, string(cells[0])); err != nil {
			return err
		}
		cells = cells[1:]
	}
	first, err := m.firstColumn(row, len(cells), padding)
	if err != nil {
		return err
	}
	diagonal := m.diagonalOf(row)
	for j, cell := range cells {
		switch h := m.halfOf(diagonal, first+j); {
		case len(cell) == 1 && cell[0] == '0':
			h.zeros = true
		case len(cell) == 0:
			h.gaps = true
		case (len(cell) == 1 && cell[0] == '-') || cell[0] > '9' && notation.Missing(string(cell)) || string(cell) == "#N/A":
			h.addMissing(m.in.line, string(cell))
		default:
			had := m.rows.len()
			if err := m.addCell(node(row+1), node(first+j+1), cell); err != nil {
				return err
			}
			h.zeros = h.zeros || m.rows.len() == had
		}
	}
	below, above, end := &m.halves[belowDiagonal], &m.halves[aboveDiagonal], first+len(cells)
	m.cutLine = 0
	if lacking := m.width - end; lacking > 1 || lacking == 1 && diagonal != end {
		// It may be cut short, or be a footnote.
		suspect := padding < lacking && (below.zeros || above.zeros) || len(cells) == 0 && row > 1 && (m.columnAt == nil || diagonal == m.width)
		if suspect && !below.gaps && !above.gaps && m.shape.triangle == bothTriangles {
			m.cutLine = m.in.line
		}
		below.gaps, above.gaps = below.gaps || end < diagonal, above.gaps || diagonal < m.width-1
	}
	return nil
}

// firstColumn returns the column of a row's first cell, or refuses a row whose cells have no sure place.
func (m *matrixReader) firstColumn(row, cells, padding int) (int, error) {
	s, want := &m.shape, m.width
	switch {
	case s.triangle == lowerTriangle:
		want = row
		if s.diagonal || s.labels && len(s.cells[0]) == 1 {
			want++
		}
		if cells == want && (s.columns == 0 || cells <= s.columns) {
			return 0, nil
		}
	case s.isShifted():
		want = len(s.cells[0]) - row
		if cells == want && cells <= m.width {
			return m.width - cells, nil
		}
	// Cells at the end may be empty where separators, or names on both sides, keep the rest in place.
	case cells <= m.width && (cells+padding >= m.width || s.header && s.labels && m.table.separator != blanks || s.triangle == upperTriangle && cells == 0):
		return 0, nil
	}
	return 0, m.in.errorf("the row has %d cells, and the matrix calls for %d; give each row a number for each column", cells, want)
}

// addCell adds a cell of a dense matrix, unless it is 0.
func (b *builder) addCell(from, to node, cell []byte) error {
	if len(cell) > 0 && bytes.Equal(cell, b.zero) {
		return nil
	}
	switch value, ok := parseNumber(cell); {
	case ok && value == 0 || bytes.EqualFold(cell, []byte("false")):
		b.zero = append(b.zero[:0], cell...)
		return nil
	case bytes.EqualFold(cell, []byte("true")):
		cell = nil
	}
	return b.add(from, to, cell)
}

// orNumbers returns the nodes 1 to n in the place of nil.
func orNumbers(nodes []node, n int) []node {
	if nodes == nil {
		nodes = make([]node, n)
		for u := range nodes {
			nodes[u] = node(u + 1)
		}
	}
	return nodes
}
