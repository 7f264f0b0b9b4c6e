package graphio

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/graphspace/graphspace/internal/notation"
	"github.com/graphspace/graphspace/pkg/graph"
)

var windowUnits = []struct {
	name    string
	seconds float64
}{{"w", 7 * day}, {"d", day}, {"h", 3600}, {"m", 60}, {"s", 1}}

// ParseWindow reads the length of a snapshot: a number in the times' own units,
// or a duration such as 20s, 15m, 1h30m, 1d or 1w, which it returns in seconds.
func ParseWindow(text string) (window float64, inSeconds bool, err error) {
	window, plain := parseNumber(text)
	if d, err := time.ParseDuration(text); err == nil && !plain {
		window = d.Seconds()
	}
	for _, unit := range windowUnits {
		if last := len(text) - 1; last > 0 && text[last:] == unit.name && isNumber(text[:last]) {
			window, _ = parseNumber(text[:last])
			window *= unit.seconds
		}
	}
	if !(window > 0) || math.IsInf(window, 0) {
		return 0, false, graph.Invalidf("give a number above 0 in the times' own units, or a duration such as 20s, 15m, 1h, 1d or 1w; 30d and 365d serve for monthly and yearly dates")
	}
	return window, !plain, nil
}

func showNumber(x float64) string {
	if x != 0 && (math.Abs(x) < 1e-6 || math.Abs(x) > 1e20) {
		return strconv.FormatFloat(x, 'g', -1, 64)
	}
	return strconv.FormatFloat(x, 'f', -1, 64)
}

// showWindow writes a window as ParseWindow reads it.
func showWindow(window float64, inSeconds bool) string {
	for _, unit := range windowUnits {
		if inSeconds && math.Mod(window, unit.seconds) == 0 {
			return showNumber(window/unit.seconds) + unit.name
		}
	}
	return showNumber(window)
}

// temporal reports whether the rows need times.
func (b *builder) temporal() bool {
	return b.opts.Window != 0 || b.opts.Timeline != nil || b.timeline != nil
}

// timesNeeded starts a message on times that are missing.
func (o *Options) timesNeeded() string {
	if o.Window == 0 {
		return "the snapshots need a time for each edge"
	}
	return "`window` needs a time for each edge"
}

// snapshotOf returns the number of the window that holds a time, which may be outside the timeline.
func snapshotOf(t *graph.Timeline, at float64) float64 {
	slack := 0.0
	// In binary, 0.3 is just short of three windows of 0.1.
	if at != math.Trunc(at) || t.Start != math.Trunc(t.Start) || t.Window != math.Trunc(t.Window) {
		slack = min(0x1p-50*max(math.Abs(at), math.Abs(t.Start)), t.Window/2)
	}
	return math.Floor((at - t.Start + slack) / t.Window)
}

func checkTimeline(t *graph.Timeline) error {
	if end := t.Start + float64(t.Snapshots)*t.Window; t.Snapshots < 1 || t.Snapshots > maxSnapshots || !(t.Window > 0) || !(math.Abs(end) < math.MaxFloat64) {
		return graph.Invalidf("a timeline needs from 1 to %d snapshots, a window above 0 and finite times, not %d of %g from %g", maxSnapshots, t.Snapshots, t.Window, t.Start)
	}
	return nil
}

func covers(t *graph.Timeline, first, last float64) bool {
	return snapshotOf(t, first) >= 0 && snapshotOf(t, last) < float64(t.Snapshots)
}

// settleTimeline takes the windows from Options.Window, else the file's header, else the model.
func (b *builder) settleTimeline(nodes int) error {
	if err := b.settleDates(); err != nil {
		return err
	}
	given, whose := b.timeline, "the file says"
	if given == nil {
		given, whose = b.opts.Timeline, "in the model"
	}
	l := &b.times
	if !l.dates && b.timeline == nil && (given == nil || given.Dates) {
		b.readCompactDates()
	}
	t := &graph.Timeline{Window: b.opts.Window, Dates: l.dates}
	if given != nil {
		t.Window = cmp.Or(t.Window, given.Window)
	}
	if !(t.Window > 0) || math.IsInf(t.Window, 0) {
		return graph.Invalidf("the window is %g; give `window` a length above 0", t.Window)
	}
	if (l.dates || b.opts.WindowInSeconds) && t.Window >= day {
		b.alignWaves(t.Window)
	}
	asGiven := given != nil && given.Window == t.Window
	var first, last float64
	if len(l.values) > 0 {
		first, last = slices.Min(l.values), slices.Max(l.values)
	}
	switch {
	case asGiven && (len(l.values) == 0 || covers(given, first, last)):
		*t = *given
		b.timeline = t
		return b.checkStack(nodes, float64(t.Snapshots), graph.MaxNodes, "as "+whose)
	case len(l.values) == 0:
		return b.in.fileErrorf("%s, and there are no edges", b.opts.timesNeeded())
	case asGiven && b.timeline != nil:
		return b.in.fileErrorf("the times run from %s to %s, beyond the snapshots that the header states; correct that line, or remove it and pass `window`",
			showTime(first, l.dates), showTime(last, l.dates))
	case b.opts.WindowInSeconds && !l.dates && first >= 1000*firstEpoch:
		return b.in.fileErrorf("times such as %s are too large to be seconds; give `window` in their own units, as in `window` %s for milliseconds",
			showNumber(first), showNumber(1000*t.Window))
	case b.opts.WindowInSeconds && !l.dates && first < last && last < firstEpoch && last-first < t.Window:
		return b.in.fileErrorf("as seconds, the times %s to %s all fall in one window; if they count days or steps, give `window` as a number of those",
			showNumber(first), showNumber(last))
	case l.dates && !l.Clocks && t.Window < day:
		return b.in.fileErrorf("the times are whole days, and the window is only %s; give it a unit of days or weeks, as in `window` 1d", count(int(math.Ceil(t.Window)), "second"))
	}
	b.noteIf(b.opts.WindowInSeconds && !l.dates, "The times are taken as seconds.")
	t.Start, b.timeline = first, t
	snapshots := l.windows(t, last)
	if asGiven && snapshots != float64(given.Snapshots) {
		return b.in.fileErrorf("the model has %d snapshots of %s from %s, but the times run from %s to %s; test a period of the same length, or fit the model to this one",
			given.Snapshots, showWindow(t.Window, given.Dates), given.Label(0), showTime(first, l.dates), showTime(last, l.dates))
	}
	return b.checkStack(nodes, snapshots, min(baseStacked+stackedPerRow*b.rows.len(), graph.MaxNodes), "the earliest time")
}

