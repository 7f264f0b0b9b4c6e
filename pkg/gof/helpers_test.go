package gof_test

import (
	"math"
	"sync"
	"testing"

	"github.com/graphspace/graphspace/pkg/gof"
	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/model"
	"github.com/graphspace/graphspace/pkg/model/counts"
)

var paperSpace = graph.Space{Directed: true, Multi: true, Loops: true}

// must fails the test by panicking, so that it can wrap a call.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// network takes edges as from, to, weight.
func network(nodes int, space graph.Space, edges ...[3]int64) *graph.Network {
	var list []graph.Edge
	for _, e := range edges {
		list = append(list, graph.Edge{From: uint32(e[0]), To: uint32(e[1]), Weight: e[2]})
	}
	return &graph.Network{Graph: must(graph.New(nodes, space, list))}
}

func each[T any](n int, f func(i int) T) []T {
	values := make([]T, n)
	for i := range values {
		values[i] = f(i)
	}
	return values
}

func configurationSpec(space graph.Space, degrees []int64) *model.Spec {
	var edges int64
	for _, k := range degrees {
		edges += k
	}
	if !space.Directed {
		edges /= 2
	}
	return &model.Spec{
		Name: "configuration", Space: space, Nodes: len(degrees),
		Estimate: &counts.Estimate{OutDegrees: degrees, InDegrees: degrees, BlockEdges: []graph.Edge{{Weight: edges}}},
	}
}

// blockSpec has equal blocks, each a range of nodes.
func blockSpec(nodes int, within []int64, between int64) *model.Spec {
	estimate := &counts.Estimate{Blocks: each(nodes, func(u int) uint32 { return uint32(u * len(within) / nodes) })}
	for r, own := range within {
		for s := range within {
			e := graph.Edge{From: uint32(r), To: uint32(s), Weight: between}
			if r == s {
				e.Weight = own
			}
			if e.Weight > 0 {
				estimate.BlockEdges = append(estimate.BlockEdges, e)
			}
		}
	}
	return &model.Spec{Name: "sbm", Space: paperSpace, Nodes: nodes, Estimate: estimate}
}

func draw(t *testing.T, spec *model.Spec, count int) []*graph.Network {
	t.Helper()
	nets := make([]*graph.Network, count)
	var mu sync.Mutex
	err := gof.Sample(t.Context(), spec, count, gof.Options{Seed: 1}, func(i int, net *graph.Network) error {
		mu.Lock()
		defer mu.Unlock()
		nets[i] = net
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return nets
}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s = %.12g, want %.12g within %.2g", what, got, want, tolerance)
	}
}

func statistic(t *testing.T, r *gof.Result, name string) gof.Statistic {
	t.Helper()
	for _, s := range r.Statistics {
		if s.Name == name {
			return s
		}
	}
	t.Fatalf("the result has no %s", name)
	return gof.Statistic{}
}
