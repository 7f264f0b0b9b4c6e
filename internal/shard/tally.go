package shard

import (
	"fmt"
	"slices"

	"github.com/graphspace/graphspace/pkg/measure"
)

// Tally merges partials, in any order. It is not safe for concurrent use.
type Tally struct {
	job        *Job
	values     []float64 // the rows of all the graphs
	overlaps   []int64   // of each graph, summed over the references
	references []int64   // the end of the observed graph's Partial.Overlaps
	covered    []int32   // for each graph, the references counted, or 1 if there are none
}

// NewTally returns an empty tally.
func (j *Job) NewTally() *Tally {
	graphs := j.settings.Samples + 1
	return &Tally{
		job: j, values: make([]float64, graphs*j.columns()), overlaps: make([]int64, graphs),
		references: make([]int64, j.settings.References*j.perReference()), covered: make([]int32, graphs),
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
		copy(t.references[s.References.First*t.job.perReference():], p.Overlaps[s.Graphs.Len():])
	}
	return nil
}

// Totals is a finished job. Where a slice has a value for each graph, the
// observed graph's comes first.
type Totals struct {
	// Shares is 1 − EDEV for each graph. On a large sparse graph, EDEV itself is so
	// near 1 that rounding would hide its differences.
	Shares []float64
	// Overlaps is each graph's edges in common with a draw, of which Shares is the share.
	Overlaps []float64
	// ReferenceShares is the observed graph's share of edges in common with each reference.
	ReferenceShares []float64
	// Statistics holds every other statistic of each graph, by name.
	Statistics map[string][]float64
	// Scores has a column for each number of the correction's Score, or is nil.
	Scores [][]float64
	// Isolated counts each graph's isolated nodes. It is nil unless the input may have
	// lost its own, and the samples' law does not allow for that.
	Isolated []float64
	// Gaps and Unfitted are nil without refits. They give each graph's Gap by the
	// statistic's name, and say which graphs have none because their fit failed.
	Gaps     map[string][]Gap
	Unfitted []bool
	// Surviving and Distant are nil unless the model is a chain. They give the share of
	// the observed graph's edges in the first few samples, and in as many graphs that
	// are four legs further from it.
	Surviving, Distant []float64
}

// Values that differ by less than this, relatively, are a tie. A statistic is
// rounded only in its last few steps. An overlap is a long sum, and is added up
// in another order for the observed graph than for a sample. Other distances come
// from iterations.
const (
	statisticRounding = 4e-15
	overlapRounding   = 1e-12
	distanceRounding  = 1e-9
)

// Series returns a statistic's value for each graph, which for EDEV is the share,
// and the relative difference that may be just rounding.
func (t *Totals) Series(name string) (values []float64, rounding float64) {
	switch {
	case name == EDEV:
		return t.Shares, overlapRounding
	case IsDistance(name):
		return t.Statistics[name], distanceRounding
	}
	return t.Statistics[name], statisticRounding
}

// Totals fails unless the shards added so far cover the job exactly.
func (t *Tally) Totals() (*Totals, error) {
	j := t.job
	for i, covered := range t.covered {
		if want := max(j.settings.References, 1); int(covered) != want {
			return nil, fmt.Errorf("graph %d has %d of its %d parts: a shard is missing or was added twice", i, covered, want)
		}
	}
	at := j.layout()
	totals := &Totals{Statistics: make(map[string][]float64)}
	for c, statistic := range j.chosen.Statistics {
		totals.Statistics[statistic.Name] = t.column(c)
	}
	for c, metric := range j.chosen.Metrics {
		totals.Statistics[metric.Name] = t.column(at.distances + c)
	}
	for c := range j.correction.Scores {
		totals.Scores = append(totals.Scores, t.column(at.scores+c))
	}
	if j.unseen {
		totals.Isolated = t.column(at.refit - 1)
	}
	t.addShares(totals)
	if j.settings.Refit {
		t.addGaps(totals)
	}
	return totals, nil
}

func (t *Tally) column(c int) []float64 {
	values, columns := make([]float64, len(t.covered)), t.job.columns()
	for i := range values {
		values[i] = t.values[i*columns+c]
	}
	return values
}

func (t *Tally) addShares(totals *Totals) {
	j, at, references := t.job, t.job.layout(), t.job.settings.References
	observedEdges, modelEdges := float64(j.graph.Edges()), j.traits.Edges
	edges := slices.Repeat([]float64{modelEdges}, len(t.covered))
	edges[0] = observedEdges
	if j.traits.EdgesVary {
		edges = t.column(at.edges)
	}
	if j.settings.Method == Exact {
		totals.Overlaps = t.column(at.overlap)
	} else {
		for _, sum := range t.overlaps {
			totals.Overlaps = append(totals.Overlaps, float64(sum)/float64(references))
		}
	}
	if j.traits.EdgesVary && references > 0 {
		var sum int64
		for reference := range slices.Chunk(t.references, 2) {
			sum += reference[1]
		}
		modelEdges = float64(sum) / float64(references)
	}
	totals.Shares = make([]float64, len(edges))
	for i, overlap := range totals.Overlaps {
		totals.Shares[i] = measure.Share(overlap, edges[i], modelEdges)
	}
	for reference := range slices.Chunk(t.references, j.perReference()) {
		totals.ReferenceShares = append(totals.ReferenceShares, measure.Share(float64(reference[0]), observedEdges, modelEdges))
	}
	for i := 1; j.isChain() && i <= min(j.settings.Samples, j.mixingSamples); i++ {
		overlaps := t.values[i*at.end+at.mixing:]
		totals.Surviving = append(totals.Surviving, measure.Share(overlaps[0], observedEdges, modelEdges))
		totals.Distant = append(totals.Distant, measure.Share(overlaps[1], observedEdges, modelEdges))
	}
}

func (t *Tally) addGaps(totals *Totals) {
	at := t.job.layout()
	totals.Gaps = make(map[string][]Gap)
	for row := range slices.Chunk(t.values, at.end) {
		for k, name := range t.job.chosen.Names {
			totals.Gaps[name] = append(totals.Gaps[name], Gap{row[at.refit+2*k], row[at.refit+2*k+1]})
		}
		totals.Unfitted = append(totals.Unfitted, row[at.end-1] != 0)
	}
}
