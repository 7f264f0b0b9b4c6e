package shard

import (
	"context"

	"github.com/graphspace/graphspace/internal/ensemble"
	"github.com/graphspace/graphspace/internal/graphdist"
	"github.com/graphspace/graphspace/internal/random"
	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/measure"
	"github.com/graphspace/graphspace/pkg/model"
)

// Partial is what one shard computed. For a shard of ForCluster it is under 512 KiB.
type Partial struct {
	// Values has a row of the job's columns for each graph, if the shard's references start at 0.
	Values []float64
	// Overlaps has each graph's overlap with the shard's references, summed. If the
	// shard has the observed graph, its overlap with each reference follows, each
	// with that reference's edges if they vary.
	Overlaps []int64
}

// needsGraphs reports whether a row needs more of a sample than its exact overlap.
func (j *Job) needsGraphs() bool {
	return j.settings.Method != Exact || len(j.columns) > 1 || j.ownNull()
}

// perReference is how many of Overlaps a shard with the observed graph has for each reference.
func (j *Job) perReference() int {
	if j.Traits.EdgesVary {
		return 2
	}
	return 1
}

// shape returns the lengths of a shard's Values and Overlaps.
func (j *Job) shape(s Shard) (values, overlaps int) {
	if s.References.First == 0 {
		values = s.Graphs.Len() * len(j.columns)
	}
	if s.References.Len() > 0 {
		overlaps = s.Graphs.Len()
	}
	if s.Graphs.First == 0 {
		overlaps += s.References.Len() * j.perReference()
	}
	return values, overlaps
}

// scratch is one thread's memory, kept from shard to shard.
type scratch struct {
	sampler    model.Sampler   // of references; nil if EDEV is exact
	scorer     ensemble.Scorer // nil if not
	null       model.Sampler   // of samples; nil if the scorer draws them
	score      ensemble.Score
	sample     graph.Graph
	batch      []graphdist.Packed // the graphs that are scored against a pool together
	distant    model.Sampler
	other      graph.Graph
	view       *measure.View
	matcher    graphdist.Matcher
	embeddings []graphdist.Embedding
	summary    []float64
	rng        random.Stream

	// The graph that is being measured.
	index   int
	drawn   *graph.Graph
	overlap float64
}

func (j *Job) takeScratch() *scratch {
	j.mu.Lock()
	if last := len(j.idle) - 1; last >= 0 {
		defer j.mu.Unlock()
		own := j.idle[last]
		j.idle = j.idle[:last]
		return own
	}
	j.mu.Unlock()
	own := &scratch{view: j.newView()}
	own.embeddings, _ = j.embeddings() // choosePanel has seen them made
	if j.settings.Method == Exact {
		own.scorer = j.model.(model.Solved).Scorer()
	} else {
		own.sampler = j.anchored().Sampler()
		own.batch = make([]graphdist.Packed, j.batch(j.settings.References))
	}
	own.null = own.sampler
	if j.ownNull() {
		own.null = j.null().Sampler()
	}
	if j.correction.Scores > 0 {
		own.score = j.correction.NewScore()
	}
	return own
}

func (j *Job) newView() *measure.View {
	view := measure.NewView(j.blocks).Stacking(j.Input.Timeline.Len()).Sided(j.Input.Sides)
	view.Seed(j.settings.Seed, 0)
	return view
}

// Compute computes one shard on the calling goroutine. It calls step, unless
// that is nil, after every graph and every reference that it handles.
func (j *Job) Compute(ctx context.Context, s Shard, step func()) (Partial, error) {
	if err := j.check(s); err != nil {
		return Partial{}, err
	}
	if step == nil {
		step = func() {}
	}
	own := j.takeScratch()
	p, err := j.compute(ctx, own, s, step)
	// Not deferred: a panic may have left the scratch half way through a sample.
	j.mu.Lock()
	defer j.mu.Unlock()
	j.idle = append(j.idle, own)
	return p, err
}

func (j *Job) compute(ctx context.Context, own *scratch, s Shard, step func()) (Partial, error) {
	values, overlaps := j.shape(s)
	p := Partial{make([]float64, 0, values), make([]int64, 0, overlaps)}
	var pooled *pool
	if s.References.Len() > 0 {
		pooled = j.poolOf(s.References)
		if err := pooled.build(ctx, j, own, step); err != nil {
			return Partial{}, err
		}
	}
	if values > 0 && own.embeddings != nil {
		if err := j.panel.build(ctx, j, own); err != nil {
			return Partial{}, err
		}
	}
	// Batches of equal size, so that the last does not read the pool for a graph or two.
	batches := ceilDiv(s.Graphs.Len(), j.batch(s.References.Len()))
	for k := range batches {
		batch := s.Graphs.part(k, batches)
		for i := batch.First; i < batch.End; i++ {
			err := ctx.Err()
			if err != nil {
				return Partial{}, err
			}
			j.draw(own, i)
			if pooled != nil {
				own.batch[i-batch.First].Pack(own.drawn)
			}
			if values > 0 {
				if p.Values, err = j.appendRow(ctx, p.Values, own); err != nil {
					return Partial{}, err
				}
			}
			step()
		}
		if pooled != nil {
			p.Overlaps = p.Overlaps[:batch.End-s.Graphs.First]
			pooled.AddOverlaps(p.Overlaps[batch.First-s.Graphs.First:], own.batch[:batch.Len()], &own.matcher)
		}
	}
	if pooled != nil && s.Graphs.First == 0 {
		p.Overlaps = append(p.Overlaps, pooled.observed...)
	}
	return p, nil
}

// draw leaves graph i in the scratch, unless nothing needs it, with its overlap if that is exact.
func (j *Job) draw(own *scratch, i int) {
	own.rng = random.For(j.settings.Seed, random.Samples, i)
	own.index, own.drawn = i, &own.sample
	switch {
	case i == 0:
		own.drawn = j.Graph
	case own.null != nil:
		own.null.Sample(own.drawn, &own.rng)
	default:
		if !j.needsGraphs() {
			own.drawn = nil
		}
		own.overlap = own.scorer.SampleOverlap(own.drawn, &own.rng)
		return
	}
	if own.scorer != nil {
		own.overlap = own.scorer.Overlap(own.drawn)
	}
}

func (j *Job) appendRow(ctx context.Context, row []float64, own *scratch) ([]float64, error) {
	own.view.Reset(own.drawn)
	// Samples of a label-free model share an order of the nodes that the graph lacks. With
	// the same sources for all, they would resemble each other more than they do the graph.
	if j.Traits.LabelFree {
		own.view.Seed(j.settings.Seed, own.index)
	}
	for _, measure := range j.measurements {
		row = measure(row, own)
	}
	if j.settings.Refit {
		return j.appendRefit(ctx, row, own.index, own.drawn)
	}
	return row, nil
}
