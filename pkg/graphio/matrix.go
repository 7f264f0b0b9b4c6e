package graphio

import (
	"bytes"
	"slices"
	"strconv"

	"github.com/graphspace/graphspace/internal/notation"
)

// wideMatrix is more columns than an edge list with no known header has. A narrower
// square could be one by chance.
const wideMatrix = 6

// matrixShape says where the names of a matrix's nodes are.
type matrixShape struct {
	names    []string // of the columns, or nil
	labelled bool     // each row starts with its name
	columns  int
}

// shapeOf tells names from cells. Numbers above the columns are names if the
// corner is empty, or if the rest is square without them.
func shapeOf(t *table) matrixShape {
	first, rest, width := t.sample[0].cells, t.sample[1:], 0
	for _, r := range rest {
		width = max(width, len(r.cells))
	}
	isWord := func(cell string) bool { return cell != "" && !isCell(cell) }
	wordsAbove := slices.ContainsFunc(first[1:], isWord)
	wordsBeside := slices.ContainsFunc(rest, func(r record) bool { return isWord(r.cells[0]) })
	noRepeats := len(distinct(first)) == len(first)
	withCorner := matrixShape{first[1:], true, len(first) - 1}
	switch {
	case width == len(first)+1 && (wordsAbove || t.quotedNames || len(first) >= wideMatrix):
		return matrixShape{first, true, len(first)} // R writes no corner
	case len(rest) > 0 && first[0] == "" && rest[0].cells[0] != "" && noRepeats:
		return withCorner
	case wordsAbove && wordsBeside, (isWord(first[0]) || wordsBeside) && labelsMatch(t, first[1:]):
		return withCorner
	case isWord(first[0]) && !wordsAbove && !wordsBeside && len(rest) > 0:
		return withCorner
	case wordsAbove, t.whole && len(rest) == len(first) && noRepeats, !t.whole && risingIntegers(first):
		return matrixShape{first, false, len(first)}
	case wordsBeside:
		return matrixShape{nil, true, max(width, len(first)) - 1}
	}
	return matrixShape{nil, false, max(width, len(first))}
}

func isCell(text string) bool {
	return isNumber(text) || directionOf(text) != Auto || notation.Missing(text)
}

// risingIntegers reports whether words are whole numbers that rise.
func risingIntegers(words []string) bool {
	last := -1
	for _, word := range words {
		n, err := strconv.Atoi(word)
		if err != nil || n <= last {
			return false
		}
		last = n
	}
	return true
}

// labelsMatch reports whether the rows after the first each start with another of the names.
func labelsMatch(t *table, names []string) bool {
	unused := make(map[string]bool, len(names))
	for _, name := range names {
		unused[name] = true
	}
	for _, r := range t.sample[1:] {
		if !unused[r.cells[0]] {
			return false
		}
		delete(unused, r.cells[0])
	}
	return len(t.sample) > 1 && (len(unused) == 0 || !t.whole)
}

// looksLikeMatrix tells an adjacency matrix from an edge list with no known header.
func looksLikeMatrix(t *table, bipartite bool) (bool, error) {
	if len(t.sample) < 2 || len(t.sample[0].cells) < 2 {
		return false, nil
	}
	shape, body := shapeOf(t), t.sample
	if shape.columns < 2 {
		return false, nil
	}
	if shape.names != nil {
		body = body[1:]
	}
	zeroDiagonal, binary, words := true, true, 0
	for i, r := range body {
		cells := r.cells
		if shape.labelled {
			cells = cells[1:]
		}
		for j, cell := range cells {
			value, _ := parseNumber(cell)
			if cell != "" && cell != "-" && !isCell(cell) {
				words++
			}
			zeroDiagonal, binary = zeroDiagonal && (i != j || value == 0), binary && (value == 0 || value == 1)
		}
	}
	square := len(body) == shape.columns || !t.whole && len(body) < shape.columns
	switch {
	case words > 0:
		// The matrix reader points to the cells that are no numbers.
		return t.sample[0].cells[0] == "" && labelsMatch(t, shape.names) || square && shape.columns >= wideMatrix && 2*words < len(body), nil
	case shape.labelled && shape.names != nil && labelsMatch(t, shape.names):
		return true, nil
	case !square:
		return bipartite && (shape.columns >= wideMatrix || binary && shape.columns > 2), nil
	case shape.labelled && shape.names != nil:
		return shape.columns >= wideMatrix || binary && shape.columns > 2, nil
	case shape.columns >= wideMatrix:
		return true, nil
	case !zeroDiagonal && !binary || shape.columns == 2:
		return false, nil
	case shape.columns == 3 && isNumber(t.sample[0].cells[0]):
		return false, t.in.errorAt(t.sample[0].line, "these few rows of three numbers may be a matrix or a list of edges; pass `format` matrix or `format` edgelist")
	}
	return true, nil
}

