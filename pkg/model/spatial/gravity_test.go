package spatial_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"github.com/graphspace/graphspace/pkg/gof"
	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/graphio"
	"github.com/graphspace/graphspace/pkg/model"
	"github.com/graphspace/graphspace/pkg/model/spatial"
)

// The figures are those of R's glm, and of NumPy for the shared flows.
func TestPublishedFlows(t *testing.T) {
	const dir = "../../../../shared/data"
	if _, err := os.Stat(dir); err != nil {
		t.Skip("the published networks are not here")
	}
	read := func(name string, opts graphio.Options) *graph.Network {
		net, err := graphio.ReadFile(filepath.Join(dir, name), opts)
		if err != nil {
			t.Fatal(err)
		}
		return net
	}
	newYork := read("NY_commuting_flows_2011.csv", graphio.Options{Nodes: filepath.Join(dir, "NY_counties_2011_nodes.csv")})
	austria := read("austria.csv", graphio.Options{Columns: []string{"-", "source", "target", "weight", "-", "-", "distance"}})
	exponential, population := model.Options{Deterrence: spatial.Exponential}, model.Options{Mass: "population"}
	type figures = map[string]float64
	for _, c := range []struct {
		net   *graph.Network
		model string
		opts  model.Options
		free  int
		want  figures
	}{
		{newYork, "gravity", model.Options{}, 3782 - 3658, figures{"beta": 2.835698, "deviance": 1209055.8, "shared_flow": 0.774922}},
		{newYork, "gravity", exponential, 3782 - 3658, figures{"beta": 0.05126863, "deviance": 907954.3, "shared_flow": 0.845923}},
		{austria, "gravity", model.Options{}, 72 - 54, figures{"beta": 1.264083, "deviance": 5655.263, "shared_flow": 0.907708}},
		{austria, "gravity", exponential, 72 - 54, figures{"beta": 0.007915333, "deviance": 9360.482, "shared_flow": 0.884529}},
		{newYork, "gravity", population, 3782 - 3778, figures{
			"intercept": 1.607228, "origin_exponent": 0.398257, "destination_exponent": 0.610816, "beta": 1.679649, "deviance": 4967561.4,
		}},
		{newYork, "radiation", population, 62, figures{"shared_flow": 0.529469}},
	} {
		spec := fit(t, c.net, c.model, c.opts)
		for name, want := range c.want {
			near(t, fmt.Sprint(c.model, c.opts, name), parameter(t, spec, name).Value, want, 1.3e-6)
		}
		if free := spec.Traits().Free; free != c.free {
			t.Errorf("%s %v has %d free parameters, want %d", c.model, c.opts, free, c.free)
		}
	}
}

func gravity(space graph.Space, n int, m spatial.Gravity) *model.Spec {
	m.Masses, m.Places = masses(n), square(n)
	return &model.Spec{Name: "gravity", Space: space, Nodes: n, Estimate: &m}
}

func TestGravityRecoversItsParameters(t *testing.T) {
	const n = 30
	trials := 40
	if testing.Short() {
		trials = 2
	}
	for _, c := range []struct {
		space graph.Space
		truth spatial.Gravity
	}{
		{flows, spatial.Gravity{Beta: 2, Intercept: -8, Exponents: []float64{0.5, 0.9}}},
		{flows, spatial.Gravity{Deterrence: spatial.Exponential, Beta: 6, Intercept: 8, Exponents: []float64{1, 1}}},
		{graph.Space{Multi: true}, spatial.Gravity{Beta: 1, Intercept: -9, Exponents: []float64{0.7}}},
		{graph.Space{Directed: true}, spatial.Gravity{Beta: 1, Intercept: -4.5, Exponents: []float64{0.3, 0.2}}},
	} {
		t.Run(fmt.Sprint(c.space, c.truth.Beta), func(t *testing.T) {
			m := build(t, gravity(c.space, n, c.truth))
			var byStrength, byMass []*model.Spec
			for i := range trials {
				net := placed(draw(m, i), square(n))
				byStrength = append(byStrength, fit(t, net, "gravity", model.Options{Deterrence: c.truth.Deterrence}))
				byMass = append(byMass, fit(t, net, "gravity", model.Options{Deterrence: c.truth.Deterrence, Mass: "size"}))
			}
			recovers(t, "beta", c.truth.Beta, byStrength)
			recovers(t, "beta", c.truth.Beta, byMass)
			recovers(t, "intercept", c.truth.Intercept, byMass)
			for i, exponent := range c.truth.Exponents {
				recovers(t, byMass[0].Parameters()[2+i].Name, exponent, byMass)
			}
		})
	}
}

// Here the factors put β about one and a half standard errors too high.
func TestCorrectedBetaIsUnbiased(t *testing.T) {
	if testing.Short() {
		t.Skip("it makes many fits")
	}
	const n = 120
	m := build(t, gravity(graph.Space{}, n, spatial.Gravity{Beta: 2, Intercept: -19.5}))
	var fits []*model.Spec
	for i := range 30 {
		fits = append(fits, fit(t, placed(draw(m, i), square(n)), "gravity", model.Options{}))
	}
	recovers(t, "beta_corrected", 2, fits)
}

