package graphio

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"codeberg.org/sbinet/npyio/npy"

	"github.com/graphspace/graphspace/internal/notation"
)

// npyArray is a NumPy array. Its elements are known by their place in the file.
type npyArray struct {
	shape, strides []int
	len            int
	number         func(i int) float64 // nil for text
	appendText     func(text []byte, i int) []byte
}

var npyType = regexp.MustCompile(`^'[<>|=]?([biufSU])(\d{1,5})'$`)

var npyReaders = map[string]func(*npy.Reader, *npyArray) error{
	"i1": readIntegers[int8], "i2": readIntegers[int16], "i4": readIntegers[int32], "i8": readIntegers[int64],
	"u1": readIntegers[uint8], "u2": readIntegers[uint16], "u4": readIntegers[uint32], "u8": readIntegers[uint64],
	"f4": readFloats[float32], "f8": readFloats[float64], "b1": readBooleans, "S": readStrings, "U": readStrings,
}

func readIntegers[T int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64](r *npy.Reader, a *npyArray) error {
	var values []T
	a.number = func(i int) float64 { return float64(values[i]) }
	a.appendText = func(text []byte, i int) []byte {
		if values[i] < 0 {
			return strconv.AppendInt(text, int64(values[i]), 10)
		}
		return strconv.AppendUint(text, uint64(values[i]), 10)
	}
	return r.Read(&values)
}

func readFloats[T float32 | float64](r *npy.Reader, a *npyArray) error {
	var values []T
	a.number = func(i int) float64 { return float64(values[i]) }
	a.appendText = func(text []byte, i int) []byte { return notation.AppendNumber(text, float64(values[i]), 64) }
	return r.Read(&values)
}

func readBooleans(r *npy.Reader, a *npyArray) error {
	var values []bool
	a.number = func(i int) float64 {
		if values[i] {
			return 1
		}
		return 0
	}
	a.appendText = func(text []byte, i int) []byte { return append(text, '0'+byte(a.number(i))) }
	return r.Read(&values)
}

func readStrings(r *npy.Reader, a *npyArray) error {
	var values []string
	a.appendText = func(text []byte, i int) []byte { return append(text, values[i]...) }
	var read npy.Array
	err := r.Read(&read)
	switch data := read.Data().(type) {
	case string:
		values = []string{data}
	case []string:
		values = data
	}
	return err
}

func openArray(in *input) (*npyArray, error) {
	var a *npyArray
	err := withoutPanic(func() (err error) {
		a, err = decodeArray(in.data)
		return err
	})
	if err != nil {
		return nil, in.fileErrorf("cannot read this NumPy array (%.200s); fetch the file again if it was cut short, or save plain numbers with numpy.save(path, array.astype(float))", err.Error())
	}
	return a, nil
}

// decodeArray checks the header against the file, since npyio allocates whatever it declares.
func decodeArray(data []byte) (*npyArray, error) {
	const version, headerSize = 6, 8 // where they are
	if data[version] > 1 && int64(binary.LittleEndian.Uint32(data[headerSize:])) > int64(len(data)) {
		return nil, io.ErrUnexpectedEOF
	}
	rest := bytes.NewReader(data)
	r, err := npy.NewReader(rest)
	if err != nil {
		return nil, err
	}
	header := r.Header.Descr
	parts := npyType.FindStringSubmatch(header.Type)
	if parts == nil {
		return nil, fmt.Errorf("it holds pickled objects, records or other values of the type %s", header.Type)
	}
	size, _ := strconv.Atoi(parts[2]) // five digits
	read, known := npyReaders[parts[1]+parts[2]]
	if !known {
		read = npyReaders[parts[1]]
	}
	if parts[1] == "U" {
		size *= 4
	}
	if read == nil || size == 0 {
		return nil, fmt.Errorf("it holds values of the type %s", header.Type)
	}
	a := &npyArray{shape: header.Shape, strides: make([]int, len(header.Shape))}
	elements := 1
	for i := range a.shape {
		if !header.Fortran {
			i = len(a.shape) - 1 - i
		}
		if a.shape[i] < 0 || elements > 0 && a.shape[i] > rest.Len()/size/elements {
			return nil, fmt.Errorf("its shape %v calls for more than its %d bytes", a.shape, rest.Len())
		}
		a.strides[i], elements = elements, elements*a.shape[i]
	}
	if elements*size != rest.Len() {
		return nil, errors.New("its shape does not fit its size, as when several are saved to one file")
	}
	a.len = elements
	return a, read(r, a)
}

