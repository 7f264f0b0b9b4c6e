package graphdist

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/graphspace/graphspace/pkg/graph"
)

func TestPoolAndMatcherAgreeWithTheNestedLoop(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.SampledFrom([]int{1, 3, 12, 300}).Draw(t, "nodes")
		node, weight := rapid.Uint32Range(0, uint32(n-1)), rapid.SampledFrom([]int64{1, 1, 1, 2, 3, 1e12})
		anyGraph := rapid.Custom(func(t *rapid.T) *graph.Graph {
			var list graph.EdgeList
			for range rapid.IntRange(0, 40).Draw(t, "rows") {
				list.Add(node.Draw(t, "from")%2*uint32(n-1), node.Draw(t, "to"), weight.Draw(t, "weight"))
			}
			g := new(graph.Graph)
			list.Build(g, n, graph.Space{Directed: true, Multi: true, Loops: true})
			return g
		})
		g, references := anyGraph.Draw(t, "graph"), rapid.SliceOfN(anyGraph, 1, 8).Draw(t, "references")
		var want, matched int64
		var matcher Matcher
		for _, reference := range references {
			matched += matcher.Overlap(g, reference)
			for _, a := range slices.Collect(g.All()) {
				for b := range reference.All() {
					if a.From == b.From && a.To == b.To {
						want += min(a.Weight, b.Weight)
					}
				}
			}
		}
		parts := rapid.IntRange(1, 20).Draw(t, "parts")
		pool, packed := NewPool(parts), make([]Packed, len(references))
		for i, reference := range references {
			packed[i].Pack(reference)
		}
		for part := range parts {
			pool.AddPart(part, packed, &matcher)
		}
		// The second one's memory has held another graph.
		pooled, scored := make([]int64, 2), []Packed{{}, packed[0]}
		scored[0].Pack(references[0])
		scored[1].Pack(g)
		pool.AddOverlaps(pooled, scored, &matcher)
		if pooled[1] != want || matched != want {
			t.Fatalf("the pool gives %d and the matcher %d, want %d", pooled, matched, want)
		}
	})
}
