package counts

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"runtime"
	"testing"

	"pgregory.net/rapid"

	"github.com/graphspace/graphspace/bench/workload"
	"github.com/graphspace/graphspace/internal/ensemble"
	"github.com/graphspace/graphspace/internal/pairlaw"
	"github.com/graphspace/graphspace/internal/random"
	"github.com/graphspace/graphspace/internal/stattest"
	"github.com/graphspace/graphspace/pkg/graph"
)

// fixture is a tiny graph. It is used in every space that allows its edges.
type fixture struct {
	edges        string
	blocks       []uint32
	sides        []uint8
	multi, loops bool
}

var fixtures = []fixture{
	{edges: "01 12 20 34", blocks: []uint32{0, 1, 0, 1, 0}},
	{edges: "01 02 03 12 34", blocks: []uint32{0, 0, 0, 1, 1}},
	{edges: "01 02 03 14", blocks: []uint32{0, 0, 0, 0, 0}},
	{edges: "00 01 02 13 44", blocks: []uint32{0, 0, 0, 0, 0}, loops: true},
	{edges: "01 12 20 01 13 30", blocks: []uint32{0, 0, 1, 1}, multi: true},
	{edges: "01 12 20", blocks: []uint32{0, 0, 0, 1}},
	{edges: "00 01 12 23 33", blocks: []uint32{0, 0, 1, 0}, loops: true},
	{edges: "01 01 12 23 30 02", blocks: []uint32{0, 1, 1, 0}, multi: true},
	{edges: "01 01 01 22 22 20", blocks: []uint32{0, 0, 1}, multi: true, loops: true},
	{edges: "01 21 23 43", blocks: []uint32{0, 0, 0, 0, 1}, sides: []uint8{0, 1, 0, 1, 0}},
	{edges: "10 03 21 32", blocks: []uint32{0, 0, 0, 0, 0}, sides: []uint8{1, 0, 1, 0, 0}},
}

// eachCase runs f for every model, space and fixture. A short run, which is for
// the race detector, takes one fixture.
func eachCase(t *testing.T, f func(t *testing.T, spec *fixed, g *graph.Graph, law tinyLaw)) {
	for _, family := range Families {
		for _, space := range graph.Spaces() {
			t.Run(family.Name+"/"+spaceName(space), func(t *testing.T) {
				t.Parallel()
				for i, c := range fixtures {
					if testing.Short() && i > 0 || c.multi && !space.Multi || c.loops && !space.Loops {
						continue
					}
					g, blocks := parse(t, len(c.blocks), space, c.edges), make([]uint32, len(c.blocks))
					for u := range blocks {
						if family.Blocks {
							blocks[u] = c.blocks[u]
						}
						if c.sides != nil {
							blocks[u] = 2*blocks[u] + uint32(c.sides[u])
						}
					}
					t.Run(c.edges, func(t *testing.T) {
						f(t, mustFit(t, family.Name, g, c.sides, c.blocks), g, enumerate(g, kinds[family.Name].degrees, blocks))
					})
				}
			})
		}
	}
}

func fitTo(name string, g *graph.Graph, sides []uint8, blocks []uint32) (*fixed, error) {
	net := &graph.Network{Graph: g, Sides: sides}
	estimate, err := kinds[name].fit(context.Background(), ensemble.Task{Network: net, Blocks: blocks})
	frame := ensemble.FrameOf(net)
	frame.Name = name
	return &fixed{frame, *estimate.(*Estimate)}, err
}

func build(spec *fixed) (ensemble.Model, error) {
	if err := spec.Estimate.Check(spec.Frame); err != nil {
		return nil, err
	}
	return spec.Build(spec.Frame)
}

func mustFit(t testing.TB, name string, g *graph.Graph, sides []uint8, blocks []uint32) *fixed {
	t.Helper()
	spec, err := fitTo(name, g, sides, blocks)
	if err != nil {
		t.Fatal(err)
	}
	return spec
}

