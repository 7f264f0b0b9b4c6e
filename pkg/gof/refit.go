package gof

import (
	"math"

	"github.com/graphspace/graphspace/internal/shard"
)

// refitted returns each graph's z against its own fit, moved onto the scale of the
// observed graph's value. That changes no rank, and the samples' values are then
// what the observed one would be if the model were true and fitted as it was.
func refitted(values []float64, rounding float64, gaps []shard.Gap, failed []bool) []float64 {
	var pooled, defined float64
	for i := range gaps {
		// No draw is dropped. The fit that it came from stands in, and errs on the wide side.
		if failed[i] {
			gaps[i] = shard.NewGap(values[i], values[1:], rounding)
		}
		if !math.IsNaN(gaps[i].Excess) {
			pooled, defined = pooled+gaps[i].Spread*gaps[i].Spread, defined+1
		}
	}
	// Inner samples can agree by chance, so the mean variance of all graphs counts as one more of each's.
	spread := func(i int) float64 {
		const lean = 1.0 / shard.InnerSamples
		if pooled == 0 {
			return 1
		}
		return math.Sqrt((1-lean)*gaps[i].Spread*gaps[i].Spread + lean*pooled/defined)
	}
	moved := make([]float64, len(values))
	for i, gap := range gaps {
		moved[i] = values[0] + spread(0)*(gap.Excess/spread(i)-gaps[0].Excess/spread(0))
	}
	return moved
}
