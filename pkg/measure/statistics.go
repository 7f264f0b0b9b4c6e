package measure

import (
	"slices"
	"strings"
)

// Statistic is one number that describes a graph's structure.
type Statistic struct {
	Name, Summary string
	// More and Less complete "the graph has ___ than any of 999 samples".
	More, Less  string
	NeedsBlocks bool
	NeedsTime   bool // it compares snapshots
	// NeedsDirection marks a statistic that says nothing of its own about an
	// undirected graph.
	NeedsDirection bool
	// Weighted marks a statistic that sees parallel edges. The others see only which pairs hold one.
	Weighted bool
	// Searches marks a statistic that searches for communities, which costs far more than the rest.
	Searches bool
	// Of returns the value for the view's graph, or NaN where it is undefined.
	Of func(*View) float64

	lean bool // it needs only the degrees and the triangles
}

// Memory bounds the bytes that a View takes to compute the statistics.
func Memory(chosen []Statistic, nodes, pairs int64) int64 {
	if len(chosen) == 0 {
		return 0
	}
	bytes := 1<<16 + 72*nodes + 9*pairs + min(24*pairs, 2<<20) // the last is a small graph's bit matrix
	if slices.ContainsFunc(chosen, func(s Statistic) bool { return !s.lean }) {
		bytes += 160*nodes + 16*pairs
	}
	if slices.ContainsFunc(chosen, func(s Statistic) bool { return s.Searches }) {
		bytes += 512*nodes + 256*pairs
	}
	return bytes
}

const (
	triadGroup  = "triads"
	triadPrefix = "triad-"
)

var statistics = append([]Statistic{
	{
		Name: "degree-variance", Summary: "variance of the degrees",
		More: "more unequal degrees", Less: "more equal degrees", Of: degreeVariance, Weighted: true, lean: true,
	},
	{
		Name: "max-degree", Summary: "largest degree",
		More: "a higher maximum degree", Less: "a lower maximum degree", Of: maxDegree, Weighted: true, lean: true,
	},
	{
		Name: "reciprocity", Summary: "share of arcs that are returned",
		More: "higher reciprocity", Less: "lower reciprocity", NeedsDirection: true, Of: reciprocity, lean: true,
	},
	{
		Name: "transitivity", Summary: "share of two-edge paths that close into a triangle",
		More: "higher transitivity", Less: "lower transitivity", Of: transitivity, lean: true,
	},
	{
		Name: "triangles", Summary: "number of triangles",
		More: "more triangles", Less: "fewer triangles", Of: triangles, lean: true,
	},
	{
		Name: "clustering", Summary: "mean local clustering of the nodes with two neighbours or more",
		More: "higher local clustering", Less: "lower local clustering", Of: clustering,
	},
	{
		Name: "clustering-zero", Summary: "mean local clustering, with 0 for nodes with under two neighbours",
		More: "higher local clustering over all nodes", Less: "lower local clustering over all nodes", Of: clusteringZero,
	},
	{
		Name: "assortativity", Summary: "correlation of the degrees at the two ends of an edge",
		More: "higher degree assortativity", Less: "lower degree assortativity", Of: assortativity, lean: true,
	},
	{
		Name: "components", Summary: "number of connected components",
		More: "more components", Less: "fewer components", Of: componentCount,
	},
	{
		Name: "largest-component", Summary: "number of nodes in the largest component",
		More: "more nodes in its largest component", Less: "fewer nodes in its largest component", Of: largestComponent,
	},
	{
		Name: "strong-components", Summary: "number of strongly connected components",
		More: "more strong components", Less: "fewer strong components", NeedsDirection: true, Of: strongComponents,
	},
	{
		Name: "mean-distance", Summary: "mean length of the shortest paths between connected nodes",
		More: "a longer mean distance", Less: "a shorter mean distance", Of: meanDistance,
	},
	{
		Name: "sampled-distance", Summary: "mean length of the shortest paths from 64 nodes drawn by the seed",
		More: "longer shortest paths", Less: "shorter shortest paths", Of: sampledDistance,
	},
	{
		Name: "modularity", Summary: "modularity of the given blocks",
		More: "higher modularity", Less: "lower modularity", NeedsBlocks: true, Of: modularity, Weighted: true,
	},
	{
		Name: "best-modularity", Summary: "highest modularity that a fixed search finds",
		More: "more distinct communities", Less: "less distinct communities", Of: bestModularity, Weighted: true, Searches: true,
	},
	{
		Name: "distinct-pairs", Summary: "number of pairs that hold an edge",
		More: "its edges on more pairs", Less: "its edges on fewer pairs", Of: distinctPairs, Weighted: true, lean: true,
	},
	{
		Name: "degree-centralisation", Summary: "how far the largest degree stands above the others",
		More: "higher degree centralisation", Less: "lower degree centralisation", Of: degreeCentralisation, Weighted: true, lean: true,
	},
	{
		Name: "closeness-centralisation", Summary: "how far the largest closeness stands above the others",
		More: "higher closeness centralisation", Less: "lower closeness centralisation", Of: closenessCentralisation,
	},
	{
		Name: "four-cycles", Summary: "number of cycles of length 4",
		More: "more 4-cycles", Less: "fewer 4-cycles", Of: fourCycles,
	},
	{
		Name: "persistence", Summary: "share of a snapshot's pairs that hold an edge in the next one too",
		More: "more lasting edges", Less: "fewer lasting edges", NeedsTime: true, Of: persistence,
	},
}, triadStatistics()...)

// Statistics returns every statistic, in display order.
func Statistics() []Statistic { return slices.Clone(statistics) }

// Lookup returns the statistic with exactly the given name.
func Lookup(name string) (Statistic, bool) {
	for _, s := range statistics {
		if s.Name == name {
			return s, true
		}
	}
	return Statistic{}, false
}

// Expand turns the group name "triads", or a name in other capitals or with
// "-centralization", into names from the table. Any other name stands for itself.
func Expand(name string) []string {
	spelled := strings.Replace(strings.ToLower(name), "-centralization", "-centralisation", 1)
	var names []string
	for _, s := range statistics {
		if strings.EqualFold(s.Name, spelled) || spelled == triadGroup && strings.HasPrefix(s.Name, triadPrefix) {
			names = append(names, s.Name)
		}
	}
	if names == nil {
		return []string{name}
	}
	return names
}
