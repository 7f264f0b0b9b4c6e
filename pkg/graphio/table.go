package graphio

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"
	"unicode"
)

// How much of a table is read ahead to learn its layout.
const (
	sampleRows  = 200
	sampleCells = 100_000
	titleRows   = 10
)

// record is a row that was read ahead.
type record struct {
	line  int
	cells []string
	// padding is the number of empty cells that followed.
	padding int
}

func (r record) cell(column int) string { return cellAt(r.cells, column) }

// cellAt returns an empty cell past the end of the row.
func cellAt[T string | []byte](cells []T, column int) (cell T) {
	if column < len(cells) {
		return cells[column]
	}
	return cell
}

// table reads delimited text: edge lists, adjacency matrices and node tables.
type table struct {
	splitter
	comments []record // the lines above the first row, whole, as one cell
	sample   []record // rows read ahead, which each goes through first
	whole    bool     // the sample holds all rows
	width    int      // the usual number of cells
	// quotedNames says that the first row starts with a quote.
	quotedNames bool
	resumeAt    int // the line on which the sample ended
	headerLine  int // 0 without a header
	// ambiguousComments holds the first comments among the rows that could be rows themselves.
	ambiguousComments []record
	timed             bool // a column must hold times
	cellHints
	resumed bool // rows beyond the sample have been read
	// inTrial says that a reading is only being tried, and partial that this is on a part of the rows.
	inTrial, partial bool
	loaded           []byte // the memory of a record's cells
}

// cellHints is what the format of a table of cells knows beyond them.
type cellHints struct {
	header Choice // whether the first row names the columns
	// scan, if not nil, may add the next rows of an edge list straight to the builder,
	// and advance the line. It is given their columns, of which the weight may be -1.
	scan func(source, target, weight int)
}

func newTable(in *input, timed bool) (*table, error) {
	t := &table{splitter: splitter{in: in}, timed: timed}
	t.comment = t.keepIfAmbiguous
	if err := t.readComments(); err != nil {
		return nil, err
	}
	if t.separator == 0 {
		t.separator = findSeparator(in.head())
	}
	t.clocks = timed && t.separator == blanks
	t.quotedNames = bytes.HasPrefix(in.head(), []byte{'"'})
	return t, t.readSample()
}

// newCellTable is newTable for rows that come as cells, such as those of a spreadsheet.
func newCellTable(in *input, rows rowSource, timed bool) (*table, error) {
	t := &table{splitter: splitter{in: in, rows: rows, separator: ','}, timed: timed}
	return t, t.readSample()
}

func (t *table) readSample() error {
	in, widths := t.in, map[int]int{}
	for total := 0; len(t.sample) < sampleRows && (total < sampleCells || len(t.sample) < 3); {
		r, err := t.nextRecord()
		cells := r.cells
		t.whole = errors.Is(err, io.EOF)
		if t.whole {
			break
		} else if err != nil {
			return err
		}
		t.sample = append(t.sample, r)
		total += len(cells)
		// A tie goes to the earlier row, unless that is the first, which may be a title.
		widths[len(cells)]++
		if widths[len(cells)] >= widths[t.width] && (len(t.sample) <= 2 || widths[len(cells)] > widths[t.width]) {
			t.width = len(cells)
		}
	}
	t.resumeAt = in.line
	return nil
}

func (t *table) nextRecord() (record, error) {
	cells, err := t.next()
	r := newRecord(t.in.line, cells)
	r.padding = t.padding
	return r, err
}

// load makes a record the current row, and returns its cells with their padding.
func (t *table) load(r record) [][]byte {
	t.in.line, t.padding, t.cells, t.loaded = r.line, r.padding, t.cells[:0], t.loaded[:0]
	for _, cell := range r.cells {
		t.loaded = append(t.loaded, cell...)
		t.cells = append(t.cells, t.loaded[len(t.loaded)-len(cell):])
	}
	for range r.padding {
		t.cells = append(t.cells, nil)
	}
	return t.cells
}

func newRecord(line int, cells [][]byte) record {
	r := record{line: line, cells: make([]string, len(cells))}
	for i, cell := range cells {
		r.cells[i] = string(cell)
	}
	return r
}

