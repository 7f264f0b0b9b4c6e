package calibration

import (
	"slices"
	"testing"

	"github.com/graphspace/graphspace/internal/shard"
	"github.com/graphspace/graphspace/pkg/gof"
	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/model/counts"
)

func run(t *testing.T, s Study) PValues {
	t.Helper()
	if testing.Short() {
		t.Skip("too slow for a short run")
	}
	p, err := s.Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func checkLevel(t *testing.T, p PValues, alphas ...float64) {
	t.Helper()
	for _, alpha := range alphas {
		if p.Excess(alpha) < 1e-4 {
			t.Errorf("%d of %d true graphs were rejected at %g", p.Rejected(alpha), len(p), alpha)
		}
	}
}

func TestEDEVHoldsItsLevel(t *testing.T) {
	for _, name := range []string{"er", "configuration", "sbm"} {
		for _, method := range []shard.Method{shard.Exact, shard.MonteCarlo} {
			p := run(t, Study{name, graph.Space{Directed: true, Multi: true, Loops: true}, 2000,
				gof.Options{Model: name, Statistics: []string{"edev"}, Samples: 99, Method: method, References: 10}})
			checkLevel(t, p, 0.01, 0.05, 0.5)
			// Ties, which ER's few possible values make common, can only lower the rate.
			if rejected := p.Rejected(0.05); rejected < 60 {
				t.Errorf("%s: only %d of 2000 were rejected at 0.05, so the test has lost power", name, rejected)
			}
		}
	}
}

func TestEveryModelHoldsItsLevelInEverySpace(t *testing.T) {
	var all PValues
	for _, family := range counts.Families {
		for _, space := range graph.Spaces() {
			t.Run(family.Name+"/"+space.String(), func(t *testing.T) {
				p := run(t, Study{family.Name, space, 150, gof.Options{Model: family.Name, Samples: 19, Alpha: 0.05, References: 5}})
				checkLevel(t, p, 0.05, 0.5)
				all = append(all, p...)
			})
		}
	}
	checkLevel(t, all, 0.05, 0.5)
}

func TestWrongModelsAreRejectedInEverySpace(t *testing.T) {
	for _, space := range graph.Spaces() {
		for _, c := range [][2]string{{"configuration", "er"}, {"dcsbm", "sbm"}} {
			if p := run(t, Study{c[0], space, 20, gof.Options{Model: c[1], Samples: 99}}); p.Rejected(0.01) < 18 {
				t.Errorf("%v: %s was rejected for only %d of 20 %s graphs", space, c[1], p.Rejected(0.01), c[0])
			}
		}
	}
}

// pooled runs so many trials of each named case.
func pooled(t *testing.T, trials int, names ...string) (all PValues) {
	t.Helper()
	if testing.Short() {
		t.Skip("too slow for a short run")
	}
	cases := Cases()
	for _, name := range names {
		at := slices.IndexFunc(cases, func(c Case) bool { return c.Name == name })
		if at < 0 {
			t.Fatalf("there is no case %q", name)
		}
		c := cases[at]
		c.Trials, c.Options.Alpha, c.Options.References = trials, 0.05, 10
		if c.Options.Samples == 0 {
			c.Options.Samples = 99
		}
		p, _, err := c.Run(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, p...)
	}
	return all
}

// Too few rejections fail this, as too many do.
func TestFittedModelsAreCalibrated(t *testing.T) {
	for kind, c := range map[string]struct {
		trials int
		names  []string
	}{
		"regression":  {200, []string{"ergm/edges + mutual + nodeofactor(group), 40 nodes, directed", "gravity/masses, light, 50 nodes"}},
		"strengths":   {150, []string{"gravity/power, light, 50 nodes"}},
		"blocks":      {150, []string{"sbm, inferred blocks, simple", "shape/saturated stars, sbm"}},
		"faint":       {30, []string{"shape/faint degrees, sbm", "shape/faint and small, dcsbm"}},
		"bare inputs": {100, []string{"bare/er, 500 nodes, 200 edges", "bare/waxman"}},
	} {
		t.Run(kind, func(t *testing.T) {
			p := pooled(t, c.trials, c.names...)
			if !(Case{Options: gof.Options{Samples: 19}}).Calibrated(p, 1e-3) {
				t.Errorf("of %d true graphs, %d, %d and %d were rejected at 0.05, 0.2 and 0.5", len(p), p.Rejected(0.05), p.Rejected(0.2), p.Rejected(0.5))
			}
		})
	}
}

// Each share is a target. A count fails if it is unlikely at that share.
func TestFittedModelsKeepTheirPower(t *testing.T) {
	for name, share := range map[string]float64{
		"ba → dcsbm": 0.9, "configuration → sbm, five statistics": 0.75, "ergm → sbm, five statistics": 0.75,
		"ergm/edges + gwesp(0.25) + nodecov(trait), 80 nodes, tested as edges + gwesp(0.25), three statistics": 0.57,
		"gravity, with 5% of the edges returned, 200 nodes":                                                    0.9,
	} {
		if p := pooled(t, 30, name); p.Shortfall(share, 0.05) < 0.01 {
			t.Errorf("%s: only %d of %d were rejected", name, p.Rejected(0.05), len(p))
		}
	}
}
