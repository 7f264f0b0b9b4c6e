package graphio

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"
)

// workbook is an Excel file.
type workbook struct {
	in     *input
	file   *excelize.File
	sheets []string // those that are not empty
}

func readWorkbook(b *builder, a *archive) error {
	w, err := openWorkbook(a)
	if err != nil {
		return err
	}
	edges, nodes, err := b.chooseTables("sheets", w.sheets)
	if err != nil {
		return err
	}
	b.notef("The network is the sheet %s.", quote(w.sheets[edges]))
	s, err := w.open(w.sheets[edges])
	if err != nil {
		return err
	}
	b.in = s.in
	if err := readCells(b, s.next); err != nil || nodes < 0 {
		return err
	}
	b.ownNodes, err = w.nodeTable(nodes)
	return err
}

func nodeSheetIn(a *archive) (*table, error) {
	w, err := openWorkbook(a)
	if err != nil {
		return nil, err
	}
	at, err := a.in.chooseNodeTable("sheets", w.sheets)
	if err != nil {
		return nil, err
	}
	return w.nodeTable(at)
}

func (w *workbook) nodeTable(at int) (*table, error) {
	s, err := w.open(w.sheets[at])
	if err != nil {
		return nil, err
	}
	return newCellTable(s.in, s.next, false)
}

func openWorkbook(a *archive) (*workbook, error) {
	w := &workbook{in: a.in}
	if err := checkWorkbook(a); err != nil {
		return nil, err
	}
	var sheets []string
	err := withoutPanic(func() (err error) {
		// With both limits alike it writes no temporary files, and needs no closing.
		limit := a.in.text.unpackedLimit()
		if w.file, err = excelize.OpenReader(bytes.NewReader(a.in.data), excelize.Options{UnzipSizeLimit: limit, UnzipXMLSizeLimit: limit}); err != nil {
			return err
		}
		sheets = w.file.GetSheetList()
		return plainFormats(w.file)
	})
	if err != nil {
		return nil, w.broken(err)
	}
	if len(sheets) > maxSheets {
		return nil, a.in.fileErrorf("%d sheets is over the limit of %d; save the network's in a file of its own", len(sheets), maxSheets)
	}
	for _, name := range sheets {
		if rows, err := w.firstRows(name, 1); err != nil {
			return nil, err
		} else if len(rows) > 0 {
			w.sheets = append(w.sheets, name)
		}
	}
	if len(w.sheets) == 0 {
		return nil, a.in.fileErrorf("all sheets are empty; check that the file was saved in full")
	}
	return w, nil
}

func (w *workbook) broken(err error) error {
	return w.in.fileErrorf("cannot read this workbook (%.200s); open it in a spreadsheet and save it again", err.Error())
}

var (
	formatLiterals = regexp.MustCompile(`"[^"]*"|\[[^\]]*\]|[\\_*].|(?i)general`)
	// The built-in formats of dates and times, by their first and last number.
	dateFormats = [][2]int{{14, 22}, {27, 36}, {45, 47}, {50, 58}, {71, 81}}
)

// plainFormats has each number shown in full and each date as ISO 8601, whatever its cell looks like.
func plainFormats(f *excelize.File) error {
	iso := "yyyy-mm-dd hh:mm:ss"
	style, err := f.NewStyle(&excelize.Style{CustomNumFmt: &iso})
	if err != nil {
		return err
	}
	isDate := map[int]bool{}
	for _, span := range dateFormats {
		for id := span[0]; id <= span[1]; id++ {
			isDate[id] = true
		}
	}
	for _, custom := range f.Styles.NumFmts.NumFmt {
		isDate[custom.NumFmtID] = strings.ContainsAny(formatLiterals.ReplaceAllString(custom.FormatCode, ""), "ymdhsYMDHS")
	}
	styles, unknown := f.Styles.CellXfs.Xf, -1
	isoID := styles[style].NumFmtID
	for i := range styles {
		id := styles[i].NumFmtID
		styles[i].NumFmtID = &unknown
		if id != nil && isDate[*id] {
			styles[i].NumFmtID = isoID
		}
	}
	return nil
}

// sheet gives the rows of one sheet.
type sheet struct {
	*workbook
	in     *input
	rows   *excelize.Rows
	row    int
	indent int // the empty columns left of the table
	cells  [][]byte
}

func (w *workbook) start(name string) (*sheet, error) {
	in := *w.in
	in.name, in.unit = fmt.Sprintf("%s, sheet %s", in.name, quote(name)), "row"
	rows, err := w.file.Rows(name)
	if err != nil {
		return nil, w.broken(err)
	}
	return &sheet{workbook: w, in: &in, rows: rows}, nil
}

// firstRows returns up to n rows that are not empty.
func (w *workbook) firstRows(name string, n int) (rows [][]string, err error) {
	s, err := w.start(name)
	for err == nil && len(rows) < n {
		var row []string
		row, err = s.nextRow()
		if slices.ContainsFunc(row, isFilled) {
			rows = append(rows, row)
		}
	}
	return rows, untilEOF(err)
}

func isFilled(cell string) bool { return cell != "" }

// open finds where the table starts. A triangle of numbers keeps its empty first column.
func (w *workbook) open(name string) (*sheet, error) {
	rows, err := w.firstRows(name, sampleRows)
	if err != nil {
		return nil, err
	}
	s, err := w.start(name)
	if err != nil {
		return nil, err
	}
	indents, words := make([]int, len(rows)), false
	for i, row := range rows {
		indents[i] = slices.IndexFunc(row, isFilled)
		words = words || !isNumber(row[indents[i]])
	}
	if words || slices.Min(indents) == slices.Max(indents) {
		s.indent = slices.Min(indents)
	}
	return s, nil
}

func (s *sheet) nextRow() (row []string, err error) {
	err = withoutPanic(func() error {
		if !s.rows.Next() {
			return cmp.Or(s.rows.Error(), io.EOF)
		}
		row, err = s.rows.Columns()
		return err
	})
	if errors.Is(err, io.EOF) {
		return nil, err
	} else if err != nil {
		return nil, s.broken(err)
	}
	s.row++
	s.in.line = s.row
	size := 1 + cellCost*len(row)
	for _, cell := range row {
		size += len(cell)
	}
	return row, s.workbook.in.countCells(size)
}

func (s *sheet) next() ([][]byte, error) {
	row, err := s.nextRow()
	indent := min(s.indent, len(row))
	if at := slices.IndexFunc(row[:indent], isFilled); at >= 0 {
		return nil, s.in.errorf("%s stands left of the table; move or remove it", quote(row[at]))
	}
	s.cells = slices.Grow(s.cells[:0], len(row))[:len(row)-indent]
	for i, cell := range row[indent:] {
		s.cells[i] = append(s.cells[i][:0], cell...)
	}
	return s.cells, err
}
