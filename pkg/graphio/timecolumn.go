package graphio

import (
	"bytes"
	"slices"
)

// stepNames are taken for times only where times are needed, and nothing else is named so.
var stepNames = anyOf(`(time)?(snapshot|wave|step|period|slice|window|frame|round|week|hour|minute|second|epoch)s?(id|index)?|when|sent|created(at|utc|on)?`)

// timeRank is lower for a surer name of a time, and 0 for a name of something else.
func timeRank(name string) int {
	switch r, _ := roleOf(name); {
	case r == timeRole:
		return 1
	case stepNames.MatchString(normalName(name)):
		return 2
	}
	return 0
}

// findTime gives the time role to the column with the best name for it, else to one of dates.
func (l *layout) findTime(t *table) error {
	var found [3][]int
	for i, r := range l.roles {
		switch rank := timeRank(l.names[i]); {
		case r != timeRole && r != unknownRole:
		case rank > 0:
			found[rank-1] = append(found[rank-1], i)
		case t.mostlyDates(i):
			found[2] = append(found[2], i)
		}
	}
	for _, columns := range found {
		if len(columns) == 0 {
			continue
		}
		l.roles[columns[0]] = timeRole
		if len(columns) > 1 {
			return t.in.errorAt(t.headerLine, "both %s and %s could be the time; join them if they are parts of it, or choose with `columns`, as in %s",
				quote(l.names[columns[0]]), quote(l.names[columns[1]]), l.option(-1, ""))
		}
		break
	}
	return nil
}

// lacksTime refuses a layout with no time column, and offers the likeliest.
func (l *layout) lacksTime(t *table, opts *Options) error {
	suggested := layout{roles: slices.Clone(l.roles)}
	for len(suggested.roles) < min(t.width, titleRows) {
		suggested.roles = append(suggested.roles, ignoredRole)
	}
	for _, candidates := range [][]role{{unknownRole, ignoredRole}, {weightRole}} {
		for i, r := range suggested.roles {
			unnamed := i >= len(l.names)
			if slices.Contains(candidates, r) && (r != weightRole || unnamed) && (unnamed || l.names[i] != "") && (t.mostlyNumbers(i) || t.mostlyDates(i)) {
				return t.in.fileErrorf("%s, and no column is marked as the time; add one named time, or if it is column %d, pass %s",
					opts.timesNeeded(), i+1, suggested.option(i, timeRole))
			}
		}
	}
	return t.in.fileErrorf("%s, and there is no column of times; add one named time", opts.timesNeeded())
}

// guessTimedLayout lays out a list without a header that must have times: the
// only column of numbers or dates beside the ends holds them.
func guessTimedLayout(t *table) (*layout, error) {
	l := &layout{roles: slices.Repeat([]role{ignoredRole}, max(t.width, 2))}
	couldBeTime := func(column int) bool { return t.mostlyNumbers(column) || t.mostlyDates(column) }
	first := 0
	if t.width > 2 && couldBeTime(0) && (t.mostlyDates(0) || !couldBeTime(1) && !couldBeTime(2) || !holdsTimes(t, 2) && startsWithTimes(t)) {
		first = 1
	}
	l.roles[first], l.roles[first+1] = sourceRole, targetRole
	var columns []int
	for column := range min(t.width, titleRows) {
		if l.roles[column] == ignoredRole && couldBeTime(column) {
			columns = append(columns, column)
		}
	}
	if len(columns) == 0 {
		return l, nil
	}
	best := max(slices.IndexFunc(columns, func(column int) bool { return holdsTimes(t, column) }), 0)
	l.roles[columns[best]], l.guessedTime = timeRole, true
	if ends := likeliestEnds(t); len(columns) == 1 && (t.width == 3 || ends == first || ends < 0) && t.width <= titleRows {
		return l, nil
	}
	l.roles = l.roles[:min(t.width, titleRows)]
	advice := l.option(-1, "")
	if len(columns) == 2 {
		advice += ", or " + l.option(columns[1-best], weightRole) + " with weights"
	}
	return nil, t.in.errorAt(t.sample[0].line, "there are %d columns and no header that names them; say what each holds, as in %s", t.width, advice)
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
	return e.in.errorAt(first.line, "the first or the third column may hold the times; pass `columns` time,source,target or `columns` source,target,time")
}

var zoneCell = anyOf(`[+-]\d\d:?\d\d|Z|UTC|GMT|[AP]M|[ap]m`)

// startsWithClock reports whether a cell starts like 9:30 or 14:30.
func startsWithClock(cell []byte) bool {
	isDigit := func(i int) bool { return i < len(cell) && cell[i]-'0' <= 9 }
	colon := 1
	if isDigit(1) {
		colon = 2
	}
	return isDigit(0) && isDigit(colon+2) && isDigit(colon+1) && cell[colon] == ':'
}

// joinClocks rejoins the dates and times that were split at their blanks, as in 2020-01-31 14:30 +0100.
func joinClocks(cells [][]byte) [][]byte {
	for i := 1; i < min(len(cells), sampleRows); i++ {
		if !startsWithClock(cells[i]) || !bytes.ContainsAny(cells[i-1], "-/.") {
			continue
		}
		end := i + 1
		if end < len(cells) && zoneCell.Match(cells[end]) {
			end++
		}
		cells = slices.Replace(cells, i-1, end, bytes.Join(cells[i-1:end], []byte{' '}))
	}
	return cells
}
