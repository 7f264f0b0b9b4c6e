package graphio

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
)

// What the values in the first rows say of a column.

// Where nothing names the columns, their values must leave no doubt.
const (
	// fewRows is too few for a pattern in them to mean anything.
	fewRows = 10
	// firstEpoch is the Unix time of a day in 1973.
	firstEpoch          = 100_000_000
	firstYear, lastYear = 1800, 2100
)

func (t *table) startsWithTimes() bool {
	return t.holdsTimes(0) && !t.holdsTimes(1) || endsComeLater(t)
}

// startsWithTimedColumn is startsWithTimes where some column must hold times.
func (t *table) startsWithTimedColumn() bool {
	return t.mayHoldTimes(0) && (t.mostlyDates(0) || !t.mayHoldTimes(1) && !t.mayHoldTimes(2) || !t.holdsTimes(2) && t.startsWithTimes())
}

// startsWithRowNumbers reports whether the first column counts the rows, and the next two could be
// the ends. The first column of a path counts them too, but there the second follows it.
func (t *table) startsWithRowNumbers() bool {
	const enough = 4
	return len(t.sample) >= enough && t.numbersRows(0) && t.mostlyNumbers(1) == t.mostlyNumbers(2) && slices.ContainsFunc(t.sample[1:len(t.sample)-1], func(r record) bool {
		row, _ := smallNumber(r.cell(0))
		next, ok := smallNumber(r.cell(1))
		return !ok || next != row+1 && next+1 != row
	})
}

// startsWithColumnNumbers finds the header that pandas gives to unnamed columns. As an edge,
// 0,1 is too common to doubt, unless the ids below are words or it is the only row to come again.
func (t *table) startsWithColumnNumbers() bool {
	if len(t.sample) < 3 || len(t.sample[0].cells) != t.width || t.startsWithRowNumbers() && !t.oftenEqual(1, 2) {
		return false
	}
	for column, cell := range t.sample[0].cells {
		if cell != strconv.Itoa(column) {
			return false
		}
	}
	body, _ := t.below(true)
	isFirst := func(r record) bool { return slices.Equal(r.cells, t.sample[0].cells) }
	repeated := slices.ContainsFunc(body.sample, isFirst) && !body.repeatsPair(0, 1)
	return t.separator != blanks && (t.width > 2 || repeated) || !body.mostlyNumbers(0) && !body.mostlyNumbers(1)
}

// firstEdgeBelongs reports whether the row 0,1,2 is in its place as an edge. All rows are whole numbers, and
// either their pairs rise from it and node 0 has more, or it starts a column that counts up.
func (t *table) firstEdgeBelongs() bool {
	rising, last := true, int64(-1)
	for _, r := range t.sample {
		from, _ := smallNumber(r.cell(0))
		to, _ := smallNumber(r.cell(1))
		if slices.ContainsFunc(r.cells, func(cell string) bool { _, whole := wholeNumber(cell); return !whole }) {
			return false
		}
		rising, last = rising && pack(from, to) > last, pack(from, to)
	}
	return rising && t.sample[1].cell(0) == "0" || len(t.sample) >= fewRows && (t.numbersRows(0) || t.numbersRows(1))
}

// treeLikelihood is for a first column that counts the rows. It may be the children of a tree, if each
// has an earlier one beside it. So has a numbered list in order, but there the next two columns are good ends.
func (t *table) treeLikelihood() likelihood {
	if !t.numbersRows(0) || slices.ContainsFunc(t.sample, func(r record) bool {
		child, _ := smallNumber(r.cell(0))
		parent, ok := smallNumber(r.cell(1))
		return !ok || parent >= child
	}) {
		return impossible
	}
	badEnds := t.loops(1, 2) > 0 || t.repeatsPair(1, 2)
	switch {
	case badEnds && len(t.values(1)) >= max(fewRows, 3*len(t.values(2))):
		return sure
	case badEnds, len(t.sample) >= fewRows && !t.isSorted(1) && !t.isSorted(2):
		return rival
	}
	return unlikely
}

// repeatsPair reports whether two rows are alike in two columns.
func (t *table) repeatsPair(a, b int) bool {
	pairs := make([]string, len(t.sample))
	for i, r := range t.sample {
		pairs[i] = r.cell(a) + " " + r.cell(b)
	}
	return len(distinct(pairs)) < len(pairs)
}

// oftenEqual reports whether two columns of numbers, as ends, would make many loops.
// A node and a small weight are equal by chance far more often than two ends are.
func (t *table) oftenEqual(a, b int) bool { return 20*t.loops(a, b) >= len(t.sample) }

