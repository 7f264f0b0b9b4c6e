package graphio

import (
	"math/bits"

	"github.com/graphspace/graphspace/pkg/graph"
)

// pairs is the rows sorted by their smaller end, then their larger, then their
// direction. All rows on a pair are then neighbours, so one pass finds repeats
// and reversals, and both kinds of graph come out sorted.
type pairs struct {
	rows
	nodes int
	shift uint // where a key's smaller end starts; its larger end starts at bit 1
	spare []int64
}

// sortPairs takes over the rows. If they are known to be arcs, no reversals need
// finding, and it sorts by source and target, from which a graph is built faster.
func sortPairs(r rows, order *numbering, arcs bool) *pairs {
	p := &pairs{rows: r, nodes: len(order.nodes)}
	shift := uint(bits.Len(uint(p.nodes-1))) + 1
	var lowestBit uint
	mayReverse := int64(-1)
	if arcs {
		lowestBit, mayReverse = 1, 0
	}
	order.renumber(&r)
	for i, key := range r.keys {
		u, v := key>>32, int64(uint32(key))
		reversed := (v - u) >> 63 & mayReverse
		swap := (u ^ v) & reversed
		r.keys[i] = (u^swap)<<(shift&63) | (v^swap)<<1 | reversed&1
	}
	p.shift, p.spare = shift, p.sort(lowestBit, 2*shift-1)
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

// census counts what the rules for the space look at.
type census struct {
	rows     int
	loopRows int
	arcs     int // distinct ordered pairs, loops included
	loops    int // nodes with a loop
	pairs    int // distinct unordered pairs, loops aside
	bothWays int // pairs with a row each way
	equal    int // those of them with the same weight each way
	// The most rows on an ordered and on an unordered pair.
	mostOnArc, mostOnPair int
	// Keys to show in messages.
	aRepeat, aBothWays, anUneven int64
}

func (p *pairs) census() census {
	keys := p.keys
	c := census{rows: len(keys), mostOnArc: 1, mostOnPair: 1}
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
		var weight [2]int64
		for ; i < len(keys) && keys[i]>>1 == key>>1; i++ {
			rows[keys[i]&1]++
			weight[keys[i]&1] += p.weight(i)
		}
		c.addPair(key, from == to, rows, weight[0] == weight[1])
	}
	c.arcs += singles
	c.pairs += singles
	if singles > 0 {
		c.anUneven = aSingle
	}
	return c
}

func (c *census) addPair(key int64, loop bool, rows [2]int, equal bool) {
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
func (p *pairs) build(space graph.Space, once bool, c census) *graph.Graph {
	size := c.pairs + c.loops
	if space.Directed {
		size = c.arcs
	}
	g := &graph.Graph{Space: space, Offsets: make([]uint32, p.nodes+2), Targets: make([]uint32, size)}
	if space.Multi && (p.weights != nil || size < c.rows) {
		g.Weights = fillOnes(graph.Resize(p.spare, size))
	}
	// An undirected graph looks past the bit that holds the direction.
	mask := int64(-2)
	if space.Directed {
		mask = -1
	}
	p.startRows(g, mask)
	if heavy := p.place(g, mask, once); !heavy {
		g.Weights = nil
	}
	g.Offsets = g.Offsets[:p.nodes+1]
	return g
}

// startRows leaves the start of each row u in Offsets[u+1]. Placing moves it to
// the row's end, which is what belongs there.
func (p *pairs) startRows(g *graph.Graph, mask int64) {
	counts, last, shift := g.Offsets[2:], int64(-1), p.shift
	for _, key := range p.keys {
		if key &= mask; key != last {
			from, _ := arcOf(key, shift)
			counts[from]++
		}
		last = key
	}
	var sum uint32
	for u, n := range counts {
		sum += n
		counts[u] = sum
	}
}

// place fills the rows, and reports whether any weight is over 1.
func (p *pairs) place(g *graph.Graph, mask int64, once bool) (heavy bool) {
	keys, next, targets, shift := p.keys, g.Offsets[1:], g.Targets, p.shift
	single := p.weights == nil || g.Weights == nil
	for i := 0; i < len(keys); {
		key := keys[i]
		from, to := arcOf(key&mask, shift)
		at := next[from]
		next[from], targets[at] = at+1, to
		if single && i+1 < len(keys) && keys[i+1]>>1 != key>>1 {
			i++
			continue
		}
		var weight int64
		for ; i < len(keys) && keys[i]&mask == key&mask; i++ {
			if !once || keys[i] == key {
				weight += p.weight(i)
			}
		}
		if weight > 1 && g.Weights != nil {
			g.Weights[at], heavy = weight, true
		}
	}
	return heavy
}
