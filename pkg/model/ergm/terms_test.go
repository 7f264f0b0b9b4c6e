package ergm

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/graphspace/graphspace/internal/random"
	"github.com/graphspace/graphspace/pkg/graph"
)

const (
	undirectedTerms = `edges + triangle + kstar(1:3) + gwesp(0.25, fixed=TRUE) + gwesp(0) + gwdegree(decay = 0.7, T) + isolates + degree(c(0, 1:2)) +
		nodematch("g") + nodematch(g, diff=TRUE) + nodefactor('k') + nodecov(~x) + absdiff(X) + absdiff("x", pow=2)`
	directedTerms = `~ edges + mutual + triangle + ttriple + ctriple + istar(2:3) + ostar(2) + gwesp(0.25) + gwidegree(0.7) + gwodegree(1) + isolates +
		idegree(1) + odegree(2) + nodematch(g) + nodefactor(k) + nodeifactor(g) + nodeofactor(g) + nodecov(x) + nodeicov(x) + nodeocov(x) + absdiff(x)`
)

// The names and values are those of summary() in ergm 4.12.0.
func TestStatisticsAreStatnets(t *testing.T) {
	for _, c := range []struct {
		net          *graph.Network
		terms, names string
		values       []float64
	}{
		{
			tiny(8, false, "01 12 02 23 03 13 04 14 24 45 56"), undirectedTerms,
			`edges triangle kstar1 kstar2 kstar3 gwesp.fixed.0.25 gwesp.fixed.0 gwdeg.fixed.0.7 isolates degree0 degree1 degree2
			nodematch.g nodematch.g.a nodematch.g.b nodematch.g.c nodefactor.k.9 nodefactor.k.10 nodecov.x absdiff.x absdiff2.x`,
			[]float64{11, 7, 22, 28, 17, 11.1375802330668, 9, 11.7979341678359, 1, 1, 1, 1, 2, 1, 1, 0, 8, 8, 37.5, 32.5, 123.625},
		},
		{
			tiny(8, true, "01 10 12 02 23 30 03 31 40 41 42 24 54 13 65"), directedTerms,
			`edges mutual triangle ttriple ctriple istar2 istar3 ostar2 gwesp.OTP.fixed.0.25 gwideg.fixed.0.7 gwodeg.fixed.1 isolates idegree1 odegree2
			nodematch.g nodefactor.k.9 nodefactor.k.10 nodeifactor.g.b nodeifactor.g.c nodeofactor.g.b nodeofactor.g.c nodecov.x nodeicov.x nodeocov.x absdiff.x`,
			[]float64{15, 4, 20, 14, 6, 13, 4, 11, 11.6635976507858, 9.5307789064781, 11.359331996824, 1, 1, 2, 2, 11, 12, 7, 3, 6, 3, 43.5, 17.75, 25.75, 40.5},
		},
	} {
		d := must(classify(c.net, c.terms)).design
		if !slices.Equal(d.names(), strings.Fields(c.names)) {
			t.Fatalf("the names are %v", d.names())
		}
		for k, x := range statisticsOf(d, tiesOf(c.net.Graph)) {
			near(t, d.statistics[k].name, x, c.values[k], 1e-11)
		}
	}
}

// Whatever ties come and go, the changes add up to the statistics of the graph that is left.
func TestChangesAddUp(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		net, terms := tiny(rapid.IntRange(3, 12).Draw(r, "nodes"), false, ""), undirectedTerms
		if rapid.Bool().Draw(r, "directed") {
			net.Graph.Space.Directed, terms = true, directedTerms
		}
		nodes := must(classify(net, terms))
		theta := make([]float64, len(nodes.statistics))
		theta[0] = rapid.Float64Range(-2, 2).Draw(r, "edges")
		c, rng := newChain(newProposal(nodes, theta, nodes.evenMix()), theta), random.For(rapid.Uint64().Draw(r, "seed"), random.Samples, 0)
		c.deviation = statisticsOf(nodes.design, nil)
		c.run(300, &rng)
		for k, x := range statisticsOf(nodes.design, tiesOf(build(nodes.nodes, nodes.directed, c.net.appendTies(nil, 0)))) {
			near(t, nodes.statistics[k].name, c.deviation[k], x, 1e-8)
		}
	})
}

func refused(t *testing.T, err error, want string) {
	t.Helper()
	if !errors.Is(err, graph.ErrInvalid) || !strings.Contains(err.Error(), want) {
		t.Errorf("got the error %v, want bad input that says %q", err, want)
	}
}

func TestBadTerms(t *testing.T) {
	for terms, want := range map[string]string{
		" ":                        "needs its terms",
		"edges +":                  "join them with +",
		"edges triangle":           "unknown term",
		"gwesp(0.25":               "without its partner",
		"kstar(2)(3)":              "join terms with +",
		"edges + edges":            "edges twice",
		"edges(2)":                 "takes no arguments",
		"gwesp":                    "decay is missing",
		"gwesp(-1)":                "from 0 to 30",
		"gwesp(NaN)":               "from 0 to 30",
		"gwesp(0.5, fixed=FALSE)":  "fixed=TRUE",
		"gwesp(0.5, cutoff=30)":    "takes only decay and fixed",
		"kstar(2.5)":               "whole numbers",
		"kstar(3:2)":               "smaller end first",
		"degree(0:9999999)":        "over the limit of 200",
		"mutual":                   "is for directed graphs",
		"nodematch(age)":           `no attribute "age"`,
		"nodematch(g, diff=maybe)": "TRUE or FALSE",
		"nodecov(g)":               "must be a number",
	} {
		_, err := needs(tiny(8, false, "01"), terms)
		refused(t, err, want)
	}
	_, err := needs(tiny(8, true, "01"), "kstar(2)")
	refused(t, err, "istar or ostar")
}

func TestAnyFormulaIsReadOrRefused(t *testing.T) {
	words := append(strings.Fields(`( ) + , = " ' : c( ~ 0 2 -1 0.5 TRUE g x diff decay`), strings.Split(termNames(), ", ")...)
	rapid.Check(t, func(r *rapid.T) {
		terms := strings.Join(rapid.SliceOfN(rapid.SampledFrom(words), 1, 8).Draw(r, "terms"), "")
		if _, err := needs(tiny(4, rapid.Bool().Draw(r, "directed"), "01"), terms); err != nil {
			refused(t, err, "")
		}
	})
}
