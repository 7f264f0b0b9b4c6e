package ergm

import (
	"maps"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/graphspace/graphspace/internal/ensemble"
	"github.com/graphspace/graphspace/internal/random"
	"github.com/graphspace/graphspace/internal/stattest"
	"github.com/graphspace/graphspace/pkg/graph"
)

func series(nodes int, directed bool, snapshots ...string) *graph.Network {
	var ties []graph.Pair
	for t, text := range snapshots {
		for _, tie := range tiesOf(tiny(nodes, directed, text).Graph) {
			ties = append(ties, tie+graph.PairOf(uint32(t*nodes), uint32(t*nodes)))
		}
	}
	return &graph.Network{
		Graph: build(nodes*len(snapshots), directed, ties), Attributes: attributes(nodes),
		Timeline: &graph.Timeline{Snapshots: len(snapshots), Window: 1},
	}
}

func writtenSeparable(net *graph.Network, terms string, formation, persistence []float64) *separable {
	return &separable{
		formula:   newFormula(must(classify(net, terms)).design),
		Formation: coefficients{Coefficients: formation}, Persistence: coefficients{Coefficients: persistence},
	}
}

func TestAStepFollowsTheLaw(t *testing.T) {
	for _, c := range []struct {
		net   *graph.Network
		terms string
		draws int
	}{
		{series(4, false, "01 12 02", ""), "edges + nodematch(g)", 10_000},
		{series(3, true, "01 10 12", ""), "edges + mutual", 10_000},
		{series(4, false, "01 12 02 23", ""), "edges + triangle", 1500},
		{series(3, true, "01 10 12 02", ""), "edges + gwesp(0.5)", 1500},
	} {
		t.Run(c.terms, func(t *testing.T) {
			if testing.Short() {
				c.draws /= 10
			}
			formation, persistence := []float64{-1, 1.2}, []float64{0.3, 0.9}
			w, m := enumerate(c.net, c.terms), must(writtenSeparable(c.net, c.terms, formation, persistence).Build(ensemble.FrameOf(c.net)))
			before, law := w.number(c.net.Graph.Snapshot(0, 2)), make(map[int]float64)
			for union, p := range w.law(formation, before, -1) {
				for intersection, q := range w.law(persistence, 0, before) {
					law[union&^before|intersection] = p * q
				}
			}
			sampler := m.(ensemble.Markov).From(c.net.Graph)
			checkStepEntropy(t, sampler.(*history), law)
			var g graph.Graph
			stattest.Follows(t, law, c.draws, func(i int) int {
				rng := random.For(1, random.Samples, i)
				sampler.Sample(&g, &rng)
				if w.number(g.Snapshot(0, 2)) != before {
					t.Fatal("the first snapshot changed")
				}
				return w.number(g.Snapshot(1, 2))
			})
		})
	}
}

func checkStepEntropy(t *testing.T, h *history, law map[int]float64) {
	t.Helper()
	want, rng := stat.Entropy(slices.Collect(maps.Values(law))), random.For(1, random.Diagnosis, 0)
	h.ties = slices.Clone(h.first)
	h.before.load(h.ties)
	if h.chain == nil {
		near(t, "the entropy of a step", h.model.direct.Entropy()+h.entropyOfTies(), want, 1e-10)
	} else if !testing.Short() {
		estimates := make([]float64, 16)
		for i := range estimates {
			estimates[i] = h.entropyOfPhases(t.Context(), &rng)
		}
		got, spread := stat.MeanStdDev(estimates, nil)
		near(t, "the entropy of a step", got, want, min(spread, 0.25)) // four standard errors
	}
}

// Where ties form and persist with the same odds, the snapshots are independent.
func TestEntropyOfAHistory(t *testing.T) {
	net := series(12, false, "", "", "", "")
	want := 3 * 66 * stat.Entropy([]float64{0.2, 0.8})
	for terms, theta := range map[string][]float64{"edges": {math.Log(0.25)}, "edges + triangle": {math.Log(0.25), 0}} {
		if testing.Short() && len(theta) > 1 {
			continue
		}
		m := must(writtenSeparable(net, terms, theta, theta).Build(ensemble.FrameOf(net)))
		got, se, err := m.(ensemble.Entropic).EstimateEntropy(t.Context(), 1)
		near(t, terms, got, want, 5*se+1e-9)
		if err != nil || se > 0.02*want {
			t.Errorf("%s: the entropy has the error %v and the standard error %g", terms, err, se)
		}
	}
}

