// Package graphdist measures how far graphs lie from each other: the edges that they share,
// with one graph or a pool of them, and the other metrics.
package graphdist

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/graphspace/graphspace/internal/array"
	"github.com/graphspace/graphspace/internal/sparse"
	"github.com/graphspace/graphspace/pkg/graph"
)

// Metric is a distance between graphs on the same nodes, which a test measures by embedding each.
// It counts an arc as an edge.
type Metric struct {
	Name, Summary string
	// Noun completes "the graph has a larger ___ to the model".
	Noun      string
	LabelFree bool // renaming one graph's nodes changes nothing
	HasNorm   bool // it takes a Comparison's Norm and Bounded

	embedding func(Scale) Embedding
	compare   func(context.Context, [2]*sparse.Matrix, Comparison) (Measurement, error)
}

// Scale is what embeddings must have in common for their points to be compared.
type Scale struct {
	Nodes int
	Pairs int64 // about how many a graph has
	Seed  uint64
}

// exactEmbeddingNodes is the most nodes for which an embedding is exact.
const exactEmbeddingNodes = 256

// Embedding embeds the graphs of a test in Euclidean space. There are hundreds, and any
// embedding gives a valid test, so it may be coarse.
type Embedding struct {
	size   int
	method string
	point  func(dst []float64, adjacency *sparse.Matrix) []float64 // dst is empty
}

// Size returns the number of coordinates of a point.
func (e Embedding) Size() int { return e.size }

// Method says in a sentence how the distance is approximated, and is empty if it is exact.
func (e Embedding) Method() string { return e.method }

// Summarise returns g's point, in the memory of dst. It depends on the scale and
// on g's edges alone, whose rows may be in any order.
func (e Embedding) Summarise(dst []float64, g *graph.Graph) []float64 {
	return e.point(array.Resize(dst, e.size)[:0], sparse.Undirected(g))
}

// Between returns the distance between two points, which is finite.
func (Embedding) Between(a, b []float64) float64 { return math.Sqrt(sparse.SquaredDistance(a, b)) }

// Comparison says how to measure the distance between two graphs.
type Comparison struct {
	Seed    uint64
	Threads int     // the result does not depend on it
	Norm    float64 // the p of a p-norm; 0 means 2
	Bounded bool    // use R/(R+1) for a resistance R, even if both graphs are connected

	estimate bool // tests set it, to reach the estimates on graphs small enough to check
}

// Measurement is the distance between two graphs.
type Measurement struct {
	Distance, StandardError float64
	Method                  string // how it was estimated; empty if it is exact
	Disconnected            bool   // a graph is, so resistances were bounded
}

var metrics = []Metric{
	{
		Name: "spectral", Summary: "distance between the adjacency eigenvalues", Noun: "spectral distance",
		LabelFree: true, embedding: adjacencySpectrum.embedding, compare: adjacencySpectrum.compare,
	},
	{
		Name: "spectral-laplacian", Summary: "distance between the Laplacian eigenvalues", Noun: "Laplacian spectral distance",
		LabelFree: true, embedding: laplacianSpectrum.embedding, compare: laplacianSpectrum.compare,
	},
	{
		Name: "deltacon", Summary: "DeltaCon distance between the nodes' affinities", Noun: "DeltaCon distance",
		embedding: deltaConEmbedding, compare: compareDeltaCon,
	},
	{
		Name: "resistance", Summary: "change in the effective resistances", Noun: "resistance distance",
		HasNorm: true, embedding: resistanceEmbedding, compare: compareResistances,
	},
}

// Limits of the metrics. Their estimates hold about 1.5 kB a node and 0.5 kB a pair.
const (
	maxMetricNodes = 5_000_000
	maxMetricPairs = 20_000_000
	maxNorm        = 16 // so that no power of a resistance overflows
)

func (m Metric) checkSize(nodes int, pairs int64) error {
	if nodes > maxMetricNodes || pairs > maxMetricPairs {
		return graph.Invalidf("%s takes at most %d nodes and %d pairs, not %d and %d; use the edit distance or EDEV",
			m.Name, maxMetricNodes, maxMetricPairs, nodes, pairs)
	}
	return nil
}

// New returns an embedding for one goroutine, or refuses graphs past the metric's limits.
func (m Metric) New(s Scale) (Embedding, error) {
	if err := m.checkSize(s.Nodes, s.Pairs); err != nil {
		return Embedding{}, err
	}
	return m.embedding(s), nil
}

// Compare returns the distance between two graphs with as many nodes as each other.
// It is exact where that takes a few seconds at most. Otherwise it estimates the
// same number, which an embedding need not do.
func (m Metric) Compare(ctx context.Context, a, b *graph.Graph, c Comparison) (Measurement, error) {
	c.Norm = cmp.Or(c.Norm, 2)
	if !(c.Norm >= 1 && c.Norm <= maxNorm) {
		return Measurement{}, graph.Invalidf("`norm` must be from 1 to %d, not %g", maxNorm, c.Norm)
	}
	if a.Nodes() != b.Nodes() {
		return Measurement{}, graph.Invalidf("the graphs have %d and %d nodes; give them the same", a.Nodes(), b.Nodes())
	}
	if err := m.checkSize(a.Nodes(), int64(max(a.Pairs(), b.Pairs()))); err != nil {
		return Measurement{}, err
	}
	both := [2]*sparse.Matrix{sparse.Undirected(a), sparse.Undirected(b)}
	if both[0].Equal(both[1]) {
		return Measurement{}, nil
	}
	return m.compare(ctx, both, c)
}

// Metrics returns every metric but the edit distance, in display order.
func Metrics() []Metric { return slices.Clone(metrics) }

// LookupMetric returns the metric with exactly the given name.
func LookupMetric(name string) (Metric, bool) {
	if i := slices.IndexFunc(metrics, func(m Metric) bool { return m.Name == name }); i >= 0 {
		return metrics[i], true
	}
	return Metric{}, false
}