func mustNew(t testing.TB, spec *fixed) ensemble.Model {
	t.Helper()
	m, err := build(spec)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// checkSampler compares draws with the law, or with the part of it that swaps
// can reach from what was drawn.
func checkSampler(t *testing.T, sampler ensemble.Sampler, law tinyLaw, reachable bool) {
	t.Helper()
	draws := make([]tiny, min(500+100*len(law), 12_000))
	seen := make(map[tiny]bool)
	var g graph.Graph
	for i := range draws {
		rng := random.For(1, random.Samples, i)
		sampler.Sample(&g, &rng)
		if err := g.Check(); err != nil {
			t.Fatal(err)
		}
		draws[i] = tinyOf(&g)
		seen[draws[i]] = true
	}
	if reachable {
		law = law.closure(seen)
	}
	stattest.Follows(t, law.byKey(), len(draws), func(i int) string { return draws[i].key() })
	// A large ensemble leaves few draws for each graph, so test each pair as well.
	for u := range g.Nodes() {
		for v := range g.Nodes() {
			weights := make(map[byte]float64)
			for x, p := range law {
				weights[x[u][v]] += p
			}
			stattest.Follows(t, weights, len(draws), func(i int) byte { return draws[i][u][v] })
		}
	}
}

func TestSamplersMatchEnumeration(t *testing.T) {
	eachCase(t, func(t *testing.T, spec *fixed, g *graph.Graph, law tinyLaw) {
		checkSampler(t, mustNew(t, spec).Sampler(), law, spec.Name == "dcsbm" && !spec.Space.Multi)
		if !kinds[spec.Name].degrees || !spec.Space.Multi {
			return
		}
		// Tiny graphs are never heavy, and seldom need a sweep, so ask for those by name.
		e := newEnds(spec)
		switch {
		case spec.Space.Loops:
			checkSampler(t, (&matching{e, e.lots(), matcherFor(e, true)}).Sampler(), law, false)
		case e.blocks() == 1:
			checkSampler(t, newStubSweeper(g, 150, new(stubScratch)), law, true)
			checkSampler(t, newUrnSweeper(e, g, 150), law, false)
		}
	})
}

func TestCrowdedBlocksMatchEnumeration(t *testing.T) {
	for _, space := range graph.Spaces() {
		if !space.Multi {
			continue
		}
		g := mustGraph(t, 2, space, []graph.Edge{{From: 0, To: 1, Weight: 70}})
		for _, name := range []string{"er", "configuration"} {
			checkSampler(t, mustNew(t, mustFit(t, name, g, nil, nil)).Sampler(), enumerate(g, name != "er", []uint32{0, 0}), false)
		}
	}
}

func near(t *testing.T, what string, got, want float64) {
	t.Helper()
	if !(math.Abs(got-want) <= 1e-9) {
		t.Errorf("%s = %.12g, want %.12g", what, got, want)
	}
}

func TestClosedFormsMatchEnumeration(t *testing.T) {
	eachCase(t, func(t *testing.T, spec *fixed, g *graph.Graph, law tinyLaw) {
		m, x, edges := mustNew(t, spec), tinyOf(g), float64(g.Edges())
		if _, walks := m.(*chain); !walks {
			near(t, "probability", math.Exp(-new(ends).Surprise(g)-m.(interface{ logNormaliser() float64 }).logNormaliser()), law[x])
		}
		solved, ok := m.(ensemble.Solved)
		if !ok {
			return
		}
		var edev, entropy, radius, barycenter float64
		var mean [maxTiny][maxTiny]float64
		for y, p := range law {
			edev, entropy = edev+p*x.distance(y)/(2*edges), entropy-p*math.Log(p)
			for cell := range maxTiny * maxTiny {
				mean[cell/maxTiny][cell%maxTiny] += p * float64(y[cell/maxTiny][cell%maxTiny])
			}
		}
		for y, p := range law {
			var d float64
			for cell := range maxTiny * maxTiny {
				d += math.Abs(mean[cell/maxTiny][cell%maxTiny]-float64(y[cell/maxTiny][cell%maxTiny])) / (2 * edges)
			}
			radius += p * d
			if y == x {
				barycenter = d
			}
		}
		near(t, "EDEV", 1-solved.Scorer().Overlap(g)/edges, edev)
		near(t, "entropy", solved.Entropy(), entropy)
		near(t, "radius", pairlaw.Radius(solved), radius)
		near(t, "distance to the barycenter", 1-pairlaw.BarycenterOverlap(solved, g)/edges, barycenter)
	})
}

// anySpec fits a model to a graph that may be sparse, dense, heavy, or have hubs or tiny blocks.
func anySpec(t *rapid.T) *fixed {
	space, family := rapid.SampledFrom(graph.Spaces()).Draw(t, "space"), rapid.SampledFrom(Families).Draw(t, "family")
	n, rows := rapid.SampledFrom([]int{2, 3, 7, 40, 400}).Draw(t, "nodes"), rapid.SampledFrom([]int{1, 10, 100, 1500}).Draw(t, "rows")
	heaviest, blockCount := rapid.SampledFrom([]uint64{1, 4, 100, 1e11}).Draw(t, "heaviest"), rapid.IntRange(1, n).Draw(t, "blocks")
	rng := random.For(rapid.Uint64().Draw(t, "seed"), random.Fitting, 0)
	node := func() uint32 { return uint32(rng.Below(1 + rng.Below(uint64(n)))) }
	if n > 40 {
		heaviest = min(heaviest, 4)
	}
	var list graph.EdgeList
	list.Add(0, 1, 1)
	for range rows {
		if u, v := node(), node(); u != v || space.Loops {
			list.Add(u, v, 1+int64(rng.Below(heaviest)))
		}
	}
	g, blocks := new(graph.Graph), make([]uint32, n)
	list.Build(g, n, space)
	if !space.Multi {
		g.Weights = nil
	}
	for u := range blocks {
		blocks[u] = uint32(rng.Below(uint64(blockCount)))
	}
	spec, err := fitTo(family.Name, g, nil, blocks)
	if err != nil {
		t.Fatal(err)
	}
	return spec
}

func TestEverySampleBelongsToItsModel(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		spec := anySpec(t)
		m, err := build(spec)
		if err != nil {
			t.Fatal(err)
		}
		reused := m.Sampler()
		var g graph.Graph
		for i := range 3 {
			var fresh graph.Graph
			rng := random.For(1, random.Samples, i)
			first, second, third := rng, rng, rng
			reused.Sample(&g, &rng)
			m.Sampler().Sample(&fresh, &first)
			if err := g.Check(); err != nil || !spec.Contains(spec.Frame, &g) || int64(g.Pairs()) > m.MaxPairs() {
				t.Fatalf("sample %d is not of the model (%v)", i, err)
			}
			if fmt.Sprint(g) != fmt.Sprint(fresh) {
				t.Fatalf("sample %d depends on the samples before it", i)
			}
			if solved, ok := m.(ensemble.Solved); ok {
				scorer := solved.Scorer()
				alone, whole := scorer.SampleOverlap(nil, &second), scorer.SampleOverlap(&fresh, &third)
				if again := scorer.Overlap(&g); alone != whole || math.Abs(again-alone) > 1e-13*alone || fmt.Sprint(g) != fmt.Sprint(fresh) {
					t.Fatalf("overlap %v alone, %v with the graph, and %v from the graph", alone, whole, again)
				}
			}
		}
	})
}