// readComments reads up to the first row, and takes Excel's "sep=" line.
func (t *table) readComments() error {
	for {
		head, _ := t.in.Peek(64) // an error comes again with the next read
		first, _, ended := bytes.Cut(head, []byte{'\n'})
		hint := len(first) == 5 && bytes.HasPrefix(first, []byte("sep=")) && strings.IndexByte(separators, first[4]) >= 0
		switch text := trimBlanks(first); {
		case hint:
			t.separator = first[4]
		case !isComment(text) && (len(text) > 0 || !ended):
			return nil
		}
		line, err := t.in.readLine()
		if err != nil {
			return untilEOF(err)
		}
		line = trimBlanks(line)
		if isComment(line) {
			t.keepComment(line)
		}
	}
}

// keepComment keeps the first comments, the last, and those that list nodes.
func (t *table) keepComment(line []byte) {
	if last := len(t.comments) - 1; last >= sampleRows && !listsNodes(t.comments[last]) {
		t.comments[last].line, t.comments[last].cells[0] = t.in.line, string(line)
		return
	}
	t.comments = append(t.comments, record{line: t.in.line, cells: []string{string(line)}})
}

func (t *table) keepIfAmbiguous(comment []byte) {
	if len(t.ambiguousComments) < sampleRows {
		if r, ok := t.asRow(t.in.line, comment); ok {
			t.ambiguousComments = append(t.ambiguousComments, r)
		}
	}
}

// asRow cuts a comment whose mark is joined to a word, such as "#tag,b".
func (t *table) asRow(line int, comment []byte) (record, bool) {
	if len(comment) < 2 || len(comment) > maxCells || comment[1] < 0x80 && !isWordRune(rune(comment[1])) {
		return record{}, false
	}
	t.cut(comment)
	return newRecord(line, t.cells), true
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func (t *table) fits(r record) bool {
	return len(r.cells) == t.width || len(r.cells) > 1 && (t.separator != blanks || t.width == 0)
}

// each calls use for the rest of the sample and then of the file, with the input's line set to the row's.
func (t *table) each(use func(cells [][]byte) error) error {
	for len(t.sample) > 0 {
		r := t.sample[0]
		t.sample = t.sample[1:]
		if err := use(t.load(r)[:len(r.cells)]); err != nil {
			return err
		}
	}
	t.resume()
	return t.splitter.each(use)
}

func (t *table) resume() { t.in.line, t.resumed = max(t.in.line, t.resumeAt), true }

// checkComments refuses a table in which a row may have been skipped as a
// comment, and notes such a line above the table.
func (t *table) checkComments(b *builder) error {
	const advice = "quote or correct the cell if it is a row, or put a space after the mark if it is a comment"
	// Among numbers, only an error value such as #N/A before more numbers makes a row.
	couldBeRow := func(r record) bool {
		return t.fits(r) && (len(b.ids.texts) > 0 || b.rows.len() == 0 ||
			!isNumber(r.cells[0][1:]) && isNumber(r.cell(1)) && strings.ToUpper(r.cells[0]) == r.cells[0])
	}
	if at := slices.IndexFunc(t.ambiguousComments, couldBeRow); at >= 0 {
		return t.in.errorAt(t.ambiguousComments[at].line, "%s may start a row or a comment; %s", quote(t.ambiguousComments[at].cells[0]), advice)
	}
	for _, c := range t.comments {
		if r, ok := t.asRow(c.line, []byte(c.cells[0])); ok && couldBeRow(r) {
			b.notef("Skipped the line that starts with %s as a comment; %s.", quote(r.cells[0]), advice)
			break
		}
	}
	return nil
}

// checkTotal refuses a last row that a spreadsheet added up.
func (t *table) checkTotal(last record) error {
	switch normalName(last.cell(0)) {
	case "total", "totals", "grandtotal":
		return t.in.errorAt(last.line, "the last row, %s, looks like a sum; remove it, or move it up if it is data", quote(last.cell(0)))
	}
	return nil
}
