package ergm

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/graphspace/graphspace/internal/ensemble"
	"github.com/graphspace/graphspace/internal/random"
	"github.com/graphspace/graphspace/pkg/graph"
)

// agrees checks an estimate against an enumerated likelihood's slope and information there.
func agrees(t *testing.T, got coefficients, exact *derivatives, tolerance float64) {
	t.Helper()
	information := newCovariance(exact.information)
	step, want := information.solve(exact.gradient), information.standardErrors()
	for k := range step {
		near(t, "the distance to the maximum, in standard errors", step[k]/want[k], 0, tolerance)
		near(t, "the standard error over the true one", got.StandardErrors[k]/want[k], 1, max(tolerance, 1e-3))
	}
}

func TestFitFindsTheEnumeratedMaximum(t *testing.T) {
	for _, c := range []struct {
		net       *graph.Network
		terms     string
		tolerance float64
	}{
		{tiny(5, false, "01 02 12 23 14"), "edges + nodematch(k) + nodecov(x)", 1e-6},
		{tiny(4, true, "01 10 12 23 30"), "edges + mutual + nodeocov(x)", 1e-6},
		{tiny(5, false, "01 02 12 23 14"), "edges + triangle", 0.15},
		{tiny(5, false, "01 02 12 23"), "edges + kstar(2) + isolates", 0.15},
		{tiny(4, true, "01 10 12 02 30"), "edges + mutual + gwesp(0.5)", 0.15},
	} {
		t.Run(c.terms, func(t *testing.T) {
			if testing.Short() && c.net.Graph.Space.Directed {
				t.Skip("the race detector is slow")
			}
			e, w := must(fit(t.Context(), task(c.net, c.terms, 1))).(*estimate), enumerate(c.net, c.terms)
			exact := newDerivatives(len(e.Coefficients))
			w.score(w.law(e.Coefficients, 0, -1), w.number(c.net.Graph), exact)
			agrees(t, e.coefficients, exact, c.tolerance)
		})
	}
}

func TestFitsThatCannotBeMade(t *testing.T) {
	// Six cliques of five nodes, in a ring.
	var caves []graph.Pair
	for u := range uint32(30) {
		for v := u + 1; v%5 != 0; v++ {
			caves = append(caves, graph.PairOf(u, v))
		}
		if u%5 == 4 {
			caves = append(caves, graph.PairOf(u, (u+1)%30))
		}
	}
	for _, c := range []struct {
		net         *graph.Network
		terms, want string
	}{
		{tiny(4, false, "01 12 23 03"), "edges + triangle", "no finite estimate of triangle"},
		{tiny(3, false, "01 12 02"), "edges", "no finite estimate"},
		{tiny(4, false, "01 12 23"), "edges + isolates", "no finite estimate of isolates"},
		{tiny(8, false, "02 14 01"), "edges + nodematch(g, diff=TRUE)", "no finite estimate of nodematch.g.c"},
		{tiny(8, false, "02 14 36"), "edges + nodematch(g)", "no finite estimate of edges, nodematch.g"},
		{tiny(5, true, "01 10 23 32"), "edges + mutual", "no finite estimate of edges, mutual"},
		{tiny(6, false, "01 12 23 34 45 05"), "edges + kstar(2)", "no finite estimate of edges, kstar2"},
		{tiny(9, false, "01 12 02 34 45 35"), "edges + gwesp(0)", "no finite estimate of edges, gwesp"},
		{tiny(8, false, "01 02 13 45"), "edges + kstar(1)", "collinear: on this network, some combination of edges, kstar1"},
		{tiny(8, false, "02 14 36 01"), "edges + nodematch(g) + nodematch(g, TRUE)", "collinear"},
		{&graph.Network{Graph: build(30, false, caves)}, "edges + triangle", "degenerate"},
	} {
		_, err := fit(t.Context(), task(c.net, c.terms, 1))
		refused(t, err, c.want)
	}
}

func TestFitRecoversALargeModel(t *testing.T) {
	if testing.Short() {
		t.Skip("the race detector is slow")
	}
	net, terms, truth := friendships(400) // too many pairs to visit
	job := task(net, terms, 1)
	job.Parent = truth
	for k, p := range must(fit(t.Context(), job)).Parameters() {
		near(t, p.Name, p.Value, truth.Coefficients[k], 3.5*p.StandardError)
	}
}