func (t *table) loops(a, b int) int {
	return countFunc(t.sample, func(r record) bool { return r.cell(a) == r.cell(b) && isNumber(r.cell(a)) })
}

// looksLikeCells reports whether two columns are likelier a matrix's than the ends of edges: they hold
// zeros and would make loops, or there is a column for each of the names that another holds.
func (t *table) looksLikeCells(ends [2]int, names []string) bool {
	hasZeros := func(column int) bool { return slices.Contains(t.cellsIn(column), "0") }
	if t.width > 3 && hasZeros(ends[0]) && hasZeros(ends[1]) && 4*t.loops(ends[0], ends[1]) >= len(t.sample) {
		return true
	}
	names = distinct(slices.DeleteFunc(slices.Clone(names), isCell))
	for column := range min(t.width, searchedColumns) {
		values := t.values(column)
		if both := inCommon(values, names); both > 2 && 2*both > len(values) {
			return true
		}
	}
	return false
}

func (t *table) mayHoldTimes(column int) bool {
	return t.mostlyNumbers(column) || t.mostlyDates(column)
}

func (t *table) mayHoldWeights(column int) bool {
	return t.mostlyNumbers(column) || strings.HasPrefix(t.firstRow().cell(column), "{")
}

// holdsCounts reports whether a column is mostly numbers, all whole and not negative, and not all 0.
func (t *table) holdsCounts(column int) bool {
	some := false
	for _, r := range t.sample {
		value, _ := parseNumber(r.cell(column))
		if value < 0 || value != math.Trunc(value) {
			return false
		}
		some = some || value > 0
	}
	return some && t.mostlyNumbers(column)
}

// values returns the distinct cells of a column of the sample, in order.
func (t *table) values(column int) []string { return distinct(t.cellsIn(column)) }

// inCommon counts the values of one sorted list that are in another.
func inCommon(first, second []string) int {
	return countFunc(first, func(value string) bool {
		_, found := slices.BinarySearch(second, value)
		return found
	})
}

// shared is that count as a share of the first list.
func shared(first, second []string) float64 {
	return float64(inCommon(first, second)) / float64(max(len(first), 1))
}

// endsComeLater reports whether the second and third columns have their values
// in common, and the first has its own.
func endsComeLater(t *table) bool {
	a, b, c := t.values(0), t.values(1), t.values(2)
	if len(t.sample) < fewRows {
		start, _ := parseNumber(t.firstRow().cell(0))
		return len(t.sample) > 2 && start >= fewRows && len(a) > 1 && shared(a, b)+shared(a, c) == 0 && shared(b, c) >= 0.5 && t.isSorted(0)
	}
	common := min(shared(b, c), shared(c, b))
	// Steps 1, 2, 3 of time look like nodes, but are far fewer.
	return shared(a, b) < 0.5 && common >= 0.25 || common >= 0.8 && len(b) >= fewRows && 2*len(a) <= len(b) && t.isSorted(0)
}

// likeliestEnds returns the first of the two neighbouring columns, from a given one on, that have
// the most values in common, or -1. Later columns of numbers need many, since small weights look like ids.
func (t *table) likeliestEnds(from int) int {
	best, most, mostJaccard := -1, 0.0, 0.0
	for column := from; column+1 < min(t.width, titleRows); column++ {
		a, b := t.values(column), t.values(column+1)
		both := float64(inCommon(a, b))
		jaccard := both / (float64(len(a)+len(b)) - both)
		if both > most && jaccard > 2*mostJaccard && (column == from || !t.mostlyNumbers(column+1) || 4*both >= float64(max(len(a), len(b))) && !t.oftenEqual(column, column+1)) {
			best, most, mostJaccard = column, both, jaccard
		}
	}
	return best
}

// isSorted reports whether a column is numbers that never fall.
func (t *table) isSorted(column int) bool {
	return t.allNumbers(0, column) && slices.IsSortedFunc(t.sample, func(a, b record) int {
		x, _ := parseNumber(a.cell(column))
		y, _ := parseNumber(b.cell(column))
		return cmp.Compare(x, y)
	})
}

// holdsTimes reports whether a column of the sample is dates or Unix times.
func (t *table) holdsTimes(column int) bool {
	return len(t.sample) > 0 && !slices.ContainsFunc(t.cellsIn(column), func(cell string) bool {
		if value, ok := parseNumber(cell); ok {
			return value < firstEpoch
		}
		return !dateLike.MatchString(cell)
	})
}