// withoutPanic is for a library that panics on some malformed files.
func withoutPanic(call func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("it is malformed: %v", cause)
		}
	}()
	return call()
}

// readNPY reads a matrix, one of a stack of them, or a list of edges.
func readNPY(b *builder) error {
	a, err := openArray(b.in)
	if err != nil {
		return err
	}
	b.notef("Read a NumPy array of the shape %s.", a.showShape())
	shape, strides, start := a.shape, a.strides, 0
	if slices.Contains(shape, 0) {
		return b.in.fileErrorf("the array is empty; save an adjacency matrix, or a row for each edge")
	}
	if len(shape) == 3 && (shape[1] == shape[2] || shape[0] == shape[1]) {
		axis := 0
		if shape[1] != shape[2] {
			axis = 2
		}
		at, err := b.choosePart("matrices", ordinals(min(shape[axis], maxParts)))
		if err != nil {
			return err
		}
		start = at * strides[axis]
		shape, strides = slices.Delete(shape, axis, axis+1), slices.Delete(strides, axis, axis+1)
	}
	if len(shape) != 2 {
		return b.in.fileErrorf("the array has the shape %s; save an adjacency matrix, or a row for each edge", a.showShape())
	}
	m := npyMatrix{a, shape[0], shape[1], start, strides[0], strides[1]}
	isList := b.opts.Format == edgeListFormat || len(b.opts.Columns) > 0 || b.temporal()
	isWide := m.width > m.height && b.opts.Format != matrixFormat && len(b.opts.Columns) <= 2
	switch {
	case a.number == nil:
	case m.height == m.width && !isList:
		return readArrayCells(b, numberMatrix{height: m.height, width: m.width, cells: m.cells})
	case isWide && m.height == 2 && !m.isBinary():
		b.notef("Each of its columns is an edge; `format` matrix changes that.")
		m = npyMatrix{a, m.width, m.height, start, m.right, m.down}
	case isWide && m.height == 3 && !m.isBinary() && b.opts.Bipartite != Yes:
		return b.in.fileErrorf("the array's three rows may be sources, targets and weights; if so, save its transpose, and if they are one of two sides, pass `format` matrix `bipartite`")
	}
	return m.readAsTable(b)
}

func (a *npyArray) showShape() string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(a.shape), "[]"), " ", " × ")
}

// npyMatrix is two axes of an array.
type npyMatrix struct {
	*npyArray
	height, width      int
	start, down, right int
}

func (m npyMatrix) place(row, column int) int { return m.start + row*m.down + column*m.right }

func (m npyMatrix) cells(add func(row, column int, value float64) error) error {
	for row := range m.height {
		for column := range m.width {
			if value := m.number(m.place(row, column)); value != 0 {
				if err := add(row, column, value); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func (m npyMatrix) isBinary() bool {
	for i := range m.height * m.width {
		if value := m.number(m.place(i/m.width, i%m.width)); value != 0 && value != 1 {
			return false
		}
	}
	return true
}

// readArrayCells is readNumbers for a matrix from NumPy or SciPy.
func readArrayCells(b *builder, m numberMatrix) error {
	if b.temporal() {
		return b.in.fileErrorf("%s, and a matrix has none; save the network as an edge list with a time column", b.opts.timesNeeded())
	}
	if err := cmp.Or(b.in.checkNumbered(int64(max(m.height, m.width))), b.in.checkSizes(1, m.height, m.width, m.height != m.width)); err != nil {
		return err
	}
	b.in.unit = "row"
	cells := m.cells
	m.cells = func(add func(row, column int, value float64) error) error {
		return cells(func(row, column int, value float64) error {
			b.in.line = row + 1
			return add(row, column, value)
		})
	}
	return readNumbers(b, m)
}

func (m npyMatrix) readAsTable(b *builder) error {
	if m.width > maxCells {
		return b.in.fileErrorf("the array's rows are over the limit of %d cells; save a row for each edge", maxCells)
	}
	hints := cellHints{header: No}
	if m.number == nil {
		hints.header = Auto
	}
	b.in.unit = "row"
	cells, row := make([][]byte, m.width), 0
	return readHintedCells(b, func() ([][]byte, error) {
		if row == m.height {
			return nil, io.EOF
		}
		for column := range cells {
			cells[column] = m.appendText(cells[column][:0], m.place(row, column))
		}
		row++
		b.in.line = row
		return cells, nil
	}, hints)
}
