package shard

import (
	"math"

	"github.com/graphspace/graphspace/internal/random"
	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/measure"
)

// Varying returns the first few candidates that differ among a handful of the
// model's graphs. It never looks at the observed graph, so choosing by it does
// not bias a later test.
func (j *Job) Varying(candidates []measure.Statistic, most int) (names []string) {
	sampler := j.null().Sampler()
	views := make([]*measure.View, min(max(1_000_000/j.DrawCost(), 2), 12))
	for i := range views {
		g, rng := new(graph.Graph), random.For(j.settings.Seed, random.Fitting, i)
		sampler.Sample(g, &rng)
		views[i] = j.newView()
		views[i].Reset(g)
	}
	for _, statistic := range candidates {
		first := statistic.Of(views[0])
		for _, view := range views[1:] {
			if math.Abs(statistic.Of(view)-first) > 1e-9*math.Abs(first) {
				names = append(names, statistic.Name)
				break
			}
		}
		if len(names) == most {
			break
		}
	}
	return names
}