func TestTemporalFitFindsTheEnumeratedMaximum(t *testing.T) {
	undirected := series(5, false, "", "01 12 02 34", "01 12 02 23", "", "01 12 13 23 04", "12 13 23 02 34", "02 34 03 14")
	directed := series(3, true, "01 10 12", "01 10 20", "01 20 02 12", "02 12 21", "12 21 01 10", "20 12", "20")
	for _, c := range []struct {
		net       *graph.Network
		terms     string
		tolerance float64
	}{
		{undirected, "edges + nodematch(k) + absdiff(x)", 1e-6},
		{directed, "edges + mutual + nodeicov(x)", 1e-6},
		{undirected, "edges + triangle", 0.15},
	} {
		t.Run(c.terms, func(t *testing.T) {
			if testing.Short() && c.tolerance > 0.1 {
				t.Skip("the race detector is slow")
			}
			e, w := must(fitSeparable(t.Context(), task(c.net, c.terms, 1))).(*separable), enumerate(c.net, c.terms)
			formation, persistence, before := newDerivatives(len(e.Names)), newDerivatives(len(e.Names)), 0
			for i := range c.net.Timeline.Snapshots {
				now := w.number(c.net.Graph.Snapshot(i, c.net.Timeline.Snapshots))
				if now != 0 && before != 0 {
					w.score(w.law(e.Formation.Coefficients, before, -1), before|now, formation)
					w.score(w.law(e.Persistence.Coefficients, 0, before), before&now, persistence)
				}
				if now != 0 {
					before = now
				}
			}
			agrees(t, e.Formation, formation, c.tolerance)
			agrees(t, e.Persistence, persistence, c.tolerance)
			sample := draw(must(e.Build(ensemble.FrameOf(c.net))))
			for _, empty := range e.Empty {
				near(t, "the ties of an unobserved snapshot", float64(sample.Snapshot(empty, c.net.Timeline.Snapshots).Pairs()), 0, 0)
			}
		})
	}
}

func TestTemporalFitRecoversItsCoefficients(t *testing.T) {
	for i, terms := range []string{"edges + mutual + nodematch(g)", "edges + gwesp(0.25) + nodematch(g)"} {
		if testing.Short() && i > 0 {
			break
		}
		net := series(60, i == 0, make([]string, 12)...)
		truth := writtenSeparable(net, terms, []float64{-4.8, 0.7, 0.8}, []float64{0.2, 0.4, 0.5})
		net.Graph = draw(must(truth.Build(ensemble.FrameOf(net))))
		job := task(net, terms, 1)
		job.Parent = truth
		want := truth.Parameters()
		for k, p := range must(fitSeparable(t.Context(), job)).Parameters() {
			near(t, p.Name, p.Value, want[k].Value, 3.5*p.StandardError)
			if p.StandardError > 0.4 {
				t.Errorf("%s has the standard error %g", p.Name, p.StandardError)
			}
		}
	}
}

func TestTemporalDefaultsAndRefusals(t *testing.T) {
	e := must(fitSeparable(t.Context(), task(series(4, true, "01 12", "01 23", "23 30"), "", 1))).(*separable)
	if !slices.Equal(e.Names, []string{"edges"}) {
		t.Errorf("without mutual pairs the default terms are %v", e.Names)
	}
	_, err := fitSeparable(t.Context(), task(series(4, false, "01", "12", "23"), "", 1))
	refused(t, err, "no finite estimate for persistence")
	_, err = fitSeparable(t.Context(), task(series(4, false, "", "12", ""), "", 1))
	refused(t, err, "two snapshots with edges")
	e.Empty = []int{1, 1}
	refused(t, e.Check(ensemble.FrameOf(series(4, true, "", "", "", ""))), "empty_snapshots")
}
