package graphio

import (
	"slices"
	"strings"
)

// What all the rows of an edge list may show against a reading that the first rows fit.

// doubtAt refuses the list, and has some changes to its reading tried first.
func (e *edgeList) doubtAt(line int, changes []change, format string, args ...any) error {
	return &doubt{error: e.in.errorAt(line, format, args...), changes: changes}
}

func withLayout(l *layout) change { return func(r *reading) { r.layout = l } }

// checkGuessedWeights makes sure that a third column with no name is not times. It
// looks at the rows now, while they are in the file's order, and at their
// repeats once those are counted.
func (e *edgeList) checkGuessedWeights(first record) {
	weights := e.rows.weights
	if weights == nil || e.weights.nonCounts > 0 && !e.weights.epochs {
		return
	}
	least, most := slices.Min(weights), slices.Max(weights)
	rising := slices.IsSorted(weights)
	steps := 0
	for i := 1; rising && i < len(weights); i++ {
		if weights[i] != weights[i-1] {
			steps++
		}
	}
	e.check = func(c pairCounts) error {
		var cause string
		switch repeats := c.rows - c.arcs; {
		case least >= firstEpoch || e.weights.epochs:
			cause = "looks like Unix times"
		case least >= firstYear && most <= lastYear && c.rows > 1:
			cause = "looks like years"
		case least >= firstYear*10_000 && most <= lastYear*10_000:
			cause = "looks like dates"
		case steps > 1 && repeats > 0 && most >= fewRows, steps > 1 && c.rows >= fewRows && (repeats > 0 || 2*steps >= c.rows):
			cause = "only rises, as times do"
		case c.rows >= 2*fewRows && 10*repeats >= c.rows && least < most:
			cause = "has several values for one pair, as times do"
		default:
			return nil
		}
		return e.doubtAt(first.line, []change{withLayout(e.layout.with(timeRole, e.weight))}, "the third column (%s) %s", first.cell(e.weight), cause)
	}
}

// checkFirstRow looks for a header or a line of sizes that was read as an edge,
// by ids that come nowhere else. Only words are suspect if columns were given.
func (e *edgeList) checkFirstRow(first record) error {
	columnsGiven := e.layout.allowsMore
	others := e.rows.len() - 1
	if others < 2 {
		return nil
	}
	from, to := unpack(e.rows.keys[0])
	allOthers := func(holds func(node) bool) bool {
		return !slices.ContainsFunc(e.rows.keys[1:], func(key int64) bool {
			u, v := unpack(key)
			return !holds(u) || !holds(v)
		})
	}
	sizes := int(to) == others && from < to && from > 2 || from == to && e.rows.weight(0) == int64(others) && others >= fewRows
	var what string
	switch row := quote(strings.Join(first.cells, " ")); {
	case from.isText() && to.isText():
		if slices.ContainsFunc(first.cells, isNumber) || !allOthers(func(n node) bool { return n != from && n != to }) {
			return nil
		}
		// Among many rows that share their nodes, a lone pair of plain words is likelier a header.
		// So is the only pair such as zone1 and zone2.
		lonePair := others >= fewRows && 2*len(e.ids.texts) <= 3*others && !strings.ContainsAny(row, "0123456789")
		loneTwins := twins(first.cells) == 0 && !slices.ContainsFunc(e.ids.texts[2:], func(id string) bool { return strings.HasPrefix(id, first.cells[0][:len(first.cells[0])-1]) })
		if columnsGiven || !lonePair && !loneTwins {
			e.notef("The first row, %s, is read as an edge, although its nodes have no other; if it is a header, say so with `margins` header.", row)
			return nil
		}
		what = row + " looks like a header, since its nodes are in no other row"
	case columnsGiven:
		return nil
	case sizes && allOthers(func(n node) bool { return n <= from }):
		what = row + " looks like the numbers of nodes and edges"
	// pandas writes this header. It is likelier an edge if 0 has others, or if the rows need close no cycle, as in a path.
	case slices.Equal(first.cells, []string{"0", "1"}) && e.table.separator != blanks:
		if !allOthers(func(n node) bool { return n != 0 }) || e.rows.len() < e.rows.countNodes() {
			e.notef("The first row, %s, is read as an edge; if it numbers the columns, as pandas does, say so with `margins` header.", row)
			return nil
		}
		what = row + " looks like the numbers of the columns"
	default:
		return nil
	}
	return e.doubtAt(first.line, []change{withHeader}, "%s", what)
}

// checkLoneWords refuses a lone row of words among rows of numbers. It is on the
// line where the first text id came.
func (e *edgeList) checkLoneWords(line int) error {
	words := e.ids.texts
	if len(words) != 2 || e.rows.len() < 3 || e.layout.allowsMore || slices.ContainsFunc(words, isNumber) {
		return nil
	}
	rows, together := 0, false
	for _, key := range e.rows.keys {
		if from, to := unpack(key); from.isText() || to.isText() {
			rows, together = rows+1, from.isText() && to.isText()
		}
	}
	if rows > 1 || !together {
		return nil
	}
	return e.doubtAt(line, nil, "%s and %s are the only ids that are not numbers; put # before the line if it is a title or a remark", quote(words[0]), quote(words[1]))
}

// checkGuessedTimes makes sure, from all the rows, that a guess has not taken nodes for
// times. Steps 0, 1, 2 look like ids, but the two ends have more values in common.
func (e *edgeList) checkGuessedTimes(first record) error {
	if e.time != 0 && e.time != 2 || e.times.dates {
		return nil
	}
	var times, outer, middle nodeSet
	for i, at := range e.times.values {
		if at < 0 || at >= numberLimit || float64(node(at)) != at {
			return nil
		}
		from, to := unpack(e.rows.keys[i])
		if e.time == 0 {
			from, to = to, from
		}
		times.add(node(at))
		outer.add(from)
		middle.add(to)
	}
	jaccard := func(s *nodeSet) float64 {
		both := 0
		for n := range s.all() {
			if middle.has(n) {
				both++
			}
		}
		return float64(both) / float64(s.len()+middle.len()-both)
	}
	if jaccard(&times) <= 0.8*jaccard(&outer) {
		return nil
	}
	other := &layout{roles: []role{timeRole, sourceRole, targetRole}}
	if e.time == 0 {
		other.roles = []role{sourceRole, targetRole, timeRole}
	}
	return e.doubtAt(first.line, []change{withLayout(other)}, "the first or the third column may hold the times")
}
