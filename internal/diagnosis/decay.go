package diagnosis

import (
	"context"
	"math"
	"slices"

	"github.com/graphspace/graphspace/internal/ensemble"
	"github.com/graphspace/graphspace/internal/random"
	"github.com/graphspace/graphspace/internal/shard"
	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/model"
)

const (
	decayBins  = 16
	decayFlows = 2000
	// The pairs at each distance are counted up to so many, and estimated beyond.
	decayPairs = 2_000_000
)

// Decay is flow against distance. Loops are left out.
type Decay struct {
	Unit string // "km", or empty for the input's own
	// Distances has the mean distance of the pairs in each bin, with edges or without.
	Distances []float64
	PerPair   []Band // the mean number of edges on a pair of the bin
	Shares    []Band // the bin's share of all edges
	// Flows has the linked pairs of a multigraph, or evenly spaced ones if there are many.
	Flows []Flow
}

// Flow is the edges on one pair.
type Flow struct{ Distance, Edges float64 }

// newDecay returns nil unless the model is spatial, and its pairs lie at several distances.
func newDecay(ctx context.Context, job *shard.Job, graphs []*graph.Graph) (*Decay, error) {
	space, ok := job.Model().(ensemble.Spatial)
	if !ok {
		if space, ok = job.Spec.Estimate.(ensemble.Spatial); !ok {
			return nil, nil
		}
	}
	d, flows := &Decay{Unit: space.Unit()}, someFlows(graphs[0], space)
	from := decayBinsFor(slices.Concat(flows, someFlows(graphs[1].Sorted(), space)))
	if from == nil {
		return nil, nil
	}
	if graphs[0].Space.Multi {
		d.Flows = flows
	}
	// A pair of unknown distance goes in a last bin, which is not shown.
	bin := func(u, v uint32) (int, float64) {
		if distance := space.Distance(u, v); u != v && distance >= 0 && !math.IsInf(distance, 0) {
			return binOf(from, distance), distance
		}
		return len(from), 0
	}
	pairs, lengths := make([]float64, len(from)+1), make([]float64, len(from)+1)
	eachPair(job.Spec, job.Settings().Seed, func(u, v uint32, standsFor float64) {
		i, distance := bin(u, v)
		pairs[i], lengths[i] = pairs[i]+standsFor, lengths[i]+standsFor*distance
	})
	perPair, shares := make([][]float64, len(graphs)), make([][]float64, len(graphs))
	for k, g := range graphs {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		edges := make([]int64, len(from)+1)
		for e := range g.All() {
			i, _ := bin(e.From, e.To)
			edges[i] += e.Weight
		}
		total := max(g.Edges()-edges[len(from)], 1)
		for i := range from {
			if pairs[i] > 0 {
				perPair[k], shares[k] = append(perPair[k], float64(edges[i])/pairs[i]), append(shares[k], float64(edges[i])/float64(total))
			}
		}
	}
	for i := range from {
		if pairs[i] > 0 {
			d.Distances = append(d.Distances, lengths[i]/pairs[i])
		}
	}
	d.PerPair, d.Shares = bandsOf(perPair), bandsOf(shares)
	return d, nil
}

// someFlows takes a sorted graph.
func someFlows(g *graph.Graph, space ensemble.Spatial) (flows []Flow) {
	i, stride := 0, g.Pairs()/decayFlows+1
	for e := range g.All() {
		i++
		if i%stride == 0 && e.From != e.To {
			if distance := space.Distance(e.From, e.To); distance > 0 && !math.IsInf(distance, 0) {
				flows = append(flows, Flow{distance, float64(e.Weight)})
			}
		}
	}
	return flows
}

// decayBinsFor returns where each bin starts, at equal ratios but for the first, which starts at 0.
func decayBinsFor(flows []Flow) []float64 {
	distances := make([]float64, len(flows))
	for i, flow := range flows {
		distances[i] = flow.Distance
	}
	slices.Sort(distances)
	if len(distances) == 0 || distances[0] == distances[len(distances)-1] {
		return nil
	}
	// A few very close pairs must not take up half of the bins.
	low, high := distances[len(distances)/200], distances[len(distances)-1]
	from := make([]float64, min(max(len(flows)/20, 4), decayBins))
	for i := 1; i < len(from); i++ {
		from[i] = low * math.Pow(high/low, float64(i)/float64(len(from)))
	}
	return from
}

// eachPair visits the pairs that can hold an edge, loops apart, or else a random
// few, each of which stands for many.
func eachPair(spec *model.Spec, seed uint64, visit func(u, v uint32, standsFor float64)) {
	n := uint64(spec.Nodes)
	rng, visits := random.For(seed, random.Diagnosis, shard.MaxSamples), min(n*n, decayPairs)
	standsFor := float64(n*n) / float64(visits)
	if !spec.Space.Directed {
		standsFor /= 2
	}
	for i := range visits {
		pair := i
		if visits < n*n {
			pair = rng.Below(n * n)
		}
		if u, v := uint32(pair/n), uint32(pair%n); u != v && (spec.Sides == nil || spec.Sides[u] != spec.Sides[v]) {
			visit(u, v, standsFor)
		}
	}
}
