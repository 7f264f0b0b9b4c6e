package shard

import "fmt"

// Tally merges partials, in any order. It is not safe for concurrent use.
type Tally struct {
	job     *Job
	shard   Shard // of which the partials are pieces
	merged  Partial
	covered []int32 // for each graph, the references counted, or 1 if there are none
}

// NewTally returns an empty tally of the whole job.
func (j *Job) NewTally() *Tally { return j.newTally(j.whole()) }

func (j *Job) newTally(s Shard) *Tally {
	values, overlaps := j.shape(s)
	return &Tally{j, s, Partial{make([]float64, values), make([]int64, overlaps)}, make([]int32, s.Graphs.Len())}
}

// Add merges a shard's partial. Each shard of a cut must be added exactly once.
func (t *Tally) Add(s Shard, p Partial) error {
	if err := t.job.check(s); err != nil {
		return err
	}
	if values, overlaps := t.job.shape(s); len(p.Values) != values || len(p.Overlaps) != overlaps {
		return fmt.Errorf("shard %v gave %d values and %d overlaps, not %d and %d", s, len(p.Values), len(p.Overlaps), values, overlaps)
	}
	t.merge(s, p)
	return nil
}

func (t *Tally) merge(piece Shard, p Partial) {
	row, rows := piece.Graphs.First-t.shard.Graphs.First, piece.Graphs.Len()
	if len(p.Values) > 0 {
		copy(t.merged.Values[row*len(t.job.columns):], p.Values)
	}
	for i := range rows {
		t.covered[row+i] += int32(max(piece.References.Len(), 1))
	}
	if piece.References.Len() == 0 {
		return
	}
	for i, overlap := range p.Overlaps[:rows] {
		t.merged.Overlaps[row+i] += overlap
	}
	if piece.Graphs.First == 0 {
		reference := piece.References.First - t.shard.References.First
		copy(t.merged.Overlaps[len(t.covered)+reference*t.job.perReference():], p.Overlaps[rows:])
	}
}

// all returns the values in each of the columns that have this name.
func (t *Tally) all(name column) (columns [][]float64) {
	for c, other := range t.job.columns {
		if other == name {
			values := make([]float64, len(t.covered))
			for i := range values {
				values[i] = t.merged.Values[i*len(t.job.columns)+c]
			}
			columns = append(columns, values)
		}
	}
	return columns
}

// column returns the values in the named column, or nil if the job has none.
func (t *Tally) column(r role, statistic string) []float64 {
	if found := t.all(column{r, statistic}); found != nil {
		return found[0]
	}
	return nil
}
