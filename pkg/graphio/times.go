package graphio

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
)

const day = 24 * 60 * 60

var (
	yearFirstLayouts = []string{"2006-1-2", "2006/1/2", "2006.1.2", "20060102", "2006-01"}
	monthNameLayouts = []string{"2 Jan 2006", "2-Jan-2006", "2 January 2006", "Jan 2, 2006", "January 2, 2006", "Jan 2 2006"}
	// dateLayouts holds the two ways to read a date such as 01/02/2020, the day first and the month first.
	dateLayouts = [2][]string{
		slices.Concat(yearFirstLayouts, []string{"2/1/2006", "2.1.2006", "2-1-2006"}, monthNameLayouts),
		slices.Concat(yearFirstLayouts, []string{"1/2/2006", "1.2.2006", "1-2-2006"}, monthNameLayouts),
	}
	// Seconds may have a fraction in any of these.
	clockLayouts = []string{
		"15:04:05", "15:04:05Z07:00", "15:04", "15:04:05Z0700", "15:04:05Z07", "15:04Z07:00", "15:04Z0700", "15:04Z07",
		"3:04:05PM", "3:04PM", "150405", "150405Z0700", "15",
	}
)

// parseAny returns the time in the first layout that fits, and that layout.
func parseAny(layouts []string, text string) (_ time.Time, layout string) {
	for _, layout := range layouts {
		if t, err := time.ParseInLocation(layout, text, time.UTC); err == nil {
			return t, layout
		}
	}
	return time.Time{}, ""
}

// splitClock cuts a moment into its date and its time of day, which may be empty.
func splitClock(text string) (date, clock string) {
	if at := strings.IndexAny(text, "Tt"); (at == 8 || at == 10) && text[at-1] <= '9' {
		return text[:at], text[at+1:]
	}
	if colon := strings.IndexByte(text, ':'); colon >= 0 {
		if at := strings.LastIndexAny(text[:colon], " T"); at >= 0 {
			return strings.TrimRight(text[:at], " ,"), text[at+1:]
		}
	}
	return text, ""
}

// calendar reads dates. It remembers the last day, which most rows share.
type calendar struct {
	date     string
	midnight [2]float64
	// Whether some moment had a time of day, a zone, or a time of day and no zone.
	clocks, zones, local bool
}

// parse returns seconds since 1970 in each reading of dateLayouts, or NaN where that fails.
func (c *calendar) parse(text string) (seconds [2]float64, ok bool) {
	date, clock := splitClock(text)
	if date != c.date || date == "" {
		c.date = date
		for i, layouts := range dateLayouts {
			c.midnight[i] = math.NaN()
			if t, layout := parseAny(layouts, date); layout != "" {
				c.midnight[i] = float64(t.Unix())
			}
		}
	}
	if seconds = c.midnight; clock != "" {
		clock = strings.ToUpper(strings.ReplaceAll(clock, " ", ""))
		t, layout := parseAny(clockLayouts, strings.Replace(strings.Replace(clock, "UTC", "Z", 1), "GMT", "Z", 1))
		if layout == "" {
			return seconds, false
		}
		zoned := strings.Contains(layout, "Z")
		c.clocks, c.zones, c.local = true, c.zones || zoned, c.local || !zoned
		whole := float64(t.Unix() - time.Date(0, 1, 1, 0, 0, 0, 0, time.UTC).Unix())
		for i := range seconds {
			seconds[i] = (seconds[i] + whole) + float64(t.Nanosecond())/1e9
		}
	}
	return seconds, !math.IsNaN(seconds[0]) || !math.IsNaN(seconds[1])
}

func isDate(text string) bool {
	if text == "" || isNumber(text) {
		return false
	}
	_, ok := new(calendar).parse(text)
	return ok
}

// timeLog holds the time of each row.
type timeLog struct {
	calendar
	values []float64
	dates  bool
	recur  bool // what pairsRecur found
	// monthFirst is nil until that reading differs from values, which has the day first.
	monthFirst []float64
	// The first date with two readings, and the first that rules out each.
	doubtful record
	against  [2]record
}

// addTime gives a time to the row that comes next.
func (b *builder) addTime(text []byte) error {
	l := &b.times
	value, isNumber := parseNumber(text)
	readings, ok := [2]float64{value, value}, isNumber
	if !isNumber {
		readings, ok = l.parse(string(text))
	}
	switch {
	case len(text) == 0:
		return b.in.errorf("the time is missing; fill it in, or remove the record")
	case !ok:
		return b.in.errorf("the time %s is neither a number nor a valid date with a full year; write it like 86400, 2020-01-31 or 2020-01-31T14:30:00", quote(text))
	case len(l.values) > 0 && l.dates == isNumber:
		return b.in.errorf("the times mix numbers and dates, from %s on; use one kind", quote(text))
	}
	if l.dates = !isNumber; readings[0] != readings[1] {
		first := &l.doubtful
		if failed := slices.IndexFunc(readings[:], math.IsNaN); failed >= 0 {
			first = &l.against[failed]
		}
		if first.cells == nil {
			*first = newRecord(b.in.line, [][]byte{text})
		}
		if l.monthFirst == nil {
			l.monthFirst = append([]float64{}, l.values...)
		}
	}
	if l.values = append(l.values, readings[0]); l.monthFirst != nil {
		l.monthFirst = append(l.monthFirst, readings[1])
	}
	return nil
}

// settleDates chooses between day first and month first, if the dates leave no doubt.
func (b *builder) settleDates() error {
	const advice = "write the dates with the year first, like 2020-01-31"
	l := &b.times
	switch notDay, notMonth := l.against[0], l.against[1]; {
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
		return b.in.errorAt(l.doubtful.line, "the date %s may have the day or the month first, and no other date shows which; %s", quote(l.doubtful.cell(0)), advice)
	}
	b.noteIf(l.zones && l.local, "Some times have a zone and some have none; those are taken as UTC.")
	return nil
}

// readCompactDates turns the numbers into dates, if all are such as 20200131 or 20200131143000.
func (b *builder) readCompactDates() {
	l := &b.times
	var seconds []float64
	for _, value := range l.values {
		t, layout := parseAny([]string{"20060102", "20060102150405"}, strconv.FormatFloat(value, 'f', -1, 64))
		// Milliseconds since 1970 have 13 digits, so they never fit.
		if layout == "" || t.Year() < firstYear || t.Year() > lastYear {
			return
		}
		seconds = append(seconds, float64(t.Unix()))
	}
	if seconds != nil {
		b.notef("Every time spells a date, as %s does, so they are read as dates.", showNumber(slices.Min(l.values)))
		l.values, l.dates, l.clocks = seconds, true, slices.Max(l.values) > 1e8
	}
}
