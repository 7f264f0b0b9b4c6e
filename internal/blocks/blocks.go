// Package blocks finds partitions of a graph's nodes, and scores them.
package blocks

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/graphspace/graphspace/internal/mdl"
	"github.com/graphspace/graphspace/internal/vem"
	"github.com/graphspace/graphspace/pkg/graph"
)

// Problem is a graph to partition.
type Problem = mdl.Problem

// Partition is each node's block, with the scores of the method that found it.
type Partition struct {
	Blocks []uint32 // numbered from 0, in the order of their first nodes
	Scores []Score
}

// Score is one named measure of a partition, such as "icl".
type Score struct {
	Name  string
	Value float64
}

// Method is one way to find blocks.
type Method struct {
	Name, Summary string
	likelihood    bool // it fits the block model itself
	infer         func(context.Context, Problem) (Partition, error)
}

// The first is the default.
var methods = []Method{
	{"mdl", "minimum description length", true, inferMDL},
	{"em", "variational EM, with the number of blocks by ICL", true, inferEM},
	{"spectral", "spectral clustering", false, inferSpectral},
	{"modularity", "modularity (Leiden)", false, inferLeiden},
}

// Methods lists the ways to find blocks.
func Methods() []Method { return slices.Clone(methods) }

// Lookup finds a method by its name or its algorithm's. No name means the default.
func Lookup(name string) (Method, error) {
	var names []string
	spelled := cmp.Or(strings.ToLower(name), methods[0].Name)
	spelled = cmp.Or(map[string]string{"vem": "em", "leiden": "modularity"}[spelled], spelled)
	for _, m := range methods {
		if m.Name == spelled {
			return m, nil
		}
		names = append(names, m.Name)
	}
	return Method{}, graph.Invalidf("unknown way to infer blocks, %q; choose from %s", name, strings.Join(names, ", "))
}

// CheckCount refuses a number of blocks that so many nodes cannot have. 0 is none asked for.
func CheckCount(count, nodes int, bipartite bool) error {
	switch {
	case count < 0 || count > nodes:
		return graph.Invalidf("`block-count` must be from 1 to the number of nodes, %d, not %d", nodes, count)
	case count == 1 && bipartite:
		return graph.Invalidf("a bipartite network has a block or more on each side; `block-count` counts both, so give 2 or more")
	}
	return nil
}

// Infer finds blocks. If the problem has a Count, there are exactly that many.
func (m Method) Infer(ctx context.Context, p Problem) (Partition, error) {
	if err := CheckCount(p.Count, p.Graph.Nodes(), p.Sides != nil); err != nil {
		return Partition{}, err
	}
	p.Threads = max(p.Threads, 1)
	found, err := m.infer(ctx, p)
	found.Blocks = graph.Classes(found.Blocks)
	return found, err
}

func inferMDL(ctx context.Context, p Problem) (Partition, error) {
	found, err := mdl.Search(ctx, p)
	return Partition{Blocks: found}, err
}

func inferEM(ctx context.Context, p Problem) (Partition, error) {
	fit, err := vem.Fit(ctx, vem.Problem{Graph: p.Graph, Snapshots: 1, Sides: p.Sides, DegreeCorrected: p.DegreeCorrected, Count: p.Count, Seed: p.Seed, Threads: p.Threads})
	if err != nil {
		return Partition{}, err
	}
	return Partition{fit.Blocks, []Score{{"icl", fit.ICL}}}, nil
}

// DescriptionLength returns the nats that it takes to state g by way of the
// blocks, which may have any numbers. Weights count as parallel edges.
func DescriptionLength(g *graph.Graph, blocks []uint32, degreeCorrected bool) float64 {
	return mdl.Length(g, blocks, degreeCorrected)
}
