package spatial_test

import (
	"math"
	"strconv"
	"testing"

	"github.com/graphspace/graphspace/internal/ensemble"
	"github.com/graphspace/graphspace/internal/random"
	"github.com/graphspace/graphspace/pkg/gof"
	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/model"
	"github.com/graphspace/graphspace/pkg/model/spatial"
)

var (
	flows  = graph.Space{Directed: true, Multi: true}
	spaces = []graph.Space{{}, {Directed: true}, {Multi: true}, flows}
)

// numbers returns n seeded values of a function of a uniform number.
func numbers(n, seed int, of func(u float64) float64) []float64 {
	rng, values := random.For(uint64(seed), random.Fitting, n), make([]float64, n)
	for i := range values {
		values[i] = of(rng.Float64())
	}
	return values
}

func between(least, most float64) func(float64) float64 {
	return func(u float64) float64 { return least + u*(most-least) }
}

func square(n int) spatial.Places {
	return spatial.Places{X: numbers(n, 1, between(0, 1)), Y: numbers(n, 2, between(0, 1))}
}

func globe(n int) spatial.Places {
	return spatial.Places{Latitude: numbers(n, 1, between(-80, 80)), Longitude: numbers(n, 2, between(-180, 180))}
}

func masses(n int) []float64 {
	return numbers(n, 3, func(u float64) float64 { return math.Round(100 * math.Exp(4*u)) })
}

// distance is the textbook's, for a model that is not bipartite or has positions.
func distance(p spatial.Places, u, v int) float64 {
	switch {
	case p.X != nil:
		return math.Hypot(p.X[u]-p.X[v], p.Y[u]-p.Y[v])
	case p.Distances != nil:
		return p.Distances[u][v]
	}
	const degree = math.Pi / 180
	north, east := math.Sin((p.Latitude[u]-p.Latitude[v])*degree/2), math.Sin((p.Longitude[u]-p.Longitude[v])*degree/2)
	return 2 * 6371.0088 * math.Asin(math.Sqrt(north*north+math.Cos(p.Latitude[u]*degree)*math.Cos(p.Latitude[v]*degree)*east*east))
}

func column(name string, values []float64) graph.Attribute {
	a := graph.Attribute{Name: name}
	for _, x := range values {
		a.Values = append(a.Values, strconv.FormatFloat(x, 'g', -1, 64))
	}
	return a
}

// placed returns the network of a graph whose nodes have these positions, and masses as "size".
func placed(g *graph.Graph, p spatial.Places) *graph.Network {
	net := &graph.Network{Graph: g, Attributes: []graph.Attribute{column("x", p.X), column("y", p.Y), column("size", masses(g.Nodes()))}}
	if p.X == nil {
		net.Attributes[0], net.Attributes[1] = column("Lat", p.Latitude), column("lng", p.Longitude)
	}
	return net
}

func build(t testing.TB, spec *model.Spec) model.Solved {
	t.Helper()
	m, err := model.New(spec)
	if err != nil {
		t.Fatal(err)
	}
	return m.(model.Solved)
}

func draw(m model.Model, i int) *graph.Graph {
	g, rng := new(graph.Graph), random.For(1, random.Output, i)
	m.Sampler().Sample(g, &rng)
	g.Sort()
	return g
}

func fit(t testing.TB, net *graph.Network, name string, opts model.Options) *model.Spec {
	t.Helper()
	fitted, err := gof.Fit(net, gof.Options{Model: name, Fitting: opts, Threads: 1})
	if err != nil {
		t.Fatal(err)
	}
	return fitted.Spec
}

func parameter(t testing.TB, spec *model.Spec, name string) ensemble.Parameter {
	t.Helper()
	for _, p := range spec.Parameters() {
		if p.Name == name {
			return p
		}
	}
	t.Fatalf("there is no parameter %q", name)
	return ensemble.Parameter{}
}

func near(t testing.TB, what string, got, want, relative float64) {
	t.Helper()
	if !(math.Abs(got-want) <= relative*math.Abs(want)) {
		t.Errorf("%s is %.12g, want %.12g", what, got, want)
	}
}

// eachPair visits the pairs that can hold an edge.
func eachPair(spec *model.Spec, visit func(u, v int)) {
	for u := range spec.Nodes {
		for v := range spec.Nodes {
			if (u < v || u > v && spec.Space.Directed) && (spec.Sides == nil || spec.Sides[u] != spec.Sides[v]) {
				visit(u, v)
			}
		}
	}
}

// recovers checks that the errors of estimates, over their standard errors, are standard normal.
func recovers(t *testing.T, name string, truth float64, fits []*model.Spec) {
	t.Helper()
	var sum, squares float64
	for _, spec := range fits {
		p := parameter(t, spec, name)
		z := (p.Value - truth) / p.StandardError
		sum, squares = sum+z, squares+z*z
	}
	n := float64(len(fits))
	if mean, spread := sum/n, math.Sqrt(squares/n); !(math.Abs(mean) < 0.3+4/math.Sqrt(n) && math.Abs(spread-1) < 0.15+3/math.Sqrt(n)) {
		t.Errorf("%s misses %g by %.2f standard errors on average, with a root mean square of %.2f", name, truth, mean, spread)
	}
}
