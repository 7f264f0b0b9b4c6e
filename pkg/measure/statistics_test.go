package measure

import (
	"cmp"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/graphspace/graphspace/pkg/graph"
)

func graphOfEdges(t rapid.TB, nodes int, space graph.Space, edges []graph.Edge) *graph.Graph {
	t.Helper()
	g, err := graph.New(nodes, space, edges)
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func viewOf(g *graph.Graph, blocks []uint32) *View {
	v := NewView(blocks)
	v.Reset(g)
	return v
}

func checkStatistic(t rapid.TB, v *View, name string, want float64) {
	t.Helper()
	s, ok := Lookup(name)
	if !ok {
		t.Fatalf("no statistic is called %s", name)
	}
	got := s.Of(v)
	if math.IsNaN(got) != math.IsNaN(want) || math.Abs(got-want) > 1e-14*math.Abs(want) {
		t.Errorf("%s = %v, want %v", name, got, want)
	}
}

func shuffleRows(g *graph.Graph, rng *rand.Rand) {
	for u := range g.Nodes() {
		row, start := g.Row(u), int(g.Offsets[u])
		rng.Shuffle(len(row), func(i, j int) {
			row[i], row[j] = row[j], row[i]
			if len(g.Weights) > 0 {
				g.Weights[start+i], g.Weights[start+j] = g.Weights[start+j], g.Weights[start+i]
			}
		})
	}
}

// drawShuffledGraph draws from any space, from edgeless to complete, with or
// without a dense core, and with weights up to the limit.
func drawShuffledGraph(t *rapid.T, n int) *graph.Graph {
	space := rapid.SampledFrom(graph.Spaces()).Draw(t, "space")
	density := rapid.SampledFrom([]float64{0.01, 0.3, 0.003, 0.03, 0.1, 0.9, 1, 0}).Draw(t, "density")
	core := rapid.IntRange(0, n/3).Draw(t, "core")
	heaviest := rapid.SampledFrom([]int64{1, 3, graph.MaxEdges / int64(n*n+1)}).Draw(t, "heaviest")
	rng := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
	label := rng.Perm(n)
	var edges []graph.Edge
	for u := range n {
		for w := range n {
			allowed := (space.Directed || u <= w) && (space.Loops || u != w)
			if allowed && (rng.Float64() < density || max(u, w) < core && rng.IntN(4) > 0) {
				e := graph.Edge{From: uint32(label[u]), To: uint32(label[w]), Weight: 1}
				if space.Multi {
					e.Weight += rng.Int64N(heaviest)
				}
				edges = append(edges, e)
			}
		}
	}
	g := graphOfEdges(t, n, space, edges)
	shuffleRows(g, rng)
	return g
}

func blocksInTurn(nodes, count int) []uint32 {
	blocks := make([]uint32, nodes)
	for u := range blocks {
		blocks[u] = uint32(u % count)
	}
	return blocks
}

var testedNodeCounts = rapid.OneOf(rapid.IntRange(0, 12), rapid.IntRange(13, 70), rapid.SampledFrom([]int{64, 65, 128, 140}))

func TestStatisticsMatchTheirDefinitions(t *testing.T) {
	v := NewView(blocksInTurn(3, 3))
	rapid.Check(t, func(t *rapid.T) {
		for range 2 {
			g := drawShuffledGraph(t, testedNodeCounts.Draw(t, "nodes"))
			before := g.Clone()
			v.blocks = blocksInTurn(g.Nodes(), 3)
			v.Reset(g)
			want := definedValues(g, v.blocks)
			// Statistics share memory, so the order of asking must not matter.
			for _, s := range rapid.Permutation(Statistics()).Draw(t, "order") {
				if !s.Searches {
					checkStatistic(t, v, s.Name, want[s.Name])
				}
			}
			if !reflect.DeepEqual(g, before) {
				t.Error("the graph was modified")
			}
		}
	})
}

// The view picks one form by density and degrees; here each graph goes through all.
func TestMatrixRankedGraphAndRowsAgree(t *testing.T) {
	v := NewView(nil)
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(0, 200).Draw(t, "padding") + testedNodeCounts.Draw(t, "nodes")
		v.Reset(drawShuffledGraph(t, n))
		m, s := v.symmetricMatrix(), v.ranked()
		if a, b := v.matrixTriangles(), s.countTriangles(nil); a != b {
			t.Errorf("the matrix has %d triangles and the ranked graph %d", a, b)
		} else if !v.graph.Space.Directed && v.rowTriangles() != a {
			t.Errorf("the matrix has %d triangles and the rows %d", a, v.rowTriangles())
		}
		if a, b := m.countFourCycles(), s.countFourCycles(); a != b {
			t.Errorf("the matrix has %d 4-cycles and the ranked graph %d", a, b)
		}
		byNode, byRank := make([]uint64, n), make([]uint64, n)
		m.countNodeTriangles(byNode)
		s.countTriangles(byRank)
		for u, rank := range s.ranks {
			if m.degrees[u] != s.degrees[rank] || byNode[u] != byRank[rank] {
				t.Fatalf("node %d: degree %d and %d triangles in the matrix, %d and %d in the ranked graph",
					u, m.degrees[u], byNode[u], s.degrees[rank], byRank[rank])
			}
		}
	})
}

