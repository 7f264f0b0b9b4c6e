package gof

import (
	"context"
	"math"
	"strings"
	"sync/atomic"

	"github.com/graphspace/graphspace/internal/ensemble"
	"github.com/graphspace/graphspace/internal/graphdist"
	"github.com/graphspace/graphspace/internal/pairlaw"
	"github.com/graphspace/graphspace/internal/random"
	"github.com/graphspace/graphspace/internal/shard"
	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/model"
)

// EDEV returns the expected edit distance from the network to a draw from the
// model, with the distance to the model's barycenter and the model's entropy.
func EDEV(ctx context.Context, net *graph.Network, opts Options) (*Expectation, error) {
	job, summary, err := fitOnly(ctx, net, opts)
	if err != nil {
		return nil, err
	}
	if job.Traits.LabelFree {
		return nil, graph.Invalidf("EDEV compares labelled graphs, and under this model the labels mean nothing. %s", strings.Join(job.Traits.Rules, " "))
	}
	e, err := expect(ctx, job, opts.local())
	if err != nil {
		return nil, err
	}
	caveats, err := checkMixing(ctx, job, opts.Threads)
	e.Graph, e.Model, e.Warnings = summary, summariseModel(job), append(inputWarnings(job), caveats...)
	return e, err
}

func expect(ctx context.Context, job *shard.Job, local shard.Local) (e *Expectation, err error) {
	g, settings := job.Graph, job.Settings()
	e = &Expectation{
		Method: settings.Method, References: settings.References, Seed: settings.Seed, ModelRadius: math.NaN(), Entropy: math.NaN(),
	}
	edges, modelEdges := float64(g.Edges()), job.Traits.Edges
	distance := func(overlap float64) float64 { return 1 - graphdist.Share(overlap, edges, modelEdges) }
	if settings.Method == shard.MonteCarlo {
		if local, err = local.Drawing(job.Spec, job.Model()); err != nil {
			return nil, err
		}
		refs, err := drawReferences(ctx, job, g, local)
		if err != nil {
			return nil, err
		}
		modelEdges, _ = meanAndSD(refs.edges)
		overlap, _ := meanAndSD(refs.overlaps)
		e.EDEV, e.BarycenterDistance = distance(overlap), distance(refs.barycenterOverlap(g))
		e.StandardError = 2 * standardError(refs.overlaps) / (edges + modelEdges)
		if e.Entropy, e.EntropyStandardError, err = refs.entropy(ctx, job); err != nil {
			return nil, err
		}
	}
	// The method is about EDEV. The rest is exact whenever it can be.
	if solved, ok := job.Model().(model.Solved); ok {
		modelEdges = job.Traits.Edges
		e.BarycenterDistance, e.ModelRadius = distance(pairlaw.BarycenterOverlap(solved, g)), pairlaw.Radius(solved)
		e.Entropy, e.EntropyStandardError = solved.Entropy(), 0
		if settings.Method == shard.Exact {
			e.EDEV = distance(solved.Scorer().Overlap(g))
		}
	} else if estimator, ok := job.Model().(ensemble.Entropic); ok {
		e.Entropy, e.EntropyStandardError, err = estimator.EstimateEntropy(ctx, settings.Seed)
	}
	return e, err
}

// checkMixing draws just as much of a test as shows how well a chain mixes.
func checkMixing(ctx context.Context, job *shard.Job, threads int) ([]Warning, error) {
	if _, chain := job.Model().(ensemble.Markov); !chain {
		return nil, nil
	}
	s := job.Settings()
	s.Samples, s.References = shard.MixingSamples, 2
	job, err := shard.NewJob(&job.Fit, s)
	if err != nil {
		return nil, err
	}
	table, err := shard.Local{Threads: threads}.Run(ctx, job)
	if err != nil {
		return nil, err
	}
	_, warnings := mixing(table.Surviving, table.Distant)
	return warnings, nil
}

// references is what a test's reference graphs show of one graph.
type references struct {
	overlaps, surprises, edges []float64      // for each reference
	weights                    []atomic.Int64 // on each of the graph's pairs, summed over them
}

func drawReferences(ctx context.Context, job *shard.Job, g *graph.Graph, local shard.Local) (*references, error) {
	settings := job.Settings()
	r := settings.References
	refs := &references{make([]float64, r), make([]float64, r), make([]float64, r), make([]atomic.Int64, g.Pairs())}
	return refs, local.Each(ctx, r, int64(r), func() shard.Task {
		sampler := job.Anchored().Sampler()
		var reference graph.Graph
		var matcher graphdist.Matcher
		return func(_ context.Context, i int, step func()) error {
			rng := random.For(settings.Seed, random.References, i)
			sampler.Sample(&reference, &rng)
			var overlap int64
			matcher.Each(g, &reference, func(position uint32, weight int64) {
				overlap += min(g.Weight(position), weight)
				refs.weights[position].Add(weight)
			})
			refs.overlaps[i], refs.edges[i] = float64(overlap), float64(reference.Edges())
			if m, ok := job.Model().(ensemble.Normalised); ok {
				refs.surprises[i] = m.Surprise(&reference)
			}
			step()
			return nil
		}
	})
}

// barycenterOverlap takes the references' mean for the barycenter.
func (refs *references) barycenterOverlap(g *graph.Graph) (overlap float64) {
	for i := range refs.weights {
		overlap += min(float64(g.Weight(uint32(i))), float64(refs.weights[i].Load())/float64(len(refs.overlaps)))
	}
	return overlap
}

// entropy is ln Z plus the mean surprise, for a model that is Normalised. Otherwise it is NaN.
func (refs *references) entropy(ctx context.Context, job *shard.Job) (entropy, itsError float64, err error) {
	m, ok := job.Model().(ensemble.Normalised)
	if !ok {
		return math.NaN(), 0, nil
	}
	chain, _ := job.Anchored().(ensemble.Chain)
	logZ, logZError, err := m.EstimateLogNormaliser(ctx, chain.Start, job.Settings().Seed)
	if err != nil || math.IsNaN(logZ) {
		return math.NaN(), 0, err
	}
	surprise, _ := meanAndSD(refs.surprises)
	// Under heavy weights the two terms nearly cancel, and their rounding counts.
	return max(logZ+surprise, 0), math.Hypot(math.Hypot(standardError(refs.surprises), logZError), 1e-15*surprise), nil
}
