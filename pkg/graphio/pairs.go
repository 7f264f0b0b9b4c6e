package graphio

import (
	"iter"
	"math"
	"math/bits"

	"github.com/graphspace/graphspace/internal/array"
	"github.com/graphspace/graphspace/pkg/graph"
)

// pairs is the rows sorted by their smaller end, then their larger, then their
// direction. All rows on a pair are then neighbours, so one pass finds repeats
// and reversals. A key is the two ends and a last bit that is set if the row has
// the larger end first.
type pairs struct {
	rows
	nodes   int
	shift   uint // where a key's smaller end starts; its larger end starts at bit 1
	scratch *[]int64
	// areArcs says that the rows are sorted by source and target, with none reversed.
	areArcs bool
}

// sortPairs takes over the rows. If they are known to be arcs, no reversals need
// finding, and it sorts them by source and target at once.
func sortPairs(r rows, nodes int, arcs bool, scratch *[]int64) *pairs {
	p := &pairs{rows: r, nodes: nodes, scratch: scratch}
	shift := uint(bits.Len(uint(p.nodes-1))) + 1
	var lowestBit uint
	mayReverse := int64(-1)
	if arcs {
		lowestBit, mayReverse = 1, 0
	}
	for i, key := range r.keys {
		u, v := key>>32, int64(uint32(key))
		reversed := (v - u) >> 63 & mayReverse
		swap := (u ^ v) & reversed
		r.keys[i] = (u^swap)<<(shift&63) | (v^swap)<<1 | reversed&1
	}
	p.shift, p.areArcs = shift, arcs
	p.sort(lowestBit, 2*shift-1, p.scratch)
	return p
}

// arcOf returns the ends of a key in the row's own order. It does not branch,
// because the direction cannot be predicted.
func arcOf(key int64, shift uint) (from, to uint32) {
	low := key >> (shift & 63)
	high := (key ^ low<<(shift&63)) >> 1
	swap := (low ^ high) & -(key & 1)
	return uint32(low ^ swap), uint32(high ^ swap)
}

// runs yields the key of each pair, in its ascending direction unless the rows are
// arcs, and the weights of its rows.
func (p *pairs) runs() iter.Seq2[int64, []int64] {
	return func(yield func(int64, []int64) bool) {
		for start, end := 0, 0; start < p.len(); start = end {
			for end < p.len() && p.keys[end]>>1 == p.keys[start]>>1 {
				end++
			}
			if !yield(p.keys[start]&^1, p.weights[start:end]) {
				return
			}
		}
	}
}

// pairCounts holds what the rules for the space look at.
type pairCounts struct {
	rows     int
	loopRows int
	arcs     int // distinct ordered pairs, loops included
	loops    int // nodes with a loop
	pairs    int // distinct unordered pairs, loops aside
	bothWays int // pairs with a row each way
	equal    int // those of them with the same weight each way
	// mirrored is the weight that those have one way.
	mirrored float64
	// The most rows on an ordered and on an unordered pair.
	mostOnArc, mostOnPair int
	// Keys to show in messages.
	aRepeat, aBothWays, anUneven int64
}

func (p *pairs) count() pairCounts {
	keys := p.keys
	c := pairCounts{rows: len(keys), mostOnArc: 1, mostOnPair: 1}
	singles, aSingle := 0, int64(0)
	for i := 0; i < len(keys); {
		key := keys[i]
		from, to := arcOf(key, p.shift)
		if from != to && (i+1 == len(keys) || keys[i+1]>>1 != key>>1) {
			singles, aSingle = singles+1, key
			i++
			continue
		}
		var rows [2]int
		var weight [2]float64
		var tolerance float64
		for ; i < len(keys) && keys[i]>>1 == key>>1; i++ {
			rows[keys[i]&1]++
			w := p.weight(i)
			weight[keys[i]&1] += valueOf(w)
			if w < 0 {
				tolerance = roundingError
			}
		}
		equal := math.Abs(weight[0]-weight[1]) <= tolerance*math.Abs(weight[0])
		if equal {
			c.mirrored += weight[1]
		}
		c.addPair(key, from == to, rows, equal)
	}
	c.arcs += singles
	c.pairs += singles
	if singles > 0 {
		c.anUneven = aSingle
	}
	return c
}

func (c *pairCounts) addPair(key int64, loop bool, rows [2]int, equal bool) {
	if most := max(rows[0], rows[1]); most > c.mostOnArc {
		c.mostOnArc, c.aRepeat = most, key
	}
	c.mostOnPair = max(c.mostOnPair, rows[0]+rows[1])
	c.arcs++
	if loop {
		c.loops++
		c.loopRows += rows[0]
		return
	}
	c.pairs++
	if rows[0] > 0 && rows[1] > 0 {
		c.arcs++
		c.bothWays++
		c.aBothWays = key
		if equal {
			c.equal++
			return
		}
	}
	c.anUneven = key
}

// build returns the sorted graph, in which repeated rows add if the space has
// parallel edges. With once, the reversed rows of a pair that is listed both
// ways are left out.
func (p *pairs) build(space graph.Space, once bool, c pairCounts) *graph.Graph {
	size := c.pairs + c.loops
	if space.Directed {
		size = c.arcs
		p.sortAsArcs()
	}
	g := &graph.Graph{Space: space, Offsets: make([]uint32, p.nodes+1), Targets: array.Make[uint32](size)}
	switch {
	case space.Multi && p.weights != nil:
		g.Weights = p.weights[:size] // fill writes no further than it has read
	case space.Multi && size < c.rows:
		g.Weights = array.Resize(*p.scratch, size)
		*p.scratch = nil
	}
	if weighted := p.fill(g, once); !weighted {
		g.Weights = nil
	}
	// A row with no edges ends where the one before it does.
	for u := range p.nodes {
		g.Offsets[u+1] = max(g.Offsets[u], g.Offsets[u+1])
	}
	return g
}

// sortAsArcs turns the reversed rows back. Each node's targets are in order
// already, the smaller ones from reversed rows first, so only sources need sorting.
func (p *pairs) sortAsArcs() {
	if p.areArcs {
		return
	}
	keys, shift := p.keys, p.shift
	for i, key := range keys {
		from, to := arcOf(key, shift)
		keys[i] = int64(from)<<(shift&63) | int64(to)<<1
	}
	p.sort(shift, 2*shift-1, p.scratch)
}

// fill stores each pair and the end of each row that has any, and reports
// whether some weight is over 1.
func (p *pairs) fill(g *graph.Graph, once bool) (weighted bool) {
	keys, ends, targets, weights, shift := p.keys, g.Offsets[1:], g.Targets, g.Weights, p.shift
	i := 0
	for at := range targets {
		key, weight := keys[i], p.weight(i)
		for i++; i < len(keys) && keys[i]>>1 == key>>1; i++ {
			if !once || keys[i] == key {
				weight += p.weight(i)
			}
		}
		from, to := arcOf(key&^1, shift)
		targets[at], ends[from] = to, uint32(at+1)
		if weights != nil {
			weights[at], weighted = weight, weighted || weight > 1
		}
	}
	return weighted
}
