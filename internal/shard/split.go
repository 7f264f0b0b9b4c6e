package shard

import (
	"context"
	"math"
	"sync"
)

// Split cuts the job into exactly n shards of about equal work, one for each
// task of a batch system. If the job is too small, some are empty. Unlike those
// of a Plan they may be of any size, so compute them with Local.Compute.
func (j *Job) Split(n int) []Shard {
	graphs, references := Range{0, j.settings.Samples + 1}, Range{0, j.settings.References}
	// The same balance as in Plan.
	tiles := int(math.Round(math.Sqrt(float64(references.Len()) * float64(n) / float64(graphs.Len()))))
	tiles = max(min(tiles, n, references.Len()), 1)
	shards := make([]Shard, 0, n)
	for t := range tiles {
		rows := min(Range{0, n}.part(t, tiles).Len(), graphs.Len())
		for row := range rows {
			shards = append(shards, Shard{graphs.part(row, rows), references.part(t, tiles)})
		}
	}
	return shards[:n]
}

// part returns part i of n nearly equal ones.
func (r Range) part(i, n int) Range { return Range{r.First + r.Len()*i/n, r.First + r.Len()*(i+1)/n} }

// Compute computes the shards, with every thread however few they are, and
// calls done as each ends. Calls for different shards may overlap.
func (l Local) Compute(ctx context.Context, j *Job, shards []Shard, done func(i int, p Partial) error) error {
	l, err := l.computing(j)
	if err != nil {
		return err
	}
	for i, s := range shards {
		if s == (Shard{}) {
			err = done(i, Partial{})
		} else {
			err = j.check(s)
		}
		if err != nil {
			return err
		}
	}
	pieces, owners := j.cut(shards, l.Width())
	var mu sync.Mutex
	wholes, lacking := make([]Partial, len(shards)), make([]int, len(shards))
	for _, i := range owners {
		lacking[i]++
	}
	return l.compute(ctx, j, pieces, func(k int, p Partial) error {
		i := owners[k]
		mu.Lock()
		whole := j.join(shards[i], wholes[i], pieces[k], p)
		lacking[i]--
		if lacking[i] > 0 {
			wholes[i] = whole
			mu.Unlock()
			return nil
		}
		wholes[i] = Partial{}
		mu.Unlock()
		return done(i, whole)
	})
}

// cut returns pieces whose references fit a pool, and the shard that each is
// part of. They shrink towards the end, so that threads finish together. With no
// threads, they are as large as they can be.
func (j *Job) cut(shards []Shard, threads int) (pieces []Shard, owners []int) {
	poolable := j.poolableHere()
	pools := func(s Shard) int { return max(ceilDiv(s.References.Len(), poolable), 1) }
	left := 0
	for _, s := range shards {
		left += s.Graphs.Len() * pools(s)
	}
	all := left
	for i, s := range shards {
		least := min(j.worthReading(s.References.Len()/pools(s)), ceilDiv(all, max(2*threads, 1)))
		for t := range pools(s) {
			for first := s.Graphs.First; first < s.Graphs.End; {
				size := s.Graphs.End - first
				if threads > 0 {
					size = min(max(min(left/(3*threads), ceilDiv(all, 8*threads)), least), size)
				}
				pieces, owners = append(pieces, Shard{Range{first, first + size}, s.References.part(t, pools(s))}), append(owners, i)
				first, left = first+size, left-size
			}
		}
	}
	return pieces, owners
}

// join adds a piece's partial to that of its shard, which starts as the zero value.
func (j *Job) join(s Shard, whole Partial, piece Shard, p Partial) Partial {
	if whole.Values == nil {
		values, overlaps := j.shape(s)
		whole = Partial{make([]float64, values), make([]int64, overlaps)}
	}
	row := piece.Graphs.First - s.Graphs.First
	if len(p.Values) > 0 {
		copy(whole.Values[row*j.columns():], p.Values)
	}
	for k, overlap := range p.Overlaps {
		if k < piece.Graphs.Len() {
			whole.Overlaps[row+k] += overlap
		} else {
			whole.Overlaps[s.Graphs.Len()+(piece.References.First-s.References.First)*j.perReference()+k-piece.Graphs.Len()] = overlap
		}
	}
	return whole
}
