//go:build unix

package main

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/graphspace/graphspace/bench/internal/rig"
	"github.com/graphspace/graphspace/bench/workload"
	"github.com/graphspace/graphspace/internal/random"
	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/graphio"
)

// input is a published network if it has a file, and else a graph of planted blocks.
type input struct {
	name, file string
	reading    graphio.Options
	rows       bool // count each row of a GML file once, whatever its weight

	edges, blocks int
	within        float64 // the share of edges that are kept within a block
}

var (
	asListed   = graphio.Options{Multi: graphio.Yes}
	unweighted = graphio.Options{Multi: graphio.No}
	simplified = graphio.Options{Directed: graphio.No, Multi: graphio.No, Loops: graphio.No}
)

var inputs = []input{
	{name: "karate", file: "karate.gml"},
	{name: "football, simplified", file: "football.gml", reading: simplified},
	{name: "football", file: "football.gml", reading: asListed},
	{name: "polbooks", file: "polbooks.gml"},
	{name: "dolphins", file: "dolphins.gml"},
	{name: "lesmis", file: "lesmis.gml", reading: unweighted},
	{name: "lesmis, weighted", file: "lesmis.gml"},
	{name: "celegans", file: "celegansneural.gml", reading: asListed, rows: true},
	{name: "celegans, weighted", file: "celegansneural.gml"},
	{name: "email-Eu-core", file: "email-Eu-core.txt"},
	{name: "email-Eu-core, simplified", file: "email-Eu-core.txt", reading: simplified},
	{name: "crime, bipartite", file: "out.moreno_crime_crime"},
	{name: "netscience", file: "netscience.gml", reading: unweighted},
	{name: "CA-GrQc", file: "CA-GrQc.txt", reading: simplified},
	{name: "New York flows", file: "NY_commuting_flows_2011.csv"},
	{name: "10 planted blocks", edges: 2e4, blocks: 10, within: 0.5},
	{name: "10 weak blocks", edges: 2e4, blocks: 10, within: 0.3},
	{name: "50 planted blocks", edges: 1e6, blocks: 50, within: 0.5},
	{name: "no blocks", edges: 1e6, blocks: 1},
	{name: "50 planted blocks", edges: 1e7, blocks: 50, within: 0.5},
}

// load returns the network, and its true blocks if it has any.
func (in input) load() (*graph.Network, []uint32, error) {
	if in.file == "" {
		net, truth := in.plant()
		return net, truth, nil
	}
	path := filepath.Join(*rig.Data, in.file)
	if !in.rows {
		net, err := graphio.ReadFile(path, in.reading)
		return net, nil, err
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, nil, err
	}
	net, err := graphio.Read(strings.NewReader(strings.ReplaceAll(string(text), "value", "unused")), in.file, in.reading)
	return net, nil, err
}

// plant draws a simple graph with ten edges for each node, less a few loops and repeats.
func (in input) plant() (*graph.Network, []uint32) {
	rng, truth := random.For(1, random.Output, 0), make([]uint32, in.edges/10)
	for u := range truth {
		truth[u] = uint32(u % in.blocks)
	}
	pairs := make([]graph.Pair, in.edges)
	for i := range pairs {
		u, v := uint32(rng.Below(uint64(len(truth)))), uint32(rng.Below(uint64(len(truth))))
		if rng.Float64() < in.within {
			v += truth[u] - truth[v]
		}
		pairs[i] = graph.PairOf(u, v)
	}
	return &graph.Network{Graph: workload.Graph(pairs, graph.Space{})}, truth
}
