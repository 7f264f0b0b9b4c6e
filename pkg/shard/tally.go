package shard

import (
	"fmt"

	"github.com/graphspace/graphspace/pkg/measure"
)

// Tally merges partials, in any order. It is not safe for concurrent use.
type Tally struct {
	job        *Job
	values     []float64 // the rows of all the graphs
	overlaps   []int64   // of each graph, summed over the references
	references []int64   // the observed graph's overlap with each reference
	covered    []int32   // for each graph, the references counted, or 1 if there are none
}

// NewTally returns an empty tally.
func (j *Job) NewTally() *Tally {
	graphs := j.settings.Samples + 1
	return &Tally{
		job: j, values: make([]float64, graphs*j.columns()), overlaps: make([]int64, graphs),
		references: make([]int64, j.settings.References), covered: make([]int32, graphs),
	}
}

// Add merges a shard's partial. Each shard of a plan must be added exactly once.
func (t *Tally) Add(s Shard, p Partial) error {
	if err := t.job.check(s); err != nil {
		return err
	}
	if values, overlaps := t.job.shape(s); len(p.Values) != values || len(p.Overlaps) != overlaps {
		return fmt.Errorf("shard %v gave %d values and %d overlaps, not %d and %d", s, len(p.Values), len(p.Overlaps), values, overlaps)
	}
	copy(t.values[s.Graphs.First*t.job.columns():], p.Values)
	for i := s.Graphs.First; i < s.Graphs.End; i++ {
		t.covered[i] += int32(max(s.References.Len(), 1))
	}
	if s.References.Len() > 0 {
		for i, overlap := range p.Overlaps[:s.Graphs.Len()] {
			t.overlaps[s.Graphs.First+i] += overlap
		}
		copy(t.references[s.References.First:], p.Overlaps[s.Graphs.Len():])
	}
	return nil
}

// Totals is a finished job. Where a slice has a value for each graph, the
// observed graph's comes first.
type Totals struct {
	// Shares is 1 − EDEV for each graph. On a large sparse graph, EDEV itself is so
	// near 1 that rounding would hide its differences.
	Shares []float64
	// ReferenceShares is the observed graph's share of edges in common with each reference.
	ReferenceShares []float64
	// Statistics holds each structural statistic of each graph, by name.
	Statistics map[string][]float64
	// Surviving and Distant are nil unless the model is a chain. They give the share of
	// the observed graph's edges in the first few samples, and in as many graphs that
	// are four legs further from it.
	Surviving, Distant []float64
}

// Totals fails unless the shards added so far cover the job exactly.
func (t *Tally) Totals() (*Totals, error) {
	j := t.job
	for i, covered := range t.covered {
		if want := max(j.settings.References, 1); int(covered) != want {
			return nil, fmt.Errorf("graph %d has %d of its %d parts: a shard is missing or was added twice", i, covered, want)
		}
	}
	column := func(c int) []float64 {
		values := make([]float64, len(t.covered))
		for i := range values {
			values[i] = t.values[i*j.columns()+c]
		}
		return values
	}
	observedEdges, modelEdges := j.graph.Edges(), j.spec.Edges()
	shares := func(overlaps []float64) []float64 {
		edges := observedEdges
		for i, overlap := range overlaps {
			overlaps[i], edges = measure.Share(overlap, edges, modelEdges), modelEdges
		}
		return overlaps
	}
	totals := &Totals{Statistics: make(map[string][]float64)}
	for c, statistic := range j.statistics {
		totals.Statistics[statistic.Name] = column(c)
	}
	rest := len(j.statistics)
	if j.settings.Method == Exact {
		totals.Shares = shares(column(rest))
		return totals, nil
	}
	for _, sum := range t.overlaps {
		totals.Shares = append(totals.Shares, float64(sum)/float64(j.settings.References))
	}
	shares(totals.Shares)
	for _, overlap := range t.references {
		totals.ReferenceShares = append(totals.ReferenceShares, measure.Share(float64(overlap), observedEdges, modelEdges))
	}
	for i := 1; j.isChain() && i <= min(j.settings.Samples, MixingSamples); i++ {
		overlaps := t.values[i*j.columns()+rest:]
		totals.Surviving = append(totals.Surviving, measure.Share(overlaps[0], observedEdges, modelEdges))
		totals.Distant = append(totals.Distant, measure.Share(overlaps[1], observedEdges, modelEdges))
	}
	return totals, nil
}
