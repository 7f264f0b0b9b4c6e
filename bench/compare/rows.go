package main

import (
	"github.com/graphspace/graphspace/bench/calibration"
	"github.com/graphspace/graphspace/bench/internal/rig"
	"github.com/graphspace/graphspace/bench/workload"
	"github.com/graphspace/graphspace/internal/random"
	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/graphio"
	"github.com/graphspace/graphspace/pkg/measure"
	"github.com/graphspace/graphspace/pkg/model"
	"github.com/graphspace/graphspace/pkg/model/counts"
)

var sizes = []int{1e3, 1e5, 1e6, 1e7}

// row is one piece of work, timed on one thread against the peers that can do it.
type row struct {
	name    string
	work    string // its name in peers.py
	peers   []string
	input   input
	prepare func(m int, file string) (run func())
	repeats int       // the units of work in a run, if more than one
	targets []float64 // by size; 0 or absent skips the size
}

var (
	erPeers  = []string{"numpy", "graph-tool", "networkit"}
	sbmPeers = []string{"numpy", "graph-tool"}
)

var rows = []row{
	{"Configuration: draw and score", "configuration", []string{"numpy", "graph-tool", "igraph"}, skewed, score("configuration", skewed), 0, []float64{8, 15, 15, 15}},
	{"ER: one sample's EDEV", "er", erPeers, planted, score("er", planted), 0, []float64{8, 8, 1000, 1000}},
	{"SBM: one sample's EDEV", "sbm", sbmPeers, planted, score("sbm", planted), 0, []float64{8, 8, 1000, 1000}},
	{"ER: a whole graph", "er", erPeers, planted, sample("er", planted), 0, []float64{5, 5, 5, 5}},
	{"SBM: a whole graph", "sbm", sbmPeers, planted, sample("sbm", planted), 0, []float64{5, 5, 5, 5}},
	{"Curveball: one global trade", "curveball", []string{"networkit"}, simple, sample("configuration", simple), counts.CurveballRounds, []float64{0, 4, 4}},
	{"Transitivity", "transitivity", []string{"igraph"}, simple, transitivity, 0, []float64{2, 2, 2}},
	{"Read an edge list", "read", []string{"networkit", "igraph"}, skewed, read, 0, []float64{0, 3, 3, 3}},
	reading("text ids", "ncol", "igraph"),
	reading("CSV", "csv", "networkx"),
	reading("Matrix Market", "mtx", "networkx"),
	reading("Pajek", "net", "igraph"),
	reading("GML", "gml", "igraph"),
	reading("GraphML", "graphml", "networkx"),
	reading("GEXF", "gexf", "networkx"),
}

func reading(name, extension string, peers ...string) row {
	in := skewed
	in.extension = extension
	return row{"Read " + name, "read", peers, in, read, 0, []float64{0, 1}}
}

func fit(name string, in input, m int) model.Model {
	return rig.Must(model.New(rig.Must(calibration.Counted(name, in.graph(m), workload.Blocks(m)))))
}

// draws gives each call the next sample's stream, as a test does.
func draws(draw func(*random.Stream)) func() {
	var rng random.Stream
	i := 0
	return func() {
		i++
		rng = random.For(1, random.Samples, i)
		draw(&rng)
	}
}

func score(name string, in input) func(int, string) func() {
	return func(m int, _ string) func() {
		scorer := fit(name, in, m).(model.Solved).Scorer()
		return draws(func(rng *random.Stream) { scorer.SampleOverlap(nil, rng) })
	}
}

func sample(name string, in input) func(int, string) func() {
	return func(m int, _ string) func() {
		sampler, g := fit(name, in, m).Sampler(), new(graph.Graph)
		return draws(func(rng *random.Stream) { sampler.Sample(g, rng) })
	}
}

func transitivity(m int, _ string) func() {
	g, view := simple.graph(m), measure.NewView(nil)
	statistic, _ := measure.Lookup("transitivity")
	return func() {
		view.Reset(g)
		statistic.Of(view)
	}
}

func read(_ int, file string) func() {
	return func() { rig.Must(graphio.ReadFile(file, graphio.Options{Directed: graphio.Yes, Multi: graphio.Yes})) }
}
