package shard

import (
	"context"

	"github.com/graphspace/graphspace/internal/ensemble"
	"github.com/graphspace/graphspace/internal/random"
	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/measure"
	"github.com/graphspace/graphspace/pkg/model"
)

// Partial is what one shard computed. For a shard of a Plan it is under 512 KiB.
type Partial struct {
	// Values has a row for each graph, if the shard's references start at 0: the
	// structural statistics, NaN where undefined; then the overlap if it is exact;
	// for a chain, the observed graph's overlaps with it and with a distant graph; its edges,
	// if they vary; its other distances to the model; its scores; and what its refit gave.
	Values []float64
	// Overlaps has each graph's overlap with the shard's references, summed. If the
	// shard has the observed graph, its overlap with each reference follows, each
	// with that reference's edges if they vary.
	Overlaps []int64
}

// MixingSamples is how many of a chain's first samples show how well it mixes.
const MixingSamples = 32

// layout is where each part of a row of Values starts, and the row's length.
type layout struct{ overlap, mixing, edges, distances, scores, refit, end int }

func (j *Job) layout() (l layout) {
	l.overlap = len(j.chosen.Statistics)
	l.mixing = l.overlap
	if j.settings.Method == Exact {
		l.mixing++
	}
	l.edges = l.mixing
	if j.isChain() {
		l.edges += 2
	}
	l.distances = l.edges
	if j.traits.EdgesVary {
		l.distances++
	}
	l.scores = l.distances + len(j.chosen.Metrics)
	l.refit = l.scores + j.scores()
	l.end = l.refit
	if j.settings.Refit {
		l.end += 2*len(j.chosen.Names) + 1
	}
	return l
}

func (j *Job) columns() int { return j.layout().end }

// needsGraphs reports whether a row needs more of a sample than its exact overlap.
func (j *Job) needsGraphs() bool { return j.settings.Method != Exact || j.columns() > 1 || j.ownNull() }

// perReference is how many of Overlaps a shard with the observed graph has for each reference.
func (j *Job) perReference() int {
	if j.traits.EdgesVary {
		return 2
	}
	return 1
}

// shape returns the lengths of a shard's Values and Overlaps.
func (j *Job) shape(s Shard) (values, overlaps int) {
	if s.References.First == 0 {
		values = s.Graphs.Len() * j.columns()
	}
	if s.References.Len() > 0 {
		overlaps = s.Graphs.Len()
	}
	if s.Graphs.First == 0 {
		overlaps += s.References.Len() * j.perReference()
	}
	return values, overlaps
}

// bench is one thread's scratch memory, kept from shard to shard.
type bench struct {
	sampler model.Sampler // of references; nil if EDEV is exact
	scorer  model.Scorer  // nil if not
	null    model.Sampler // of samples; nil if the scorer draws them
	score   ensemble.Score
	sample  graph.Graph
	batch   []measure.Packed // the graphs that are scored against a pool together
	distant model.Sampler
	far     graph.Graph
	view    *measure.View
	matcher measure.Matcher
	gauges  []measure.Gauge
	summary []float64
	rng     random.Stream
}

func (j *Job) takeBench() *bench {
	j.mu.Lock()
	if last := len(j.idle) - 1; last >= 0 {
		defer j.mu.Unlock()
		b := j.idle[last]
		j.idle = j.idle[:last]
		return b
	}
	j.mu.Unlock()
	b := &bench{view: j.newView()}
	b.gauges, _ = j.gauges() // choosePanel has seen them made
	if j.settings.Method == Exact {
		b.scorer = j.model.(model.Solved).Scorer()
	} else {
		b.sampler = j.anchored().Sampler()
		b.batch = make([]measure.Packed, j.batch(j.settings.References))
	}
	b.null = b.sampler
	if j.ownNull() {
		b.null = j.null().Sampler()
	}
	if j.correction.Scores > 0 {
		b.score = j.correction.NewScore()
	}
	return b
}

