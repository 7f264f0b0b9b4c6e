package graphio

import (
	"maps"
	"math"
	"slices"
)

// alignWaves gives each time its own window, if the times are waves that come about
// a window apart, or several. Months, years and local days vary in length, and
// windows of one length would merge some of them and leave others empty.
func (b *builder) alignWaves(window float64) {
	aligned, first, last := make(map[float64]float64), math.Inf(1), math.Inf(-1)
	for _, at := range b.times.values {
		aligned[at] = at
		first, last = min(first, at), max(last, at)
		// Waves are at least nine tenths of a window apart.
		if len(aligned) > maxSnapshots || float64(len(aligned)-2)*0.9*window > last-first {
			return
		}
	}
	waves, moved := slices.Sorted(maps.Keys(aligned)), false
	for i := 1; i < len(waves); i++ {
		gap := (waves[i] - waves[i-1]) / window
		steps := math.Round(gap)
		if steps < 1 || math.Abs(gap-steps) > 0.1*math.Sqrt(steps) {
			return
		}
		aligned[waves[i]] = aligned[waves[i-1]] + steps*window
		moved = moved || math.Floor((waves[i]-waves[0])/window) != math.Round((aligned[waves[i]]-waves[0])/window)
	}
	if moved {
		for i, at := range b.times.values {
			b.times.values[i] = aligned[at]
		}
		b.notef("The %d dates come about a window apart, so each has a snapshot of its own.", len(waves))
	}
}
