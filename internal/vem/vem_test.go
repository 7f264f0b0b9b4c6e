package vem

import (
	"context"
	"errors"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"
	"pgregory.net/rapid"

	"github.com/graphspace/graphspace/internal/planted"
	"github.com/graphspace/graphspace/pkg/graph"
)

func mustFit(t testing.TB, p Problem) *Result {
	t.Helper()
	p.Snapshots = max(p.Snapshots, 1)
	r, err := Fit(context.Background(), p)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func seeds(full uint64) uint64 {
	if testing.Short() {
		return 1
	}
	return full
}

func TestRecoversPlantedBlocks(t *testing.T) {
	for k, c := range []struct {
		name  string
		sizes []int
		means [][]float64
	}{
		{"none", []int{120}, planted.Means(1, 0.05, 0)},
		{"assortative", []int{20, 30, 30, 40, 25}, planted.Means(5, 0.6, 0.03)},
		{"disassortative", []int{40, 40, 40}, planted.Means(3, 0.02, 0.4)},
		{"hubs", []int{4, 100}, [][]float64{{0.8, 0.6}, {0.6, 0.03}}},
		{"two cores", []int{6, 50, 6, 50}, [][]float64{{.9, .8, .2, .02}, {.8, .04, .02, .01}, {.2, .02, .9, .8}, {.02, .01, .8, .04}}},
	} {
		for i, space := range graph.Spaces() {
			if seed := uint64(i + k); !testing.Short() || i == k {
				g, truth := planted.Graph(space, c.sizes, c.means, seed)
				r := mustFit(t, Problem{Graph: g, Seed: seed, Count: len(c.sizes) * int(seed/2%2)})
				if nmi := planted.NMI(r.Blocks, truth); len(r.Sides) != len(c.sizes) || nmi < 0.9 {
					t.Errorf("%s, %v, seed %d: %d blocks, NMI %.3f", c.name, space, seed, len(r.Sides), nmi)
				}
			}
		}
	}
}

// The blocks differ by little beside what all pairs have in common.
func TestRecoversBlocksOfNearlyCompleteAndHeavyGraphs(t *testing.T) {
	for _, c := range []struct {
		space graph.Space
		size  int
		means [][]float64
	}{
		{graph.Space{}, 70, planted.Means(2, 0.995, 0.85)},
		{graph.Space{Multi: true}, 15, planted.Means(3, 1e9+1e5, 1e9)},
	} {
		g, truth := planted.Graph(c.space, slices.Repeat([]int{c.size}, len(c.means)), c.means, 1)
		if r := mustFit(t, Problem{Graph: g}); planted.NMI(r.Blocks, truth) < 0.9 {
			t.Errorf("%v: %d blocks, NMI %.3f", c.space, len(r.Sides), planted.NMI(r.Blocks, truth))
		}
	}
}

func TestDegreeCorrectionLooksPastTheDegrees(t *testing.T) {
	scales, means := []float64{1, 4, 1, 4}, planted.Means(4, 0, 0)
	for r := range means {
		for s := range means {
			means[r][s] = 0.005 * scales[r] * scales[s]
			if r/2 == s/2 {
				means[r][s] *= 12
			}
		}
	}
	for _, directed := range []bool{false, true} {
		g, truth := planted.Graph(graph.Space{Multi: true, Directed: directed}, []int{40, 30, 40, 30}, means, 1)
		if r := mustFit(t, Problem{Graph: g}); planted.NMI(r.Blocks, truth) < 0.9 {
			t.Errorf("without correction: %d blocks, NMI %.3f", len(r.Sides), planted.NMI(r.Blocks, truth))
		}
		for u := range truth {
			truth[u] /= 2
		}
		if r := mustFit(t, Problem{Graph: g, DegreeCorrected: true}); planted.NMI(r.Blocks, truth) < 0.9 {
			t.Errorf("with correction: %d blocks, NMI %.3f", len(r.Sides), planted.NMI(r.Blocks, truth))
		}
	}
}

func TestLatentBlockModel(t *testing.T) {
	means := [][]float64{{0, 0, .5, .05, .4}, {0, 0, .05, .5, .4}, {.5, .05, 0, 0, 0}, {.05, .5, 0, 0, 0}, {.4, .4, 0, 0, 0}}
	for seed := range seeds(4) {
		g, truth := planted.Graph(graph.Space{Directed: seed%2 == 1}, []int{40, 40, 20, 30, 25}, means, seed)
		sides := make([]uint8, len(truth))
		for u, r := range truth {
			sides[u] = uint8(min(r/2, 1))
		}
		if r := mustFit(t, Problem{Graph: g, Sides: sides, Seed: seed}); len(r.Sides) != 5 || planted.NMI(r.Blocks, truth) < 0.9 {
			t.Errorf("seed %d: %d blocks, NMI %.3f", seed, len(r.Sides), planted.NMI(r.Blocks, truth))
		}
	}
}

// smallProblem is any few snapshots, down to a single edge.
func smallProblem(t *rapid.T) Problem {
	space, n := rapid.SampledFrom(graph.Spaces()).Draw(t, "space"), rapid.IntRange(2, 7).Draw(t, "nodes")
	p := Problem{Snapshots: rapid.IntRange(1, 3).Draw(t, "snapshots"), Seed: rapid.Uint64().Draw(t, "seed")}
	if rapid.Bool().Draw(t, "bipartite") {
		for u := range n {
			p.Sides = append(p.Sides, uint8(u%2))
		}
	}
	var edges []graph.Edge
	for at := 0; at < n*p.Snapshots; at += n {
		for u, v := range allPairs(space, n, p.Sides) {
			w := rapid.SampledFrom([]int64{0, 0, 1, 1, 3, 1e6}).Draw(t, "weight")
			if !space.Multi || u == 0 && v == 1 {
				w = min(w, 1) | int64(max(v-2*u, 0)&1)
			}
			edges = append(edges, graph.Edge{From: uint32(at + u), To: uint32(at + v), Weight: w})
		}
	}
	var err error
	if p.Graph, err = graph.New(n*p.Snapshots, space, edges); err != nil {
		t.Fatal(err)
	}
	return p
}

func allPairs(space graph.Space, n int, sides []uint8) func(func(u, v int) bool) {
	return func(yield func(u, v int) bool) {
		for u := range n {
			for v := range n {
				if (u < v || u > v && space.Directed || u == v && space.Loops) && (sides == nil || sides[u] != sides[v]) && !yield(u, v) {
					return
				}
			}
		}
	}
}

// pairwiseICL follows the definition, one pair and one move at a time.
func pairwiseICL(p Problem, labels []uint32) (icl float64) {
	space, n := p.Graph.Space, p.Graph.Nodes()/p.Snapshots
	weights := make(map[[2]int]float64)
	for e := range p.Graph.All() {
		weights[[2]int{int(e.From), int(e.To)}] = float64(e.Weight)
	}
	edges, room, pairs := make(map[[3]int]float64), make(map[[3]int]float64), 0.0
	for _, scoring := range []bool{false, true} {
		for t := range p.Snapshots {
			for u, v := range allPairs(space, n, p.Sides) {
				r, s, w, size := int(labels[t*n+u]), int(labels[t*n+v]), weights[[2]int{t*n + u, t*n + v}], 1.0
				cell := [3]int{t, r, s}
				if r == s {
					cell[0] = 0
				} else if !space.Directed {
					cell = [3]int{t, min(r, s), max(r, s)}
				}
				if u == v && space.Multi && !space.Directed {
					size = 0.5
				}
				switch mean := size * edges[cell] / room[cell]; {
				case !scoring:
					edges[cell], room[cell], pairs = edges[cell]+w, room[cell]+size, pairs+1
				case mean > 0 && space.Multi:
					icl += distuv.Poisson{Lambda: mean}.LogProb(w)
				case mean > 0:
					icl += distuv.Bernoulli{P: mean}.LogProb(w)
				}
			}
		}
	}
	moves, leaving, blocks := make(map[[2]int]float64), make(map[int]float64), [2]map[uint32]bool{{}, {}}
	sides := append(slices.Clone(p.Sides), make([]uint8, n)...)
	from := func(v int) int {
		if v < n {
			return -1 - int(sides[v])
		}
		return int(labels[v-n])
	}
	for v, r := range labels {
		moves[[2]int{from(v), int(r)}]++
		leaving[from(v)]++
		blocks[sides[v%n]][r] = true
	}
	for v, r := range labels {
		icl += math.Log(moves[[2]int{from(v), int(r)}] / leaving[from(v)])
	}
	snapshots := float64(p.Snapshots)
	for side, set := range blocks {
		if q, size := float64(len(set)), leaving[-1-side]; q > 0 && snapshots == 1 {
			icl -= (q - 1) / 2 * math.Log(size)
		} else if q > 0 {
			icl -= q * (q - 1) / 2 * math.Log(size*(snapshots-1))
		}
	}
	q := float64(len(blocks[0]))
	within, between := q, q*(q-1)/2
	if p.Sides != nil {
		within, between = 0, q*float64(len(blocks[1]))
	}
	if space.Directed {
		between *= 2
	}
	return icl - within/2*math.Log(pairs) - between*snapshots/2*math.Log(pairs/snapshots)
}

func TestICLFollowsItsDefinition(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		p := smallProblem(rt)
		if rapid.Bool().Draw(rt, "fixed") {
			p.Count = rapid.IntRange(2, p.Graph.Nodes()/p.Snapshots).Draw(rt, "count")
		}
		r := mustFit(t, p)
		if got := int(slices.Max(r.Blocks)) + 1; !slices.Equal(r.Blocks, graph.Classes(r.Blocks)) || p.Count > 0 && got != p.Count {
			rt.Fatalf("asked for %d blocks, and got %v", p.Count, r.Blocks)
		}
		if want := pairwiseICL(p, r.Blocks); !(math.Abs(r.ICL-want) < 1e-6*max(math.Abs(want), 1)) {
			rt.Fatalf("ICL is %v, want %v", r.ICL, want)
		}
	})
}