func showTime(at float64, date bool) string {
	if date {
		return (&graph.Timeline{Start: at, Dates: true}).Label(0)
	}
	return showNumber(at)
}

// checkStack gives the timeline its snapshots, unless they are over their own limit, or
// with their nodes over the given one.
func (b *builder) checkStack(nodes int, snapshots float64, stacked int, origin string) error {
	t := b.timeline
	inSeconds := t.Dates || b.opts.WindowInSeconds
	if most := max(min(stacked/nodes, maxSnapshots), 1); !(snapshots <= float64(most)) {
		advice := "correct the times"
		if span := snapshots * t.Window; span < math.MaxFloat64/10 {
			advice = "use `window` " + showWindow(roundWindow(span/float64(most), inSeconds), inSeconds) + " or longer"
		}
		return b.in.fileErrorf("a window of %s gives %.10g snapshots, over the limit of %d for these %d nodes; %s",
			showWindow(t.Window, inSeconds), snapshots, most, nodes, advice)
	}
	t.Snapshots = int(snapshots)
	b.notef("Cut into %s of %s, from %s, %s; `window` changes that.", count(t.Snapshots, "snapshot"), showWindow(t.Window, inSeconds), showTime(t.Start, t.Dates), origin)
	return nil
}

// roundWindow returns a round length that is no shorter than the given one.
func roundWindow(least float64, inSeconds bool) float64 {
	unit := math.Pow(10, math.Floor(math.Log10(least)))
	for i := 0; inSeconds && i < len(windowUnits); i++ {
		if windowUnits[i].seconds <= least {
			unit = windowUnits[i].seconds
			break
		}
	}
	return math.Ceil(least/unit) * unit
}

// stack moves each row, whose ends have their final numbers, into its snapshot.
func (b *builder) stack(nodes int) error {
	if err := b.settleTimeline(nodes); err != nil {
		return err
	}
	if b.times.spells != nil {
		return b.repeatLastingRows(nodes)
	}
	for i, at := range b.times.values {
		offset := node(int(snapshotOf(b.timeline, at)) * nodes)
		b.rows.keys[i] += pack(offset, offset)
	}
	b.times.recur = b.pairsRecur(nodes * b.timeline.Snapshots)
	return nil
}

// noteAbsences says what the snapshots of a stacked graph lack.
func (b *builder) noteAbsences(g *graph.Graph, nodes int) {
	var present nodeSet
	for e := range g.All() {
		present.add(node(e.From))
		present.add(node(e.To))
	}
	empty := 0
	for first := 0; first < g.Nodes(); first += nodes {
		if g.Offsets[first] == g.Offsets[first+nodes] {
			empty++
		}
	}
	b.noteIf(empty > 0, "Kept "+count(empty, "snapshot")+" without edges.")
	b.noteIf(present.len()+empty*nodes < g.Nodes(), "Every snapshot has all the nodes: one that is absent from a window is isolated there.")
}

// writtenTimes returns the text of each snapshot's start, which reads back into that snapshot.
func writtenTimes(t *graph.Timeline) ([]string, error) {
	texts := make([]string, t.Snapshots)
	var dates notation.Calendar
	for i := range texts {
		at := t.Start + float64(float64(i)*t.Window)
		texts[i] = showNumber(at)
		if t.Dates {
			texts[i] = t.Label(i)
			seconds, ok := dates.Parse(texts[i])
			at = seconds[0]
			if !ok {
				at = math.NaN()
			}
		}
		switch {
		case snapshotOf(t, at) == float64(i):
		case t.Dates: // which are written to the millisecond
			return writtenTimes(&graph.Timeline{Snapshots: t.Snapshots, Start: t.Start, Window: t.Window})
		default:
			return nil, graph.Invalidf("windows of %g from %g cannot be told apart in writing; use a start nearer to 0", t.Window, t.Start)
		}
	}
	return texts, nil
}
