package spatial_test

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/graphspace/graphspace/pkg/gof"
	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/model"
	"github.com/graphspace/graphspace/pkg/model/spatial"
)

func TestBadModelFiles(t *testing.T) {
	const at = `"x":[0,1,2],"y":[0,0,0]`
	for _, c := range []struct{ model, parameters, want string }{
		{"waxman", `"alpha":0,"beta":1,` + at, `"alpha" and "beta" above 0`},
		{"waxman", `"alpha":1,"beta":1`, "place the nodes in one way"},
		{"waxman", `"alpha":1,"beta":1,"latitude":[0,0,0],` + at, "place the nodes in one way"},
		{"waxman", `"alpha":1,"beta":1,"x":[0,1,2],"y":[0]`, `"y" has 1 entries`},
		{"waxman", `"alpha":1,"beta":1,"latitude":[0,91,0],"longitude":[0,0,0]`, `entry 2 of "latitude"`},
		{"waxman", `"alpha":1,"beta":1,"distances":[[0,1,2],[1,0],[2,1,0]]`, "row 2"},
		{"waxman", `"alpha":1e-9,"beta":1,` + at, "no pair any chance"},
		{"waxman", `"alpha":1,"beta":1e30,` + at, "scale the rates down"},
		{"waxman", `"alpha":1,"beta":1,"edges":-1,` + at, `"edges" must be`},
		{"gravity", `"deterrence":"cubic","masses":[1,1,1],` + at, "unknown deterrence"},
		{"gravity", `"beta":1,` + at, `needs either "masses"`},
		{"gravity", `"beta":1,"factors":[1,1,1],` + at, `needs either "masses"`},
		{"gravity", `"beta":1,"masses":[1,-1,1],` + at, `entry 2 of "masses"`},
		{"gravity", `"beta":1,"masses":[1,0,0],` + at, "no pair any chance"},
		{"gravity", `"beta":1,"exponents":[1],"masses":[1,1,1],` + at, `"exponents" has 1`},
		{"gravity", `"beta":-5000,"edges":5,"masses":[1,1,1],` + at, "too large for a number"},
		{"gravity", `"deterrence":"binned","bin_edges":[2,1],"bin_levels":[1,1,1],"masses":[1,1,1],` + at, "rising order"},
		{"gravity", `"deterrence":"binned","bin_edges":[1],"bin_levels":[1],"masses":[1,1,1],` + at, `"bin_levels" has 1`},
		{"radiation", `"masses":[1,0,0],"outflows":[1,1,1],` + at, `entry 1 of "outflows"`},
		{"radiation", `"masses":[1,1,1],"outflows":[0,0,0],` + at, "no edges"},
		{"radiation", `"masses":[1,1,1],"outflows":[1,1000000000000000,1],` + at, `entry 2 of "outflows"`},
	} {
		spec := new(model.Spec)
		err := json.Unmarshal([]byte(`{"model":"`+c.model+`","directed":true,"multi":true,"loops":false,"nodes":3,"parameters":{`+c.parameters+`}}`), spec)
		if err == nil {
			_, err = model.New(spec)
		}
		if !errors.Is(err, graph.ErrInvalid) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s {%s}: got %v, want %q", c.model, c.parameters, err, c.want)
		}
	}
}

func onLine(t *testing.T, space graph.Space, x []float64, edges ...[2]uint32) *graph.Network {
	var list []graph.Edge
	for _, e := range edges {
		list = append(list, graph.Edge{From: e[0], To: e[1], Weight: 1})
	}
	g, err := graph.New(len(x), space, list)
	if err != nil {
		t.Fatal(err)
	}
	return placed(g, spatial.Places{X: x, Y: make([]float64, len(x))})
}

func TestFitsAtTheBoundary(t *testing.T) {
	x, path := []float64{0, 1, 2, 3, 4}, [][2]uint32{{0, 1}, {1, 2}, {2, 3}, {3, 4}}
	for _, c := range []struct {
		model string
		net   *graph.Network
		want  string
	}{
		{"waxman", onLine(t, graph.Space{}, x, path...), "no finite estimate"},
		{"waxman", onLine(t, flows, x, path...), "no finite estimate"},
		{"gravity", onLine(t, graph.Space{Multi: true}, x, path...), "no finite estimate"},
		{"gravity", onLine(t, flows, x, [2]uint32{0, 1}, [2]uint32{0, 2}, [2]uint32{0, 4}), "no finite estimate"},
		{"gravity", onLine(t, flows, make([]float64, 5), path...), "at one place"},
		{"radiation", onLine(t, flows, append(make([]float64, 10_001), 1), path...), "share a position"},
		{"radiation", onLine(t, graph.Space{}, x, path...), "`directed` `multi`"},
	} {
		if _, err := gof.Fit(c.net, gof.Options{Model: c.model}); !errors.Is(err, graph.ErrInvalid) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", c.model, err, c.want)
		}
	}
	long := fit(t, onLine(t, graph.Space{}, x, [2]uint32{0, 4}, [2]uint32{0, 3}), "waxman", model.Options{})
	complete := fit(t, onLine(t, graph.Space{}, x[:3], [2]uint32{0, 1}, [2]uint32{0, 2}, [2]uint32{1, 2}), "waxman", model.Options{})
	for spec, density := range map[*model.Spec]float64{long: 0.2, complete: 1} {
		near(t, "α without decay", parameter(t, spec, "alpha").Value, spatial.NoDecay, 0)
		near(t, "β without decay", parameter(t, spec, "beta").Value, density, 0)
	}
}

