package workload

import (
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/graphspace/graphspace/pkg/graph"
)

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

// Extensions lists the formats that Write knows.
func Extensions() []string { return slices.Sorted(maps.Keys(layouts)) }

// Write writes the pairs as they come, as a directed graph.
func Write(w io.Writer, extension string, nodes int, pairs []graph.Pair) {
	l := layouts[extension]
	if l.head != "" {
		fmt.Fprintf(w, l.head, fmt.Sprint(nodes), fmt.Sprint(len(pairs)))
	}
	for u := 0; l.node != "" && u < nodes; u++ {
		fmt.Fprintf(w, l.node, u)
	}
	fmt.Fprint(w, l.middle)
	for i, p := range pairs {
		fmt.Fprintf(w, l.edge, p.From()+l.firstNode, p.To()+l.firstNode, i)
	}
	fmt.Fprint(w, l.tail)
}
