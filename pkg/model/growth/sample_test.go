package growth_test

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/graphspace/graphspace/internal/random"
	"github.com/graphspace/graphspace/internal/stattest"
	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/model"
	"github.com/graphspace/graphspace/pkg/model/growth"
)

func spec(space graph.Space, nodes int, ba growth.BarabasiAlbert) *model.Spec {
	return &model.Spec{Name: "ba", Space: space, Nodes: nodes, Estimate: &ba}
}

// must fails the test by panicking, so that it can wrap a call.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func draw(sampler model.Sampler, i int) *graph.Graph {
	g, rng := new(graph.Graph), random.For(1, random.Samples, i)
	sampler.Sample(g, &rng)
	g.Sort()
	return g
}

// table is a tiny graph: the edges from each newcomer to each node.
type table [5][5]byte

func (a table) key() string {
	return string(slices.Concat(a[0][:], a[1][:], a[2][:], a[3][:], a[4][:]))
}

func tableOf(g *graph.Graph) (a table) {
	for e := range g.All() {
		if !g.Space.Directed {
			e.From, e.To = e.To, e.From
		}
		a[e.From][e.To] = byte(e.Weight)
	}
	return a
}

// grow returns the law after node t has brought k edges, straight from the definition.
func grow(law map[table]float64, space graph.Space, rule growth.Attachment, t, k int) map[table]float64 {
	weights := func(a table) (w [5]float64) {
		for v := range t + 1 {
			out, in := 0, 0
			for u := range t {
				out, in = out+int(a[v][u]), in+int(a[u][v])
			}
			if v == t {
				out = k
			}
			if (v < t || space.Loops) && (space.Multi || a[t][v] == 0) {
				w[v] = float64(map[growth.Attachment]int{growth.Degree: out + in, growth.DegreePlusOne: out + in + 1, growth.InDegreePlusOne: in + 1}[rule])
			}
		}
		if w == [5]float64{} {
			copy(w[:t], []float64{1, 1, 1, 1})
		}
		return w
	}
	for range k {
		next := make(map[table]float64)
		for a, p := range law {
			w := weights(a)
			for v := range w {
				if b := a; w[v] > 0 {
					b[t][v]++
					next[b] += p * w[v] / (w[0] + w[1] + w[2] + w[3] + w[4])
				}
			}
		}
		law = next
	}
	return law
}

func TestSamplesMatchEnumeration(t *testing.T) {
	simple, looped, multi := graph.Space{}, graph.Space{Loops: true}, graph.Space{Multi: true}
	for _, c := range []struct {
		name      string
		space     graph.Space
		seed      table
		schedules [][]int // equally likely numbers of edges that the nodes bring
	}{
		{"tree", simple, table{}, [][]int{{0, 1, 1, 1, 1}}},
		{"two each", simple, table{}, [][]int{{0, 1, 2, 2, 2}}},
		{"dense", simple, table{}, [][]int{{0, 1, 2, 3, 3}}},
		{"star seed", simple, table{1: {1}, 2: {1}}, [][]int{{0, 0, 0, 2, 2}}},
		{"remainder", simple, table{}, [][]int{{0, 1, 2, 1, 1}, {0, 1, 1, 2, 1}, {0, 1, 1, 1, 2}}},
		{"too few to connect", simple, table{}, [][]int{{0, 1, 1, 0}, {0, 1, 0, 1}, {0, 0, 1, 1}}},
		{"loops", looped, table{}, [][]int{{1, 2, 2, 2}}},
		{"multigraph", multi, table{}, [][]int{{0, 3, 2, 2}, {0, 2, 3, 2}, {0, 2, 2, 3}}},
		{"multigraph with loops", graph.Space{Multi: true, Loops: true}, table{}, [][]int{{2, 2, 2}}},
		{"heavy", multi, table{}, [][]int{{0, 10, 10, 10}}},
		{"heavy with loops", graph.Space{Multi: true, Loops: true}, table{}, [][]int{{10, 10, 10}}},
	} {
		for _, rule := range []growth.Attachment{growth.Degree, growth.DegreePlusOne, growth.InDegreePlusOne} {
			t.Run(fmt.Sprint(c.name, "/", rule), func(t *testing.T) {
				c.space.Directed = rule == growth.InDegreePlusOne
				ba, law := growth.BarabasiAlbert{Attachment: rule, Seed: "none"}, make(map[string]float64)
				for _, schedule := range c.schedules {
					grown := map[table]float64{c.seed: 1}
					ba.Edges = 0
					for node, k := range schedule {
						grown, ba.Edges = grow(grown, c.space, rule, node, k), ba.Edges+int64(k)
					}
					for a, p := range grown {
						law[a.key()] += p
					}
				}
				if c.seed != (table{}) {
					ba.Edges, ba.Seed = ba.Edges+2, "" // the counts are NetworkX's, and must choose its seed
				}
				sampler, draws := must(model.New(spec(c.space, len(c.schedules[0]), ba))).Sampler(), 20_000
				if testing.Short() {
					draws = 1000
				}
				stattest.Follows(t, law, draws, func(i int) string { return tableOf(draw(sampler, i)).key() })
			})
		}
	}
}

