package graphio

import (
	"cmp"
	"math"
	"slices"
)

// sparseCell is an entry of a matrix from SciPy's save_npz.
type sparseCell struct {
	row, column int32
	value       float64
}

// sparseFile reads the arrays of such a file, and keeps the first error.
type sparseFile struct {
	*archive
	err error
}

func isSparse(a *archive) bool {
	return a.member("format.npy") != nil && a.member("shape.npy") != nil && a.member("data.npy") != nil
}

func readSparse(b *builder, a *archive) error {
	s := &sparseFile{archive: a}
	layout := ""
	if name := s.array("format"); name != nil && name.len == 1 {
		layout = string(name.appendText(nil, 0))
	}
	shape, data := s.indexes("shape", math.MaxInt64), s.array("data")
	switch {
	case s.err != nil:
		return s.err
	case len(shape) != 2 || slices.Min(shape) == 0 || data.number == nil || !slices.Contains([]string{"csr", "csc", "coo"}, layout):
		return b.in.fileErrorf("this sparse array, of the format %s and the shape %v, is not read; save a matrix with scipy.sparse.save_npz(path, matrix.tocsr())", quote(layout), shape[:min(len(shape), 5)])
	}
	if err := b.in.checkNumbered(int64(slices.Max(shape))); err != nil {
		return err
	}
	var rows, columns []int
	switch layout {
	case "csr":
		rows, columns = s.expand(shape[0], data.len), s.indexes("indices", shape[1])
	case "csc":
		rows, columns = s.indexes("indices", shape[0]), s.expand(shape[1], data.len)
	default:
		rows, columns = s.indexes("row", shape[0]), s.indexes("col", shape[1])
	}
	if len(rows) != data.len || len(columns) != data.len {
		s.fail("data")
	}
	if s.err != nil {
		return s.err
	}
	cells := make([]sparseCell, data.len)
	for i := range cells {
		cells[i] = sparseCell{int32(rows[i]), int32(columns[i]), data.number(i)}
	}
	b.notef("Read a sparse matrix of SciPy.")
	return readArrayCells(b, numberMatrix{height: shape[0], width: shape[1], cells: func(add func(row, column int, value float64) error) error {
		for _, c := range sumRepeats(cells, layout == "csc") {
			if err := add(int(c.row), int(c.column), c.value); err != nil {
				return err
			}
		}
		return nil
	}})
}

// sumRepeats adds up the entries of one cell, as SciPy does. The order that
// the file nearly always has makes the sort linear.
func sumRepeats(cells []sparseCell, byColumns bool) []sparseCell {
	key := func(c sparseCell) int64 {
		if byColumns {
			return pack(node(c.column), node(c.row))
		}
		return pack(node(c.row), node(c.column))
	}
	slices.SortFunc(cells, func(a, b sparseCell) int { return cmp.Compare(key(a), key(b)) })
	sums := cells[:0]
	for _, c := range cells {
		if last := len(sums) - 1; last >= 0 && key(sums[last]) == key(c) {
			sums[last].value += c.value
		} else {
			sums = append(sums, c)
		}
	}
	return sums
}

func (s *sparseFile) fail(name string) {
	s.err = cmp.Or(s.err, s.in.fileErrorf("the array %s of this sparse matrix is missing or does not fit the rest; save the matrix again with scipy.sparse.save_npz", quote(name)))
}

// array returns nil after an error.
func (s *sparseFile) array(name string) (a *npyArray) {
	member := s.member(name + ".npy")
	if member == nil {
		s.fail(name)
	}
	var in *input
	if s.err == nil {
		in, s.err = s.open(member)
	}
	if s.err == nil {
		a, s.err = openArray(in)
	}
	return a
}

// indexes returns an array of whole numbers below a limit.
func (s *sparseFile) indexes(name string, limit int) []int {
	a := s.array(name)
	if a == nil || a.number == nil {
		s.fail(name)
		return nil
	}
	indexes := make([]int, a.len)
	for i := range indexes {
		x := a.number(i)
		if x != math.Trunc(x) || x < 0 || x >= float64(limit) {
			s.fail(name)
			return nil
		}
		indexes[i] = int(x)
	}
	return indexes
}

// expand returns the row of each entry of a matrix that is stored by rows, or likewise the column.
func (s *sparseFile) expand(rows, entries int) []int {
	starts := s.indexes("indptr", entries+1)
	if len(starts) != rows+1 || starts[0] != 0 || !slices.IsSorted(starts) {
		s.fail("indptr")
		return nil
	}
	expanded := make([]int, starts[rows])
	for row := range rows {
		for i := starts[row]; i < starts[row+1]; i++ {
			expanded[i] = row
		}
	}
	return expanded
}
