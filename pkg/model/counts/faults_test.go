package counts

import (
	"errors"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/graphspace/graphspace/bench/workload"
	"github.com/graphspace/graphspace/internal/ensemble"
	"github.com/graphspace/graphspace/internal/graphdist"
	"github.com/graphspace/graphspace/internal/random"
	"github.com/graphspace/graphspace/internal/stattest"
	"github.com/graphspace/graphspace/pkg/graph"
)

// Small inputs on which samplers are known to go wrong, with answers worked out by hand.
func TestKnownProbabilities(t *testing.T) {
	simple, directed := graph.Space{}, graph.Space{Directed: true}
	for _, c := range []struct {
		name, family string
		space        graph.Space
		nodes        int
		from, to     string
		want         float64
	}{
		{"refused moves count", "configuration", simple, 5, "01 12 20 34", "01 12 20 34", 1.0 / 7},
		{"a 3-cycle reverses", "configuration", directed, 4, "01 12 20 03 13 23", "10 21 02 03 13 23", 0.5},
		{"a heavy 3-cycle reverses", "configuration", graph.Space{Directed: true, Multi: true}, 3, "01 12 20", "10 21 02", 0.5},
		{"loops move", "configuration", graph.Space{Directed: true, Loops: true}, 2, "00 11", "01 10", 0.5},
		{"three loops become a triangle", "configuration", graph.Space{Loops: true}, 3, "00 11 22", "01 12 20", 0.5},
		{"multigraph triangle", "configuration", graph.Space{Multi: true, Loops: true}, 3, "00 11 22", "01 12 20", 8.0 / 15},
		{"multigraph loops", "configuration", graph.Space{Multi: true, Loops: true}, 3, "01 12 20", "00 11 22", 1.0 / 15},
		{"every arc is as likely", "er", directed, 4, "01 02 03", "32 23 30", 1.0 / 220},
		{"a full block", "er", simple, 3, "01 12 20", "01 12 20", 1},
	} {
		t.Run(c.name, func(t *testing.T) {
			sampler := mustNew(t, mustFit(t, c.family, parse(t, c.nodes, c.space, c.from), nil, nil)).Sampler()
			want, g := tinyOf(parse(t, c.nodes, c.space, c.to)), new(graph.Graph)
			stattest.Follows(t, map[string]float64{"it": c.want, "other": 1 - c.want}, 10_000, func(i int) string {
				rng := random.For(1, random.Samples, i)
				sampler.Sample(g, &rng)
				if tinyOf(g) == want {
					return "it"
				}
				return "other"
			})
		})
	}
}

func TestALegForgetsAPerfectMatching(t *testing.T) {
	const edges, legs = 10_000, 60
	var matching []graph.Edge
	for i := range uint32(edges) {
		matching = append(matching, graph.Edge{From: 2 * i, To: 2*i + 1, Weight: 1})
	}
	for _, space := range []graph.Space{{}, {Multi: true}} {
		start := mustGraph(t, 2*edges, space, matching)
		sampler, g := mustNew(t, mustFit(t, "configuration", start, nil, nil)).Sampler(), new(graph.Graph)
		var surviving int64
		for i := range legs {
			rng := random.For(1, random.Samples, i)
			sampler.Sample(g, &rng)
			surviving += new(graphdist.Matcher).Overlap(start, g)
		}
		if want := legs * 0.5; math.Abs(float64(surviving)-want) > 4*math.Sqrt(want) {
			t.Errorf("%v: %d edges survived %d legs, want about %g", space, surviving, legs, want)
		}
	}
}

// A p-value needs no mixing, but it does need a leg to be reversible. With legs
// too short to mix, the flow from x to y must equal that from y to x.
func TestShortLegsAreReversible(t *testing.T) {
	eachCase(t, func(t *testing.T, spec *fixed, _ *graph.Graph, law tinyLaw) {
		walked, ok := mustNew(t, spec).(*chain)
		if !ok || len(law) > 40 {
			return
		}
		short := func(g *graph.Graph) []ensemble.Sampler {
			switch w := walked.Walk.(type) {
			case *curveball:
				w.rounds = 2
			case *loopless:
				return []ensemble.Sampler{newStubSweeper(g, 1, new(stubScratch)), newUrnSweeper(newEnds(walked.spec), g, 1)}
			case *looplessBlocks:
				for _, inner := range w.inner {
					if inner != nil {
						inner.tries, inner.sweeps = 0, 1
					}
				}
			}
			return []ensemble.Sampler{walked.From(g)}
		}
		const legs = 1500
		type move struct {
			sampler  int
			from, to tiny
		}
		moves, g := make(map[move]float64), new(graph.Graph)
		for i, x := range slices.SortedFunc(maps.Keys(law), func(x, y tiny) int { return strings.Compare(x.key(), y.key()) }) {
			rng := random.For(1, random.Samples, i)
			for s, sampler := range short(x.graph(t, spec.Nodes, spec.Space)) {
				for range legs {
					sampler.Sample(g, &rng)
					moves[move{s, x, tinyOf(g)}]++
				}
			}
		}
		for m, there := range moves {
			back, p, q := moves[move{m.sampler, m.to, m.from}], law[m.from], law[m.to]
			flow := (there + back) / (1/p + 1/q)
			if gap := math.Abs(there*p - back*q); !(gap <= 6*math.Sqrt(flow*(p+q))) {
				t.Fatalf("%g legs went from %v to %v, and %g back, at probabilities %g and %g", there, m.from, m.to, back, p, q)
			}
		}
	})
}

