package ergm_test

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/graphspace/graphspace/internal/ensemble"
	"github.com/graphspace/graphspace/pkg/graphio"
	"github.com/graphspace/graphspace/pkg/model/ergm"
)

// dataDir holds public networks that may not be redistributed.
const dataDir = "../../../../shared/data"

// The estimates are those of ergm 4.12.0, but for samplike's, which have a closed form.
func TestPublishedFits(t *testing.T) {
	if _, err := os.Stat(dataDir); err != nil || testing.Short() {
		t.Skip("the published networks are not here, or the run is short")
	}
	const homophily = `edges + nodematch("Grade") + nodematch("Sex")`
	for _, c := range []struct {
		network, terms string
		exact          bool
		want           [][2]float64 // with standard errors; nil if the model is degenerate
	}{
		{"flomarriage", `edges + nodecov("wealth")`, true, [][2]float64{{-2.594929, 0.536056}, {0.010546, 0.004674}}},
		{"samplike", "edges + mutual", true, [][2]float64{{-1.760011, 0.204946}, {2.319627, 0.414086}}},
		{"faux_mesa_high", homophily, true, [][2]float64{{-6.402838, 0.185869}, {2.832717, 0.177410}, {0.640293, 0.149363}}},
		{"flomarriage", "edges + triangle", false, [][2]float64{{-1.691348, 0.321912}, {0.180800, 0.556713}}},
		{
			"faux_mesa_high", homophily + " + gwesp(0.25, fixed = TRUE)", false,
			[][2]float64{{-6.606038, 0.174979}, {1.998079, 0.168167}, {0.543322, 0.125396}, {1.462108, 0.107122}},
		},
		{"faux_mesa_high", "edges + triangle", false, nil},
	} {
		net, err := graphio.ReadFile(filepath.Join(dataDir, c.network+"_edges.csv"), graphio.Options{Nodes: filepath.Join(dataDir, c.network+"_nodes.csv")})
		if err != nil {
			t.Fatal(err)
		}
		fitted, err := ergm.Families[0].Fit(t.Context(), ensemble.Task{Network: net, Options: ensemble.Options{Terms: c.terms}, Seed: 1, Threads: 1})
		if (c.want == nil) != (err != nil) || err != nil && !strings.Contains(err.Error(), "degenerate") {
			t.Fatalf("%s ~ %s: the error is %v", c.network, c.terms, err)
		}
		for k, want := range c.want {
			p, tolerance := fitted.Parameters()[k], want[1]/4
			if c.exact {
				tolerance = 1e-6
			}
			if math.Abs(p.Value-want[0]) > tolerance || math.Abs(p.StandardError-want[1]) > tolerance {
				t.Errorf("%s ~ %s: got %v, want %v", c.network, c.terms, p, want)
			}
		}
	}
}
