package notation

import (
	"math"
	"slices"
	"strings"
	"time"
)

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
	for _, at := range [...]int{8, 10} {
		if at < len(text) && text[at]|0x20 == 't' && text[at-1] <= '9' {
			return text[:at], text[at+1:]
		}
	}
	if colon := strings.IndexByte(text, ':'); colon >= 0 {
		if at := strings.LastIndexAny(text[:colon], " T"); at >= 0 {
			return strings.TrimRight(text[:at], " ,"), text[at+1:]
		}
	}
	return text, ""
}

// Calendar reads dates. Finding a layout is slow, so it remembers the days that it
// has met, and the layout of the last time of day.
type Calendar struct {
	midnights   map[string][2]float64
	clockLayout string
	// Whether some moment had a time of day, a zone, or a time of day and no zone.
	Clocks, Zones, Local bool
}

// midnight returns the start of a day in each reading of dateLayouts, or NaN where that fails.
func (c *Calendar) midnight(date string) [2]float64 {
	seconds, known := c.midnights[date]
	if known {
		return seconds
	}
	for i, layouts := range dateLayouts {
		seconds[i] = math.NaN()
		if t, layout := parseAny(layouts, date); layout != "" {
			seconds[i] = float64(t.Unix())
		}
	}
	if c.midnights == nil {
		c.midnights = map[string][2]float64{}
	}
	c.midnights[strings.Clone(date)] = seconds
	return seconds
}

var yearZero = time.Date(0, 1, 1, 0, 0, 0, 0, time.UTC).Unix()

// Parse returns seconds since 1970 with the day first and with the month first, or NaN where that reading fails.
func (c *Calendar) Parse(text string) (seconds [2]float64, ok bool) {
	date, clock := splitClock(text)
	seconds = c.midnight(date)
	if clock != "" {
		clock = strings.ToUpper(strings.ReplaceAll(clock, " ", ""))
		if zone := len(clock) - 3; zone > 0 && (clock[zone:] == "UTC" || clock[zone:] == "GMT") {
			clock = clock[:zone] + "Z"
		}
		t, err := time.ParseInLocation(c.clockLayout, clock, time.UTC)
		if err != nil || c.clockLayout == "" {
			t, c.clockLayout = parseAny(clockLayouts, clock)
			if c.clockLayout == "" {
				return seconds, false
			}
			zoned := strings.Contains(c.clockLayout, "Z")
			c.Clocks, c.Zones, c.Local = true, c.Zones || zoned, c.Local || !zoned
		}
		for i := range seconds {
			seconds[i] = (seconds[i] + float64(t.Unix()-yearZero)) + float64(t.Nanosecond())/1e9
		}
	}
	return seconds, !math.IsNaN(seconds[0]) || !math.IsNaN(seconds[1])
}

// Compact reads a moment that is all digits, such as 20200131 or 20200131143000.
func Compact(text string) (t time.Time, ok bool) {
	layout := "20060102150405"
	if len(text) < len(layout) {
		layout = "20060102"
	}
	t, err := time.Parse(layout, text)
	return t, err == nil
}
