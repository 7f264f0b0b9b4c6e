package graphio

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Where nothing names the columns, their values must leave no doubt.
const (
	// fewRows is too few for a pattern in them to mean anything.
	fewRows = 10
	// firstEpoch is the Unix time of a day in 1973.
	firstEpoch          = 100_000_000
	firstYear, lastYear = 1800, 2100
)

// guessLayout lays out a list without a header: two ends, and then a weight or
// any number of columns of words.
func guessLayout(t *table) (*layout, error) {
	l := &layout{roles: []role{sourceRole, targetRole}}
	if t.width <= 2 {
		return l, nil
	}
	if startsWithTimes(t) {
		return nil, fmt.Errorf("%w, or as in %s if it does hold nodes",
			unknownColumns(t, "the first column may hold times or numbers of rows, not nodes"), standardLayout(3).option(-1, ""))
	}
	if t.width == 3 && (t.mostlyNumbers(2) || strings.HasPrefix(t.sample[0].cell(2), "{")) {
		l.roles, l.guessedWeight = append(l.roles, weightRole), t.mostlyNumbers(2)
		return l, nil
	}
	for column := 2; column < t.width; column++ {
		if column > titleRows || t.mostlyNumbers(column) || likeliestEnds(t) != 0 {
			return nil, unknownColumns(t, fmt.Sprintf("there are %d columns and no header that names them", t.width))
		}
		l.roles = append(l.roles, ignoredRole)
	}
	return l, nil
}

func startsWithTimes(t *table) bool {
	return holdsTimes(t, 0) && !holdsTimes(t, 1) || endsComeLater(t)
}

// values returns the distinct cells of a column of the sample, in order.
func (t *table) values(column int) []string { return distinct(t.cellsIn(column)) }

// shared returns the share of the first column's values that are in the second.
func shared(first, second []string) float64 {
	both := countFunc(first, func(value string) bool {
		_, found := slices.BinarySearch(second, value)
		return found
	})
	return float64(both) / float64(max(len(first), 1))
}

// endsComeLater reports whether the second and third columns have their values
// in common, and the first has its own.
func endsComeLater(t *table) bool {
	a, b, c := t.values(0), t.values(1), t.values(2)
	if len(t.sample) < fewRows {
		start, _ := parseNumber(t.sample[0].cell(0))
		return len(t.sample) > 2 && start >= fewRows && len(a) > 1 && shared(a, b)+shared(a, c) == 0 && shared(b, c) >= 0.5 && startsSorted(t)
	}
	common := min(shared(b, c), shared(c, b))
	// Steps 1, 2, 3 of time look like nodes, but are far fewer.
	return shared(a, b) < 0.5 && common >= 0.25 || common >= 0.8 && len(b) >= fewRows && 2*len(a) <= len(b) && startsSorted(t)
}

// likeliestEnds returns the first of the two neighbouring columns that have the
// most values in common, or -1.
func likeliestEnds(t *table) int {
	best, most := -1, 0.0
	for column := range min(t.width, titleRows) - 1 {
		a := t.values(column)
		if common := shared(a, t.values(column+1)) * float64(len(a)); common > most {
			best, most = column, common
		}
	}
	return best
}

// startsSorted reports whether the first column is numbers that never fall.
func startsSorted(t *table) bool {
	return t.allNumbers(0, 0) && slices.IsSortedFunc(t.sample, func(a, b record) int {
		x, _ := parseNumber(a.cell(0))
		y, _ := parseNumber(b.cell(0))
		return cmp.Compare(x, y)
	})
}

// holdsTimes reports whether a column of the sample is dates or Unix times.
func holdsTimes(t *table, column int) bool {
	return len(t.sample) > 0 && !slices.ContainsFunc(t.cellsIn(column), func(cell string) bool {
		if value, ok := parseNumber(cell); ok {
			return value < firstEpoch
		}
		return !dateLike.MatchString(cell)
	})
}