// Among three heavy nodes, the only freedom is how much goes round each way.
func TestHeavyCycleMixes(t *testing.T) {
	const w = 1_000_000_000_000
	space := graph.Space{Directed: true, Multi: true}
	start := mustGraph(t, 3, space, []graph.Edge{{From: 0, To: 1, Weight: w}, {From: 1, To: 2, Weight: w}, {From: 2, To: 0, Weight: w}})
	sampler, g := mustNew(t, mustFit(t, "configuration", start, nil, nil)).Sampler(), new(graph.Graph)
	// P(x) ∝ 1/(x!(w−x)!)³, which is normal with variance w/12.
	stattest.Follows(t, map[int]float64{0: 1, 1: 1, 2: 1, 3: 1, 4: 1}, 300, func(i int) int {
		rng := random.For(1, random.Samples, i)
		sampler.Sample(g, &rng)
		g.Sort()
		return int(2.5 * math.Erfc(float64(g.Weights[0]-w/2)/math.Sqrt(w/6.0)))
	})
}

// For every list of degrees of a few nodes, a start is found exactly when some graph has them.
func TestConstructionDecidesExistence(t *testing.T) {
	for _, space := range graph.Spaces() {
		if space.Multi && space.Loops {
			continue
		}
		nodes, most := 5, 8
		if space.Directed {
			nodes, most = 4, 6
		}
		one := make([]uint32, nodes)
		for edges := 1; edges <= most; edges++ {
			possible := make(map[invariants]bool)
			everyGraph(nodes, edges, graph.Space{Directed: space.Directed, Multi: true, Loops: true}, func(x tiny) {
				possible[x.invariants(space.Directed, true, one)] = false
			})
			everyGraph(nodes, edges, space, func(x tiny) { possible[x.invariants(space.Directed, true, one)] = true })
			for f, want := range possible {
				spec := &fixed{ensemble.Frame{Name: "configuration", Space: space, Nodes: nodes}, Estimate{BlockEdges: []graph.Edge{{Weight: int64(edges)}}}}
				for u := range nodes {
					spec.OutDegrees, spec.InDegrees = append(spec.OutDegrees, int64(f.out[u])), append(spec.InDegrees, int64(f.in[u]))
				}
				if !space.Directed {
					spec.InDegrees = spec.OutDegrees
				}
				m, err := build(spec)
				if want != (err == nil) || err != nil && !errors.Is(err, graph.ErrInvalid) {
					t.Fatalf("%v with degrees %v and %v: possible is %t, but got %v", space, spec.OutDegrees, spec.InDegrees, want, err)
				}
				if walked, ok := m.(*chain); ok && (walked.Start().Check() != nil || !spec.Contains(spec.Frame, walked.Start())) {
					t.Fatalf("%v with degrees %v and %v: built %v", space, spec.OutDegrees, spec.InDegrees, walked.Start())
				}
			}
		}
	}
}

func TestCellsOfHugeRegionsDecode(t *testing.T) {
	for _, n := range []uint32{2, 65_536, 2_642_245, 2_642_247, 200_000_000, graph.MaxNodes} {
		p := newPartition(int(n), nil)
		for shape, want := range map[shape][2]graph.Pair{
			rectangle:     {graph.PairOf(n-2, n-1), graph.PairOf(n-1, n-1)},
			offDiagonal:   {graph.PairOf(n-2, n-1), graph.PairOf(n-1, n-2)},
			lowerTriangle: {graph.PairOf(n-2, n-3), graph.PairOf(n-1, n-2)},
			fullTriangle:  {graph.PairOf(n-2, n-2), graph.PairOf(n-1, n-1)},
		} {
			r := newRegion(shape, p, 0, 0)
			// The last cell of the last row but one, the next cell, and the last of all.
			last, width := graph.Pair(r.cells-1), graph.Pair(want[1].To()+1)
			cells, pairs := []graph.Pair{last - width, last - width + 1, last}, []graph.Pair{want[0], graph.PairOf(n-1, 0), want[1]}
			if last < width {
				cells, pairs = cells[1:], pairs[1:]
			}
			r.decode(cells)
			if !slices.Equal(cells, pairs) {
				t.Errorf("shape %d on %d nodes: got %x, want %x", shape, n, cells, pairs)
			}
		}
	}
}

