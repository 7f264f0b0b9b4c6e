package main

import (
	"github.com/graphspace/graphspace/internal/random"
	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/model"
	"github.com/graphspace/graphspace/pkg/model/counts"
	"github.com/graphspace/graphspace/pkg/model/spatial"
)

// The paper works with directed multigraphs with loops throughout.
var paperSpace = graph.Space{Directed: true, Multi: true, Loops: true}

func erdosRenyi(nodes int, edges int64) *model.Spec {
	return &model.Spec{Name: "er", Space: paperSpace, Nodes: nodes, Estimate: &counts.Estimate{BlockEdges: []graph.Edge{{Weight: edges}}}}
}

// configuration has 50 nodes, of which node i has first + i·step edges in and as many out.
func configuration(first, step int64) *model.Spec {
	var degrees []int64
	for i := range int64(50) {
		degrees = append(degrees, first+i*step)
	}
	return withDegrees(degrees, degrees)
}

func withDegrees(out, in []int64) *model.Spec {
	e := &counts.Estimate{OutDegrees: out, InDegrees: in, BlockEdges: []graph.Edge{{}}}
	for _, degree := range out {
		e.BlockEdges[0].Weight += degree
	}
	return &model.Spec{Name: "configuration", Space: paperSpace, Nodes: len(out), Estimate: e}
}

// blockModel has equal blocks, with so many edges from each to each other one,
// and within each. Without direction, the two ways between blocks add up.
func blockModel(space graph.Space, nodes int, between int64, within ...int64) *model.Spec {
	e := new(counts.Estimate)
	for u := range nodes {
		e.Blocks = append(e.Blocks, uint32(u*len(within)/nodes))
	}
	if !space.Directed {
		between *= 2
	}
	for r := range uint32(len(within)) {
		for s := range uint32(len(within)) {
			if r == s {
				e.BlockEdges = append(e.BlockEdges, graph.Edge{From: r, To: s, Weight: within[r]})
			} else if between > 0 && (r < s || space.Directed) {
				e.BlockEdges = append(e.BlockEdges, graph.Edge{From: r, To: s, Weight: between})
			}
		}
	}
	return &model.Spec{Name: "sbm", Space: space, Nodes: nodes, Estimate: e}
}

// homogeneous is the paper's "SBM hom", with k times its edges.
func homogeneous(k int64) *model.Spec {
	return blockModel(paperSpace, 50, 20*k, 120*k, 120*k, 120*k, 120*k, 120*k)
}

// heterogeneous is the paper's "SBM het", with k times its edges.
func heterogeneous(k int64) *model.Spec {
	return blockModel(paperSpace, 50, 20*k, 40*k, 80*k, 120*k, 160*k, 200*k)
}

// waxman scatters 100 nodes on the unit square. Its graphs are simple and
// undirected, like those of the NetworkX generator that the paper cites.
func waxman(alpha, beta float64, seed uint64) (*model.Spec, spatial.Places) {
	w, rng := &spatial.Waxman{Alpha: alpha, Beta: beta}, random.For(seed, random.Fitting, 0)
	for range 100 {
		w.X, w.Y = append(w.X, rng.Float64()), append(w.Y, rng.Float64())
	}
	return &model.Spec{Name: "waxman", Nodes: len(w.X), Estimate: w}, w.Places
}
