package growth_test

import (
	"encoding/json"
	"errors"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/graphspace/graphspace/pkg/gof"
	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/model"
	"github.com/graphspace/graphspace/pkg/model/growth"
)

func network(space graph.Space, nodes int, ba growth.BarabasiAlbert, times ...string) *graph.Network {
	net := &graph.Network{Graph: draw(must(model.New(spec(space, nodes, ba))).Sampler(), 0)}
	if times != nil {
		net.Attributes = []graph.Attribute{{Name: "Joined", Values: times}}
	}
	return net
}

var byArrival = gof.Options{Model: "ba", Samples: 99, References: 50, Fitting: model.Options{Arrival: "joined"}}

func TestFitFindsTheUsualGenerators(t *testing.T) {
	const n = 3000
	for name, c := range map[string]struct {
		directed, exact bool
		ba              growth.BarabasiAlbert
	}{
		"NetworkX":        {false, true, growth.BarabasiAlbert{Edges: 2 * (n - 2), Attachment: growth.Degree, Seed: "star", SeedNodes: 3}},
		"a clique of 5":   {false, true, growth.BarabasiAlbert{Edges: 2 * n, Attachment: growth.Degree, Seed: "complete", SeedNodes: 5}},
		"any count":       {true, true, growth.BarabasiAlbert{Edges: 5000, Attachment: growth.Degree, Seed: "none"}},
		"a clique of 3":   {false, false, growth.BarabasiAlbert{Edges: 2*n - 3, Attachment: growth.Degree, Seed: "none"}},
		"igraph":          {false, false, growth.BarabasiAlbert{Edges: 2*n - 3, Attachment: growth.DegreePlusOne, Seed: "none"}},
		"igraph's arcs":   {false, false, growth.BarabasiAlbert{Edges: 2*n - 3, Attachment: growth.InDegreePlusOne, Seed: "none"}},
		"directed igraph": {true, false, growth.BarabasiAlbert{Edges: 2*n - 3, Attachment: growth.InDegreePlusOne, Seed: "none"}},
	} {
		fitted := must(gof.Fit(network(graph.Space{Directed: c.directed}, n, c.ba), gof.Options{Model: "ba"})).Spec
		if !reflect.DeepEqual(fitted.Estimate, &c.ba) || fitted.Traits().Exact != c.exact {
			t.Errorf("%s: fitted %+v, exact %t", name, fitted.Estimate, fitted.Traits().Exact)
		}
	}
}

func TestEDEVSeesAWrongOrderOfArrival(t *testing.T) {
	times := make([]string, 150)
	for u := range times {
		times[u] = strconv.Itoa(u)
	}
	net := network(graph.Space{}, len(times), growth.BarabasiAlbert{Edges: 400}, times...)
	if r := must(gof.Test(t.Context(), net, byArrival)); r.Verdict != gof.NotRejected || r.Statistics[0].LeftOut != "" {
		t.Errorf("in the true order: p = %g, EDEV %+v", r.PValue, r.Statistics[0].LeftOut)
	}
	slices.Reverse(times)
	if r := must(gof.Test(t.Context(), net, byArrival)); r.Verdict != gof.Rejected || r.Statistics[0].Z < 5 {
		t.Errorf("in reverse: p = %g, z = %g", r.PValue, r.Statistics[0].Z)
	}
	if r := must(gof.Test(t.Context(), net, gof.Options{Model: "ba", Samples: 99})); r.Verdict != gof.NotRejected || r.Statistics[0].LeftOut == "" {
		t.Errorf("with no order: p = %g, and EDEV must be left out", r.PValue)
	}
}

func TestTimesOfArrival(t *testing.T) {
	fit := func(times ...string) (*gof.Fitted, error) {
		return gof.Fit(network(graph.Space{}, 3, growth.BarabasiAlbert{Edges: 2}, times...), byArrival)
	}
	for _, times := range [][]string{
		{"-1", "9", " 10"}, {"3 Apr 2021", "May 1, 2021", "2021.6.25 3:04 PM"},
		{"1999", "1999-02", "1999/2/10"}, {"2021-06-25T12:00:00+02:00", "2021-06-25 11:00", "2021-06-25T11:00:00.5Z"},
	} {
		fitted := must(fit(times...)).Spec
		if got := fitted.Estimate.(*growth.BarabasiAlbert).Arrival; !(got[0] < got[1] && got[1] < got[2]) {
			t.Errorf("%q is read as %v", times, got)
		}
		var back model.Spec
		if err := json.Unmarshal(must(json.Marshal(fitted)), &back); err != nil || !reflect.DeepEqual(back.Estimate, fitted.Estimate) {
			t.Errorf("the model file reads back as %+v: %v", back.Estimate, err)
		}
	}
	for _, bad := range []string{"NaN", "soon", "03/04/2021", "2021-01-01", ""} {
		if _, err := fit("1", "2", bad); !errors.Is(err, graph.ErrInvalid) || !strings.Contains(err.Error(), `"2"`) {
			t.Errorf("%q: %v", bad, err)
		}
	}
}

func TestBadModelsAreRefused(t *testing.T) {
	bipartite := spec(graph.Space{}, 2, growth.BarabasiAlbert{Edges: 1})
	bipartite.Sides = []uint8{0, 1}
	simple := func(ba growth.BarabasiAlbert) *model.Spec { return spec(graph.Space{}, 5, ba) }
	for want, s := range map[string]*model.Spec{
		"bipartite":         bipartite,
		`"edges" from 1`:    simple(growth.BarabasiAlbert{}),
		"at most 10 edges":  simple(growth.BarabasiAlbert{Edges: 11}),
		"at most 7 edges":   simple(growth.BarabasiAlbert{Edges: 8, Seed: "star", SeedNodes: 4}),
		"alone has 6":       simple(growth.BarabasiAlbert{Edges: 5, Seed: "complete", SeedNodes: 4}),
		"not 6":             simple(growth.BarabasiAlbert{Edges: 5, Seed: "star", SeedNodes: 6}),
		`needs a "seed_`:    simple(growth.BarabasiAlbert{Edges: 5, SeedNodes: 2}),
		`"ring"`:            simple(growth.BarabasiAlbert{Edges: 5, Seed: "ring"}),
		`"age"`:             simple(growth.BarabasiAlbert{Edges: 5, Attachment: "age"}),
		"1 times for 5":     simple(growth.BarabasiAlbert{Edges: 5, Arrival: []float64{1}}),
		"`undirected`":      spec(graph.Space{Directed: true}, 5, growth.BarabasiAlbert{Edges: 11}),
		"scale the weights": spec(graph.Space{Multi: true}, 1e6, growth.BarabasiAlbert{Edges: 2e9}),
	} {
		if _, err := model.New(s); !errors.Is(err, graph.ErrInvalid) || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}