func TestMergersGainWhatTheyPromise(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := smallProblem(t)
		p.DegreeCorrected = p.Snapshots == 1 && rapid.Bool().Draw(t, "corrected")
		f, labels := newFit(newData(p)), make([]uint32, p.Graph.Nodes())
		for v := range labels {
			labels[v] = 2*rapid.Uint32Range(0, 3).Draw(t, "block") + uint32(f.sideOf(v%f.n))
		}
		f.load(labels)
		f.timeVarying = rapid.Bool().Draw(t, "restless")
		before := f.score()
		q, steady := f.q, f.steady
		for _, m := range f.mergers(false) {
			f.load(merged(labels, q, []merger{m}))
			// A change of mind about steadiness gains more.
			if gain := f.score() - before; !(math.Abs(gain-m.gain) < 1e-5 || f.steady != steady && gain > m.gain) {
				t.Fatalf("gained %v, not %v", gain, m.gain)
			}
		}
	})
}

func TestRefusesTooManyBlocksAndHeedsTheContext(t *testing.T) {
	g, _ := planted.Graph(graph.Space{}, []int{MaxCount + 1}, planted.Means(1, 0.01, 0), 1)
	if _, err := Fit(t.Context(), Problem{Graph: g, Snapshots: 1, Count: MaxCount + 1}); !errors.Is(err, graph.ErrInvalid) {
		t.Errorf("got %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Fit(ctx, Problem{Graph: g, Snapshots: 1}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
