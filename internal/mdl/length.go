// Package mdl gives the description length of a graph under the microcanonical
// block model (Peixoto, arXiv:1610.02703), and searches for the blocks that minimise it.
package mdl

import (
	"math"
	"slices"

	"github.com/graphspace/graphspace/internal/random"
	"github.com/graphspace/graphspace/pkg/graph"
)

// Length returns the nats that state the blocks, the edge counts between them,
// the degrees if the model keeps them, and then the graph.
func Length(g *graph.Graph, blocks []uint32, degreeCorrected bool) float64 {
	if g.Nodes() == 0 {
		return 0
	}
	blocks = graph.Classes(blocks)
	sizes := make([]int64, slices.Max(blocks)+1)
	for _, r := range blocks {
		sizes[r]++
	}
	between := g.Contract(blocks, len(sizes))

	var nats sum
	nats.add(countLength(int64(g.Nodes()), g.Edges(), int64(len(sizes)), g.Space.Directed))
	nats.addOrders(g, 1)
	nats.addOrders(between, -1)
	degrees := degreeLists(g)
	for dir, ends := range degreeLists(between) {
		if degreeCorrected {
			nats.addDegrees(degrees[dir], ends, blocks, sizes)
			continue
		}
		for r, n := range sizes {
			nats.add(float64(ends[r]) * math.Log(float64(n)))
		}
	}
	for _, n := range sizes {
		nats.add(-random.LogFactorial(n))
	}
	return nats.value()
}

// countLength is the part that depends on the number of blocks alone.
func countLength(nodes, edges, blocks int64, directed bool) float64 {
	return math.Log(float64(nodes)) + random.LogFactorial(nodes) +
		random.LogChoose(nodes-1, blocks-1) + random.LogChoose(blockPairs(blocks, directed)+edges-1, edges)
}

func blockPairs(blocks int64, directed bool) int64 {
	if directed {
		return blocks * blocks
	}
	return blocks * (blocks + 1) / 2
}

// degreeLists returns the degrees, or if g is directed the out- and the in-degrees.
func degreeLists(g *graph.Graph) [][]int64 {
	out, in := g.Degrees()
	if g.Space.Directed {
		return [][]int64{out, in}
	}
	return [][]int64{out}
}

// sum is Neumaier's compensated sum: the terms of a heavy graph nearly cancel.
type sum struct{ high, low float64 }

func (s *sum) add(x float64) {
	total := s.high + x
	if math.Abs(s.high) >= math.Abs(x) {
		s.low += s.high - total + x
	} else {
		s.low += x - total + s.high
	}
	s.high = total
}

func (s *sum) value() float64 { return s.high + s.low }

// addOrders adds the logarithm of the ways to reorder each pair's edges and to
// turn undirected loops round.
func (s *sum) addOrders(g *graph.Graph, sign float64) {
	for e := range g.All() {
		if e.Weight > 1 {
			s.add(sign * random.LogFactorial(e.Weight))
		}
		if e.From == e.To && !g.Space.Directed {
			s.add(sign * float64(e.Weight) * math.Ln2)
		}
	}
}

// addDegrees adds one list of degrees, and the ways to match its stubs. Out- and
// in-degrees have a histogram each, as in graph-tool; the paper has a joint one.
func (s *sum) addDegrees(degrees, ends []int64, blocks []uint32, sizes []int64) {
	splits := make([]split, len(sizes))
	for r, n := range sizes {
		s.add(random.LogFactorial(ends[r]))
		s.add(random.LogFactorial(n))
		splits[r] = split{ends[r], n}
	}
	s.add(logPartitionsOf(splits))
	alike := make(map[[2]int64]int)
	for u, k := range degrees {
		key := [2]int64{int64(blocks[u]), k}
		alike[key]++
		s.add(-random.LogFactorial(k))
		s.add(-math.Log(float64(alike[key])))
	}
}
