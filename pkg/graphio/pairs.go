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

func sortPairs(r rows, order *numbering) *pairs {
	p := &pairs{rows: r, nodes: len(order.nodes)}
	p.shift = uint(bits.Len(uint(p.nodes-1))) + 1
	for i, key := range r.keys {
		from, to := unpack(key)
		u, v := int64(order.of(from)), int64(order.of(to))
		reversed := (v - u) >> 63
		swap := (u ^ v) & reversed
		r.keys[i] = (u^swap)<<(p.shift&63) | (v^swap)<<1 | reversed&1
	}
	p.spare = p.sort(2*int(p.shift) - 1)
	return p
}

// ends returns the smaller and the larger end of a key.
func (p *pairs) ends(key int64) (low, high uint32) {
	return uint32(key >> (p.shift & 63)), uint32(key & (1<<(p.shift&63) - 1) >> 1)
}

// arc returns the ends of a key in the row's own order. It does not branch,
// because the direction cannot be predicted.
func (p *pairs) arc(key int64) (from, to uint32) {
	low, high := p.ends(key)
	swap := (low ^ high) & -uint32(key&1)
	return low ^ swap, high ^ swap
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
		low, high := p.ends(key)
		if low != high && (i+1 == len(keys) || keys[i+1]>>1 != key>>1) {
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
		c.addPair(key, low == high, rows, weight[0] == weight[1])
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
		g.Weights = graph.Resize(p.spare, size)
	}
	// An undirected graph looks past the bit that holds the direction.
	mask := int64(-2)
	if space.Directed {
		mask = -1
	}
	// Counting two places up leaves next[u] at the start of row u, and placing
	// moves it to the row's end, which is what Offsets holds.
	next, last := g.Offsets[1:], int64(-1)
	for _, key := range p.keys {
		if key &= mask; key != last {
			from, _ := p.arc(key)
			next[from+1]++
		}
		last = key
	}
	for u := range p.nodes {
		next[u+1] += next[u]
	}
	g.Offsets = g.Offsets[:p.nodes+1]

	var at uint32
	var heaviest int64
	targets, weights, first := g.Targets, g.Weights, int64(-1)
	for i, key := range p.keys {
		w := p.weight(i)
		switch {
		case i == 0 || key&mask != first&mask:
			from, to := p.arc(key & mask)
			first, at = key, next[from]
			next[from] = at + 1
			targets[at] = to
		case weights == nil || once && key != first:
			continue
		default:
			w += weights[at]
		}
		if weights != nil {
			weights[at], heaviest = w, max(heaviest, w)
		}
	}
	if heaviest <= 1 {
		g.Weights = nil
	}
	return g
}