// A lattice's degrees are so even that few ties can move, although the statistics forget at once.
func TestLegsOutlastTheTies(t *testing.T) {
	if testing.Short() {
		t.Skip("the race detector is slow")
	}
	const side = 25
	var ties []graph.Pair
	for u := range uint32(side * side) {
		if u%side > 0 {
			ties = append(ties, graph.PairOf(u-1, u))
		}
		if u >= side {
			ties = append(ties, graph.PairOf(u-side, u))
		}
	}
	net, sample, rng := &graph.Network{Graph: build(side*side, false, ties)}, new(graph.Graph), random.For(1, random.Samples, 0)
	m := must(must(fit(t.Context(), task(net, "edges + kstar(2)", 1))).Build(ensemble.FrameOf(net)))
	m.(ensemble.Markov).From(net.Graph).Sample(sample, &rng)
	if kept, _ := partition(tiesOf(sample), tiesOf(net.Graph)); len(kept) > len(ties)/6 {
		t.Errorf("%d of the %d ties outlast a leg", len(kept), len(ties))
	}
}

func TestThreadsDoNotChangeAnEstimate(t *testing.T) {
	net, terms, truth := friendships(60)
	job := task(net, terms, 7)
	job.Parent = truth
	one := must(fit(t.Context(), job))
	job.Threads = 3
	if !reflect.DeepEqual(one, must(fit(t.Context(), job))) {
		t.Error("one thread and three give different estimates")
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := fit(ctx, job); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled fit gave the error %v", err)
	}
}

func TestModelFiles(t *testing.T) {
	net := tiny(5, false, "01 02 12 23 14")
	fitted, frame := must(fit(t.Context(), task(net, "edges + nodecov(X)", 1))).(*estimate), ensemble.FrameOf(net)
	read := new(estimate)
	if err := json.Unmarshal(must(json.Marshal(fitted)), read); err != nil || !reflect.DeepEqual(read, fitted) {
		t.Fatalf("the file reads back as %+v, with the error %v", read, err)
	}
	near(t, "the fitted edges", read.Traits(frame).Edges, 5, 0)
	read.Coefficients = []float64{math.Log(0.25), 0}
	near(t, "the edges of an edited model", read.Traits(frame).Edges, 2, 1e-12)

	for text, want := range map[string]string{
		`{"terms": "edges + nodecov(x)", "coefficients": [0, 1], "attributes": {"x": [1, 2.5, "3", 4, 5]}}`: "",
		`{"terms": "edges + nodecov(x)", "coefficients": [0, 1], "attributes": {"x": [1, 2, null, 4, 5]}}`:  "no value",
		`{"terms": "edges + nodecov(x)", "coefficients": [0, 1], "attributes": {"x": [1, 2]}}`:              "2 values for 5 nodes",
		`{"terms": "edges + kstar(2:3)", "coefficients": [0, 1]}`:                                           "needs 3 coefficients",
		`{"terms": "edges", "coefficients": [1e200]}`:                                                       "within",
		`{"terms": "edges", "coefficients": [1], "standard_errors": [-1]}`:                                  "negative",
		`{"terms": "edges", "coefficients": [1], "names": ["triangle"]}`:                                    `not the "names"`,
		`{"coefficients": []}`: "terms",
	} {
		e := new(estimate)
		if err := json.Unmarshal([]byte(text), e); err != nil {
			t.Fatal(err)
		}
		if err := e.Check(frame); want != "" {
			refused(t, err, want)
		} else if err != nil || e.Parameters()[1] != (ensemble.Parameter{Name: "nodecov.x", Value: 1}) {
			t.Errorf("%s gives %v and the error %v", text, e.Parameters(), err)
		}
	}
}

func TestMatchedStatistics(t *testing.T) {
	for _, c := range []struct {
		directed    bool
		terms, want string
	}{
		{true, "edges + mutual + triangle", "reciprocity"},
		{false, "edges + gwesp(0.5)", ""},
		{false, "edges + kstar(2:3)", "degree-variance"},
		{false, "triangle + kstar(2)", "triangles triad-300 degree-variance transitivity triad-201"},
	} {
		if got := strings.Join(must(classify(tiny(4, c.directed, ""), c.terms)).matched(), " "); got != c.want {
			t.Errorf("%s matches %q, want %q", c.terms, got, c.want)
		}
	}
}
