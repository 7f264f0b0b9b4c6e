package ergm

import (
	"github.com/graphspace/graphspace/internal/random"
	"github.com/graphspace/graphspace/pkg/graph"
)

// prefetch makes a chain's random choices some steps early, and reads the memory that they
// lead to. On a large graph a step would wait for each cache miss in turn; here they overlap.
type prefetch struct {
	pairs  []graph.Pair
	places []uint32 // among the free ties, each uniform below the bound
	bound  int
	read   uint32 // keeps the compiler from dropping the reads
}

const (
	batch    = 32   // choices at a time
	manyTies = 2048 // a smaller graph is in the cache already
)

// nextPair proposes a tie by the nodes' attributes.
func (c *chain) nextPair(rng *random.Stream) (u, v uint32) {
	if c.free() < manyTies {
		return c.proposal.byAttributes(rng)
	}
	a := &c.prefetch
	if len(a.pairs) == 0 {
		for range batch {
			a.pairs = append(a.pairs, graph.PairOf(c.proposal.byAttributes(rng)))
		}
		for _, p := range a.pairs {
			a.read += c.net.touch(p.From()) + c.net.touch(p.To())
		}
	}
	p := a.pairs[len(a.pairs)-1]
	a.pairs = a.pairs[:len(a.pairs)-1]
	return p.From(), p.To()
}

// nextTie returns the place of a free tie, of which there must be one, uniformly.
func (c *chain) nextTie(rng *random.Stream) int {
	if c.free() < manyTies {
		return c.fixed + int(rng.Below(uint64(c.free())))
	}
	for a := &c.prefetch; ; {
		if len(a.places) == 0 || c.free() > a.bound {
			c.choosePlaces(rng)
		}
		i := int(a.places[len(a.places)-1])
		a.places = a.places[:len(a.places)-1]
		if i < c.free() {
			return c.fixed + i
		}
	}
}

// choosePlaces allows for the ties that may be added before the places are used.
func (c *chain) choosePlaces(rng *random.Stream) {
	a, n, ties := &c.prefetch, c.net, c.net.ties[c.fixed:]
	var arcs, tails, heads [batch]uint32
	a.places, a.bound = a.places[:0], len(ties)+4*batch
	for i := range batch {
		place := int(rng.Below(uint64(a.bound)))
		a.places, arcs[i] = append(a.places, uint32(place)), ties[min(place, len(ties)-1)]
	}
	for i := range batch {
		tails[i], heads[i] = n.ends(arcs[i])
	}
	for i := range batch {
		a.read += n.touch(tails[i]) + n.touch(heads[i])
	}
}

// touch reads the start, the middle and the end of a node's links.
func (n *network) touch(u uint32) uint32 {
	links := n.links[u]
	if len(links) == 0 {
		return 0
	}
	return links[0].node + links[len(links)/2].node + links[len(links)-1].node
}
