package main

import (
	"context"
	"math"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"

	"github.com/graphspace/graphspace/internal/figure"
	"github.com/graphspace/graphspace/internal/random"
	"github.com/graphspace/graphspace/pkg/gof"
	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/model"
	"github.com/graphspace/graphspace/pkg/model/counts"
)

// expectations sets so many graphs from the source against the candidate.
func (r *rerun) expectations(ctx context.Context, source, candidate *model.Spec, count int) ([]*gof.Expectation, error) {
	return measure(ctx, r, source, count, func(net *graph.Network, _ uint64) (*gof.Expectation, error) {
		return gof.EDEV(ctx, net, gof.Options{Given: candidate, Threads: 1})
	})
}

// figure2 also gives Table 3: how far a model's graphs lie from its barycenter.
func (r *rerun) figure2(ctx context.Context) error {
	r.table("Table 3", "Model", "Distance, paper", "Exact", "Drawn: mean ± s.d.", "Entropy, paper", "Exact")
	var boxes []box
	for _, m := range []struct {
		name              string
		spec              *model.Spec
		distance, entropy float64 // as published
	}{
		{"ER", erdosRenyi(50, 1000), 0.67, 2050},
		{"CFM cst", configuration(20, 0), 0.67, 2500},
		{"CFM arith", configuration(1, 1), 0.55, 3300},
		{"SBM hom", homogeneous(1), 0.69, 1840},
		{"SBM het", heterogeneous(1), 0.71, 1840},
	} {
		found, err := r.expectations(ctx, m.spec, m.spec, 100)
		if err != nil {
			return err
		}
		b := box{name: m.name, mark: m.distance}
		for _, e := range found {
			b.values = append(b.values, e.BarycenterDistance)
		}
		mean, sd := stat.MeanStdDev(b.values, nil)
		r.row("%s | %.2f | %.4f | %.3f ± %.3f | %.0f | %.1f", m.name, m.distance, found[0].ModelRadius, mean, sd, m.entropy, found[0].Entropy)
		boxes = append(boxes, b)
	}
	p := boxPanel("Figure 2: distance to the barycenter", "normalised edit distance", boxes, "the model's graphs", "the paper's value")
	return r.save("figure-2", figure.Figure{Panels: []*plot.Plot{p}, Width: 380, Height: 210})
}

// figure3 sets three graphs against ER, at growing densities. Entropy cannot tell them apart.
func (r *rerun) figure3(ctx context.Context) error {
	const nodes = 100
	r.table("Figure 3", "Edges", "Random graph", "Two communities", "Single pair", "Entropy", "Log of the count of graphs")
	entropies := []curve{{name: "log of the count of graphs"}, {name: "Shannon entropy"}}
	edevs := []curve{{name: "random graph"}, {name: "two communities"}, {name: "single pair"}}
	for _, m := range []int64{100, 200, 500, 1e3, 2e3, 5e3, 1e4, 2e4, 5e4, 1e5, 2e5, 5e5} {
		er, density := erdosRenyi(nodes, m), float64(m)/(nodes*nodes)
		// The one graph in which node 0 sends every edge, and node 1 receives it.
		out, in := make([]int64, nodes), make([]int64, nodes)
		out[0], in[1] = m, m
		pair := withDegrees(out, in)
		var found [3]*gof.Expectation
		for i, source := range []*model.Spec{er, blockModel(paperSpace, nodes, 0, m/2, m/2), pair} {
			one, err := r.expectations(ctx, source, er, 1)
			if err != nil {
				return err
			}
			found[i] = one[0]
			edevs[i].add(density, found[i].EDEV)
		}
		count := random.LogChoose(nodes*nodes+m-1, m)
		entropies[0].add(density, count)
		entropies[1].add(density, found[0].Entropy)
		r.row("%d | %.3f | %.3f | %.4f | %.0f | %.0f", m, found[0].EDEV, found[1].EDEV, found[2].EDEV, found[0].Entropy, count)
	}
	left := curvePanel("Entropy, the same for all three graphs", "density m/n²", "nats", entropies)
	right := curvePanel("EDEV", "density m/n²", "EDEV to ER", edevs)
	left.Legend.Left, right.Legend.Left, right.Legend.Top = true, true, false
	left.Y.Min, right.Y.Min, right.Y.Max = 0, 0, 1
	return r.save("figure-3", figure.Figure{Title: "Figure 3: three graphs against ER on 100 nodes", Panels: []*plot.Plot{left, right}})
}

// convergence shows Lemma 3.1 and Theorem 3.2. With k times the edges, a graph
// nears its model's barycenter, and its EDEV to another model nears the distance
// between the two barycenters.
func (r *rerun) convergence(ctx context.Context) error {
	// The models have the same blocks and block pairs, so their counts give that distance.
	var limit float64
	own, other := homogeneous(1), heterogeneous(1)
	for i, e := range own.Estimate.(*counts.Estimate).BlockEdges {
		limit += math.Abs(float64(e.Weight-other.Estimate.(*counts.Estimate).BlockEdges[i].Weight)) / (2 * own.Traits().Edges)
	}
	r.table("Lemma 3.1 and Theorem 3.2", "k", "Distance to own barycenter", "EDEV to SBM het", "Its limit")
	lemma, theorem := curve{name: "a graph of SBM hom"}, curve{name: "a graph of SBM hom"}
	for _, k := range []int64{1, 3, 10, 30, 100, 300, 1000, 3000, 10_000} {
		found, err := measure(ctx, r, homogeneous(k), 1, func(net *graph.Network, _ uint64) (both [2]*gof.Expectation, err error) {
			if both[0], err = gof.EDEV(ctx, net, gof.Options{Given: homogeneous(k)}); err == nil {
				both[1], err = gof.EDEV(ctx, net, gof.Options{Given: heterogeneous(k)})
			}
			return both, err
		})
		if err != nil {
			return err
		}
		distance, edev := found[0][0].BarycenterDistance, found[0][1].EDEV
		lemma.add(float64(k), distance)
		theorem.add(float64(k), edev)
		r.row("%d | %.4f | %.4f | %.2f", k, distance, edev, limit)
	}
	left := curvePanel("Lemma 3.1: to its own barycenter", "k", "distance", []curve{lemma})
	left.Y.Min, left.Y.Max = 0, 0.7
	right := curvePanel("Theorem 3.2: to SBM het", "k", "EDEV", []curve{theorem})
	guide := &plotter.Line{XYs: plotter.XYs{{X: right.X.Min, Y: limit}, {X: right.X.Max, Y: limit}}, LineStyle: dashed()}
	right.Add(guide)
	right.Legend.Add("distance between the barycenters", guide)
	right.Y.Min, right.Y.Max = 0, 0.7
	return r.save("convergence", figure.Figure{Title: "Block models with k times their 1,000 edges", Panels: []*plot.Plot{left, right}})
}
