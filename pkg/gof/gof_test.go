package gof_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/graphspace/graphspace/internal/shard"
	"github.com/graphspace/graphspace/pkg/gof"
	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/model"
	"github.com/graphspace/graphspace/pkg/model/counts"
)

func skewed(t *testing.T, space graph.Space) *graph.Network {
	return draw(t, configurationSpec(space, each(40, func(i int) int64 { return int64(2 + i/4*2%12) })), 1)[0]
}

func warned(r *gof.Result, code string) string {
	for _, w := range r.Warnings {
		if w.Code == code {
			return w.Text
		}
	}
	return ""
}

func TestResultsDependOnTheSeedAlone(t *testing.T) {
	for _, family := range counts.Families {
		for _, space := range graph.Spaces() {
			net := skewed(t, space)
			opts := gof.Options{Model: family.Name, Blocks: each(40, func(u int) uint32 { return uint32(u % 2) }), Samples: 99, References: 10, Threads: 1}
			one := must(gof.Test(t.Context(), net, opts))
			same := func(change func(*gof.Options)) bool {
				changed := opts
				change(&changed)
				other := must(gof.Test(t.Context(), net, changed))
				return fmt.Sprint(other.Statistics, other.Shared) == fmt.Sprint(one.Statistics, one.Shared) ||
					len(changed.Statistics) == 1 && slices.Equal(other.Statistics[0].Values, one.Statistics[0].Values)
			}
			if !same(func(o *gof.Options) { o.Threads = 2 }) {
				t.Errorf("%s on a %v: threads changed the result", family.Name, space)
			}
			if !same(func(o *gof.Options) { o.Statistics = []string{"edev"} }) {
				t.Errorf("%s on a %v: the other statistics changed EDEV", family.Name, space)
			}
			if !same(func(o *gof.Options) { o.Given = must(gof.Fit(net, opts)).Spec }) {
				t.Errorf("%s on a %v: the fitted model, when given, changed the result", family.Name, space)
			}
			slices.Reverse(net.Graph.Row(0))
			if net.Graph.Weights != nil {
				slices.Reverse(net.Graph.Weights[:net.Graph.Offsets[1]])
			}
			if !same(func(*gof.Options) {}) {
				t.Errorf("%s on a %v: the order within a row changed the result", family.Name, space)
			}
			if same(func(o *gof.Options) { o.Seed = 2 }) {
				t.Errorf("%s on a %v: the seed changed nothing", family.Name, space)
			}
		}
	}
}

func TestWhatTheModelFixesIsConstant(t *testing.T) {
	for _, space := range graph.Spaces() {
		net, blocks := skewed(t, space), each(40, func(u int) uint32 { return uint32(u % 2) })
		r := must(gof.Test(t.Context(), net, gof.Options{
			Model: "dcsbm", Blocks: blocks, Samples: 99, References: 2, Statistics: []string{"degree-variance", "max-degree", "modularity"},
		}))
		if r.Verdict != gof.Uninformative || r.PValue != 1 || !strings.Contains(warned(r, "uninformative"), "transitivity") {
			t.Errorf("%v: verdict %d, p = %g, warnings %v", space, r.Verdict, r.PValue, r.Warnings)
		}
		r = must(gof.Test(t.Context(), net, gof.Options{Model: "sbm", Blocks: blocks, Samples: 99}))
		if got := statistic(t, r, "edev").Constant; got == space.Multi {
			t.Errorf("%v: EDEV constant under sbm: %t", space, got)
		}
	}
}

// Rounding must not turn a model with a single graph into a rejection.
func TestAStarIsUninformative(t *testing.T) {
	for _, space := range graph.Spaces() {
		if space.Loops && !space.Directed {
			continue // two leaves can join, and give the hub a loop
		}
		net := network(3001, space, each(3000, func(i int) [3]int64 { return [3]int64{0, int64(i + 1), 1} })...)
		r := must(gof.Test(t.Context(), net, gof.Options{Model: "configuration", Samples: 19, Alpha: 0.05, References: 2}))
		if r.Verdict != gof.Uninformative || warned(r, "poor-mixing") != "" {
			t.Errorf("%v: verdict %d, warnings %v", space, r.Verdict, r.Warnings)
		}
		near(t, "share in common", r.Shared.Observed, 1, 1e-13)
	}
}

// Here one collision moves EDEV by 10^-16, which is below its rounding.
func TestAVastSparseModelStillSeesOneRepeat(t *testing.T) {
	edges := each(100, func(i int) [3]int64 { return [3]int64{int64(i), int64(i + 1), 1} })
	opts := gof.Options{Model: "er", Statistics: []string{"edev"}}
	if r := must(gof.Test(t.Context(), network(5e6, paperSpace, edges...), opts)); r.Verdict == gof.Rejected {
		t.Errorf("a typical graph got p = %g", r.PValue)
	}
	edges[0][2] = 2
	if r := must(gof.Test(t.Context(), network(5e6, paperSpace, edges...), opts)); r.PValue != 0.001 || r.Statistics[0].Theta >= 0 {
		t.Errorf("a repeated pair got p = %g, θ = %g", r.PValue, r.Statistics[0].Theta)
	}
}

func TestBipartiteSamplesKeepTheirSides(t *testing.T) {
	for _, family := range counts.Families {
		for _, space := range graph.Spaces() {
			net := network(20, space, each(30, func(i int) [3]int64 { return [3]int64{int64(i % 7), int64(7 + i%13), 1} })...)
			net.Sides = each(20, func(u int) uint8 { return uint8(min(u/7, 1)) })
			fitted := must(gof.Fit(net, gof.Options{Model: family.Name, Blocks: each(20, func(u int) uint32 { return uint32(u % 2) })}))
			for _, sample := range draw(t, fitted.Spec, 5) {
				for e := range sample.Graph.All() {
					if sample.Sides[e.From] == sample.Sides[e.To] {
						t.Fatalf("%s on a %v joined %d and %d", family.Name, space, e.From, e.To)
					}
				}
			}
		}
	}
}

