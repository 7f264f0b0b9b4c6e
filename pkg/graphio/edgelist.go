package graphio

import (
	"bytes"
	"cmp"
	"regexp"
)

// edgeList reads a table with a row per edge.
type edgeList struct {
	*builder
	table     *table
	layout    *layout
	ownHeader bool // the file has the header that Write gives it
	konect    *konect
	// The columns; all but the two ends may be -1.
	source, target, weight, direction, distance, time int
}

func readEdgeList(b *builder) error {
	t, err := newTable(b.in, b.temporal())
	if err != nil {
		return err
	}
	return readTable(b, t)
}

// readCells reads a table whose rows come as cells, by the rules for one in text.
func readCells(b *builder, rows rowSource) error { return readHintedCells(b, rows, cellHints{}) }

func readHintedCells(b *builder, rows rowSource, hints cellHints) error {
	t, err := newCellTable(b.in, rows, b.temporal())
	if err != nil {
		return err
	}
	t.cellHints = hints
	return readTable(b, t)
}

func readTable(b *builder, t *table) error {
	if b.opts.Format == "matrix" {
		return readMatrixTable(b, t)
	}
	own, err := parseHeader(b, t.comments)
	if err != nil {
		return err
	}
	if err := own.declareTimeline(b); err != nil {
		return err
	}
	e := &edgeList{builder: b, table: t, ownHeader: own != nil, konect: parseKONECT(t.comments)}
	var names []string
	if !e.ownHeader {
		names = t.takeHeader(b, e.isHeader)
		if names == nil {
			t.dropTitles(b)
		}
	}
	if names == nil && !e.ownHeader && e.konect == nil && b.opts.Format == "" && len(b.opts.Columns) == 0 {
		if is, err := looksLikeMatrix(t, b.opts.Bipartite == Yes); err != nil {
			return err
		} else if is && t.timed {
			return b.in.fileErrorf("%s, and this looks like a matrix; if it is an edge list, name its columns, as in `columns` source,target,time", b.opts.timesNeeded())
		} else if is {
			return readMatrixTable(b, t)
		}
	}
	if e.konect != nil {
		e.konect.declare(b)
	}
	if err := e.layOut(names); err != nil {
		return err
	}
	if err := e.readRows(); err != nil {
		return err
	}
	b.columnsAreSides = own == nil
	switch {
	case own != nil:
		err = own.declareNodes(b, nil)
	case e.konect != nil:
		err = e.konect.declareNodes(b)
	}
	return err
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
			newSource, newSourceRow = record{at.line, e.ids.texts[n-textBit:]}, at.row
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
	if e.ownHeader {
		return nil
	}
	if newSourceRow == e.rows.len()-1 {
		if err := t.checkTotal(newSource); err != nil {
			return err
		}
	}
	if err := e.checkLoneWords(firstText, e.layout); err != nil {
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
	if e.layout.names == nil && e.konect == nil {
		if err := e.checkFirstRow(first, e.layout.allowsMore); err != nil {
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
		return e.in.errorf("the row %s lacks a source or a target; complete or remove it (isolated nodes go in a `nodes` table)", showRow(cells))
	case len(cells) > width && !e.layout.allowsMore:
		return e.in.errorf("the row %s has %d cells, not %d; remove it if it is a title, quote ids that hold the separator, or pass %s to ignore further cells",
			showRow(cells), len(cells), width, e.layout.option(-1, ""))
	case len(cells) <= e.weight:
		return e.in.errorf("the row %s has no weight; give it one, or pass %s to ignore weights", showRow(cells), e.layout.option(e.weight, ignoredRole))
	case len(cells) < width && !e.layout.allowsMore && e.table.separator == blanks:
		return e.in.errorf("the row %s has %d cells, not %d; complete it, or pass %s if its last cells are the missing ones",
			showRow(cells), len(cells), width, e.layout.option(-1, ""))
	case e.repeatsHeader(cells):
		return nil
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
	weight := cells[e.weight]
	if len(weight) > 0 && weight[0] == '{' {
		weight = dictionaryWeight(weight)
	}
	return e.add(from, to, weight)
}

// repeatsHeader finds the headers of files that were joined.
func (e *edgeList) repeatsHeader(cells [][]byte) bool {
	names := e.layout.names
	return len(names) > max(e.source, e.target) &&
		names[e.target] == string(cells[e.target]) && names[e.source] == cleanID(string(cells[e.source]))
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

var weightEntry = regexp.MustCompile(`['"]weight['"]: *(?:np\.\w+\()?([^,)}]*)`)

// dictionaryWeight returns the weight in networkx's {'weight': 3}, or nil.
func dictionaryWeight(dictionary []byte) []byte {
	if rest, ok := bytes.CutPrefix(dictionary, []byte("{'weight': ")); ok && bytes.IndexByte(rest, ',') < 0 && bytes.IndexByte(rest, '(') < 0 {
		return bytes.TrimSuffix(rest, []byte{'}'})
	}
	if match := weightEntry.FindSubmatch(dictionary); match != nil {
		return match[1]
	}
	return nil
}
