package sparse_test

import (
	"cmp"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/graphspace/graphspace/internal/random"
	"github.com/graphspace/graphspace/internal/sparse"
	"github.com/graphspace/graphspace/pkg/graph"
)

// adjacency asks for edge i of so many, and drops loops.
func adjacency(nodes, edges int, edge func(i int) (u, v int, weight int64)) *sparse.Matrix {
	var list graph.EdgeList
	for i := range edges {
		u, v, weight := edge(i)
		list.Add(uint32(min(u, v)), uint32(max(u, v)), weight)
	}
	g := new(graph.Graph)
	list.Build(g, nodes, graph.Space{Multi: true, Loops: true})
	return sparse.Undirected(g).OffDiagonal()
}

func stream() *random.Stream {
	rng := random.For(1, random.Samples, 0)
	return &rng
}

func TestDeflationFindsRepeatedAndOppositeEigenvalues(t *testing.T) {
	// Five stars of 25 leaves have the eigenvalues ±5, and a path's are within ±2.
	m := adjacency(300, 294, func(i int) (int, int, int64) {
		if i < 125 {
			return i / 25, 5 + i, 1
		}
		return 5 + i, 6 + i, 1
	})
	d, err := sparse.NewSubspace(m, m, stream(), 2).Deflate(t.Context(), 16)
	if err != nil {
		t.Fatal(err)
	}
	got := slices.DeleteFunc(d.Values, func(x float64) bool { return math.Abs(x) <= 2 })
	if want := []float64{-5, -5, -5, -5, -5, 5, 5, 5, 5, 5}; len(got) != len(want) || sparse.SquaredDistance(got, want) > 1e-16 {
		t.Errorf("got %v", got)
	}
}

func TestQuadratureGivesTheSpectrumOfARing(t *testing.T) {
	const n = 500
	m := adjacency(n, n, func(i int) (int, int, int64) { return i, (i + 1) % n, 1 })
	probes := sparse.NewBlock(n)
	probes[0][0] = 1 // every node of a ring sees the whole spectrum alike
	q := m.Quadrature(probes)
	if err := cmp.Or(q.Extend(t.Context(), 20, false), q.Extend(t.Context(), 48, true)); err != nil {
		t.Fatal(err)
	}
	for i, got := range sparse.AppendQuantiles(nil, q.Bands(48), n) {
		if want := -2 * math.Cos(math.Pi*(float64(i)+0.5)/n); math.Abs(got-want) > 0.003 {
			t.Fatalf("quantile %d is %v, want %v", i, got, want)
		}
	}
}

func TestSolveAgreesWithTheInverse(t *testing.T) {
	ctx := t.Context()
	rapid.Check(t, func(t *rapid.T) {
		n, rng := rapid.IntRange(2, 70).Draw(t, "n"), random.For(rapid.Uint64().Draw(t, "seed"), random.Samples, 0)
		heaviest := rapid.SampledFrom([]float64{1, 100, 1e12}).Draw(t, "heaviest")
		wires := adjacency(n, rapid.IntRange(0, 4*n).Draw(t, "edges"), func(int) (int, int, int64) {
			return int(rng.Below(uint64(n))), int(rng.Below(uint64(n))), int64(math.Pow(heaviest, rng.Float64()))
		})
		c := &sparse.Circuit{Weights: wires, Grounds: slices.Repeat([]float64{rapid.SampledFrom([]float64{0, 1e-4, 1}).Draw(t, "leak")}, n)}
		components, _ := wires.Components()
		v := n - 1
		u := slices.Index(components, components[v])
		currents := sparse.NewBlock(n)
		currents[u][3]++
		currents[v][3]--
		x, err := c.Solve(ctx, currents, 1e-16)
		inverse, _ := c.Inversion().Inverse(ctx, nil)
		own := inverse[sparse.Packed(u, u)] + inverse[sparse.Packed(v, v)]
		if got, want := x[u][3]-x[v][3], own-2*inverse[sparse.Packed(u, v)]; err != nil || !(math.Abs(got-want) <= 1e-6*want+1e-12*own) {
			t.Fatalf("the resistance is %v, want %v: %v", got, want, err)
		}
	})
}

// The ring is long enough for products to go by strips.
func TestALongRing(t *testing.T) {
	const n = 30_000
	m := adjacency(n, n, func(i int) (int, int, int64) { return i * 7 % n, (i + 1) * 7 % n, 2 })
	currents, product := sparse.NewBlock(n), sparse.NewBlock(n)
	currents[0][7], currents[n/2][7] = 1, -1
	x, err := (&sparse.Circuit{Weights: m, Grounds: make([]float64, n)}).Solve(t.Context(), currents, 1e-16)
	if got := x[0][7] - x[n/2][7]; err != nil || math.Abs(got-n/8) > 1e-5 {
		t.Errorf("the resistance across is %v, want %v: %v", got, n/8, err)
	}
	m.Mul(product, x)
	for u := range n {
		if want := 2*x[(u+7)%n][7] + 2*x[(u+n-7)%n][7]; product[u][7] != want {
			t.Fatalf("row %d of the product is %v, want %v", u, product[u][7], want)
		}
	}
}