func TestRowOrderChangesNoBit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := drawShuffledGraph(t, testedNodeCounts.Draw(t, "nodes"))
		sorted, blocks := g.Clone(), blocksInTurn(g.Nodes(), 2)
		sorted.Sort()
		a, b := viewOf(g, blocks), viewOf(sorted, blocks)
		for _, s := range Statistics() {
			if cmp.Compare(s.Of(a), s.Of(b)) != 0 {
				t.Errorf("%s = %v, but %v with sorted rows", s.Name, s.Of(a), s.Of(b))
			}
		}
	})
}

func TestTopNodes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := drawShuffledGraph(t, rapid.IntRange(0, 40).Draw(t, "nodes"))
		k := rapid.IntRange(-1, 45).Draw(t, "k")
		p, v := newPlainGraph(g), viewOf(g, nil)
		var degrees, closeness []Ranked
		for u, c := range p.closeness() {
			degrees = append(degrees, Ranked{uint32(u), float64(p.degrees[u])})
			closeness = append(closeness, Ranked{uint32(u), quotient(c, whole(1))})
		}
		check := func(got, all []Ranked) {
			slices.SortStableFunc(all, func(a, b Ranked) int { return cmp.Compare(b.Value, a.Value) })
			if want := all[:min(max(k, 0), len(all))]; !slices.Equal(got, want) {
				t.Errorf("got %v, want %v", got, want)
			}
		}
		check(v.TopDegree(k), degrees)
		check(v.TopCloseness(k), closeness)
	})
}

func TestWarmViewDoesNotAllocate(t *testing.T) {
	for _, space := range graph.Spaces() {
		for _, nodes := range []int{40, 1000} {
			g := skewedGraph(nodes, 1000, space)
			v := NewView(blocksInTurn(nodes, 4))
			allocations := testing.AllocsPerRun(1, func() {
				v.Reset(g)
				for _, s := range statistics {
					if !s.Searches {
						s.Of(v)
					}
				}
			})
			if allocations > 0 {
				t.Errorf("%v on %d nodes: %v allocations", space, nodes, allocations)
			}
		}
	}
}

func TestMemoryCoversAView(t *testing.T) {
	live := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	var star []graph.Edge
	for u := range uint32(20_000) {
		star = append(star, graph.Edge{From: u + 1, Weight: 1})
	}
	directed := graph.Space{Directed: true}
	for _, g := range []*graph.Graph{graphOfEdges(t, len(star)+1, directed, star), skewedGraph(20_000, 1000, directed), skewedGraph(100, 9000, directed)} {
		for _, chosen := range [][]Statistic{slices.DeleteFunc(Statistics(), func(s Statistic) bool { return !s.lean }), statistics} {
			before, v := live(), viewOf(g, nil)
			for _, s := range chosen {
				s.Of(v)
			}
			if used, most := live()-before, Memory(chosen, int64(g.Nodes()), int64(g.Pairs())); used > most {
				t.Errorf("%d statistics of %d nodes and %d pairs take %d bytes, not %d", len(chosen), g.Nodes(), g.Pairs(), used, most)
			}
			runtime.KeepAlive(v)
		}
	}
}

func TestStatisticNames(t *testing.T) {
	for _, s := range Statistics() {
		if s.Summary == "" || s.More == "" || s.Less == "" || s.More == s.Less {
			t.Errorf("%s lacks its words", s.Name)
		}
		if got := Expand(s.Name); !slices.Equal(got, []string{s.Name}) {
			t.Errorf("Expand(%q) = %q", s.Name, got)
		}
	}
	for name, want := range map[string]string{
		"degree-centralization":    "degree-centralisation",
		"Closeness-Centralization": "closeness-centralisation",
		"triad-021d":               "triad-021D",
		"edev":                     "edev",
		"Other-centralization":     "Other-centralization",
	} {
		if got := Expand(name); !slices.Equal(got, []string{want}) {
			t.Errorf("Expand(%q) = %q, want %q", name, got, want)
		}
	}
	if got := Expand("triads"); len(got) != 16 || got[0] != "triad-003" || got[15] != "triad-300" {
		t.Errorf("the triads are %q", got)
	}
	if _, ok := Lookup("triads"); ok {
		t.Error("a group is not a statistic")
	}
}