// A node far from the rest, such as one with a stray code for a position, must not spoil the fit of the others.
func TestARemoteNodeChangesLittle(t *testing.T) {
	const n = 200
	g, others := draw(build(t, waxman(flows, n-1, 0.1, 2)), 0), square(n-1)
	var edges graph.EdgeList
	for e := range g.All() {
		edges.Add(e.From, e.To, e.Weight)
	}
	wider := new(graph.Graph)
	edges.Build(wider, n, flows)
	before, after := placed(g, others), placed(wider, spatial.Places{X: append(others.X, 1e8), Y: append(others.Y, 0)})
	exponential := model.Options{Deterrence: spatial.Exponential}
	for name, value := range map[string]func(*graph.Network) float64{
		"gravity": func(net *graph.Network) float64 {
			return parameter(t, fit(t, net, "gravity", exponential), "beta").Value
		},
		"waxman": func(net *graph.Network) float64 {
			spec := fit(t, net, "waxman", model.Options{})
			return parameter(t, spec, "alpha").Value * parameter(t, spec, "length").Value
		},
		"binned": func(net *graph.Network) float64 {
			return parameter(t, fit(t, net, "gravity", model.Options{Deterrence: spatial.Binned}), "deviance").Value
		},
	} {
		near(t, name, value(after), value(before), 0.01)
	}
	others = square(30)
	others.X[0] = 1e4
	_, err := gof.Fit(placed(draw(build(t, waxman(flows, 30, 0.1, 20)), 0), others), gof.Options{Model: "gravity", Fitting: exponential})
	if !errors.Is(err, graph.ErrInvalid) || !strings.Contains(err.Error(), "times as long") {
		t.Errorf("a remote node with edges gives the error %v", err)
	}
}

func TestFitsHeedTheContext(t *testing.T) {
	net := placed(draw(build(t, waxman(flows, 20, 0.3, 2)), 0), square(20))
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, family := range spatial.Families {
		if _, err := gof.FitContext(ctx, net, gof.Options{Model: family.Name}); !errors.Is(err, context.Canceled) {
			t.Errorf("%s: got %v", family.Name, err)
		}
	}
}

// Any small network, with ties, nodes that coincide, masses of 0 and weights of all
// sizes, is refused as bad input or gets a model that works.
func TestAnyNetworkIsFittedOrRefused(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		n, space := rapid.IntRange(2, 9).Draw(r, "nodes"), rapid.SampledFrom(spaces).Draw(r, "space")
		list := func(name string, values ...float64) []float64 {
			return rapid.SliceOfN(rapid.SampledFrom(values), n, n).Draw(r, name)
		}
		places := spatial.Places{X: list("x", 0, 1, 2, 3, 0.5, 1e-6, 100), Y: list("y", 0, 1, 2.5)}
		opts := gof.Options{Model: rapid.SampledFrom([]string{"gravity", "gravity", "radiation", "waxman"}).Draw(r, "model"), Samples: 19, Alpha: 0.05, Threads: 1}
		switch opts.Model {
		case "gravity":
			opts.Fitting.Deterrence = rapid.SampledFrom([]string{spatial.Power, spatial.Exponential, spatial.Binned}).Draw(r, "deterrence")
		case "radiation":
			space = flows
		}
		if opts.Model != "waxman" && rapid.Bool().Draw(r, "by mass") {
			opts.Fitting.Mass = "size"
		}
		frame, weights := &model.Spec{Space: space, Nodes: n}, []int64{0, 1}
		if rapid.Bool().Draw(r, "bipartite") {
			frame.Sides = sides(n)
		}
		if space.Multi {
			weights = []int64{0, 1, 2, 40, 1e6, 1e12}[:rapid.IntRange(2, 6).Draw(r, "heaviness")]
		}
		var edges []graph.Edge
		eachPair(frame, func(u, v int) {
			edges = append(edges, graph.Edge{From: uint32(u), To: uint32(v), Weight: rapid.SampledFrom(weights).Draw(r, "weight")})
		})
		g, _ := graph.New(n, space, edges)
		net := placed(g, places)
		net.Sides, net.Attributes[2] = frame.Sides, column("size", list("size", 1, 2, 1000, 0, 1e9))
		result, err := gof.Test(t.Context(), net, opts)
		if errors.Is(err, graph.ErrInvalid) {
			return
		} else if err != nil {
			r.Fatal(err)
		}
		expectation, err := gof.EDEV(t.Context(), net, opts)
		if err != nil {
			r.Fatal(err)
		}
		numbers := []float64{result.PValue, result.Shared.Null, expectation.EDEV, expectation.Entropy, expectation.ModelRadius, expectation.BarycenterDistance}
		for _, p := range result.Model.Parameters {
			numbers = append(numbers, p.Value, p.StandardError)
		}
		if slices.ContainsFunc(numbers, func(x float64) bool { return math.IsNaN(x) || math.IsInf(x, 0) }) {
			r.Fatalf("some of %v are not finite", numbers)
		}
		if opts.Model == "gravity" && opts.Fitting.Mass == "" {
			checkScore(rapidTB{t, r}, g, places, fit(t, net, opts.Model, opts.Fitting), 0.05)
		}
	})
}

// rapidTB reports a helper's failures to rapid, which then shrinks the case.
type rapidTB struct {
	testing.TB
	r *rapid.T
}

func (t rapidTB) Errorf(format string, args ...any) { t.r.Errorf(format, args...) }
func (t rapidTB) Fatalf(format string, args ...any) { t.r.Fatalf(format, args...) }