func TestModelFilesRoundTrip(t *testing.T) {
	check := func(t interface{ Fatalf(string, ...any) }, spec *fixed) {
		file, start := spec.File(spec.Space)
		data, _ := json.Marshal(file)
		var read File
		if err := json.Unmarshal(data, &read); err != nil {
			t.Fatalf("%v", err)
		}
		back, err := read.Estimate(&spec.Frame, start)
		if err != nil || !reflect.DeepEqual(&spec.Estimate, back) {
			t.Fatalf("%s came back as %+v (%v)", data, back, err)
		}
	}
	eachCase(t, func(t *testing.T, spec *fixed, _ *graph.Graph, _ tinyLaw) { check(t, spec) })
	rapid.Check(t, func(t *rapid.T) {
		spec := anySpec(t)
		if spec.Start != nil {
			spec.Start.Sort()
		}
		check(t, spec)
	})
}

func TestSamplingDoesNotAllocate(t *testing.T) {
	for _, family := range Families {
		for _, space := range graph.Spaces() {
			sampler, dst, rng := fitWorkload(t, family, 2000, space).Sampler(), new(graph.Graph), random.For(1, random.Samples, 0)
			if allocs := testing.AllocsPerRun(30, func() { sampler.Sample(dst, &rng) }); allocs > 0 {
				t.Errorf("%s on a %v allocates %g times a sample", family.Name, space, allocs)
			}
		}
	}
}

func TestFootprintsAreNearTheHeap(t *testing.T) {
	heap := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	if testing.Short() {
		t.Skip("the heap is measured on large samples")
	}
	for _, space := range []graph.Space{{}, {Multi: true}, {Multi: true, Loops: true}, {Directed: true, Multi: true, Loops: true}} {
		light := workload.Graph(workload.Skewed(60_000), space)
		heavy := mustGraph(t, 300, graph.Space{Directed: space.Directed, Multi: true, Loops: space.Loops}, []graph.Edge{{From: 0, To: 1, Weight: 1e9}})
		specs := []*fixed{mustFit(t, "er", light, nil, nil), mustFit(t, "configuration", light, nil, nil), mustFit(t, "er", heavy, nil, nil)}
		if space.Multi { // with ten edges to a pair
			var ring, star []graph.Edge
			for u := range uint32(100) {
				ring = append(ring, graph.Edge{From: u, To: (u + 1) % 100, Weight: 500})
			}
			for u := range uint32(10_000) {
				star = append(star, graph.Edge{To: u + 1, Weight: 10})
			}
			specs = append(specs, mustFit(t, "configuration", mustGraph(t, 100, space, ring), nil, nil), mustFit(t, "configuration", mustGraph(t, 10_001, space, star), nil, nil))
		}
		for _, spec := range specs {
			m, g, rng := mustNew(t, spec), new(graph.Graph), random.For(1, random.Samples, 0)
			before, sampler := heap(), m.Sampler()
			sampler.Sample(g, &rng)
			if used, stated := heap()-before, m.(ensemble.Sized).Footprint().Bytes; used > stated*3/2 || stated > used*3/2 {
				t.Errorf("%s on a %v of %d nodes takes %d bytes, and states %d", spec.Name, spec.Space, spec.Nodes, used, stated)
			}
			runtime.KeepAlive([]any{sampler, g})
		}
	}
}
