package calibration

import (
	"strings"
	"testing"

	"github.com/graphspace/graphspace/pkg/gof"
	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/model"
	"github.com/graphspace/graphspace/pkg/shard"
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
	for _, family := range model.Counting() {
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

// Under their best blocks alone, most of these graphs are rejected.
func TestFaintBlocksHoldTheLevel(t *testing.T) {
	if testing.Short() {
		t.Skip("too slow for a short run")
	}
	var all PValues
	for _, c := range shapeCases() {
		if c.Trials = 8; c.True && c.Options.Model == "sbm" && strings.Contains(c.Name, "faint") {
			p, _, err := c.Run(t.Context())
			if err != nil {
				t.Fatal(err)
			}
			all = append(all, p...)
		}
	}
	if checkLevel(t, all, 0.05); len(all) != 40 {
		t.Errorf("%d graphs were tested, want 40", len(all))
	}
}
