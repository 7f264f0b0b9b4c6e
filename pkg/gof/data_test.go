package gof_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/graphspace/graphspace/pkg/gof"
	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/graphio"
)

// dataDir holds public networks that may not be redistributed. Tests skip without it.
const dataDir = "../../../shared/data"

func published(t *testing.T, name string, opts graphio.Options) *graph.Network {
	t.Helper()
	if _, err := os.Stat(dataDir); err != nil {
		t.Skip("the published networks are not here")
	}
	return must(graphio.ReadFile(filepath.Join(dataDir, name), opts))
}

// The values were computed with SciPy.
func TestExactEDEVOfPublishedNetworks(t *testing.T) {
	for file, models := range map[string]map[string]float64{
		"NY_commuting_flows_2011.csv": {"er": 0.923588021, "configuration": 0.715892403},
		"celegansneural.gml":          {"er": 0.973975232, "configuration": 0.857408314},
		"email-Eu-core.txt":           {"er": 0.975000585, "configuration": 0.870005747, "sbm": 0.883592712},
	} {
		for name, want := range models {
			reading, opts := graphio.Options{Multi: graphio.Yes, Loops: graphio.Yes}, gof.Options{Model: name}
			if name == "sbm" {
				reading.Blocks = filepath.Join(dataDir, "email-Eu-core-department-labels.txt")
			}
			net := published(t, file, reading)
			if name == "sbm" {
				opts.Blocks = must(net.Blocks(graphio.BlocksAttribute))
			}
			near(t, file+" under "+name, must(gof.EDEV(t.Context(), net, opts)).EDEV, want, 1e-9)
		}
	}
}

// The null values are those of 999 graphs rewired by igraph.
func TestDegreesDoNotExplainTransitivity(t *testing.T) {
	for file, want := range map[string][3]float64{
		"football.gml": {0.4072, 0.0793, 0.0054}, "dolphins.gml": {0.3088, 0.1117, 0.0163}, "polbooks.gml": {0.3484, 0.1323, 0.0086},
	} {
		r := must(gof.Test(t.Context(), published(t, file, graphio.Options{}), gof.Options{Model: "configuration", Seed: 1}))
		s := statistic(t, r, "transitivity")
		if r.Verdict != gof.Rejected || s.AdjustedPValue != 0.001 || len(r.Warnings) > 0 {
			t.Errorf("%s: verdict %d, p = %g for transitivity, warnings %v", file, r.Verdict, s.AdjustedPValue, r.Warnings)
		}
		near(t, file+": observed", s.Observed, want[0], 5e-5)
		near(t, file+": null mean", s.NullMean, want[1], want[2]*0.18) // four standard errors of the difference
		near(t, file+": null s.d.", s.NullSD, want[2], want[2]*0.14)
	}
}

// The values are igraph's.
func TestStatisticsOfPublishedNetworks(t *testing.T) {
	undirected := []string{"transitivity", "clustering", "clustering-zero", "triangles", "assortativity", "components", "largest-component", "mean-distance"}
	directed := []string{"reciprocity", "assortativity", "strong-components", "mean-distance"}
	for _, c := range []struct {
		file string
		want []float64
	}{
		{"karate.gml", []float64{0.255682, 0.587931, 0.570638, 45, -0.475613, 1, 34, 2.408200}},
		{"football.gml", []float64{0.407240, 0.403216, 0.403216, 810, 0.162442, 1, 115, 2.508162}},
		{"netscience.gml", []float64{0.693441, 0.878206, 0.637791, 3764, 0.461622, 396, 379, 5.823240}},
		{"email-Eu-core.txt", []float64{0.267392, 0.450451, 0.399355, 105461, -0.025743, 20, 986, 2.586934}},
		{"CA-GrQc.txt", []float64{0.629842, 0.686536, 0.529636, 48260, 0.659325, 355, 4158, 6.048515}},
		{"celegansneural.gml", []float64{0.168017, -0.232716, 57, 3.991884}},
		{"email-Eu-core.txt", []float64{0.711220, -0.013708, 203, 2.652819}},
	} {
		reading, names := graphio.Options{Directed: graphio.No, Multi: graphio.No}, undirected
		if len(c.want) == len(directed) {
			reading, names = graphio.Options{}, directed
		}
		for i, s := range must(gof.Describe(t.Context(), published(t, c.file, reading), 0, gof.Options{Statistics: names})).Statistics {
			near(t, c.file+": "+s.Name, s.Observed, c.want[i], 1e-6)
		}
	}
}
