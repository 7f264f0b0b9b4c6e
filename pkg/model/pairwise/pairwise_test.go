package pairwise_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/graphspace/graphspace/internal/ensemble"
	"github.com/graphspace/graphspace/internal/random"
	"github.com/graphspace/graphspace/internal/stattest"
	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/model/pairwise"
)

type lawOf = func(u, v uint32) pairwise.Law

func network(nodes int, space graph.Space, sides []uint8) *graph.Network {
	return &graph.Network{Graph: &graph.Graph{Space: space, Offsets: make([]uint32, nodes+1)}, Sides: sides}
}

func estimate(ctx context.Context, net *graph.Network, law lawOf, err error) (ensemble.Estimate, error) {
	family := pairwise.Family("mine", func(*graph.Network) (lawOf, error) { return law, err })
	if _, err := family.Needs(net, ensemble.Options{}); err != nil {
		return nil, err
	}
	return family.Fit(ctx, ensemble.Task{Network: net, Threads: 1})
}

func build(t testing.TB, net *graph.Network, law lawOf) (ensemble.Solved, ensemble.Traits) {
	t.Helper()
	e, err := estimate(t.Context(), net, law, nil)
	if err != nil {
		t.Fatal(err)
	}
	f := ensemble.FrameOf(net)
	m, err := e.Build(f)
	if err := errors.Join(err, e.Check(f)); err != nil {
		t.Fatal(err)
	}
	return m.(ensemble.Solved), e.Traits(f)
}

// tiny is a model with the probability of each weight on each possible pair.
type tiny struct {
	pairs   []graph.Pair
	weights [][]float64
	laws    map[graph.Pair]pairwise.Law
}

// newTiny mixes sparse pairs with dense ones, and in a multigraph Bernoulli's law with Poisson's.
func newTiny(net *graph.Network) tiny {
	m, space := tiny{laws: make(map[graph.Pair]pairwise.Law)}, net.Graph.Space
	for u := range uint32(net.Nodes()) {
		for v := range uint32(net.Nodes()) {
			if u > v && !space.Directed || u == v && !space.Loops || net.Sides != nil && net.Sides[u] == net.Sides[v] {
				continue
			}
			i := len(m.pairs)
			mean := []float64{0.12, 0.1, 0.6, 0.11, 0, 1, 0.03, 0.3, 0.09}[i]
			law, weights := pairwise.Bernoulli(mean), []float64{1 - mean, mean}
			if space.Multi && i%2 == 0 && mean > 0 {
				law, weights = pairwise.Poisson(mean), nil
				for k := range 16 {
					weights = append(weights, distuv.Poisson{Lambda: mean}.Prob(float64(k)))
				}
			}
			m.pairs, m.weights, m.laws[graph.PairOf(u, v)] = append(m.pairs, graph.PairOf(u, v)), append(m.weights, weights), law
		}
	}
	return m
}

// enumerate returns the law of whole graphs, each with a hexadecimal digit for each pair.
func (m tiny) enumerate() map[int64]float64 {
	law := map[int64]float64{0: 1}
	for i, weights := range m.weights {
		next := make(map[int64]float64)
		for code, p := range law {
			for k, q := range weights {
				if p*q > 1e-15 {
					next[code|int64(k)<<(4*i)] = p * q
				}
			}
		}
		law = next
	}
	return law
}

func (m tiny) code(g *graph.Graph) (code int64) {
	for e := range g.All() {
		for i, pair := range m.pairs {
			if pair == graph.PairOf(e.From, e.To) {
				code |= e.Weight << (4 * i)
			}
		}
	}
	return code
}

func shared(a, b int64) (edges float64) {
	for ; a > 0; a, b = a>>4, b>>4 {
		edges += float64(min(a&15, b&15))
	}
	return edges
}

func TestAgainstEnumeration(t *testing.T) {
	for _, space := range graph.Spaces() {
		for _, net := range []*graph.Network{network(3, space, nil), network(4, space, []uint8{1, 0, 1, 0}), network(3, space, []uint8{0, 1, 1})} {
			t.Run(fmt.Sprintf("%s, sides %v", space, net.Sides), func(t *testing.T) { checkTiny(t, net) })
		}
	}
}

func checkTiny(t *testing.T, net *graph.Network) {
	want, calls := newTiny(net), 0
	m, traits := build(t, net, func(u, v uint32) pairwise.Law {
		calls++
		return want.laws[graph.PairOf(u, v)] // an impossible pair gets the zero Law, which is refused
	})
	if calls != len(want.pairs) || m.MaxPairs() > int64(calls) || traits.Exact || !traits.EdgesVary {
		t.Errorf("%d calls and at most %d pairs for %d, with %+v", calls, m.MaxPairs(), len(want.pairs), traits)
	}
	law := want.enumerate()
	check := func(what string, got float64, of func(code int64, p float64) float64) {
		var mean float64
		for code, p := range law {
			mean += p * of(code, p)
		}
		if !(math.Abs(got-mean) < 1e-9) {
			t.Errorf("%s is %.12g, want %.12g", what, got, mean)
		}
	}
	check("the entropy", m.Entropy(), func(_ int64, p float64) float64 { return -math.Log(p) })
	check("the mean of the edges", traits.Edges, func(code int64, _ float64) float64 { return shared(code, code) })
	for u := range uint32(net.Nodes()) {
		for v := range uint32(net.Nodes()) {
			law, possible := want.laws[graph.PairOf(u, v)]
			if !net.Graph.Space.Directed {
				law, possible = want.laws[graph.PairOf(min(u, v), max(u, v))]
			}
			if got := m.PairLaw(u, v); possible && got != law || !possible && got.Mean() != 0 {
				t.Errorf("the pair (%d, %d) has %+v", u, v, got)
			}
		}
	}
	scorer, g, fresh := m.Scorer(), new(graph.Graph), new(graph.Graph)
	stattest.Follows(t, law, 30_000, func(i int) int64 {
		rng := random.For(1, random.Samples, i)
		again := rng
		overlap := scorer.SampleOverlap(g, &rng)
		drawn := want.code(g)
		if i < 20 {
			check("the overlap", overlap, func(code int64, _ float64) float64 { return shared(code, drawn) })
			m.Sampler().Sample(fresh, &again)
			if err := g.Check(); err != nil || want.code(fresh) != drawn {
				t.Errorf("a fresh sampler draws another graph, or this one is unsound: %v", err)
			}
		}
		return drawn
	})
}

