package graphdist

import (
	"context"
	"math"

	"github.com/graphspace/graphspace/internal/parallel"
	"github.com/graphspace/graphspace/internal/random"
	"github.com/graphspace/graphspace/internal/sparse"
)

// probeStream is a stream of the metrics' own, which no model draws from. The index
// names a node or a pair, so that two graphs get the same draws where they agree.
func probeStream(seed uint64, index int) *random.Stream {
	const probing random.Purpose = 64
	rng := random.For(seed, probing, index)
	return &rng
}

// wholeGraph is the index of a stream that belongs to no node or pair.
const wholeGraph = 1 << 55

// shuffledNodes returns the nodes in an order that depends on the seed alone.
func shuffledNodes(n int, seed uint64) []uint32 {
	nodes := make([]uint32, n)
	for u := range nodes {
		nodes[u] = uint32(u)
	}
	probeStream(seed, wholeGraph).Shuffle(nodes)
	return nodes
}

// Two graphs are compared exactly if each has an inverse within these limits.
const (
	exactNodes = 6000
	exactCost  = 1.4e10
)

// inverses returns the packed inverses of both circuits, or none if they would take too long.
func inverses(ctx context.Context, circuits [2]*sparse.Circuit, c Comparison) (both [2][]float64, err error) {
	if c.estimate || len(circuits[0].Grounds) > exactNodes {
		return both, nil
	}
	var plans [2]sparse.Inversion
	parallel.For(c.Threads, 2, func(_, i int) { plans[i] = circuits[i].Inversion() })
	if max(plans[0].Cost, plans[1].Cost) > exactCost {
		return both, nil
	}
	err = parallel.Try(ctx, c.Threads, 2, func(ctx context.Context, _, i int) (err error) {
		both[i], err = plans[i].Inverse(ctx, nil)
		return err
	})
	return both, err
}

// probeGroups is the number of blocks of probes behind an estimate. A 64-bit word
// holds the signs of them all.
const probeGroups = 8

// replicates is a sum estimated without each group of probes in turn, and last with all.
type replicates [probeGroups + 1]float64

// root returns the p-th root of the sum, by the jackknife. The probes' noise adds
// to a distance, most of all between graphs that are alike. That bias is taken off,
// and half of it joins the error, because it is itself known only roughly.
func (r replicates) root(p float64, method string) Measurement {
	const g = probeGroups
	var mean, squares float64
	for _, sum := range r[:g] {
		mean += sum / g
	}
	for _, sum := range r[:g] {
		squares += (sum - mean) * (sum - mean)
	}
	plain := math.Pow(r[g], 1/p)
	distance := max(math.Pow(max(g*r[g]-(g-1)*mean, 0), 1/p), plain/4)
	// The spread of so few groups is itself uncertain, which Student's law allows for.
	spread := math.Sqrt(squares * (g - 1) / g * (g - 1) / (g - 3))
	if spread > 0 { // the root's slope overstates an error that is larger than the sum
		spread = min(spread/(p*math.Pow(distance, p-1)), math.Pow(spread, 1/p))
	}
	return Measurement{Distance: distance, StandardError: math.Hypot(spread, (plain-distance)/2), Method: method}
}
