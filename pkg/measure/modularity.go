package measure

import (
	"math"

	"github.com/graphspace/graphspace/internal/array"
	"github.com/graphspace/graphspace/internal/blocks"
	"github.com/graphspace/graphspace/pkg/graph"
)

type blockDegree struct{ out, in uint64 }

// modularity is the share of edges within blocks, less the share expected from
// the blocks' degrees. An undirected edge is an arc each way.
func modularity(v *View) float64 {
	g, blocks := v.graph, v.blocks
	if len(blocks) != g.Nodes() {
		return math.NaN()
	}
	v.blockDegrees = array.Zeroed(v.blockDegrees, v.blockCount)
	degrees := v.blockDegrees
	var arcs, within uint64
	for u, block := range blocks {
		var out uint64
		for i, w := range g.Row(u) {
			weight, other := uint64(g.Weight(g.Offsets[u]+uint32(i))), blocks[w]
			out += weight
			degrees[other].in += weight
			within += weight * uint64(indicator(other == block))
		}
		degrees[block].out += out
		arcs += out
	}
	if !g.Space.Directed {
		arcs, within = 2*arcs, 2*within
		for b, d := range degrees {
			degrees[b] = blockDegree{d.out + d.in, d.out + d.in}
		}
	}
	excess := product(within, arcs)
	for _, d := range degrees {
		excess = excess.minus(product(d.out, d.in))
	}
	return ratio(excess.float(), product(arcs, arcs).float())
}

// bestModularity is Barber's in a bipartite network: that of the graph whose edges all leave the first side.
func bestModularity(v *View) float64 {
	g := v.graph
	if v.sides != nil {
		var list graph.EdgeList
		for e := range g.All() {
			if v.sides[int(e.From)%len(v.sides)] == 1 {
				e.From, e.To = e.To, e.From
			}
			list.Add(e.From, e.To, e.Weight)
		}
		g = new(graph.Graph)
		list.Build(g, v.graph.Nodes(), graph.Space{Directed: true, Multi: true})
	}
	return blocks.BestModularity(g)
}
