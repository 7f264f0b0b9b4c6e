package graphio

import (
	"slices"
	"strings"
	"unicode"
)

// What the first rows of a table show: its header and titles, and what each column holds.

// findHeader makes the first row the one that isHeader knows, by dropping the titles
// above it or taking in the last comment. It reports whether there is one.
func (t *table) findHeader(b *builder, isHeader func(names []string) bool) bool {
	for i, r := range t.sample[:min(len(t.sample), titleRows)] {
		if isHeader(r.cells) {
			if i > 0 && len(t.sample[i-1].cells) == len(r.cells) && len(r.cells) > 1 {
				b.notef("Skipped %s above the header.", quote(strings.Join(t.sample[i-1].cells, " ")))
			}
			t.sample = t.sample[i:]
			return true
		}
		// A second row like the table's own ends the titles.
		if i > 0 && len(r.cells) == t.width && len(t.sample[i-1].cells) == t.width {
			break
		}
	}
	if last := len(t.comments) - 1; last >= 0 {
		text := []byte(strings.TrimLeft(t.comments[last].cells[0], "#% \t"))
		s := splitter{separator: findSeparator(text)}
		if len(text) < maxCells && s.cut(text) && len(s.cells) > 0 && len(s.cells) == t.width {
			if r := newRecord(t.comments[last].line, s.cells); isHeader(r.cells) || twins(r.cells) == 0 && !t.startsWithHeader() {
				t.comments, t.sample = t.comments[:last], slices.Concat([]record{r}, t.sample)
				return true
			}
		}
	}
	return false
}

// takeHeader removes that row and returns its names, or nil.
func (t *table) takeHeader(b *builder, isHeader func(names []string) bool) []string {
	if !t.findHeader(b, isHeader) {
		return nil
	}
	return t.takeFirstRow()
}

// takeFirstRow removes the first row as the header, and returns its names.
func (t *table) takeFirstRow() []string {
	header := t.sample[0]
	t.sample, t.headerLine = t.sample[1:], header.line
	return header.cells
}

// firstRow has no cells if there are no rows.
func (t *table) firstRow() record {
	if len(t.sample) == 0 {
		return record{}
	}
	return t.sample[0]
}

// below returns a view of the rows under the header, if there is one, and its names.
func (t *table) below(header bool) (*table, []string) {
	if !header {
		return t, nil
	}
	body := *t
	names := body.takeFirstRow()
	return &body, body.alignHeader(names)
}

// dropTitles removes leading rows of words that cannot be rows of the table.
func (t *table) dropTitles(b *builder) {
	if t.startsAsPivotTable() {
		b.notef("Skipped %s and %s, which name the values and the rows.", quote(t.sample[0].cells[1]), quote(t.sample[2].cells[0]))
		t.sample = slices.Concat(t.sample[1:2], t.sample[3:])
	}
	for range titleRows {
		if len(t.sample) < 2 || t.width < 2 && t.sample[0].padding == 0 || !t.startsWithTitle() {
			return
		}
		b.notef("Skipped the title %s.", quote(strings.Join(t.sample[0].cells, " ")))
		t.sample = t.sample[1:]
	}
}

// startsAsPivotTable finds the three headers of pandas: the values' name above
// every column, then the columns' own names, and then the name of the rows alone.
func (t *table) startsAsPivotTable() bool {
	top := t.firstRow().cells
	return len(t.sample) > 3 && len(top) > 2 && top[0] == "" && isWord(top[1]) && len(distinct(top)) == 2 &&
		len(t.sample[1].cells) == len(top) && len(t.sample[2].cells) == 1
}

func (t *table) startsWithTitle() bool {
	title := t.sample[0].cells
	unlike := len(title) == 1 || len(title) > t.width+1 || len(title) != t.width && t.allNumbers(1, 0)
	// A lone cell that holds another separator may be a row from another file.
	other := len(title) == 1 && strings.ContainsAny(title[0], separators) && !strings.Contains(title[0], " ")
	if !unlike || other || !strings.ContainsFunc(title[0], unicode.IsLetter) || len(title) > 1 && t.separator != blanks {
		return false
	}
	body, names := t.below(true)
	ids := distinct(slices.Concat(body.cellsIn(0), body.cellsIn(1)))
	aboveRowNames := len(title) > 1 && len(names) > len(title)
	return !aboveRowNames && shared(distinct(title), ids) < 0.5 && !t.isTriangle()
}

func (t *table) isTriangle() bool {
	var rows [][]string
	for _, r := range t.sample {
		rows = append(rows, r.cells)
	}
	return triangleOf(rows, false) != bothTriangles
}

// startsWithNames reports whether the first row is words that do not come again
// in their columns.
func (t *table) startsWithNames() bool {
	if len(t.sample) < 2 || slices.ContainsFunc(t.sample[0].cells, isNumber) {
		return false
	}
	for column, name := range t.sample[0].cells {
		if name != "" && slices.Contains(t.cellsIn(column)[1:], name) {
			return false
		}
	}
	return true
}

// alignHeader adds the name that is missing above row numbers: those in front,
// as R writes them, or those at the end.
func (t *table) alignHeader(names []string) []string {
	switch {
	case len(names)+1 != t.width:
	case t.quotedNames && t.allNumbers(0, 0) && len(t.values(0)) == len(t.sample), len(t.sample) >= fewRows/2 && t.startsWithRowNumbers():
		return slices.Insert(names, 0, "")
	case len(t.sample) >= fewRows && t.numbersRows(len(names)):
		return append(names, "")
	}
	return names
}

// numbersRows reports whether a column counts up from 0 or 1.
func (t *table) numbersRows(column int) bool {
	first, _ := smallNumber(t.firstRow().cell(column))
	for i, r := range t.sample {
		if n, ok := smallNumber(r.cell(column)); !ok || first > 1 || n != first+node(i) {
			return false
		}
	}
	return true
}

// allNumbers reports whether a column holds only numbers, in the sample's rows
// of the usual width from the given one on.
func (t *table) allNumbers(from, column int) bool {
	found := false
	for _, r := range t.sample[min(from, len(t.sample)):] {
		if len(r.cells) == t.width {
			found = isNumber(r.cell(column))
			if !found {
				break
			}
		}
	}
	return found
}

// mostlyNumbers is true also of a column of numbers with some cells invalid or empty.
func (t *table) mostlyNumbers(column int) bool {
	cells := t.cellsIn(column)
	filled := countFunc(cells, func(cell string) bool { return cell != "" })
	numbers := countFunc(cells, func(cell string) bool { return isNumber(strings.ReplaceAll(cell, ",", "")) })
	return numbers > 0 && 2*numbers >= filled
}

// cellsIn returns a column of the sample.
func (t *table) cellsIn(column int) []string {
	cells := make([]string, len(t.sample))
	for i, r := range t.sample {
		cells[i] = r.cell(column)
	}
	return cells
}

func distinct(cells []string) []string { return slices.Compact(slices.Sorted(slices.Values(cells))) }

func countFunc[T any](values []T, holds func(T) bool) (n int) {
	for _, value := range values {
		if holds(value) {
			n++
		}
	}
	return n
}

// mostlyDates is mostlyNumbers for dates.
func (t *table) mostlyDates(column int) bool {
	dates := countFunc(t.cellsIn(column), isDate)
	return dates > 0 && 2*dates >= len(t.sample)
}
