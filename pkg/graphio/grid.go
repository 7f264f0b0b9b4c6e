package graphio

import (
	"cmp"
	"slices"
)

// grid is a matrix whose cells are read. Until it is settled, the nodes of the
// builder's rows are the numbers of a cell's row and column, from 1.
type grid struct {
	numbers               bool // the file holds the matrix as numbers, not as text
	height, width         int
	rowNames, columnNames []string // nil where there are none
	halves                [3]half
	partial               bool  // a trial holds only the first rows
	unnamed               error // the refusal of an empty name, unless it is that of totals

	namedRows map[string]bool
	columnAt  map[string]int // nil unless the rows have the names of columns
	diagonals []int          // then the column of each row's own node, or one that stands for it
}

// half is how the cells that are no edges are written, on one side of the diagonal or on it.
type half struct {
	zeros, gaps bool
	missing     record // the first cell such as NA
}

const (
	belowDiagonal = iota
	onDiagonal
	aboveDiagonal
)

func sideOf(diagonal, column int) int { return onDiagonal + max(-1, min(column-diagonal, 1)) }

func (g *grid) halfOf(diagonal, column int) *half { return &g.halves[sideOf(diagonal, column)] }

func (h *half) addMissing(line int, cell string) {
	if h.missing.cells == nil {
		h.missing = record{line: line, cells: []string{cell}}
	}
}

func (g *grid) diagonalOf(row int) int {
	if g.columnAt == nil {
		return row
	}
	return g.diagonals[row]
}

func (g *grid) checkName(in *input, name string, taken bool) error {
	if err := checkID(name); name == "" && !taken {
		g.unnamed = cmp.Or(g.unnamed, in.errorf("%v", err))
	} else if err != nil {
		return in.errorf("%v", err)
	} else if taken {
		return in.errorf("two rows or two columns are named %s; give each node its own name", quote(name))
	}
	return nil
}

// nameColumns is given the names of the first rows too.
func (g *grid) nameColumns(in *input, names, rowNames []string) error {
	at := make(map[string]int, len(names))
	for column, name := range names {
		name = cleanID(name)
		_, taken := at[name]
		if err := g.checkName(in, name, taken); err != nil {
			return err
		}
		at[name], g.columnNames = column, append(g.columnNames, name)
	}
	if match := matchNames(rowNames, names); match != disjointNames && !respelt(rowNames, names) {
		g.columnAt = at
		for column, name := range inRowSpelling(rowNames, names) {
			at[cleanID(name)] = column
		}
	}
	return nil
}

func (g *grid) nameRow(in *input, name string) error {
	name = cleanID(name)
	if err := g.checkName(in, name, g.namedRows[name]); err != nil {
		return err
	}
	if g.namedRows == nil {
		g.namedRows = map[string]bool{}
	}
	diagonal, found := g.columnAt[name]
	if !found { // its column would come first or last
		diagonal = min(len(g.rowNames)*(g.width+1)-1, g.width)
	}
	g.namedRows[name], g.rowNames, g.diagonals = true, append(g.rowNames, name), append(g.diagonals, diagonal)
	return nil
}

// settle finds the totals, the nodes and the direction. It changes nothing until
// no doubt is left, so that other readings can be tried on the same cells.
func (g *grid) settle(b *builder) error {
	inner, err := g.withoutTotals(b)
	if err != nil {
		return err
	}
	var edges [3]int
	for _, key := range b.rows.keys {
		if row, column := unpack(key); inner.has(row, column) {
			edges[sideOf(g.diagonalOf(int(row)-1), int(column)-1)]++
		}
	}
	names := [2][]string{inner.cut(0, g.rowNames), inner.cut(1, g.columnNames)}
	if slices.Contains(names[0], "") || slices.Contains(names[1], "") {
		return g.unnamed
	}
	twoSides, err := g.matchAxes(b, &names, inner.size(), edges)
	if err != nil {
		return err
	}
	half, err := g.isHalf(b, edges, twoSides)
	if err != nil {
		return err
	}
	inner.drop(b, g)
	b.matrix, b.statesNodes = !half, true
	b.noteIf(half, "The matrix has its edges on one side of the diagonal.")
	below, above := g.halves[belowDiagonal], g.halves[aboveDiagonal]
	b.noteIf(!half && (below.gaps || above.gaps) && (below.zeros || above.zeros), "Empty cells are read as 0, although other cells are written so.")
	b.noteIf(!twoSides && names[0] == nil, "The nodes have no names, so they are numbered from 1.")
	var ends [2][]node
	for axis, size := range inner.size() {
		for _, name := range names[axis] {
			n, _ := b.ids.intern([]byte(name)) // checkName has passed it
			ends[axis] = append(ends[axis], n)
		}
		ends[axis] = orNumbers(ends[axis], size)
	}
	b.rows.rename(func(i node) node { return ends[0][i-inner[0].first] }, func(j node) node { return ends[1][j-inner[1].first] })
	if twoSides {
		reason := rowsAndColumns
		if b.opts.Bipartite != Yes {
			reason = "since the rows and the columns of the matrix are different nodes"
		}
		b.declareSides(reason, ends)
	} else {
		b.nodes = setOf(ends[0], ends[1])
	}
	return nil
}

// doubtf refuses the matrix, and has some changes to its reading tried.
func (g *grid) doubtf(b *builder, changes []change, format string, args ...any) error {
	return &doubt{error: b.in.fileErrorf(format, args...), changes: changes, retry: func(again *builder) error {
		again.rows, again.weights = rows{slices.Clone(b.rows.keys), slices.Clone(b.rows.weights)}, b.weights
		return g.settle(again)
	}}
}

// isHalf reports whether the matrix is one triangle of a symmetric one, as far as its cells
// and the options tell. Only the diagonal and such an unused half may have cells such as NA.
func (g *grid) isHalf(b *builder, edges [3]int, twoSides bool) (bool, error) {
	used, unused := belowDiagonal, aboveDiagonal
	if edges[used] == 0 {
		used, unused = unused, used
	}
	isHalf := !twoSides && edges[used] > 0 && edges[unused] == 0
	var first record
	for side, h := range g.halves {
		if h.missing.cells != nil && (twoSides || side != onDiagonal && (!isHalf || side == used || h.zeros)) && (first.cells == nil || h.missing.line < first.line) {
			first = h.missing
		}
	}
	if first.cells != nil {
		return false, b.in.errorAt(first.line, "the cell %s does not say whether there is an edge; write 0 if there is none, or remove the node", quote(first.cells[0]))
	}
	if !isHalf || !g.halves[unused].zeros && !g.halves[used].gaps || b.opts.Directed != Auto || b.opts.Expected != nil {
		return isHalf, nil
	}
	return false, g.doubtf(b, []change{func(r *reading) { r.directed = No }, func(r *reading) { r.directed = Yes }},
		"the matrix has edges on only one side of its diagonal, so it may be half of a symmetric one")
}
