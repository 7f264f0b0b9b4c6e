package graphio

import (
	"slices"
	"strings"

	"github.com/graphspace/graphspace/internal/notation"
)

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
		names = t.takeFirstRow()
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
	e.notes = slices.Insert(e.notes, 0, "Read an edge list: "+l.describe(e.time >= 0)+"; `columns` changes that.")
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
	ends := slices.Concat(t.cellsIn(0)[1:], t.cellsIn(1)[1:])
	if slices.ContainsFunc(names, func(name string) bool { return name != "" && slices.Contains(ends, name) }) {
		return false
	}
	for column, name := range names {
		if !notation.Missing(name) && t.allNumbers(1, column) || t.timed && !strings.ContainsAny(name, "0123456789") && name != "" && t.mostlyDates(column) {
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
