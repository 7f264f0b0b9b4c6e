package graphio

import (
	"cmp"
	"fmt"
	"slices"
)

// edgeList reads a table with a row per edge.
type edgeList struct {
	*candidates
	headed bool
	layout *layout
	// The columns; all but the two ends may be -1.
	source, target, weight, direction, distance, time int
	weightKey                                         *dictionaryKey
	longRows                                          int // with cells beyond the layout
}

func (c *candidates) readList(r reading) error {
	b, l := c.builder, r.layout
	e := &edgeList{
		candidates: c, headed: r.margins.header, layout: l, source: l.column(sourceRole), target: l.column(targetRole), weight: l.column(weightRole),
		direction: l.column(directionRole), distance: l.column(distanceRole), time: l.column(timeRole),
	}
	if r.margins.header {
		c.table.takeFirstRow()
	}
	if c.konect != nil {
		c.konect.declare(b)
	}
	switch {
	case e.time < 0 && b.timeline != nil:
		b.timeline = nil
		b.notef("The snapshots are pooled, since no column is the time.")
	case !b.temporal():
		e.time = -1
	}
	b.notes = slices.Insert(b.notes, 0, "Read an edge list: "+l.describe(e.time >= 0)+"; `columns` changes that.")
	e.weightKey = findWeightKey(b, c.table, e.weight)
	if err := e.readRows(); err != nil {
		return err
	}
	if e.longRows > 0 {
		b.notef("Left out the cells after column %d, in %s.", len(l.roles), count(e.longRows, "row"))
	}
	b.columnsAreSides = c.own == nil
	switch {
	case c.own != nil:
		return c.own.declareNodes(b, nil)
	case c.konect != nil:
		return c.konect.declareNodes(b)
	}
	return nil
}

func (e *edgeList) readRows() error {
	t := e.table
	var first record
	if len(t.sample) > 0 {
		first = t.sample[0]
	}
	fast := e.integerRows()
	var firstText int    // the line of the first text id
	var newSource record // the last row that starts with a new text id
	var newSourceRow int
	e.queue.found = func(n node, at idPlace, isNew bool) {
		if firstText == 0 && isNew {
			firstText = at.line
		}
		if isNew && at.source {
			newSource, newSourceRow = record{line: at.line, cells: e.ids.texts[n-textBit:]}, at.row
		}
	}
	err := t.each(func(cells [][]byte) error {
		if err := e.addRow(cells); err != nil {
			return err
		}
		if fast != nil && len(t.sample) == 0 {
			t.resume()
			fast.scan(e.builder)
		} else if t.scan != nil && len(t.sample) == 0 && max(e.time, e.direction, e.distance) < 0 {
			t.resume()
			t.scan(e.source, e.target, e.weight)
		}
		return e.findQueuedIfDue()
	})
	// A fault in an id is on an earlier line than any other, or the same.
	if err := cmp.Or(e.findQueued(), err); err != nil {
		return err
	}
	if e.own != nil {
		return nil
	}
	if newSourceRow == e.rows.len()-1 {
		if err := t.checkTotal(newSource); err != nil {
			return err
		}
	}
	if err := cmp.Or(e.checkTotals(), e.checkLoneWords(firstText)); err != nil {
		return err
	}
	if e.layout.guessedWeight {
		e.checkGuessedWeights(first)
	}
	if e.layout.guessedTime {
		if err := e.checkGuessedTimes(first); err != nil {
			return err
		}
	}
	if !e.headed && e.konect == nil && e.given == nil && t.header == Auto {
		if err := e.checkFirstRow(first); err != nil {
			return err
		}
	}
	return t.checkComments(e.builder)
}

// integerRows returns a fast reader, if the sample shows that it would pay.
func (e *edgeList) integerRows() *integerRows {
	t := e.table
	width := max(e.weight, 1) + 1
	if t.rows != nil || e.source != 0 || e.target != 1 || width > 3 || width != t.width || width != len(e.layout.roles) || !t.mostlyNumbers(0) {
		return nil
	}
	return &integerRows{separator: t.separator, weighted: e.weight == 2, highest: [2]node{numberLimit, numberLimit}}
}

func (e *edgeList) addRow(cells [][]byte) error {
	switch width := len(e.layout.roles); {
	case len(cells) <= max(e.source, e.target):
		return e.doubtRow(cells, "lacks a source or a target; complete or remove it (isolated nodes go in a `nodes` table)")
	case len(cells) > width && !e.layout.allowsMore:
		return e.doubtRow(cells, "has %d cells, not %d; remove it if it is a title, and quote ids that hold the separator", len(cells), width)
	case len(cells) < width && !e.layout.allowsMore && e.table.separator == blanks && len(cells) > e.weight:
		return e.doubtRow(cells, "has %d cells, not %d; complete it unless its last cells are the missing ones", len(cells), width)
	case len(cells) <= e.weight && e.opts.Multi != No:
		return e.doubtRow(cells, "has no weight; give it one, unless `simple` is to ignore them all")
	case e.repeatsHeader(cells):
		return nil
	case len(cells) > width:
		e.longRows++
	}
	from, _ := e.queueEnd(cells[e.source], true)
	to, _ := e.queueEnd(cells[e.target], false)
	if e.direction >= 0 {
		if err := e.readDirection(cells); err != nil {
			return err
		}
	}
	if e.time >= 0 {
		if err := e.addTime(cellAt(cells, e.time)); err != nil {
			return err
		}
	}
	if e.distance >= 0 {
		e.addDistance(cellAt(cells, e.distance))
	}
	if e.weight < 0 {
		return e.add(from, to, nil)
	}
	if len(cells) <= e.weight {
		return e.add(from, to, []byte{})
	}
	weight := cells[e.weight]
	if len(weight) > 0 && weight[0] == '{' {
		weight = e.weightKey.value(weight)
	}
	return e.add(from, to, weight)
}

func (e *edgeList) doubtRow(cells [][]byte, format string, args ...any) error {
	row := newRecord(e.in.line, cells)
	return &doubt{error: e.in.errorf("the row %s %s", showRow(cells), fmt.Sprintf(format, args...)), row: &row}
}

// repeatsHeader finds the headers of files that were joined.
func (e *edgeList) repeatsHeader(cells [][]byte) bool {
	names := e.layout.names
	return len(names) > max(e.source, e.target) &&
		names[e.target] == string(cells[e.target]) && names[e.source] == cleanID(string(cells[e.source])) && isWord(names[e.source])
}

func (e *edgeList) readDirection(cells [][]byte) error {
	word := cellAt(cells, e.direction)
	direction := directionOf(word)
	if direction == Auto && e.opts.Directed == Auto {
		return e.in.errorf("the type %s is neither Directed nor Undirected; correct it, or pass `directed` or `undirected`", quote(word))
	}
	e.declareDirection(direction != No)
	return nil
}
