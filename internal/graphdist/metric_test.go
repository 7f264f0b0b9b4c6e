package graphdist

import (
	"context"
	"errors"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/graphspace/graphspace/internal/random"
	"github.com/graphspace/graphspace/pkg/graph"
)

func measureBy(t rapid.TB, name string, a, b *graph.Graph, c Comparison) Measurement {
	t.Helper()
	metric, _ := LookupMetric(name)
	measured, err := metric.Compare(context.Background(), a, b, c)
	if err != nil {
		t.Fatal(err)
	}
	return measured
}

func gaugedBy(t rapid.TB, metric Metric, a, b *graph.Graph) float64 {
	t.Helper()
	embedding, err := metric.New(Scale{Nodes: a.Nodes(), Seed: 1})
	if err != nil {
		t.Fatal(err)
	}
	x, y := embedding.Summarise(nil, a), embedding.Summarise(make([]float64, 3), b)
	if len(x) != embedding.Size() || len(y) != embedding.Size() {
		t.Fatalf("%s: summaries of %d and %d numbers, want %d", metric.Name, len(x), len(y), embedding.Size())
	}
	return embedding.Between(x, y)
}

func TestMetricsAgreeWithNumPy(t *testing.T) {
	of := func(n int, directed bool, edges ...[3]uint32) *graph.Graph {
		var list []graph.Edge
		for _, e := range edges {
			list = append(list, graph.Edge{From: e[0], To: e[1], Weight: int64(e[2])})
		}
		return graphOfEdges(t, n, graph.Space{Directed: directed, Multi: true, Loops: true}, list)
	}
	type e = [3]uint32
	for _, c := range []struct {
		name string
		a, b *graph.Graph
		want [5]float64 // the metrics in order, and resistance in the 1-norm
	}{
		{"path and triangle", of(3, false, e{0, 1, 1}, e{1, 2, 1}), of(3, false, e{0, 1, 1}, e{1, 2, 1}, e{0, 2, 1}),
			[5]float64{1.23073905673, 2, 0.4868302076904, 2, 4}},
		{"arcs, weights and a loop", of(5, true, e{0, 1, 3}, e{1, 0, 1}, e{1, 2, 1}, e{2, 2, 2}, e{3, 2, 7}, e{4, 3, 1}, e{4, 0, 2}),
			of(5, true, e{0, 1, 1}, e{0, 2, 1}, e{0, 3, 5}, e{4, 0, 1}, e{3, 4, 1}),
			[5]float64{7.003413386912, 7.352978874255, 1.590737124053, 3.422209221787, 13.13804713805}},
		{"disconnected", of(6, false, e{0, 1, 1}, e{1, 2, 1}, e{0, 2, 1}, e{3, 4, 2}),
			of(6, false, e{0, 1, 1}, e{1, 2, 1}, e{2, 3, 1}, e{3, 4, 1}, e{4, 5, 1}),
			[5]float64{1.101152466932, 1.464101615138, 1.504891757906, 1.579556899893, 7.9}},
	} {
		for i, want := range c.want {
			name, norm := metrics[min(i, 3)].Name, float64(2-i/4)
			got := measureBy(t, name, c.a, c.b, Comparison{Norm: norm})
			if !(math.Abs(got.Distance-want) < 1e-10) || got.Method != "" || got.Disconnected != (i >= 3 && c.name == "disconnected") {
				t.Errorf("%s: %s in norm %g is %+v, want %v", c.name, name, norm, got, want)
			}
		}
	}
}