func (j *Job) newView() *measure.View {
	view := measure.NewView(j.blocks).Stacking(j.input.Timeline.Len()).Sided(j.input.Sides)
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
	b := j.takeBench()
	p, err := j.compute(ctx, b, s, step)
	// Not deferred: a panic may have left the bench half way through a sample.
	j.mu.Lock()
	defer j.mu.Unlock()
	j.idle = append(j.idle, b)
	return p, err
}

func (j *Job) compute(ctx context.Context, b *bench, s Shard, step func()) (Partial, error) {
	values, overlaps := j.shape(s)
	p := Partial{make([]float64, 0, values), make([]int64, 0, overlaps)}
	var pooled *pool
	if s.References.Len() > 0 {
		pooled = j.poolOf(s.References)
		if err := pooled.build(ctx, j, b, step); err != nil {
			return Partial{}, err
		}
	}
	if values > 0 && b.gauges != nil {
		if err := j.panel.build(ctx, j, b); err != nil {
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
			g, exact := j.draw(b, i)
			if pooled != nil {
				b.batch[i-batch.First].Pack(g)
			}
			if values > 0 {
				p.Values = j.appendRow(p.Values, b, i, g, exact)
			}
			if values > 0 && j.settings.Refit {
				if p.Values, err = j.appendRefit(ctx, p.Values, i, g); err != nil {
					return Partial{}, err
				}
			}
			step()
		}
		if pooled != nil {
			p.Overlaps = p.Overlaps[:batch.End-s.Graphs.First]
			pooled.AddOverlaps(p.Overlaps[batch.First-s.Graphs.First:], b.batch[:batch.Len()], &b.matcher)
		}
	}
	if pooled != nil && s.Graphs.First == 0 {
		p.Overlaps = append(p.Overlaps, pooled.observed...)
	}
	return p, nil
}

// draw returns graph i, or nil if nothing needs it, and its overlap if that is exact.
func (j *Job) draw(b *bench, i int) (g *graph.Graph, overlap float64) {
	b.rng = random.For(j.settings.Seed, random.Samples, i)
	switch {
	case i == 0:
		g = j.graph
	case b.null != nil:
		g = &b.sample
		b.null.Sample(g, &b.rng)
	case j.needsGraphs():
		return &b.sample, b.scorer.SampleOverlap(&b.sample, &b.rng)
	default:
		return nil, b.scorer.SampleOverlap(nil, &b.rng)
	}
	if b.scorer != nil {
		overlap = b.scorer.Overlap(g)
	}
	return g, overlap
}

func (j *Job) appendRow(values []float64, b *bench, i int, g *graph.Graph, exact float64) []float64 {
	if len(j.chosen.Statistics) > 0 {
		b.view.Reset(g)
	}
	// Samples of a label-free model share an order of the nodes that the graph lacks. With
	// the same sources for all, they would resemble each other more than they do the graph.
	if j.traits.LabelFree {
		b.view.Seed(j.settings.Seed, i)
	}
	for _, statistic := range j.chosen.Statistics {
		values = append(values, statistic.Of(b.view))
	}
	if b.scorer != nil {
		values = append(values, exact)
	}
	if j.isChain() {
		values = j.appendMixing(values, b, i, g)
	}
	if j.traits.EdgesVary {
		values = append(values, float64(g.Edges()))
	}
	return j.appendScores(j.panel.appendDistances(values, b, g), b, g)
}

func (j *Job) appendMixing(values []float64, b *bench, i int, g *graph.Graph) []float64 {
	if i == 0 || i > j.mixingSamples {
		return append(values, 0, 0)
	}
	if b.distant == nil {
		b.distant = j.distant().Sampler()
	}
	b.rng = random.For(j.settings.Seed, random.Hub, 1+i)
	b.distant.Sample(&b.far, &b.rng)
	return append(values, float64(b.matcher.Overlap(j.graph, g)), float64(b.matcher.Overlap(j.graph, &b.far)))
}
