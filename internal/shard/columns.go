package shard

import (
	"slices"

	"github.com/graphspace/graphspace/internal/random"
)

// column names one number of each graph. Its statistic is empty unless the role is about one.
type column struct {
	role      role
	statistic string
}

type role int

const (
	value            role = iota // of a structural statistic, or a distance other than EDEV; NaN where undefined
	exactOverlap                 // with a draw from the model
	survivingOverlap             // of a chain's sample with the observed graph
	distantOverlap               // the same, for a graph much further along the chain
	edgeCount
	score // one for each number of the correction's Score
	isolatedNodes
	refitExcess // with refitSpread, a Gap
	refitSpread
	refitFailed // 1 if no fit could be made, or else 0
)

// measurement appends some columns of the graph that the scratch has drawn.
type measurement func(row []float64, s *scratch) []float64

// chooseColumns lays out a row. Stored shards keep this order, so a change raises Version.
func (j *Job) chooseColumns() {
	add := func(needed bool, m measurement, columns ...column) {
		if needed {
			j.measurements, j.columns = append(j.measurements, m), append(j.columns, columns...)
		}
	}
	for _, statistic := range j.chosen.Statistics {
		add(true, func(row []float64, s *scratch) []float64 { return append(row, statistic.Of(s.view)) }, column{value, statistic.Name})
	}
	add(j.settings.Method == Exact, func(row []float64, s *scratch) []float64 { return append(row, s.overlap) }, column{role: exactOverlap})
	add(j.isChain(), j.appendMixing, column{role: survivingOverlap}, column{role: distantOverlap})
	add(j.Traits.EdgesVary, func(row []float64, s *scratch) []float64 { return append(row, float64(s.drawn.Edges())) }, column{role: edgeCount})
	for k, metric := range j.chosen.Metrics {
		add(true, func(row []float64, s *scratch) []float64 { return append(row, j.panel.meanDistance(k, s)) }, column{value, metric.Name})
	}
	add(j.correction.Scores > 0, func(row []float64, s *scratch) []float64 { return s.score(row, s.drawn) },
		slices.Repeat([]column{{role: score}}, j.correction.Scores)...)
	add(j.unseen, func(row []float64, s *scratch) []float64 { return append(row, float64(s.drawn.Isolated())) }, column{role: isolatedNodes})
	if j.settings.Refit { // appendRefit fills these, since it can fail
		for _, name := range j.chosen.Names {
			j.columns = append(j.columns, column{refitExcess, name}, column{refitSpread, name})
		}
		j.columns = append(j.columns, column{role: refitFailed})
	}
}

// MixingSamples is how many of a chain's first samples show how well it mixes.
const MixingSamples = 32

func (j *Job) appendMixing(row []float64, s *scratch) []float64 {
	if s.index == 0 || s.index > j.mixingSamples {
		return append(row, 0, 0)
	}
	if s.distant == nil {
		s.distant = j.distant().Sampler()
	}
	s.rng = random.For(j.settings.Seed, random.Hub, 1+s.index)
	s.distant.Sample(&s.other, &s.rng)
	return append(row, float64(s.matcher.Overlap(j.Graph, s.drawn)), float64(s.matcher.Overlap(j.Graph, &s.other)))
}
