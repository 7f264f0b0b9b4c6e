package graphio

import (
	"cmp"
	"slices"
	"sort"

	"github.com/graphspace/graphspace/pkg/graph"
)

// spell is a stretch of time for which the edge of a row exists.
type spell struct {
	row int
	// Places in rowTimes.values, or unbounded.
	start, end int
	endOpen    bool // the edge is gone at the moment of the end
}

const unbounded = -1

// span returns the first and the last snapshot that a spell touches.
func (l *rowTimes) span(s spell, t *graph.Timeline) (first, last int) {
	last = t.Snapshots - 1
	if s.start != unbounded {
		first = int(snapshotOf(t, l.values[s.start]))
	}
	if s.end != unbounded {
		last = int(l.lastWindow(s, t))
	}
	return first, last
}

// lastWindow returns the number of the last window that a spell with an end touches.
func (l *rowTimes) lastWindow(s spell, t *graph.Timeline) float64 {
	if s.endOpen {
		// With time running backwards, a window holds its end and not its start.
		return -snapshotOf(&graph.Timeline{Start: -t.Start, Window: t.Window}, -l.values[s.end]) - 1
	}
	return snapshotOf(t, l.values[s.end])
}

// windows returns how many it takes to reach the latest time. One in which all edges are gone is left out.
func (l *rowTimes) windows(t *graph.Timeline, latest float64) float64 {
	last := snapshotOf(t, latest)
	if last > 0 && len(l.spells) > 0 && !slices.ContainsFunc(l.spells, func(s spell) bool { return s.end == unbounded || l.lastWindow(s, t) == last }) {
		return last
	}
	return last + 1
}

// repeatLastingRows stacks a copy of each row in every snapshot that its spells touch.
func (b *builder) repeatLastingRows(nodes int) error {
	type stretch struct{ row, first, last int }
	t := b.timeline
	stretches := make([]stretch, len(b.times.spells))
	for i, s := range b.times.spells {
		first, last := b.times.span(s, t)
		stretches[i] = stretch{s.row, first, last}
	}
	slices.SortFunc(stretches, func(x, y stretch) int { return cmp.Or(x.row-y.row, x.first-y.first) })
	total := 0
	for i := range stretches {
		s := &stretches[i]
		// An edge counts once in a window, however many of its spells lie there.
		if i > 0 && stretches[i-1].row == s.row {
			s.first, s.last = max(s.first, stretches[i-1].last+1), max(s.last, stretches[i-1].last)
		}
		total += max(s.last-s.first+1, 0)
	}
	if limit := min(baseStacked+stackedPerRow*b.rows.len(), graph.MaxPairs); total > limit {
		return b.in.fileErrorf("the edges last, so the snapshots would hold %d of them, over the limit of %d; use a longer `window`", total, limit)
	}
	old, runs := b.rows, b.directions
	b.rows, b.directions = rows{}, nil
	b.rows.grow(total)
	for _, s := range stretches {
		if run := sort.Search(len(runs), func(i int) bool { return runs[i].start > s.row }) - 1; run >= 0 {
			b.declareDirection(runs[run].directed)
		}
		for snapshot := s.first; snapshot <= s.last; snapshot++ {
			from, to := unpack(old.keys[s.row])
			b.rows.add(from+node(snapshot*nodes), to+node(snapshot*nodes), old.weight(s.row))
		}
	}
	if b.directions == nil {
		b.directions = runs[:min(len(runs), 1)]
	}
	return nil
}

// keepLastingRows leaves the edges that exist in the end, for a network without snapshots.
func (b *builder) keepLastingRows() {
	lasts := make([]bool, b.rows.len())
	for _, s := range b.times.spells {
		lasts[s.row] = lasts[s.row] || s.end == unbounded
	}
	b.rows.keep(func(i int) bool { return lasts[i] })
}
