package measure

import (
	"context"
	"math"

	"gonum.org/v1/gonum/stat"

	"github.com/graphspace/graphspace/pkg/graph"
)

const pilotSamples = 30

// Misfit is a rough test: the largest |z| of g among a few samples, over the default
// statistics. draw writes sample i, from 1, to dst.
func (v *View) Misfit(ctx context.Context, g *graph.Graph, draw func(i int, dst *graph.Graph)) (largest float64, err error) {
	names := []string{"degree-variance", "transitivity", "assortativity"}
	if g.Space.Directed {
		names = append(names, "reciprocity")
	}
	if v.snapshots > 1 {
		names = append(names, "persistence")
	}
	values, sample := make([][]float64, len(names)), new(graph.Graph)
	for i := 0; i <= pilotSamples && ctx.Err() == nil; i++ {
		if i > 0 {
			g = sample
			draw(i, sample)
		}
		v.Reset(g)
		for k, name := range names {
			statistic, _ := Lookup(name)
			values[k] = append(values[k], statistic.Of(v))
		}
	}
	if err := ctx.Err(); err != nil {
		return 0, err
	}
	for _, series := range values {
		largest = max(largest, math.Abs(ZOfFirst(series)))
	}
	return largest, nil
}

// ZOfFirst sets the first value against the others. It is 0 if one is undefined, or all are equal.
func ZOfFirst(values []float64) float64 {
	mean, sd := stat.MeanStdDev(values[1:], nil)
	if z := (values[0] - mean) / (sd + 1e-9*math.Abs(mean) + 1e-12); !math.IsNaN(z) {
		return z
	}
	return 0
}
