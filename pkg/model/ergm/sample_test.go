package ergm

import (
	"math"
	"slices"
	"strconv"
	"testing"

	"github.com/graphspace/graphspace/internal/ensemble"
	"github.com/graphspace/graphspace/internal/optimise"
	"github.com/graphspace/graphspace/internal/random"
	"github.com/graphspace/graphspace/internal/stattest"
	"github.com/graphspace/graphspace/pkg/graph"
)

type tinyModel struct {
	net   *graph.Network
	terms string
	theta []float64
}

func tinyModels() []tinyModel {
	bipartite := func(net *graph.Network) *graph.Network {
		net.Sides = []uint8{0, 1, 1, 0, 1}[:net.Nodes()]
		return net
	}
	models := []tinyModel{
		{tiny(4, false, ""), "edges + triangle", []float64{-1, 0.5}},
		{tiny(3, true, ""), "edges + mutual + nodeicov(x)", []float64{-0.5, 1, 0.3}},
		{tiny(5, false, ""), "edges + gwesp(0.5) + nodematch(g) + gwdegree(0.3)", []float64{-1.5, 0.8, 1, -0.4}},
		{tiny(5, false, ""), "edges + kstar(2:3) + isolates + absdiff(x)", []float64{0.5, 0.4, -0.5, 1, -0.2}},
		{tiny(4, true, ""), "edges + mutual + gwesp(0.25) + ctriple + nodeofactor(g)", []float64{-1.2, 1, 0.5, -0.4, 0.5, -0.3}},
		{tiny(5, false, ""), "edges + nodefactor(k) + nodematch(g)", []float64{-1, 0.5, -0.5, 1.5}},
		{bipartite(tiny(5, false, "")), "edges + kstar(2)", []float64{-0.5, 0.4}},
		{bipartite(tiny(4, true, "")), "edges + mutual", []float64{-1, 1.5}},
	}
	if testing.Short() {
		return models[:2]
	}
	return models
}

func (c tinyModel) build() (*universe, map[int]float64, ensemble.Model) {
	w := enumerate(c.net, c.terms)
	return w, w.law(c.theta, 0, -1), must(written(c.net, c.terms, c.theta...).Build(ensemble.FrameOf(c.net)))
}

func TestSamplesFollowTheLaw(t *testing.T) {
	for _, c := range tinyModels() {
		t.Run(c.terms, func(t *testing.T) {
			w, law, m := c.build()
			sampler, draws := m.Sampler(), 50_000
			if walk, ok := m.(ensemble.Markov); ok {
				sampler, draws = walk.From(draw(m)), 400
			}
			var g graph.Graph
			stattest.Follows(t, law, draws, func(i int) int {
				rng := random.For(1, random.Samples, i)
				sampler.Sample(&g, &rng)
				return w.number(&g)
			})
		})
	}
}

// Started at the law, a few steps must lead from g to h as often as from h to g.
// That makes the chain reversible, and the law its stationary one.
func TestChainIsReversible(t *testing.T) {
	for _, c := range tinyModels() {
		t.Run(c.terms, func(t *testing.T) {
			w, law, _ := c.build()
			cumulative := make([]float64, len(law))
			for number := range cumulative {
				cumulative[number] = cumulative[max(number-1, 0)] + law[number]
			}
			chain, rng := newChain(newProposal(w.classes, c.theta, w.evenMix()), c.theta), random.For(1, random.Samples, 0)
			flows := make(map[[2]int]float64)
			var g graph.Graph
			var list graph.EdgeList
			stattest.Follows(t, law, 40_000, func(int) int {
				from, _ := slices.BinarySearch(cumulative, rng.Float64()*cumulative[len(law)-1])
				chain.load(w.ties(from))
				chain.run(8, &rng)
				list.Singles = chain.net.appendTies(list.Singles[:0], 0)
				list.Place(&g, w.nodes, w.space())
				to := w.number(&g)
				flows[[2]int{from % 8, to % 8}]++
				return to
			})
			for pair, forth := range flows {
				back := flows[[2]int{pair[1], pair[0]}]
				near(t, "a flow less its reverse", forth-back, 0, 5*math.Sqrt(forth+back))
			}
		})
	}
}

func TestMeansOnFourNodes(t *testing.T) {
	c := tinyModels()[0]
	w, law, _ := c.build()
	exact := newDerivatives(2)
	w.score(law, 0, exact)
	chain, rng := newChain(newProposal(w.classes, c.theta, w.evenMix()), c.theta), random.For(1, random.Samples, 0)
	chain.deviation = make([]float64, 2)
	const draws = 30_000
	var mean [2]float64
	for range draws {
		chain.run(30, &rng)
		mean[0], mean[1] = mean[0]+chain.deviation[0]/draws, mean[1]+chain.deviation[1]/draws
	}
	for k, want := range []float64{1.732943, 0.142413} {
		near(t, "the enumerated mean", -exact.gradient[k], want, 1e-6)
		near(t, "the chain's mean", mean[k], want, 5*math.Sqrt(exact.information[3*k]/draws))
	}
}