func TestEveryCountIsMetOrRefused(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		space, n := rapid.SampledFrom(graph.Spaces()).Draw(t, "space"), rapid.Int64Range(1, 40).Draw(t, "nodes")
		most := n * (n - 1) / 2
		if space.Loops {
			most += n
		}
		edges := rapid.Int64Range(1, most+2).Draw(t, "edges")
		if space.Multi && most > 0 {
			most = graph.MaxEdges
			edges *= rapid.SampledFrom([]int64{1, 7, 1e12}).Draw(t, "scale")
		}
		rule := rapid.SampledFrom([]growth.Attachment{"", growth.DegreePlusOne, growth.InDegreePlusOne}).Draw(t, "rule")
		m, err := model.New(spec(space, int(n), growth.BarabasiAlbert{Edges: edges, Attachment: rule}))
		if (err != nil) != (edges > most) {
			t.Fatalf("at most %d edges fit, and the error is %v", most, err)
		} else if err != nil {
			return
		}
		used := m.Sampler()
		draw(used, 0)
		g := draw(used, 1)
		if err := g.Check(); err != nil || g.Edges() != edges || int64(g.Pairs()) > m.MaxPairs() || g.Space != space {
			t.Fatalf("%d edges on %d pairs: %v", g.Edges(), g.Pairs(), err)
		}
		if !slices.Equal(slices.Collect(g.All()), slices.Collect(draw(m.Sampler(), 1).All())) {
			t.Fatal("a draw depends on the one before")
		}
	})
}

// The last node comes first, and the two that tie follow in either order.
func TestTiesArriveInRandomOrder(t *testing.T) {
	ba := growth.BarabasiAlbert{Edges: 2, Arrival: []float64{5, 5, -1}}
	sampler := must(model.New(spec(graph.Space{Directed: true}, 3, ba))).Sampler()
	law := map[string]float64{"[2 2]": 2, "[2 0]": 1, "[1 2]": 1}
	stattest.Follows(t, law, 2000, func(i int) string { return fmt.Sprint(draw(sampler, i).Targets) })
}

func TestSamplingDoesNotAllocate(t *testing.T) {
	for _, space := range graph.Spaces() {
		for _, edges := range []int64{500, 1e9} {
			if !space.Multi {
				edges = min(edges, 4900)
			}
			ba := growth.BarabasiAlbert{Edges: edges, Arrival: make([]float64, 100)}
			sampler, g, rng := must(model.New(spec(space, 100, ba))).Sampler(), new(graph.Graph), random.For(1, random.Samples, 0)
			if allocations := testing.AllocsPerRun(10, func() { sampler.Sample(g, &rng) }); allocations > 0 {
				t.Errorf("%v, %d edges: %g allocations a sample", space, edges, allocations)
			}
		}
	}
}

func BenchmarkSample(b *testing.B) {
	for _, c := range []struct {
		name  string
		nodes int
		ba    growth.BarabasiAlbert
	}{
		{"1e3", 100, growth.BarabasiAlbert{Edges: 1e3}},
		{"1e6", 1e5, growth.BarabasiAlbert{Edges: 1e6}},
		{"1e7", 1e6, growth.BarabasiAlbert{Edges: 1e7}},
		{"dense", 1420, growth.BarabasiAlbert{Edges: 1e6}},
		{"dense-star", 2000, growth.BarabasiAlbert{Edges: 1e6}},
		{"dense-in-degree", 1500, growth.BarabasiAlbert{Edges: 1e6, Attachment: growth.InDegreePlusOne}},
	} {
		b.Run(c.name, func(b *testing.B) {
			sampler, g, rng := must(model.New(spec(graph.Space{}, c.nodes, c.ba))).Sampler(), new(graph.Graph), random.For(1, random.Samples, 0)
			sampler.Sample(g, &rng)
			for b.Loop() {
				sampler.Sample(g, &rng)
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N)/float64(c.ba.Edges), "ns/edge")
		})
	}
}
