package graphio

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
)

// edgeList reads a table with a row per edge.
type edgeList struct {
	*builder
	table  *table
	layout *layout
	own    bool // the file has the header that Write gives it
	konect *konect
	// The columns; all but the two ends may be -1.
	source, target, weight, direction, distance, time int
}

func readEdgeList(b *builder) error {
	t, err := newTable(b.in, b.temporal())
	if err != nil {
		return err
	}
	own, err := parseHeader(b, t.comments)
	if err != nil {
		return err
	}
	if err := own.declareTimeline(b); err != nil {
		return err
	}
	e := &edgeList{builder: b, table: t, own: own != nil, konect: parseKONECT(t.comments)}
	var names []string
	if !e.own {
		if names = t.takeHeader(b, e.isHeader); names == nil {
			t.dropTitles(b)
		}
	}
	if names == nil && !e.own && e.konect == nil && b.opts.Format == "" && len(b.opts.Columns) == 0 {
		if is, err := looksLikeMatrix(t, b.opts.Bipartite == Yes); err != nil {
			return err
		} else if is && t.timed {
			return b.in.fileErrorf("%s, and this looks like a matrix; if it is an edge list, name its columns, as in --columns source,target,time", b.opts.timesNeeded())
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
		_, err = own.declareNodes(b)
	case e.konect != nil:
		err = e.konect.declareNodes(b)
	}
	return err
}

// isHeader reports whether a row names the two ends. Names such as head and
// tail do not count if they come again as ids.
func (e *edgeList) isHeader(names []string) bool {
	if !namesEnds(names) {
		return false
	}
	isName := func(cell string) bool {
		if !slices.Contains(names[:2], cell) {
			return false
		}
		r, rank := roleOf(cell)
		return (r == sourceRole || r == targetRole) && rank >= sureRanks
	}
	return !slices.ContainsFunc(e.table.sample, func(r record) bool {
		return len(names) > 1 && len(r.cells) == len(names) && slices.ContainsFunc(r.cells[:2], isName) && !namesEnds(r.cells)
	})
}

// layOut takes the columns' roles from the options, else the header, else what
// the comments declare, else the values.
func (e *edgeList) layOut(names []string) (err error) {
	t := e.table
	if names == nil && !e.own && startsWithHeader(t) {
		names, t.headerLine, t.sample = t.sample[0].cells, t.sample[0].line, t.sample[1:]
	}
	if names != nil {
		names = t.alignHeader(names)
	}
	switch {
	case len(e.opts.Columns) > 0:
		if e.layout, err = givenLayout(e.opts.Columns); err == nil {
			e.layout.names = names
			e.keepDirections()
		}
	case names != nil:
		e.layout, err = namedLayout(t, names, &e.opts)
	case e.own && e.temporal() && t.width != 4:
		e.layout = &layout{roles: []role{sourceRole, targetRole, timeRole}}
		if e.timeline == nil { // the third column would be weights
			e.layout.roles = e.layout.roles[:2]
		}
	case e.own && e.temporal():
		e.layout = standardLayout(4)
	case e.own:
		e.layout = standardLayout(min(t.width, 3))
	case e.konect != nil && e.konect.weights != "":
		e.layout = standardLayout(t.width)
		e.layout.guessedWeight = t.width == 3 && e.konect.weights == "unweighted"
	case t.timed:
		e.layout, err = guessTimedLayout(t)
	default:
		e.layout, err = guessLayout(t)
	}
	if err != nil {
		return err
	}
	l := e.layout
	e.source, e.target, e.weight, e.direction = l.column(sourceRole), l.column(targetRole), l.column(weightRole), l.column(directionRole)
	e.distance, e.time = l.column(distanceRole), l.column(timeRole)
	switch {
	case e.time < 0 && t.timed && (len(t.sample) > 0 || l.open):
		return l.lacksTime(t, &e.opts)
	case e.time < 0 && e.timeline != nil:
		e.timeline = nil
		e.notef("The snapshots are pooled, since no column is the time.")
	case !e.temporal():
		e.time = -1
	}
	e.notes = slices.Insert(e.notes, 0, "Read an edge list: "+l.describe(e.time >= 0)+"; --columns changes that.")
	return nil
}

// keepDirections finds Gephi's Type column, for which --columns has no word.
func (e *edgeList) keepDirections() {
	l := e.layout
	for column, name := range l.names {
		if column == len(l.roles) {
			l.roles = append(l.roles, ignoredRole)
		}
		if r, _ := roleOf(name); r == directionRole && l.roles[column] == ignoredRole && holdsDirections(e.table, name, column) {
			l.roles[column] = directionRole
		}
	}
}

var endWords = anyOf(`node|vertex|id|nodeid|name|user|userid|person|actor|character|author|protein|gene|item|member|player|word|city|country`)

// startsWithHeader reports whether the first row names the columns in words of
// its own: words above numbers, or twins such as node1 and node2.
func startsWithHeader(t *table) bool {
	if !t.startsWithNames() {
		return false
	}
	names := t.sample[0].cells
	ends := [2]map[string]bool{t.values(1, 0), t.values(1, 1)}
	if slices.ContainsFunc(names, func(name string) bool { return name != "" && (ends[0][name] || ends[1][name]) }) {
		return false
	}
	for column, name := range names {
		if !isMissing(name) && t.allNumbers(1, column) || t.timed && !strings.ContainsAny(name, "0123456789") && name != "" && t.mostlyDates(column) {
			return true
		}
	}
	first := twins(names)
	if first < 0 {
		return false
	}
	// Nodes may be called node1 and node2 as well, but then there is a node3.
	name := normalName(names[first])
	stem := name[:len(name)-1]
	return (endWords.MatchString(stem) || !strings.ContainsAny(name[len(stem):], "1ai")) &&
		!slices.ContainsFunc(t.sample[1:], func(r record) bool { return strings.HasPrefix(normalName(r.cell(first)), stem) })
}

func (e *edgeList) readRows() error {
	t := e.table
	var first record
	if len(t.sample) > 0 {
		first = t.sample[0]
	}
	plain := e.plainRows()
	var firstText int // the line of the first text id
	var newID record  // the last row, if it starts with a new text id
	err := t.each(func(cells [][]byte) error {
		known := len(e.ids.texts)
		if err := e.addRow(cells); err != nil {
			return err
		}
		if known == 0 {
			firstText = e.in.line
		}
		if newID = (record{}); len(e.ids.texts) > known && e.ids.texts[known] == string(cells[0]) {
			newID = record{e.in.line, e.ids.texts[known:]}
		}
		if plain != nil && len(t.sample) == 0 {
			t.resume()
			plain.scan(e.builder)
		}
		return nil
	})
	if err != nil {
		return err
	}
	if e.own {
		return nil
	}
	if err := t.checkTotal(newID); err != nil {
		return err
	}
	if err := e.doubtWords(firstText, e.layout); err != nil {
		return err
	}
	if e.layout.guessedWeight {
		e.doubtWeights(first)
	}
	if e.layout.guessedTime {
		if err := e.doubtTimes(first); err != nil {
			return err
		}
	}
	if e.layout.names == nil && e.konect == nil {
		if err := e.doubtFirstRow(first, e.layout.open); err != nil {
			return err
		}
	}
	return t.checkComments(e.builder)
}

// plainRows returns a fast reader, if the sample shows that it would pay.
func (e *edgeList) plainRows() *plainRows {
	t := e.table
	width := max(e.weight, 1) + 1
	if e.source != 0 || e.target != 1 || width > 3 || width != t.width || width != len(e.layout.roles) || !t.mostlyNumbers(0) {
		return nil
	}
	return &plainRows{separator: t.separator, weighted: e.weight == 2, highest: [2]node{numberLimit, numberLimit}}
}

func (e *edgeList) addRow(cells [][]byte) error {
	switch width := len(e.layout.roles); {
	case len(cells) <= max(e.source, e.target):
		return e.in.errorf("the row %s lacks a source or a target; complete or remove it (isolated nodes go in a --nodes table)", showRow(cells))
	case len(cells) > width && !e.layout.open:
		return e.in.errorf("the row %s has %d cells, not %d; remove it if it is a title, quote ids that hold the separator, or pass %s to ignore further cells",
			showRow(cells), len(cells), width, e.layout.flag(-1, ""))
	case len(cells) <= e.weight:
		return e.in.errorf("the row %s has no weight; give it one, or pass %s to ignore weights", showRow(cells), e.layout.flag(e.weight, ignoredRole))
	case len(cells) < width && !e.layout.open && e.table.separator == blanks:
		return e.in.errorf("the row %s has %d cells, not %d; complete it, or pass %s if its last cells are the missing ones",
			showRow(cells), len(cells), width, e.layout.flag(-1, ""))
	case e.repeatsHeader(cells):
		return nil
	}
	from, to, err := e.ends(cells[e.source], cells[e.target])
	if err != nil {
		return err
	}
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

// cellAt returns nil past the end of the row.
func cellAt(cells [][]byte, column int) []byte {
	if column < len(cells) {
		return cells[column]
	}
	return nil
}

func (e *edgeList) readDirection(cells [][]byte) error {
	word := cellAt(cells, e.direction)
	direction := directionOf(word)
	if direction == Auto && e.opts.Directed == Auto {
		return e.in.errorf("the type %s is neither Directed nor Undirected; correct it, or pass --directed or --undirected", quote(word))
	}
	e.declareDirection(direction != No)
	return nil
}

func showRow(cells [][]byte) string { return quote(bytes.Join(cells, []byte{' '})) }

var weightEntry = regexp.MustCompile(`['"]weight['"]: *(?:np\.\w+\()?([^,)}]*)`)

// dictionaryWeight returns the weight in networkx's {'weight': 3}, or nil.
func dictionaryWeight(dictionary []byte) []byte {
	if rest, ok := bytes.CutPrefix(dictionary, []byte("{'weight': ")); ok && !bytes.ContainsAny(rest, ",(") {
		return bytes.TrimSuffix(rest, []byte{'}'})
	}
	if match := weightEntry.FindSubmatch(dictionary); match != nil {
		return match[1]
	}
	return nil
}