func TestPairLawsAndEntropy(t *testing.T) {
	for i, c := range tinyModels() {
		w, law, m := c.build()
		entropy, chances := 0.0, make([]float64, len(w.pairs))
		for number, p := range law {
			entropy -= p * math.Log(p)
			for i := range chances {
				chances[i] += p * float64(number>>i&1)
			}
		}
		solved, ok := m.(ensemble.Solved)
		if !ok && i < 5 {
			got, se, err := m.(ensemble.Entropic).EstimateEntropy(t.Context(), 1)
			near(t, c.terms+": entropy", got, entropy, 4*se)
			if err != nil || se > 0.15 {
				t.Errorf("%s: the entropy has the error %v and the standard error %g", c.terms, err, se)
			}
		}
		if !ok {
			continue
		}
		near(t, "entropy", solved.Entropy(), entropy, 1e-10)
		var edges, byClass float64
		for i, pair := range w.pairs {
			near(t, "a pair's mean", solved.PairLaw(pair.From(), pair.To()).Mean(), chances[i], 1e-12)
			near(t, "a pair's overlap", solved.Scorer().Overlap(build(w.nodes, w.directed, w.ties(1<<i))), chances[i], 1e-12)
			edges += chances[i]
		}
		for class := range solved.Classes() {
			byClass += class.Pairs * class.Law.Mean()
		}
		near(t, "the classes' edges", byClass, edges, 1e-10)
		near(t, "the mean edges", written(c.net, c.terms, c.theta...).Traits(ensemble.FrameOf(c.net)).Edges, edges, 1e-10)
	}
}

// With more classes than cells, both samplers work from coarse tables, and must still be exact.
func TestCoarseCells(t *testing.T) {
	const nodes, draws = 150, 200
	ranks := graph.Attribute{Name: "rank"}
	for u := range nodes {
		ranks.Values = append(ranks.Values, strconv.Itoa(u*37%nodes))
	}
	net, terms := &graph.Network{Graph: build(nodes, true, nil), Attributes: []graph.Attribute{ranks}}, "edges + mutual + absdiff(rank) + nodeicov(rank)"
	c, theta := must(classify(net, terms)), []float64{-1, 1, -0.7, 0.01}
	if c.pure() {
		t.Fatal("the cells are pure")
	}
	exact := newDerivatives(len(theta))
	_ = dyadCounts{whole: 1}.subtract(t.Context(), c, &likelihood{laws: newLaws(c.design, theta), derivatives: exact})
	dyadSampler, chain, rng := newIndependent(c, theta, 0).newDyadSampler(), newChain(newProposal(c, theta, c.evenMix()), theta), random.For(1, random.Samples, 0)
	chain.run(50_000, &rng)
	for name, next := range map[string]func(*random.Stream) []graph.Pair{
		"direct": func(rng *random.Stream) []graph.Pair { return dyadSampler.appendTies(nil, rng) },
		"chain":  func(rng *random.Stream) []graph.Pair { chain.run(3000, rng); return chain.net.appendTies(nil, 0) },
	} {
		mean, rng := make([]float64, len(theta)), random.For(2, random.Samples, 0)
		for range draws {
			mean = optimise.Along(mean, 1.0/draws, statisticsOf(c.design, next(&rng)))
		}
		for k, x := range mean {
			near(t, name+": "+c.statistics[k].name, x, -exact.gradient[k], 6*math.Sqrt(exact.information[5*k]/draws))
		}
	}
}

// On a large graph the chain makes its choices in batches, and a fit sets its mix. With
// dependent terms that do nothing, the law is still known.
func TestLargeChainKeepsItsLaw(t *testing.T) {
	if testing.Short() {
		t.Skip("the race detector is slow")
	}
	const nodes, draws = 240, 60
	net := tiny(nodes, true, "")
	c, theta := must(classify(net, "edges + mutual + nodematch(g) + gwesp(0.5)")), []float64{-3.6, 1.5, 1, 0}
	exact, dyadic := newDerivatives(3), must(classify(net, "edges + mutual + nodematch(g)"))
	_ = dyadCounts{whole: 1}.subtract(t.Context(), dyadic, &likelihood{laws: newLaws(dyadic.design, theta), derivatives: exact})
	direct, rng := newIndependent(dyadic, theta, 0).newDyadSampler(), random.For(1, random.Samples, 0)
	walk := newChain(newProposal(c, theta, c.evenMix()), theta)
	walk.load(direct.appendTies(nil, &rng))
	_, walk.proposal.mix = (&replica{chains: []*chain{walk}}).adapt(make([]float64, 16))
	if m := walk.proposal.mix; walk.free() < manyTies || m.Closing > c.evenMix().Closing/2 {
		t.Fatalf("there are %d ties, and the mix is %+v although no triangles are favoured", walk.free(), m)
	}
	mean := make([]float64, 3)
	for range draws {
		walk.run(12_000, &rng)
		mean = optimise.Along(mean, 1.0/draws, statisticsOf(dyadic.design, walk.net.appendTies(nil, 0)))
	}
	for k, x := range mean {
		near(t, c.statistics[k].name, x, -exact.gradient[k], 5*math.Sqrt(exact.information[4*k]/draws))
	}
}

func TestADrawDependsOnItsStreamAlone(t *testing.T) {
	net, _, truth := friendships(60)
	walk := must(truth.Build(ensemble.FrameOf(net))).(ensemble.Markov)
	reversed := net.Graph.Clone()
	for u := range reversed.Nodes() {
		slices.Reverse(reversed.Row(u))
	}
	var fresh, again graph.Graph
	rng, used := random.For(1, random.Samples, 0), walk.From(reversed)
	used.Sample(&again, &rng)
	same := rng
	walk.From(net.Graph).Sample(&fresh, &rng)
	start := same
	used.Sample(&again, &same)
	if !slices.Equal(tiesOf(&fresh), tiesOf(&again)) {
		t.Error("an earlier draw, or the order of the rows, changed the sample")
	}
	if allocations := testing.AllocsPerRun(3, func() { same = start; used.Sample(&again, &same) }); allocations > 0 {
		t.Errorf("a draw allocates %g times", allocations)
	}
}
