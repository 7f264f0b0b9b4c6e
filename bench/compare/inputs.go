package main

import (
	"bufio"
	"fmt"

	"github.com/graphspace/graphspace/bench/internal/rig"
	"github.com/graphspace/graphspace/bench/workload"
	"github.com/graphspace/graphspace/pkg/graph"
)

// input is a kind of graph, and the format in which the peers get it.
type input struct {
	name      string
	pairs     func(m int) []graph.Pair
	space     graph.Space
	extension string
}

var (
	multigraph = graph.Space{Directed: true, Multi: true, Loops: true}
	skewed     = input{"skewed", workload.Skewed, multigraph, "txt"}
	planted    = input{"planted", workload.Planted, multigraph, "txt"}
	simple     = input{"simple", workload.Skewed, graph.Space{}, "txt"}
)

func (in input) graph(m int) *graph.Graph { return workload.Graph(in.pairs(m), in.space) }

// file writes the graph, once, with its rows in the order in which they were drawn.
func (in input) file(m int) string {
	return rig.File(fmt.Sprintf("%s-%d.%s", in.name, m, in.extension), func(w *bufio.Writer) {
		pairs := in.pairs(m)
		if !in.space.Multi {
			pairs = pairs[:0]
			for e := range in.graph(m).All() {
				pairs = append(pairs, graph.PairOf(e.From, e.To))
			}
		}
		workload.Write(w, in.extension, m/10, pairs)
	})
}

func blocksFile(m int) string {
	return rig.File(fmt.Sprintf("blocks-%d.txt", m), func(w *bufio.Writer) {
		for u, block := range workload.Blocks(m) {
			fmt.Fprintln(w, u, block)
		}
	})
}