// checkScore checks the likelihood equations, which say that the model expects the
// graph's own strengths and its own sum of the logarithms of the distances.
func checkScore(t testing.TB, g *graph.Graph, p spatial.Places, spec *model.Spec, tolerance float64) {
	m, weights := build(t, spec), weightsOf(g)
	floor := spec.Estimate.(*spatial.Gravity).MinDistance
	out, in := g.Degrees()
	excess, moment := [2][]float64{make([]float64, g.Nodes()), make([]float64, g.Nodes())}, 0.0
	if !g.Space.Directed {
		excess[1] = excess[0]
	}
	eachPair(spec, func(u, v int) {
		residual := float64(weights[[2]int{u, v}]) - m.PairLaw(uint32(u), uint32(v)).Mean()
		excess[0][u] += residual
		excess[1][v] += residual
		if floor > 0 {
			moment += residual * math.Log(max(distance(p, u, v), floor))
		}
	})
	for u := range g.Nodes() {
		if !(math.Abs(excess[0][u]) <= tolerance*math.Sqrt(float64(out[u]+1)) && math.Abs(excess[1][u]) <= tolerance*math.Sqrt(float64(in[u]+1))) {
			t.Fatalf("node %d has strengths %d and %d, which are %g and %g more than expected", u, out[u], in[u], excess[0][u], excess[1][u])
		}
	}
	if !(math.Abs(moment) <= tolerance*math.Sqrt(float64(g.Edges()))) {
		t.Errorf("the edges are longer than expected, by %g", moment)
	}
}

func TestGravityKeepsStrengths(t *testing.T) {
	for _, space := range spaces {
		for _, deterrence := range []string{spatial.Power, spatial.Exponential, spatial.Binned} {
			for _, sides := range [][]uint8{nil, sides(24)} {
				source := gravity(space, 24, spatial.Gravity{Beta: 1.5, Intercept: -14})
				source.Sides = sides
				net := placed(draw(build(t, source), 0), square(24))
				net.Sides = sides
				checkScore(t, net.Graph, square(24), fit(t, net, "gravity", model.Options{Deterrence: deterrence}), 1e-4)
			}
		}
	}
}

// Among so many nodes the fit keeps only some curvature, and is shared between threads.
func TestLargeGravityFit(t *testing.T) {
	if testing.Short() {
		t.Skip("it is large")
	}
	const n = 740
	net := placed(draw(build(t, gravity(flows, n, spatial.Gravity{Beta: 2, Edges: 20 * n})), 0), square(n))
	spec := fit(t, net, "gravity", model.Options{})
	checkScore(t, net.Graph, square(n), spec, 1e-3)
	if shared, err := gof.Fit(net, gof.Options{Model: "gravity", Threads: 3}); err != nil || !reflect.DeepEqual(shared.Spec, spec) {
		t.Errorf("three threads give another fit, or fail: %v", err)
	}
}

// A factor for each node leaves a sparse graph unlike its samples, by more the larger
// it is. The test must allow for that, and still see real clustering.
func TestSparseGravityAllowsForItsFit(t *testing.T) {
	if testing.Short() {
		t.Skip("it is large")
	}
	const n = 700
	opts := gof.Options{Model: "gravity", Fitting: model.Options{Deterrence: spatial.Exponential}, Samples: 39, Alpha: 0.05, Threads: 1}
	truth := &spatial.Gravity{Deterrence: spatial.Exponential, Beta: 30, Intercept: 1, Factors: slices.Repeat([]float64{1}, n), Places: square(n)}
	g := draw(build(t, &model.Spec{Name: "gravity", Nodes: n, Estimate: truth}), 0)
	var closed graph.EdgeList
	for u := range n {
		for i, v := range g.Row(u) {
			closed.Add(uint32(u), v, 1)
			if i > 0 {
				closed.Add(g.Row(u)[i-1], v, 1)
			}
		}
	}
	clustered := new(graph.Graph)
	closed.Build(clustered, n, g.Space)
	clustered.Weights = nil
	for g, want := range map[*graph.Graph]gof.Verdict{g: gof.NotRejected, clustered: gof.Rejected} {
		if result, err := gof.Test(t.Context(), placed(g, square(n)), opts); err != nil || result.Verdict != want {
			t.Errorf("the graph of %d edges has not got verdict %d; error: %v", g.Edges(), want, err)
		}
	}
}

// Heavy flows that the masses explain badly leave each node a large residual at the optimum.
// Its rounding once sent conjugate gradients, and so the last step, far astray.
func TestGravityByMassSurvivesLargeResiduals(t *testing.T) {
	const n = 8
	places, mass := square(n), masses(n)
	for seed := range 1000 {
		var edges []graph.Edge
		for i, noise := range numbers(n*n, seed, between(0.5, 1.5)) {
			if u, v := i/n, i%n; u != v {
				edges = append(edges, graph.Edge{From: uint32(u), To: uint32(v), Weight: int64(noise * math.Sqrt(mass[u]*mass[v]) / distance(places, u, v))})
			}
		}
		g, _ := graph.New(n, flows, edges)
		m, excess := build(t, fit(t, placed(g, places), "gravity", model.Options{Mass: "size"})), 0.0
		for _, e := range edges {
			excess += (float64(e.Weight) - m.PairLaw(e.From, e.To).Mean()) * math.Log(mass[e.From])
		}
		if !(math.Abs(excess) < 1e-4*math.Sqrt(float64(g.Edges()))) {
			t.Fatalf("seed %d: the origins' masses are larger than expected, by %g", seed, excess)
		}
	}
}
