package main

import (
	"context"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/plot"

	"github.com/graphspace/graphspace/internal/figure"
	"github.com/graphspace/graphspace/internal/shard"
	"github.com/graphspace/graphspace/pkg/gof"
	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/model"
)

// draw returns one graph of the model.
func draw(ctx context.Context, spec *model.Spec, seed uint64) (net *graph.Network, err error) {
	err = gof.Sample(ctx, spec, 1, gof.Options{Seed: seed}, func(_ int, drawn *graph.Network) error {
		net = drawn
		return nil
	})
	return net, err
}

// figure7 shows the blocks that inference finds in a graph that has none.
func (r *rerun) figure7(ctx context.Context) error {
	seed := r.nextSeed()
	spec, places := waxman(0.05, 10, seed)
	net, err := draw(ctx, spec, seed)
	if err != nil {
		return err
	}
	found, err := gof.Blocks(ctx, net, gof.Options{Model: "sbm", Seed: seed})
	if err != nil {
		return err
	}
	r.table("Figure 7", "Nodes", "Edges", "Blocks found")
	r.row("%d | %d | %d", found.Graph.Nodes, found.Graph.Edges, found.BlockCount)
	p := figure.New(fmt.Sprintf("Figure 7: %d blocks found in a Waxman graph", found.BlockCount), "", "")
	p.HideAxes()
	p.Add(spatialGraph{net.Graph, places, found.Assignments})
	p.X.Min, p.X.Max, p.Y.Min, p.Y.Max = -0.02, 1.02, -0.02, 1.02
	return r.save("figure-7", figure.Figure{Panels: []*plot.Plot{p}, Width: 290, Height: 305})
}

// origin is one of the eight models of Figure 8: a block model, or else a Waxman model.
type origin struct {
	within, between int64
	alpha, beta     float64
}

var origins = []origin{
	{within: 90}, {within: 75, between: 5}, {within: 60, between: 10}, {within: 45, between: 15},
	{alpha: 0.1, beta: 1}, {alpha: 0.08, beta: 1.6}, {alpha: 0.06, beta: 2.7}, {alpha: 0.04, beta: 8.5},
}

func (o origin) String() string {
	if o.alpha > 0 {
		return fmt.Sprintf("Waxman α = %g", o.alpha)
	}
	return fmt.Sprintf("SBM %d / %d", o.within, o.between)
}

// outcomes are three tests against a block model with inferred blocks.
type outcomes struct {
	// The paper's test, in the paper's space. That is where its block graphs are
	// drawn, while its Waxman graphs are simple.
	published *gof.Result
	// The paper's test, in the paper's space, of a simple graph from either kind of model.
	control *gof.Result
	// The default test of that simple graph, among simple graphs.
	matched *gof.Result
}

func (o origin) try(ctx context.Context, seed uint64) (found outcomes, err error) {
	blocks := func(space graph.Space) *model.Spec {
		return blockModel(space, 100, o.between, slices.Repeat([]int64{o.within}, 4)...)
	}
	source := blocks(graph.Space{})
	if o.alpha > 0 {
		source, _ = waxman(o.alpha, o.beta, seed)
	}
	net, err := draw(ctx, source, seed)
	if err != nil {
		return found, err
	}
	if found.matched, err = test(ctx, net, gof.Options{Model: "sbm"}, seed); err != nil {
		return found, err
	}
	// Each edge becomes one arc, which gives the paper's density of 0.036.
	net.Graph.Space = paperSpace
	paper := published(gof.Options{Model: "sbm", Samples: 200})
	if found.control, err = test(ctx, net, paper, seed); err != nil || o.alpha > 0 {
		found.published = found.control
		return found, err
	}
	if net, err = draw(ctx, blocks(paperSpace), seed); err == nil {
		found.published, err = test(ctx, net, paper, seed)
	}
	return found, err
}

// figure8 asks of eight graphs from each origin whether their best blocks explain them.
func (r *rerun) figure8(ctx context.Context) error {
	graphs, seed := min(8, r.most), r.nextSeed()
	found := make([]outcomes, len(origins)*graphs)
	err := shard.Local{}.Each(ctx, len(found), 0, func() shard.Task {
		return func(ctx context.Context, i int, _ func()) (err error) {
			found[i], err = origins[i/graphs].try(ctx, seed+uint64(i))
			return err
		}
	})
	if err != nil {
		return err
	}
	r.table(fmt.Sprintf("Figure 8: graphs rejected at 0.01, of %d", graphs),
		"Origin", "Edges", "As published", "Simple graphs, the paper's space", "Their mean z", "Matched space", "Blocks found")
	var left, right verdictGrid
	for i, o := range origins {
		var paper, control, matched []*gof.Result
		var edges, z, blocks []float64
		for _, f := range found[i*graphs:][:graphs] {
			paper, control, matched = append(paper, f.published), append(control, f.control), append(matched, f.matched)
			edges, z = append(edges, float64(f.matched.Graph.Edges)), append(z, f.control.Statistics[0].Z)
			at := slices.IndexFunc(f.matched.Model.Parameters, func(p model.Parameter) bool { return p.Name == "blocks" })
			blocks = append(blocks, f.matched.Model.Parameters[at].Value)
		}
		r.row("M%d: %v | %.0f | %d | %d | %.1f | %d | %.0f to %.0f", i, o, stat.Mean(edges, nil),
			rejected(paper), rejected(control), stat.Mean(z, nil), rejected(matched), slices.Min(blocks), slices.Max(blocks))
		left, right = append(left, verdictRow{o.String(), paper}), append(right, verdictRow{o.String(), matched})
	}
	return r.save("figure-8", figure.Figure{
		Title:  "Figure 8: p against the inferred block model; orange is rejected at 0.01",
		Panels: []*plot.Plot{left.panel("As published: EDEV, among multigraphs"), right.panel("Matched: default test, among simple graphs")},
		Width:  320, Height: 210,
	})
}
