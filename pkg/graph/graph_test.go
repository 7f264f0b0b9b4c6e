package graph

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestNewAddsUpAndSorts(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n, directed := rapid.SampledFrom([]int{1, 3, 200}).Draw(t, "nodes"), rapid.Bool().Draw(t, "directed")
		heaviest := rapid.Int64Range(1, 3).Draw(t, "heaviest")
		var edges []Edge
		want, out := make(map[Pair]int64), make([]int64, n)
		for range rapid.SampledFrom([]int{0, 5, 300}).Draw(t, "rows") {
			e := Edge{rapid.Uint32Range(0, uint32(min(n-1, 2))).Draw(t, "from"), rapid.Uint32Range(0, uint32(n-1)).Draw(t, "to"), rapid.Int64Range(0, heaviest).Draw(t, "weight")}
			edges = append(edges, e)
			out[e.From] += e.Weight
			if !directed {
				out[e.To] += e.Weight
				e.From, e.To = min(e.From, e.To), max(e.From, e.To)
			}
			if e.Weight > 0 {
				want[PairOf(e.From, e.To)] += e.Weight
			}
		}
		g, err := New(n, Space{Directed: directed, Multi: true, Loops: true}, edges)
		if err != nil {
			t.Fatal(err)
		}
		var sorted []Edge
		for _, p := range slices.Sorted(maps.Keys(want)) {
			sorted = append(sorted, Edge{p.From(), p.To(), want[p]})
		}
		if got, _ := g.Degrees(); !slices.Equal(slices.Collect(g.All()), sorted) || !slices.Equal(got, out) {
			t.Fatalf("got %v with degrees %v, want %v with %v", g, got, sorted, out)
		}
	})
}

func TestCheckNamesTheFault(t *testing.T) {
	for want, g := range map[string]Graph{
		"must run from 0":       {Offsets: []uint32{0, 2}, Targets: []uint32{0}},
		"ends before it starts": {Offsets: []uint32{0, 9, 1}, Targets: []uint32{1}},
		"2 weights for 1":       {Offsets: []uint32{0, 1, 1}, Targets: []uint32{1}, Weights: []int64{1, 1}},
		"only 2 nodes":          {Offsets: []uint32{0, 1, 1}, Targets: []uint32{2}},
		"stored twice":          {Offsets: []uint32{0, 2, 2}, Targets: []uint32{1, 1}},
		"its smaller node":      {Offsets: []uint32{0, 0, 1}, Targets: []uint32{0}},
		"has a loop":            {Offsets: []uint32{0, 1}, Targets: []uint32{0}},
		"has weight -1":         {Offsets: []uint32{0, 1, 1}, Targets: []uint32{1}, Weights: []int64{-1}},
		"has 2 edges":           {Offsets: []uint32{0, 1, 1}, Targets: []uint32{1}, Weights: []int64{2}},
	} {
		if err := g.Check(); !errors.Is(err, ErrInvalid) || !strings.Contains(err.Error(), want) {
			t.Errorf("want an error about %q, got %v", want, err)
		}
	}
}

func TestBlocks(t *testing.T) {
	net := Network{IDs: []string{"a", "b", "c"}, Attributes: []Attribute{{Name: "Club", Values: []string{"y", "x", "y"}}, {Name: "age", Values: []string{"3", "", ""}}}}
	if blocks, err := net.Blocks("club"); err != nil || !slices.Equal(blocks, []uint32{0, 1, 0}) {
		t.Errorf("got %v (%v)", blocks, err)
	}
	for name, want := range map[string]string{"age": `2 of 3 nodes have no block in "age" (first: "b")`, "size": `they have "Club", "age"`} {
		if _, err := net.Blocks(name); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want an error with %s, got %v", want, err)
		}
	}
}
