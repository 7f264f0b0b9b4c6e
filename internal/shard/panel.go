package shard

import (
	"context"

	"github.com/graphspace/graphspace/internal/graphdist"
	"github.com/graphspace/graphspace/internal/random"
	"github.com/graphspace/graphspace/pkg/graph"
)

const (
	defaultPanel = 50
	// Every graph is compared with the whole panel, so by default it holds only so
	// many numbers, and never more than panelLimit.
	panelNumbers = 5_000_000
	panelLimit   = 200_000_000
)

// panel is the summaries of the references, for the distances other than EDEV.
// A process computes each once, on all the threads that need them.
type panel struct {
	summaries   [][][]float64 // by reference, then by metric
	numbers     int           // in the summaries of one graph
	methods     []string      // how the metrics are approximated, where they are
	summarising sharedWork
}

func (j *Job) embeddings() (embeddings []graphdist.Embedding, err error) {
	scale := graphdist.Scale{Nodes: j.Spec.Size(), Pairs: j.model.MaxPairs(), Seed: j.settings.Seed}
	for _, metric := range j.chosen.Metrics {
		embedding, err := metric.New(scale)
		if err != nil {
			return nil, err
		}
		embeddings = append(embeddings, embedding)
	}
	return embeddings, nil
}

// choosePanel comes before chooseMethod, which fills in References.
func (j *Job) choosePanel() error {
	s := &j.settings
	embeddings, err := j.embeddings()
	if embeddings == nil {
		s.Panel = 0
		return err
	}
	for _, embedding := range embeddings {
		j.panel.numbers += embedding.Size()
		if embedding.Method() != "" {
			j.panel.methods = append(j.panel.methods, embedding.Method())
		}
	}
	numbers := max(j.panel.numbers, 1)
	if s.Panel == 0 {
		s.Panel = s.References
		if s.Panel == 0 {
			s.Panel = min(max(panelNumbers/numbers, 2), defaultPanel)
		}
	}
	if most := min(max(panelLimit/numbers, 2), MaxReferences); s.Panel < 2 || s.Panel > most {
		return graph.Invalidf("with these distances on this graph, `references` must be from 2 to %d, not %d", most, s.Panel)
	}
	j.panel.summaries = make([][][]float64, s.Panel)
	j.panel.summarising.init(s.Panel, func() {})
	return nil
}

// Approximations says how the distances other than EDEV are approximated, a sentence each.
func (j *Job) Approximations() []string { return j.panel.methods }

func (p *panel) build(ctx context.Context, j *Job, own *scratch) error {
	return p.summarising.join(ctx, func(i int) {
		own.rng = random.For(j.settings.Seed, random.References, i)
		j.anchored().Sampler().Sample(&own.other, &own.rng)
		for _, embedding := range own.embeddings {
			p.summaries[i] = append(p.summaries[i], embedding.Summarise(nil, &own.other))
		}
	})
}

// meanDistance returns the drawn graph's mean distance to the references, by metric k.
func (p *panel) meanDistance(k int, own *scratch) float64 {
	own.summary = own.embeddings[k].Summarise(own.summary, own.drawn)
	var sum float64
	for _, reference := range p.summaries {
		sum += own.embeddings[k].Between(own.summary, reference[k])
	}
	return sum / float64(len(p.summaries))
}
