package shard

import (
	"fmt"
	"math"
	"slices"

	"github.com/graphspace/graphspace/internal/graphdist"
	"github.com/graphspace/graphspace/pkg/graph"
)

// Table is a finished job, and all that its verdict depends on. Where a slice has a value
// for each graph, the observed graph's comes first.
type Table struct {
	Statistics []Statistic // in the order of the settings
	// Shares is 1 − EDEV for each graph. On a large sparse graph, EDEV itself is so
	// near 1 that rounding would hide its differences.
	Shares []float64
	// Overlaps is each graph's edges in common with a draw, of which Shares is the share.
	Overlaps []float64
	// ReferenceShares is the observed graph's share of edges in common with each reference.
	ReferenceShares []float64
	// Scores has a column for each number of the correction's Score, or is nil.
	Scores [][]float64
	// Isolated counts each graph's isolated nodes. It is nil unless the input may have
	// lost its own, and the samples' law does not allow for that.
	Isolated []float64
	// Unfitted is nil without refits. It says which graphs have no Gaps because their fit failed.
	Unfitted []bool
	// Surviving and Distant are nil unless the model is a chain. They give the share of
	// the observed graph's edges in the first few samples, and in as many graphs that
	// are four legs further from it.
	Surviving, Distant []float64
}

// Statistic is one column that a test compares.
type Statistic struct {
	Name     string
	Values   []float64 // for EDEV, the table's Shares
	Rounding float64   // values that differ by less than this, relatively, are a tie
	LeftOut  string    // unless empty, why it is no evidence about the model
	Gaps     []Gap     // nil without refits
}

// A statistic is rounded only in its last few steps. An overlap is a long sum, and is added up
// in another order for the observed graph than for a sample. Other distances come
// from iterations.
const (
	statisticRounding = 4e-15
	overlapRounding   = 1e-12
	distanceRounding  = 1e-9
)

// Table fails unless the shards added so far cover the job exactly.
func (t *Tally) Table() (*Table, error) {
	for i, covered := range t.covered {
		if want := max(t.job.settings.References, 1); int(covered) != want {
			return nil, fmt.Errorf("graph %d has %d of its %d parts: a shard is missing or was added twice", i, covered, want)
		}
	}
	table := &Table{Scores: t.all(column{role: score}), Isolated: t.column(isolatedNodes, "")}
	t.addShares(table)
	for _, name := range t.job.chosen.Names {
		s := Statistic{Name: name, Values: t.column(value, name), Rounding: statisticRounding, LeftOut: t.job.LeftOut(name)}
		if name == EDEV {
			s.Values, s.Rounding = table.Shares, overlapRounding
		} else if IsDistance(name) {
			s.Rounding = distanceRounding
		}
		if slices.ContainsFunc(s.Values, func(x float64) bool { return math.IsInf(x, 0) }) {
			return nil, graph.Invalidf("the statistic %s is infinite on some graph; make it finite, or NaN where it is undefined", name)
		}
		spreads := t.column(refitSpread, name)
		for i, excess := range t.column(refitExcess, name) {
			s.Gaps = append(s.Gaps, Gap{excess, spreads[i]})
		}
		table.Statistics = append(table.Statistics, s)
	}
	for _, failed := range t.column(refitFailed, "") {
		table.Unfitted = append(table.Unfitted, failed != 0)
	}
	return table, nil
}

func (t *Tally) addShares(table *Table) {
	j, graphs, references := t.job, len(t.covered), t.job.settings.References
	observedEdges, modelEdges := float64(j.Graph.Edges()), j.Traits.Edges
	edges := t.column(edgeCount, "")
	if edges == nil {
		edges = slices.Repeat([]float64{modelEdges}, graphs)
		edges[0] = observedEdges
	}
	table.Overlaps = t.column(exactOverlap, "")
	if references > 0 {
		for _, sum := range t.merged.Overlaps[:graphs] {
			table.Overlaps = append(table.Overlaps, float64(sum)/float64(references))
		}
		each := slices.Chunk(t.merged.Overlaps[graphs:], j.perReference())
		if j.Traits.EdgesVary {
			var sum int64
			for reference := range each {
				sum += reference[1]
			}
			modelEdges = float64(sum) / float64(references)
		}
		for reference := range each {
			table.ReferenceShares = append(table.ReferenceShares, graphdist.Share(float64(reference[0]), observedEdges, modelEdges))
		}
	}
	table.Shares = make([]float64, graphs)
	for i, overlap := range table.Overlaps {
		table.Shares[i] = graphdist.Share(overlap, edges[i], modelEdges)
	}
	surviving, distant := t.column(survivingOverlap, ""), t.column(distantOverlap, "")
	for i := 1; i < len(surviving) && i <= j.mixingSamples; i++ {
		table.Surviving = append(table.Surviving, graphdist.Share(surviving[i], observedEdges, modelEdges))
		table.Distant = append(table.Distant, graphdist.Share(distant[i], observedEdges, modelEdges))
	}
}
