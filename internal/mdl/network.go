package mdl

import (
	"cmp"
	"slices"

	"github.com/graphspace/graphspace/internal/array"
	"github.com/graphspace/graphspace/pkg/graph"
)

// maxClasses bounds the degree histograms. The search ignores rarer degrees.
const maxClasses = 2048

// noClass is the class of a degree that the histograms leave out.
const noClass = -1

// network is a graph laid out for the search. It does not change.
type network struct {
	sides     []uint8
	corrected bool
	// geometric states a block's degrees by their sum alone, and not by their histogram.
	geometric bool
	// shift is 1 if the graph is directed, and then the lowest bit of an arc is
	// set where it comes in. The other bits are the neighbour.
	shift   uint32
	offsets []uint32
	arcs    []uint32 // without loops
	weights []int64  // empty means 1 on all
	nodes   []node
	classes int
	edges   int64
}

type node struct {
	ends  [2]int64 // out- and in-degree; undirected, the degree and 0
	loops int64
	class [2]int32 // of each degree
}

// newNetwork lays the graph out. If geometric, the degrees get no histograms.
func newNetwork(p Problem, geometric bool) *network {
	g := p.Graph
	net := &network{sides: p.Sides, corrected: p.DegreeCorrected, geometric: geometric, edges: g.Edges(), nodes: array.Make[node](g.Nodes())}
	out, in := g.Adjacencies()
	lists, size := []*graph.Adjacency{out}, len(out.Targets)
	if g.Space.Directed {
		lists, size, net.shift = append(lists, in), 2*size, 1
	}
	net.offsets, net.arcs = array.Make[uint32](g.Nodes()+1), array.Make[uint32](size)[:0]
	if len(g.Weights) > 0 {
		net.weights = array.Make[int64](size)[:0]
	}
	for u := range uint32(g.Nodes()) {
		net.nodes[u].class = [2]int32{noClass, noClass}
		for dir, list := range lists {
			for i := list.Offsets[u]; i < list.Offsets[u+1]; i++ {
				if list.Targets[i] == u {
					net.nodes[u].loops = list.Weight(i)
					continue
				}
				net.arcs = append(net.arcs, list.Targets[i]<<net.shift|uint32(dir))
				if net.weights != nil {
					net.weights = append(net.weights, list.Weight(i))
				}
			}
		}
		net.offsets[u+1] = uint32(len(net.arcs))
	}
	for dir, degrees := range degreeLists(g) {
		for u, k := range degrees {
			net.nodes[u].ends[dir] = k
		}
		if net.corrected && !geometric {
			net.classify(dir, degrees)
		}
	}
	return net
}

// classify numbers the degrees that several nodes share: a lone one costs the same in any block.
func (net *network) classify(dir int, degrees []int64) {
	classes := graph.Classes(degrees)
	counts := make([]int, slices.Max(classes)+1)
	for _, c := range classes {
		counts[c]++
	}
	var shared []int
	numbers := make([]int32, len(counts))
	for c, count := range counts {
		numbers[c] = noClass
		if count > 1 {
			shared = append(shared, c)
		}
	}
	slices.SortStableFunc(shared, func(a, b int) int { return cmp.Compare(counts[b], counts[a]) })
	for _, c := range shared[:min(len(shared), maxClasses)] {
		numbers[c] = int32(net.classes)
		net.classes++
	}
	for u, c := range classes {
		net.nodes[u].class[dir] = numbers[c]
	}
}

func (net *network) row(u uint32) []uint32 { return net.arcs[net.offsets[u]:net.offsets[u+1]] }

// weight returns the number of edges on arc i of node u's row.
func (net *network) weight(u uint32, i int) int64 {
	if net.weights == nil {
		return 1
	}
	return net.weights[int(net.offsets[u])+i]
}

func (net *network) degree(u uint32) int64 { return net.nodes[u].ends[0] + net.nodes[u].ends[1] }

func (net *network) side(u uint32) uint8 {
	if net.sides == nil {
		return 0
	}
	return net.sides[u]
}