// unknownColumns asks for `columns`, and offers the likeliest.
func unknownColumns(t *table, cause string) error {
	first := max(likeliestEnds(t), 0)
	if first == 0 && t.width > 2 && t.headerLine == 0 && startsWithTimes(t) {
		first = 1
	}
	l := layout{roles: make([]role, first+2)}
	l.roles[first], l.roles[first+1] = sourceRole, targetRole
	if ends := t.values(0); t.width == 3 && likeliestEnds(t) < 0 && shared(ends, t.values(2)) > 0 {
		l.roles = []role{sourceRole, ignoredRole, targetRole}
	}
	if first > 0 && (holdsTimes(t, 0) || startsSorted(t)) {
		l.roles[0] = timeRole
	}
	line, matrix := t.headerLine, ""
	if line == 0 {
		line = t.sample[0].line
	}
	if t.width > 3 && t.mostlyNumbers(t.width-2) && t.mostlyNumbers(1) {
		matrix = " (a matrix needs `format` matrix)"
	}
	return t.in.errorAt(line, "%s; say what each column holds (source, target, weight, time or -), as in %s%s", cause, l.option(-1, ""), matrix)
}

// checkGuessedWeights makes sure that a third column with no name is not times. It
// looks at the rows now, while they are in the file's order, and at their
// repeats once those are counted.
func (b *builder) checkGuessedWeights(first record) {
	weights := b.rows.weights
	if weights == nil || b.weights.nonCounts > 0 && !b.weights.epochs {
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
	b.check = func(c pairCounts) error {
		var cause string
		switch repeats := c.rows - c.arcs; {
		case least >= firstEpoch || b.weights.epochs:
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
		return b.in.errorAt(first.line, "the third column (%s) %s; pass `columns` source,target,time if it holds times, or `columns` source,target,weight if it holds weights",
			first.cell(2), cause)
	}
}

// checkFirstRow looks for a header or a line of sizes that was read as an edge,
// by ids that come nowhere else. Only words are suspect if columns were given.
func (b *builder) checkFirstRow(first record, columnsGiven bool) error {
	others := b.rows.len() - 1
	if others < 2 {
		return nil
	}
	from, to := unpack(b.rows.keys[0])
	allOthers := func(holds func(node) bool) bool {
		return !slices.ContainsFunc(b.rows.keys[1:], func(key int64) bool {
			u, v := unpack(key)
			return !holds(u) || !holds(v)
		})
	}
	sizes := int(to) == others && from < to && from > 2 || from == to && b.rows.weight(0) == int64(others) && others >= fewRows
	var what string
	switch row := quote(strings.Join(first.cells, " ")); {
	case from.isText() && to.isText():
		if slices.ContainsFunc(first.cells, isNumber) || !allOthers(func(n node) bool { return n != from && n != to }) {
			return nil
		}
		// Among many rows that share their nodes, a lone pair of plain words is likelier a header.
		if columnsGiven || others < fewRows || 2*len(b.ids.texts) > 3*others || strings.ContainsAny(row, "0123456789") {
			b.notef("The first row, %s, is read as an edge, although its nodes have no other; if it is a header, name its columns source and target.", row)
			return nil
		}
		what = row + " looks like a header, since its nodes are in no other row"
	case columnsGiven:
		return nil
	case sizes && allOthers(func(n node) bool { return n <= from }):
		what = row + " looks like the numbers of nodes and edges"
	case from == 0 && to == 1 && allOthers(node.isText):
		what = row + " looks like the numbers of the columns"
	default:
		return nil
	}
	return b.in.errorAt(first.line, "%s; remove the line, or pass %s if it is an edge", what, standardLayout(min(len(first.cells), 3)).option(-1, ""))
}

// checkLoneWords refuses a lone row of words among rows of numbers. It is on the
// line where the first text id came.
func (b *builder) checkLoneWords(line int, l *layout) error {
	words := b.ids.texts
	if len(words) != 2 || b.rows.len() < 3 || l.allowsMore || slices.ContainsFunc(words, isNumber) {
		return nil
	}
	rows, together := 0, false
	for _, key := range b.rows.keys {
		if from, to := unpack(key); from.isText() || to.isText() {
			rows, together = rows+1, from.isText() && to.isText()
		}
	}
	if rows > 1 || !together {
		return nil
	}
	return b.in.errorAt(line, "%s and %s are the only ids that are not numbers; put # before the line if it is a title or a remark, or pass %s if it is an edge",
		quote(words[0]), quote(words[1]), l.option(-1, ""))
}