// densePoints follows each metric's definition with dense matrices, in the order of the table.
func densePoints(t *rapid.T, g *graph.Graph) (points [4][]float64) {
	n := g.Nodes()
	a, laplacian, affinity := mat.NewSymDense(n, nil), mat.NewSymDense(n, nil), mat.NewDense(n, n, nil)
	degrees := make([]float64, n)
	labels := componentLabels(g)
	for e := range g.All() {
		u, v, w := int(e.From), int(e.To), float64(e.Weight)
		degrees[u], degrees[v] = degrees[u]+w, degrees[v]+w
		if u == v {
			degrees[u], w = degrees[u]+w, 2*w
		}
		a.SetSym(u, v, a.At(u, v)+w)
	}
	epsilon, grounded := 1/(1+slices.Max(degrees)), mat.NewDense(n, n, nil)
	joined := func(u, v int) bool { return labels[u] == labels[v] }
	for u := range n {
		for v := range n {
			var one float64
			if u == v {
				one = 1
			}
			laplacian.SetSym(u, v, one*degrees[u]-a.At(u, v))
			affinity.Set(u, v, one+epsilon*epsilon*one*degrees[u]-epsilon*a.At(u, v))
			if joined(u, v) {
				grounded.Set(u, v, laplacian.At(u, v)+1)
			}
		}
	}
	for i, m := range []*mat.SymDense{a, laplacian} {
		var e mat.EigenSym
		e.Factorize(m, false)
		points[i] = e.Values(nil)
	}
	if err := errors.Join(affinity.Inverse(affinity), grounded.Inverse(grounded)); err != nil {
		t.Fatal(err)
	}
	for u := range n {
		for v := range n {
			r := grounded.At(u, u) + grounded.At(v, v) - 2*grounded.At(u, v)
			r /= r + 1
			if !joined(u, v) {
				r = 1
			}
			points[2], points[3] = append(points[2], math.Sqrt(math.Abs(affinity.At(u, v)))), append(points[3], r)
		}
	}
	return points
}

func TestMetricsMatchTheirDefinitions(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(1, 20).Draw(t, "n")
		a, b := drawShuffledGraph(t, n), drawShuffledGraph(t, n)
		for _, g := range []*graph.Graph{a, b} {
			for i := range g.Weights {
				g.Weights[i] = 1 + g.Weights[i]%100 // more would be too much for the dense inverse
			}
		}
		x, y := densePoints(t, a), densePoints(t, b)
		for i, metric := range metrics {
			want := mat.Norm(mat.NewVecDense(len(x[i]), differences(x[i], y[i])), 2)
			for _, got := range []float64{measureBy(t, metric.Name, a, b, Comparison{Bounded: true}).Distance, gaugedBy(t, metric, a, b)} {
				if !(math.Abs(got-want) < 1e-7*(1+want)) {
					t.Fatalf("%s is %v, want %v", metric.Name, got, want)
				}
			}
		}
	})
}

func differences(x, y []float64) []float64 {
	for i := range x {
		x[i] -= y[i]
	}
	return x
}

func TestLightEdgesCountBesideHeavyOnes(t *testing.T) {
	path := func(middle int64) *graph.Graph {
		return graphOfEdges(t, 4, graph.Space{Multi: true}, []graph.Edge{{From: 0, To: 1, Weight: 4e14}, {From: 1, To: 2, Weight: middle}, {From: 2, To: 3, Weight: 4e14}})
	}
	// Eight ordered pairs go from 1/3 to 1/7.
	if got := measureBy(t, "resistance", path(3), path(7), Comparison{Norm: 1}).Distance; math.Abs(got-32.0/21) > 1e-12 {
		t.Errorf("got %v, want 32/21", got)
	}
}

func TestEstimatesLieWithinTheirErrors(t *testing.T) {
	n, shapes := 200, metricShapes()
	if testing.Short() {
		n, shapes = 100, shapes[2:3]
	}
	for _, shape := range shapes {
		a, near, far := shape.draw(n, 1, 0), shape.draw(n, 1, 0.05), shape.draw(n, 2, 0.3)
		for _, metric := range metrics {
			for _, b := range []*graph.Graph{near, far} {
				exact, got := measureBy(t, metric.Name, a, b, Comparison{}), measureBy(t, metric.Name, a, b, Comparison{Seed: 1, estimate: true})
				if miss := math.Abs(got.Distance - exact.Distance); !(miss <= 4*got.StandardError+1e-9*exact.Distance) || exact.Method != "" {
					t.Errorf("%s, %s: estimated %+v, but it is %+v", shape.name, metric.Name, got, exact)
				}
				// A stated error could cover anything, were it large enough.
				if b == far && shape.name == "hubs" && !(got.StandardError > 0 && got.StandardError < 0.1*exact.Distance) {
					t.Errorf("%s: an error of %v in %v", metric.Name, got.StandardError, exact.Distance)
				}
			}
		}
	}
}

