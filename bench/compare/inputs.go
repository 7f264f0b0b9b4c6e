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

// layout is a file format as templates. head takes the nodes and the edges, and
// edge takes two nodes and its own number.
type layout struct {
	head, node, middle, edge, tail string
	firstNode                      uint32
}

var layouts = map[string]layout{
	"txt":  {edge: "%[1]d %[2]d\n"},
	"ncol": {edge: "user%[1]d user%[2]d\n"},
	"csv":  {head: "source,target\n%.0[1]s", edge: "user%[1]d,user%[2]d\n"},
	"mtx":  {head: "%%%%MatrixMarket matrix coordinate pattern general\n%[1]s %[1]s %[2]s\n", edge: "%[1]d %[2]d\n", firstNode: 1},
	"net":  {head: "*Vertices %[1]s\n*Arcs\n", edge: "%[1]d %[2]d\n", firstNode: 1},
	"gml":  {head: "graph [\n  directed 1\n%.0[1]s", node: "  node [ id %d ]\n", edge: "  edge [ source %[1]d target %[2]d ]\n", tail: "]\n"},
	"graphml": {
		head: `<?xml version="1.0"?><graphml xmlns="http://graphml.graphdrawing.org/xmlns"><graph edgedefault="directed">%.0[1]s`,
		node: "<node id=\"n%d\"/>\n", edge: "<edge source=\"n%[1]d\" target=\"n%[2]d\"/>\n", tail: "</graph></graphml>\n",
	},
	"gexf": {
		head: `<?xml version="1.0"?><gexf xmlns="http://www.gexf.net/1.2draft" version="1.2"><graph defaultedgetype="directed"><nodes>%.0[1]s`,
		node: "<node id=\"%d\"/>\n", middle: "</nodes><edges>\n", edge: "<edge id=\"%[3]d\" source=\"%[1]d\" target=\"%[2]d\"/>\n", tail: "</edges></graph></gexf>\n",
	},
}

// file writes the graph, once, with its rows in the order in which they were drawn.
func (in input) file(m int) string {
	return rig.File(fmt.Sprintf("%s-%d.%s", in.name, m, in.extension), func(w *bufio.Writer) {
		pairs, l := in.pairs(m), layouts[in.extension]
		if !in.space.Multi {
			pairs = pairs[:0]
			for e := range in.graph(m).All() {
				pairs = append(pairs, graph.PairOf(e.From, e.To))
			}
		}
		if l.head != "" {
			fmt.Fprintf(w, l.head, fmt.Sprint(m/10), fmt.Sprint(len(pairs)))
		}
		for u := 0; l.node != "" && u < m/10; u++ {
			fmt.Fprintf(w, l.node, u)
		}
		fmt.Fprint(w, l.middle)
		for i, p := range pairs {
			fmt.Fprintf(w, l.edge, p.From()+l.firstNode, p.To()+l.firstNode, i)
		}
		fmt.Fprint(w, l.tail)
	})
}

func blocksFile(m int) string {
	return rig.File(fmt.Sprintf("blocks-%d.txt", m), func(w *bufio.Writer) {
		for u, block := range workload.Blocks(m) {
			fmt.Fprintln(w, u, block)
		}
	})
}