func TestAFittedModelDoesNotHoldTheNetwork(t *testing.T) {
	net := skewed(t, graph.Space{})
	for _, name := range []string{"configuration", "dcsbm"} {
		spec := must(gof.Fit(net, gof.Options{Model: name, Blocks: make([]uint32, 40)})).Spec.Estimate.(*counts.Estimate)
		if spec.Start != nil && must(gof.Distance(net, &graph.Network{Graph: spec.Start}, "")).Distance < 0.5 {
			t.Errorf("%s keeps most of the network's edges", name)
		}
	}
}

func TestGivenModelsMatchNodesByID(t *testing.T) {
	spec := blockSpec(4, []int64{1, 3}, 0)
	spec.IDs = []string{"d", "c", "b", "a"}
	net := network(2, paperSpace, [3]int64{0, 1, 2})
	net.IDs = []string{"a", "b"}
	e := must(gof.EDEV(t.Context(), net, gof.Options{Given: spec}))
	// a→b is Binomial(3, 1/4), so E min(2, X) = 3/4 − 1/64; the graphs have 2 and 4 edges.
	near(t, "EDEV", e.EDEV, 1-2*(0.75-1.0/64)/6, 1e-14)
	if e.Graph.Nodes != 4 || len(e.Warnings) != 1 || e.Warnings[0].Code != "outside-model" {
		t.Errorf("got %d nodes and the warnings %v", e.Graph.Nodes, e.Warnings)
	}
}

func TestDistance(t *testing.T) {
	a := network(3, graph.Space{Multi: true}, [3]int64{0, 1, 3}, [3]int64{1, 2, 1})
	b := network(3, graph.Space{Multi: true}, [3]int64{0, 2, 2}, [3]int64{1, 2, 4})
	a.IDs, b.IDs = []string{"x", "y", "z"}, []string{"y", "w", "x"}
	// x–y has 3 and 2 edges, y–z 1 and 0, w–x 0 and 4.
	near(t, "distance", must(gof.Distance(a, b, "edit")).Distance, 6.0/10, 1e-15)
	near(t, "reversed", must(gof.Distance(b, a, "edit")).Distance, 6.0/10, 1e-15)
	near(t, "to itself", must(gof.Distance(a, a, "edit")).Distance, 0, 0)
}

func TestMistakesAreExplained(t *testing.T) {
	net := network(3, graph.Space{}, [3]int64{0, 1, 1})
	for want, opts := range map[string]gof.Options{
		"unknown model":        {Model: "erdos"},
		"`block-count`":        {Model: "sbm", Fitting: model.Options{BlockCount: -1}},
		"one for each node":    {Model: "sbm", Blocks: []uint32{0}},
		"below 3":              {Model: "sbm", Blocks: []uint32{0, 1, 1 << 31}},
		"use `samples` 99":     {Model: "er", Samples: 98},
		"between 0 and 1":      {Model: "er", Alpha: 1},
		"outside the limit":    {Model: "er", Samples: 1e9},
		"unknown statistic":    {Model: "er", Statistics: []string{"girth"}},
		"needs blocks":         {Model: "er", Statistics: []string{"modularity"}},
		"`method` monte-carlo": {Model: "configuration", Method: shard.Exact},
		"`references`":         {Model: "configuration", References: 1},
		"seed":                 {Model: "er", Seed: 1 << 60},
		"`directed`":           {Given: blockSpec(4, []int64{1, 1}, 0)},
		"the model only 2":     {Given: configurationSpec(graph.Space{}, []int64{1, 1})},
		"has these degrees":    {Given: configurationSpec(graph.Space{}, []int64{3, 3, 1, 1})},
	} {
		if _, err := gof.Test(t.Context(), net, opts); !errors.Is(err, graph.ErrInvalid) || !strings.Contains(err.Error(), want) {
			t.Errorf("want an error about %q, got %v", want, err)
		}
	}
	for _, bad := range []*graph.Network{nil, {}, {Graph: &graph.Graph{}}, network(3, paperSpace), {Graph: &graph.Graph{Offsets: []uint32{0, 1}, Targets: []uint32{7}}}} {
		if _, err := gof.Test(t.Context(), bad, gof.Options{Model: "er"}); !errors.Is(err, graph.ErrInvalid) {
			t.Errorf("%+v gave %v", bad, err)
		}
	}
}

func TestProgressAndCancellation(t *testing.T) {
	net := skewed(t, graph.Space{})
	var done, total int64
	must(gof.Test(t.Context(), net, gof.Options{Model: "er", Progress: func(d, n int64) { done, total = d, n }}))
	if done != total || total != 1000 {
		t.Errorf("progress ended at %d of %d", done, total)
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err := gof.Test(ctx, net, gof.Options{Model: "configuration", Samples: 1e6, Progress: func(int64, int64) { cancel() }})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled test gave %v", err)
	}
}

func TestAdviceOnALargeGraphDrawsNoTrial(t *testing.T) {
	// A trial would find that nothing varies with one edge.
	net := network(1_000_001, graph.Space{}, [3]int64{0, 1, 1})
	r := must(gof.Test(context.Background(), net, gof.Options{Model: "er", Statistics: []string{shard.EDEV}}))
	if advice := warned(r, "uninformative"); !strings.Contains(advice, "usually do: try `stat` transitivity,") {
		t.Errorf("the advice is %q", advice)
	}
}