func TestErdosRenyiOnManyNodes(t *testing.T) {
	for _, space := range graph.Spaces() {
		spec := &fixed{ensemble.Frame{Name: "er", Space: space, Nodes: 65_536}, Estimate{BlockEdges: []graph.Edge{{Weight: 1000}}}}
		g, rng := new(graph.Graph), random.For(1, random.Samples, 0)
		mustNew(t, spec).Sampler().Sample(g, &rng)
		if err := g.Check(); err != nil || g.Edges() != 1000 || slices.Max(g.Targets) < 65_000 {
			t.Errorf("%v: drew %d edges (%v)", space, g.Edges(), err)
		}
		spec.Nodes = 200_000_000
		cells := 4e16
		if !space.Directed {
			cells /= 2
		}
		if got := mustNew(t, spec).(ensemble.Solved).Scorer().SampleOverlap(nil, &rng); math.Abs(got*cells/1e6-1) > 1e-6 {
			t.Errorf("%v: the overlap is %g, want %g", space, got, 1e6/cells)
		}
	}
}

// The moves must connect all the graphs of every list of degrees, not only of the fixtures.
func TestChainsReachEveryGraph(t *testing.T) {
	for _, space := range graph.Spaces() {
		if space.Multi && space.Loops {
			continue
		}
		nodes, most := 5, 13
		if space.Directed {
			nodes, most = 4, 12
		}
		if space.Multi || testing.Short() {
			most = 5
		}
		ensembles := make(map[invariants][]tiny)
		for edges := 1; edges <= most; edges++ {
			everyGraph(nodes, edges, space, func(x tiny) {
				f := x.invariants(space.Directed, true, make([]uint32, nodes))
				// The order of the nodes is no matter, and this keeps the test quick.
				if slices.IsSorted(f.out[:nodes]) && (!space.Directed || !space.Loops || slices.IsSorted(f.in[:nodes])) {
					ensembles[f] = append(ensembles[f], x)
				}
			})
		}
		for _, graphs := range ensembles {
			sampler := mustNew(t, mustFit(t, "configuration", graphs[0].graph(t, nodes, space), nil, nil)).Sampler()
			seen, g := make(map[tiny]bool), new(graph.Graph)
			for i := 0; len(seen) < len(graphs); i++ {
				if i == 20_000 {
					t.Fatalf("%v: only %d of %d graphs were reached from %v", space, len(seen), len(graphs), graphs[0])
				}
				rng := random.For(1, random.Samples, i)
				sampler.Sample(g, &rng)
				seen[tinyOf(g)] = true
			}
		}
	}
}

// From 2^16 nodes on, scoring must tell true repeats from stubs that only look alike.
func TestLargeConfigurationSamplesScoreAsTheirGraphs(t *testing.T) {
	space, pairs := graph.Space{Directed: true, Multi: true, Loops: true}, workload.Skewed(1_500_000)
	for i := range pairs[:200_000] {
		pairs[i] = graph.PairOf(0, pairs[i].To())
	}
	spec := mustFit(t, "configuration", workload.Graph(pairs, space), nil, nil)
	scorer, g, rng := mustNew(t, spec).(ensemble.Solved).Scorer(), new(graph.Graph), random.For(1, random.Samples, 0)
	got := scorer.SampleOverlap(g, &rng)
	if want := scorer.Overlap(g); math.Abs(got/want-1) > 1e-13 || !spec.Contains(spec.Frame, g) || g.Check() != nil {
		t.Errorf("the overlap is %v, and that of the graph %v", got, want)
	}
}

// Swaps cannot turn these cycles round, and they are too heavy for a loop-free matching to turn up.
func TestCyclesTurnInEveryBlock(t *testing.T) {
	var edges []graph.Edge
	for u := range uint32(9) {
		edges = append(edges, graph.Edge{From: u, To: u/3*3 + (u+1)%3, Weight: 100})
	}
	start, g := mustGraph(t, 9, graph.Space{Directed: true, Multi: true}, edges), new(graph.Graph)
	sampler, rng := mustNew(t, mustFit(t, "dcsbm", start, nil, []uint32{0, 0, 0, 1, 1, 1, 2, 2, 3})).Sampler(), random.For(1, random.Samples, 0)
	sampler.Sample(g, &rng)
	for e := range g.All() {
		if e.Weight < 30 || e.Weight > 70 {
			t.Errorf("%v is far from half of the weight", e)
		}
	}
}

// Past maxTabled blocks, edges are counted in another way.
func TestManyBlocksAreCounted(t *testing.T) {
	const blocks = maxTabled + 1
	var edges, want []graph.Edge
	of := make([]uint32, 2*blocks)
	for r := range uint32(blocks) {
		of[r], of[blocks+r] = r, r
		edges = append(edges, graph.Edge{From: r, To: 0, Weight: 1}, graph.Edge{From: blocks + r, To: 0, Weight: 2})
		want = append(want, graph.Edge{From: 0, To: r, Weight: 3})
	}
	spec := mustFit(t, "sbm", mustGraph(t, 2*blocks, graph.Space{Multi: true, Loops: true}, edges), nil, of)
	if !slices.Equal(spec.BlockEdges, want) {
		t.Errorf("the counts begin %v", spec.BlockEdges[:3])
	}
}