func readMatrix(b *builder) error {
	t, err := newTable(b.in, false)
	if err != nil {
		return err
	}
	return readMatrixTable(b, t)
}

// matrixReader reads a dense matrix. Until all names are known, a row's nodes
// are the numbers of its row and column, from 1.
type matrixReader struct {
	*builder
	matrixShape
	rowNodes, columnNodes []node
	seen                  nodeSet
	// Whether some cell off the diagonal is written as 0, and whether one is left empty.
	zeros, gaps bool
	cutLine     int // of the latest row, if it ends early though no cell before was empty
}

func readMatrixTable(b *builder, t *table) error {
	t.dropTitles(b)
	if len(t.sample) == 0 {
		return b.in.fileErrorf("the matrix has no rows; give it one for each node")
	}
	m := &matrixReader{builder: b, matrixShape: shapeOf(t)}
	b.notef("Read an adjacency matrix; `format` changes that.")
	b.matrix, b.statesNodes = true, true
	if m.names != nil {
		b.in.line, t.sample = t.sample[0].line, t.sample[1:]
		for _, name := range m.names {
			if err := m.addName(&m.columnNodes, []byte(name)); err != nil {
				return err
			}
		}
		m.seen = nodeSet{}
	}
	height := 0
	err := t.each(func(cells [][]byte) error {
		height++
		return m.readRow(node(height), cells)
	})
	if err != nil {
		return err
	}
	if m.cutLine > 0 {
		return b.in.errorAt(m.cutLine, "the last row alone ends early; fill it in with 0, or fetch the file again if it was cut short")
	}
	if err := t.checkComments(b); err != nil {
		return err
	}
	return m.nameNodes(height)
}

func (m *matrixReader) addName(nodes *[]node, name []byte) error {
	n, err := m.node(name)
	if err != nil {
		return err
	}
	if m.seen.has(n) {
		return m.in.errorf("two rows or two columns are named %s; give each node its own name", quote(name))
	}
	m.seen.add(n)
	*nodes = append(*nodes, n)
	return nil
}

func (m *matrixReader) readRow(row node, cells [][]byte) error {
	if m.labelled {
		if err := m.addName(&m.rowNodes, cells[0]); err != nil {
			return err
		}
		cells = cells[1:]
	}
	// Cells at the end may be empty where names keep the rest in place.
	if len(cells) > m.columns || len(cells) < m.columns && (!m.labelled || m.names == nil) {
		return m.in.errorf("the row has %d cells, and the matrix %d columns; give each row a number for each column", len(cells), m.columns)
	}
	diagonal := int(row) - 1
	if m.labelled && m.names != nil {
		diagonal = slices.Index(m.columnNodes, m.rowNodes[row-1])
	}
	for j, cell := range cells {
		switch {
		case len(cell) == 1 && cell[0] == '0':
			m.zeros = m.zeros || j != diagonal
		case len(cell) == 0:
			m.gaps = m.gaps || j != diagonal
		case j == diagonal && (notation.Missing(string(cell)) || string(cell) == "-"):
		default:
			if err := m.addCell(row, node(j+1), cell); err != nil {
				return err
			}
		}
	}
	lacking := m.columns - len(cells)
	short := lacking > 1 || lacking == 1 && diagonal != len(cells)
	m.cutLine = 0
	if short && !m.gaps && (m.zeros || m.zero != nil) {
		m.cutLine = m.in.line
	}
	m.gaps = m.gaps || short
	return nil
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

// nameNodes replaces the numbers of rows and columns by their nodes.
func (m *matrixReader) nameNodes(height int) error {
	rows, columns := m.rowNodes, m.columnNodes
	bothNamed := rows != nil && columns != nil
	oneMode := height == m.columns && (!bothNamed || countFunc(columns, m.seen.has) == height) && m.opts.Bipartite != Yes
	switch {
	case oneMode && rows == nil && columns == nil:
		m.notef("The nodes have no names, so they are numbered from 1.")
	case oneMode && rows == nil:
		rows = columns
	case oneMode && columns == nil:
		columns = rows
	case !oneMode && m.opts.Bipartite != Yes:
		return m.in.fileErrorf("the matrix's %d rows and %d columns are not the same nodes; name them alike, or pass `bipartite` if they are two sides", height, m.columns)
	}
	ends := [2][]node{orNumbers(rows, height), orNumbers(columns, m.columns)}
	m.rows.rename(func(i node) node { return ends[0][i-1] }, func(j node) node { return ends[1][j-1] })
	if oneMode {
		m.nodes = setOf(ends[0])
	} else {
		m.declareSides(rowsAndColumns, ends)
	}
	return nil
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
