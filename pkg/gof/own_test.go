package gof_test

import (
	"context"
	"errors"
	"io"
	"math"
	"strings"
	"testing"

	"github.com/graphspace/graphspace/internal/report"
	"github.com/graphspace/graphspace/internal/wire"
	"github.com/graphspace/graphspace/pkg/gof"
	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/measure"
	"github.com/graphspace/graphspace/pkg/model"
	"github.com/graphspace/graphspace/pkg/model/pairwise"
)

func coinFlips(name string) *model.Family {
	family := pairwise.Family(name, func(*graph.Network) (func(u, v uint32) pairwise.Law, error) {
		return func(_, _ uint32) pairwise.Law { return pairwise.Bernoulli(0.1) }, nil
	})
	return &family
}

func TestAnOwnStatisticIsTestedAsABuiltInOneIs(t *testing.T) {
	net := skewed(t, graph.Space{})
	builtIn, _ := measure.Lookup("transitivity")
	for _, opts := range []gof.Options{{Model: "configuration"}, {Family: coinFlips("coins")}} {
		opts.Samples, opts.Statistics, opts.Measures = 99, []string{"transitivity"}, []measure.Statistic{{Name: "Mine", Of: builtIn.Of}}
		experiment := must(must(gof.NewRequest(net, opts)).Prepare())
		result := must(experiment.Run(t.Context(), opts))
		if a, b := result.Statistics[0], result.Statistics[1]; b.Name != "Mine" || a.PValue != b.PValue || a.Z != b.Z {
			t.Errorf("got %+v beside %+v", b, a)
		}
		var page strings.Builder
		err := report.TestPage(&page, result, report.Detail{Diagnosis: must(experiment.Diagnose(t.Context(), 1))}, report.Provenance{})
		if err != nil || !strings.Contains(page.String(), "Mine") || report.Test(io.Discard, result) != nil {
			t.Errorf("the page lacks the statistic (%v)", err)
		}
	}
}

func TestAnOwnModelIsFittedSampledAndGiven(t *testing.T) {
	net, opts := skewed(t, graph.Space{}), gof.Options{Family: coinFlips("coins")}
	pairs := float64(net.Nodes() * (net.Nodes() - 1) / 2)
	edges := float64(net.Graph.Edges())
	if got, want := must(gof.EDEV(t.Context(), net, opts)).EDEV, 1-0.2*edges/(edges+0.1*pairs); got < want-1e-12 || got > want+1e-12 {
		t.Errorf("EDEV is %v, not %v", got, want)
	}
	spec := must(gof.Fit(net, opts)).Spec
	if result := must(gof.Test(t.Context(), draw(t, spec, 1)[0], gof.Options{Given: spec, Samples: 99})); !result.Exact {
		t.Errorf("against another graph, the model is given, but the result is %+v", result)
	}
}

func TestWhatIsOwnIsNeverTakenForABuiltIn(t *testing.T) {
	net, of := skewed(t, graph.Space{}), func(*measure.View) float64 { return 0 }
	for name, opts := range map[string]gof.Options{
		"a family's name":    {Family: coinFlips("ER")},
		"two models":         {Family: coinFlips("coins"), Model: "er"},
		"no fit":             {Family: &model.Family{Name: "coins"}},
		"a statistic's name": {Model: "er", Measures: []measure.Statistic{{Name: "EDEV", Of: of}}},
		"an infinite value":  {Model: "er", Measures: []measure.Statistic{{Name: "mine", Of: func(*measure.View) float64 { return math.Inf(1) }}}},
		"no blocks":          {Model: "er", Measures: []measure.Statistic{{Name: "mine", Of: of, NeedsBlocks: true}}},
		"no estimate":        {Family: &model.Family{Name: "coins", Fit: func(context.Context, model.Task) (model.Estimate, error) { return nil, nil }}},
		"no function":        {Model: "er", Measures: []measure.Statistic{{Name: "mine"}}},
		"one name twice":     {Model: "er", Measures: []measure.Statistic{{Name: "mine", Of: of}, {Name: "mine", Of: of}}},
	} {
		if _, err := gof.Test(t.Context(), net, opts); !errors.Is(err, graph.ErrInvalid) {
			t.Errorf("%s: got %v", name, err)
		}
	}
	local := must(gof.NewRequest(net, gof.Options{Model: "er", Measures: []measure.Statistic{{Name: "mine", Of: of}}}))
	sent := must(wire.ToRequest(wire.FromRequest(local)))
	sent.Input = local.Input
	if _, err := sent.Prepare(); !errors.Is(err, graph.ErrInvalid) {
		t.Errorf("a test that lost its own statistic on the way gave %v", err)
	}
	experiment := must(must(gof.NewRequest(net, gof.Options{Family: coinFlips("coins")})).Prepare())
	if _, err := wire.FromInput(experiment.Request().Input); !errors.Is(err, graph.ErrInvalid) {
		t.Errorf("sending a program's own model gave %v", err)
	}
}

func TestCompareAndDescribeTakeWhatIsOwn(t *testing.T) {
	net := skewed(t, graph.Space{})
	opts := gof.Options{
		Family: coinFlips("coins"), Samples: 19, Alpha: 0.05, Statistics: []string{"mine"},
		Measures: []measure.Statistic{{Name: "mine", Of: func(v *measure.View) float64 { return float64(len(v.Graph().Row(0))) }}},
	}
	if c := must(gof.Compare(t.Context(), net, []gof.Candidate{{Name: "er"}}, opts, nil)); len(c.Entries) != 2 || c.Skipped != nil {
		t.Errorf("got %+v", c)
	}
	if d := must(gof.Describe(t.Context(), net, 0, opts)); len(d.Statistics) != 1 || d.Statistics[0].Observed != float64(len(net.Graph.Row(0))) {
		t.Errorf("got %+v", d.Statistics)
	}
}

func TestAChangedRequestIsFittedAgain(t *testing.T) {
	request := must(gof.NewRequest(skewed(t, graph.Space{}), gof.Options{Model: "er"}))
	must(request.Prepare())
	request.Settings.Model = "configuration"
	if name := must(request.Prepare()).Job.Spec.Name; name != "configuration" {
		t.Errorf("the model is still %s", name)
	}
}