// A binary tree's density is all spikes, which the first steps blur.
func TestSpikesAreResolvedOrCountedInTheError(t *testing.T) {
	if testing.Short() {
		t.Skip("slow under the race detector")
	}
	tree := metricShape{edges: func(u, _ int, _ *random.Stream, add func(u, v int, weight int64)) { add(u, u/2, 1) }}
	a, b := tree.draw(400, 1, 0), tree.draw(400, 2, 0.3)
	exact, got := measureBy(t, "spectral", a, b, Comparison{}), measureBy(t, "spectral", a, b, Comparison{Seed: 1, estimate: true})
	if miss := math.Abs(got.Distance - exact.Distance); !(miss < 3*got.StandardError && got.StandardError < 0.06*exact.Distance) {
		t.Errorf("estimated %+v, but it is %v", got, exact.Distance)
	}
}

func TestEstimatesIgnoreThreadsAndHeedTheContext(t *testing.T) {
	shape := metricShapes()[2]
	a, b := shape.draw(81, 1, 0), shape.draw(81, 1, 0.1)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, metric := range metrics {
		alone := measureBy(t, metric.Name, a, b, Comparison{estimate: true})
		if together := measureBy(t, metric.Name, a.Sorted(), b, Comparison{estimate: true, Threads: 5}); together != alone {
			t.Errorf("%s: %+v on one thread, and %+v on five", metric.Name, alone, together)
		}
		if same := measureBy(t, metric.Name, b, b.Sorted(), Comparison{estimate: true}); same != (Measurement{}) {
			t.Errorf("%s: a graph is %+v from itself", metric.Name, same)
		}
		for _, estimate := range []bool{false, true} {
			if _, err := metric.Compare(ctx, a, b, Comparison{estimate: estimate}); !errors.Is(err, context.Canceled) {
				t.Errorf("%s: got %v from a cancelled context", metric.Name, err)
			}
		}
	}
}

func TestCoarseEmbeddingsTellNearFromFar(t *testing.T) {
	const n = exactEmbeddingNodes + 33
	shapes := metricShapes()
	if testing.Short() {
		shapes = shapes[2:3]
	}
	for _, shape := range shapes {
		a, near, far := shape.draw(n, 1, 0), shape.draw(n, 1, 0.02), shape.draw(n, 2, 1)
		for _, metric := range metrics {
			same, small, large := gaugedBy(t, metric, a, a.Sorted()), gaugedBy(t, metric, a, near), gaugedBy(t, metric, a, far)
			exact := measureBy(t, metric.Name, a, far, Comparison{Bounded: true}).Distance
			if !(same == 0 && small > 0 && small < large && large > exact/5 && large < exact*5) {
				t.Errorf("%s, %s: %v from itself, %v from a near graph, and %v from one at %v", shape.name, metric.Name, same, small, large, exact)
			}
		}
	}
}

func TestMetricsRefuseWhatTheyCannotDo(t *testing.T) {
	g := metricShapes()[2].draw(9, 1, 0)
	_, tooLarge := metrics[0].New(Scale{Nodes: maxMetricNodes + 1})
	_, badNorm := metrics[3].Compare(t.Context(), g, g, Comparison{Norm: math.NaN()})
	_, unequal := metrics[3].Compare(t.Context(), g, metricShapes()[2].draw(4, 1, 0), Comparison{})
	for i, err := range []error{tooLarge, badNorm, unequal} {
		if !errors.Is(err, graph.ErrInvalid) {
			t.Errorf("case %d: got %v", i, err)
		}
	}
}

// BenchmarkMetrics compares graphs of 10^5 nodes, on one thread.
func BenchmarkMetrics(b *testing.B) {
	for _, shape := range metricShapes() {
		x, y := shape.draw(100_000, 1, 0), shape.draw(100_000, 2, 0.01)
		for _, metric := range metrics {
			b.Run(shape.name+"/"+metric.Name, func(b *testing.B) {
				for b.Loop() {
					measured := measureBy(b, metric.Name, x, y, Comparison{})
					b.ReportMetric(measured.StandardError/measured.Distance, "relative-error")
				}
			})
		}
	}
}
