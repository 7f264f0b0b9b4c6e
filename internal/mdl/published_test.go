package mdl

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/graphio"
)

// dataDir holds public networks that may not be redistributed. Tests skip without it.
const dataDir = "../../../shared/data"

var (
	asListed   = graphio.Options{Multi: graphio.Yes}
	unweighted = graphio.Options{Multi: graphio.No}
	simplified = graphio.Options{Directed: graphio.No, Multi: graphio.No, Loops: graphio.No}
)

func published(t testing.TB, name string, opts graphio.Options) *graph.Network {
	t.Helper()
	if _, err := os.Stat(dataDir); err != nil {
		t.Skip("the published networks are not here")
	}
	net, err := graphio.ReadFile(filepath.Join(dataDir, name), opts)
	if err != nil {
		t.Fatal(err)
	}
	return net
}

// The figures are graph-tool 2.98's. With no attribute there is one block.
func TestLengthsOfPublishedNetworks(t *testing.T) {
	for _, c := range []struct {
		file             string
		opts             graphio.Options
		attribute        string
		plain, corrected float64
	}{
		{"football.gml", simplified, "value", 1805.463515, 1857.529598},
		{"football.gml", asListed, "value", 1809.171466, 1865.571194},
		{"polbooks.gml", asListed, "value", 1458.648855, 1422.013144},
		{"email-Eu-core.txt", graphio.Options{Blocks: dataDir + "/email-Eu-core-department-labels.txt"}, graphio.BlocksAttribute, 100196.971448, 79848.791363},
		{"karate.gml", asListed, "", 234.651472, 222.890131},
		{"football.gml", simplified, "", 2071.546537, 2035.499822},
		{"football.gml", asListed, "", 2080.751266, 2049.928410},
		{"polbooks.gml", asListed, "", 1555.536643, 1513.651536},
		{"dolphins.gml", asListed, "", 555.935784, 567.920187},
		{"lesmis.gml", unweighted, "", 878.766738, 787.613926},
		{"email-Eu-core.txt", asListed, "", 119577.856829, 94119.678617},
		{"email-Eu-core.txt", simplified, "", 71453.862794, 56605.537439},
	} {
		net := published(t, c.file, c.opts)
		blocks := make([]uint32, net.Nodes())
		if c.attribute != "" {
			blocks, _ = net.Blocks(c.attribute)
		}
		if a, b := Length(net.Graph, blocks, false), Length(net.Graph, blocks, true); math.Abs(a-c.plain) > 1e-6 || math.Abs(b-c.corrected) > 1e-6 {
			t.Errorf("%s by %q: got %.6f and %.6f, want %.6f and %.6f", c.file, c.attribute, a, b, c.plain, c.corrected)
		}
	}
}

// celegans counts each row of the file once, whatever its weight.
func celegans(t *testing.T) *graph.Graph {
	text, err := os.ReadFile(dataDir + "/celegansneural.gml")
	if err != nil {
		t.Skip("the published networks are not here")
	}
	net, err := graphio.Read(strings.NewReader(strings.ReplaceAll(string(text), "value", "unused")), "celegans.gml", asListed)
	if err != nil {
		t.Fatal(err)
	}
	if a, b := Length(net.Graph, make([]uint32, 297), false), Length(net.Graph, make([]uint32, 297), true); math.Abs(a-10912.646379) > 1e-6 || math.Abs(b-9842.349328) > 1e-6 {
		t.Errorf("as one block, celegans has lengths %.6f and %.6f", a, b)
	}
	return net.Graph
}

// The figures are the best of five runs of graph-tool 2.98.
func TestSearchMatchesGraphTool(t *testing.T) {
	if testing.Short() {
		t.Skip("it searches many graphs")
	}
	read := func(name string, opts graphio.Options) *graph.Graph { return published(t, name, opts).Graph }
	for _, c := range []struct {
		g    *graph.Graph
		want [2]float64
	}{
		{read("karate.gml", asListed), [2]float64{215.330, 222.890}},
		{read("football.gml", simplified), [2]float64{1738.869, 1787.363}},
		{read("football.gml", asListed), [2]float64{1742.633, 1795.385}},
		{read("polbooks.gml", asListed), [2]float64{1325.582, 1343.886}},
		{read("dolphins.gml", asListed), [2]float64{529.608, 544.527}},
		{read("lesmis.gml", unweighted), [2]float64{691.833, 701.132}},
		{read("netscience.gml", unweighted), [2]float64{15104.9, 14880.9}},
		{celegans(t), [2]float64{8753.334, 8684.686}},
		{read("email-Eu-core.txt", asListed), [2]float64{77327.405, 74422.855}},
		{read("email-Eu-core.txt", simplified), [2]float64{47787.993, 46372.627}},
	} {
		for corrected, want := range c.want {
			for seed := range uint64(min(1+8000/c.g.Pairs(), 10)) {
				blocks := search(t, Problem{Graph: c.g, DegreeCorrected: corrected == 1, Seed: seed})
				if got := Length(c.g, blocks, corrected == 1); got > 1.002*want {
					t.Errorf("%d edges, seed %d: got %.3f, want %.3f", c.g.Edges(), seed, got, want)
				}
			}
		}
	}
}