func TestBadLawsAreRefused(t *testing.T) {
	simple, multi := network(3, graph.Space{}, nil), network(3, graph.Space{Multi: true}, nil)
	for _, c := range []struct {
		net  *graph.Network
		law  pairwise.Law
		want string
	}{
		{simple, pairwise.Bernoulli(math.NaN()), `mine gives the pair of "0" and "1" the probability NaN`},
		{simple, pairwise.Bernoulli(-0.1), "probability -0.1"},
		{multi, pairwise.Bernoulli(1.5), "probability 1.5"},
		{simple, pairwise.Bernoulli(math.Inf(1)), "probability +Inf"},
		{simple, pairwise.Poisson(0.1), "no parallel edges"},
		{multi, pairwise.Poisson(math.NaN()), "mean NaN"},
		{multi, pairwise.Poisson(-1), "mean -1"},
		{multi, pairwise.Poisson(math.Inf(1)), "mean +Inf"},
		{multi, pairwise.Poisson(4e14), "1.2e+15 edges"},
		{multi, pairwise.Poisson(0), "have 0 edges"},
		{multi, pairwise.Law{}, "not from Bernoulli or Poisson"},
		{multi, random.BinomialLaw(3, 0.5), "not from Bernoulli or Poisson"},
		{network(10_001, graph.Space{}, nil), pairwise.Bernoulli(0.5), "50005000 pairs, over the limit"},
	} {
		_, err := estimate(t.Context(), c.net, func(_, _ uint32) pairwise.Law { return c.law }, nil)
		if !errors.Is(err, graph.ErrInvalid) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v gives %v, want %q", c.law, err, c.want)
		}
	}
}

func TestFailures(t *testing.T) {
	net, failure := network(3, graph.Space{}, nil), errors.New("no estimate")
	half := func(_, _ uint32) pairwise.Law { return pairwise.Bernoulli(0.5) }
	if _, err := estimate(t.Context(), net, nil, failure); !errors.Is(err, failure) || !errors.Is(err, graph.ErrInvalid) {
		t.Errorf("a failed fit gives %v", err)
	}
	if _, err := estimate(t.Context(), net, nil, nil); !errors.Is(err, graph.ErrInvalid) {
		t.Errorf("a nil law gives %v", err)
	}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := estimate(cancelled, net, half, nil); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled fit gives %v", err)
	}
	e, _ := estimate(t.Context(), net, half, nil)
	if _, err := json.Marshal(e); !errors.Is(err, graph.ErrInvalid) {
		t.Errorf("a model file without its laws gives %v", err)
	}
	if err := e.Check(ensemble.Frame{Nodes: 4}); !errors.Is(err, graph.ErrInvalid) {
		t.Errorf("another frame gives %v", err)
	}
}

func TestFittedDegreesNeedRefits(t *testing.T) {
	for _, space := range graph.Spaces() {
		chungLu := func(out, in []int64) lawOf {
			var total float64
			for _, degree := range out {
				total += float64(degree)
			}
			return func(u, v uint32) pairwise.Law { return pairwise.Bernoulli(min(float64(out[u]*in[v])/total, 1)) }
		}
		weights := make([]int64, 60)
		for u := range weights {
			weights[u] = int64(2 + 20/(u+1))
		}
		net, truth := network(len(weights), space, nil), chungLu(weights, weights)
		m, _ := build(t, net, truth)
		for i := range 20 {
			rng := random.For(1, random.Samples, i)
			m.Sampler().Sample(net.Graph, &rng)
			if _, traits := build(t, net, truth); traits.NoVerdict != "" || traits.Matched != nil {
				t.Errorf("%s: laws that owe nothing to the graph give %+v", space, traits)
			}
			family := pairwise.Family("mine", func(net *graph.Network) (lawOf, error) { return chungLu(net.Graph.Degrees()), nil })
			for _, refit := range []bool{false, true} {
				e, err := family.Fit(t.Context(), ensemble.Task{Network: net, Refitting: refit})
				if err != nil {
					t.Fatal(err)
				}
				if traits := e.Traits(ensemble.FrameOf(net)); (traits.NoVerdict == "") != refit || traits.Matched == nil {
					t.Errorf("%s: fitted degrees give %+v", space, traits)
				}
			}
		}
	}
}

func BenchmarkSample(b *testing.B) {
	m, _ := build(b, network(3000, graph.Space{}, nil), func(u, v uint32) pairwise.Law {
		return pairwise.Bernoulli(min(3/math.Sqrt(float64(u+1)*float64(v+1)), 1))
	})
	scorer, rng := m.Scorer(), random.For(1, random.Samples, 0)
	for b.Loop() {
		scorer.SampleOverlap(nil, &rng)
	}
}
