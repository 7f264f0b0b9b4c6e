package measure

import (
	"slices"

	"github.com/graphspace/graphspace/pkg/graph"
)

// Metric is a distance between graphs on the same nodes, by way of a summary of each.
type Metric struct {
	Name, Summary string
	// Noun completes "the graph has a larger ___ to the model".
	Noun      string
	LabelFree bool // renaming one graph's nodes changes nothing
	// New returns a gauge for one goroutine, or refuses graphs past the metric's limits.
	New func(Scale) (Gauge, error)
}

// Scale is what gauges must have in common for their summaries to be compared.
type Scale struct {
	Nodes    int
	Pairs    int64 // about how many a graph has
	Directed bool
	Seed     uint64
	// Repeated says that a test will summarise hundreds of graphs, and compare each
	// with dozens. Any summary gives a valid test, so it may be coarser.
	Repeated bool
}

// Gauge summarises graphs and compares summaries. It keeps its scratch memory.
type Gauge interface {
	// Summarise returns Size numbers, in the memory of dst. They depend on the
	// scale and on g's edges alone, whose rows may be in any order.
	Summarise(dst []float64, g *graph.Graph) []float64
	Size() int
	// Between returns the distance, which is finite, and its error: 0 if it is exact.
	Between(a, b []float64) (distance, standardError float64)
	// Method says in a sentence how the distance is approximated, and is empty if it is exact.
	Method() string
}

var metrics []Metric

// Metrics returns every metric but the edit distance, in display order.
func Metrics() []Metric { return slices.Clone(metrics) }

// LookupMetric returns the metric with exactly the given name.
func LookupMetric(name string) (Metric, bool) {
	if i := slices.IndexFunc(metrics, func(m Metric) bool { return m.Name == name }); i >= 0 {
		return metrics[i], true
	}
	return Metric{}, false
}
