package graphio

import (
	"math"
	"slices"
	"strconv"

	"github.com/graphspace/graphspace/internal/notation"
)

const day = 24 * 60 * 60

func isDate(text string) bool {
	if text == "" || isNumber(text) {
		return false
	}
	_, ok := new(notation.Calendar).Parse(text)
	return ok
}

// rowTimes holds the time of each row.
type rowTimes struct {
	notation.Calendar
	values []float64
	// spells is nil unless edges last. The values then belong to the spells, not to the rows.
	spells []spell
	dates  bool
	recur  bool // what pairsRecur found
	// monthFirst is nil until that reading differs from values, which has the day first.
	monthFirst []float64
	// The first date with two readings, and the first that rules out each.
	ambiguous record
	rulesOut  [2]record
}

// parseTime reads a number, or a date with the day first and with the month first.
func (b *builder) parseTime(text []byte) (readings [2]float64, isDate bool, err error) {
	if value, ok := parseNumber(text); ok {
		return [2]float64{value, value}, false, nil
	}
	readings, ok := b.times.Parse(string(text))
	switch {
	case len(text) == 0:
		err = b.in.errorf("the time is missing; fill it in, or remove the record")
	case !ok:
		err = b.in.errorf("the time %s is neither a number nor a valid date with a full year; write it like 86400, 2020-01-31 or 2020-01-31T14:30:00", quote(text))
	}
	return readings, true, err
}

// addTime gives a time to the row that comes next.
func (b *builder) addTime(text []byte) error {
	l := &b.times
	readings, isDate, err := b.parseTime(text)
	switch {
	case err != nil:
		return err
	case len(l.values) > 0 && l.dates != isDate:
		return b.in.errorf("the times mix numbers and dates, from %s on; use one kind", quote(text))
	}
	l.dates = isDate
	if readings[0] != readings[1] {
		first := &l.ambiguous
		if failed := slices.IndexFunc(readings[:], math.IsNaN); failed >= 0 {
			first = &l.rulesOut[failed]
		}
		if first.cells == nil {
			*first = newRecord(b.in.line, [][]byte{text})
		}
		if l.monthFirst == nil {
			l.monthFirst = append([]float64{}, l.values...)
		}
	}
	l.values = appendPerRow(&b.rows, l.values, readings[0])
	if l.monthFirst != nil {
		l.monthFirst = appendPerRow(&b.rows, l.monthFirst, readings[1])
	}
	return nil
}

// settleDates chooses between day first and month first, if the dates leave no doubt.
func (b *builder) settleDates() error {
	const advice = "write the dates with the year first, like 2020-01-31"
	l := &b.times
	switch notDay, notMonth := l.rulesOut[0], l.rulesOut[1]; {
	case l.monthFirst == nil:
	case notDay.cells != nil && notMonth.cells != nil:
		return b.in.errorAt(notDay.line, "the date %s has the month first, but %s on line %d has the day first; %s",
			quote(notDay.cell(0)), quote(notMonth.cell(0)), notMonth.line, advice)
	case notDay.cells != nil:
		l.values = l.monthFirst
		b.notef("The dates have the month first, as %s shows.", quote(notDay.cell(0)))
	case notMonth.cells != nil:
		b.notef("The dates have the day first, as %s shows.", quote(notMonth.cell(0)))
	default:
		return b.in.errorAt(l.ambiguous.line, "the date %s may have the day or the month first, and no other date shows which; %s", quote(l.ambiguous.cell(0)), advice)
	}
	b.noteIf(l.Zones && l.Local, "Some times have a zone and some have none; those are taken as UTC.")
	return nil
}

// readCompactDates turns the numbers into dates, if all are such as 20200131 or 20200131143000.
func (b *builder) readCompactDates() {
	l := &b.times
	var seconds []float64
	for _, value := range l.values {
		t, ok := notation.Compact(strconv.FormatFloat(value, 'f', -1, 64))
		// Milliseconds since 1970 have 13 digits, so they never fit.
		if !ok || t.Year() < firstYear || t.Year() > lastYear {
			return
		}
		seconds = appendPerRow(&b.rows, seconds, float64(t.Unix()))
	}
	if seconds != nil {
		b.notef("Every time spells a date, as %s does, so they are read as dates.", showNumber(slices.Min(l.values)))
		l.values, l.dates, l.Clocks = seconds, true, slices.Max(l.values) > 1e8
	}
}
