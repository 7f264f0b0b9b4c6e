package counts

import (
	"math"
	"math/bits"
	"slices"

	"github.com/graphspace/graphspace/internal/array"
	"github.com/graphspace/graphspace/internal/ensemble"
	"github.com/graphspace/graphspace/internal/random"
	"github.com/graphspace/graphspace/pkg/graph"
)

// WithoutIsolatedNodes returns how to test er or sbm against a network that cannot
// list its isolated nodes. However many it has lost, the rest of a true graph has the law
// of the model on the listed nodes, given that none of them is isolated. So the samples
// are drawn given that too, and the number of lost nodes need not be estimated.
//
// The correction is empty for other models, and where isolated nodes are rare anyway.
func (*Estimate) WithoutIsolatedNodes(m ensemble.Model) ensemble.Correction {
	whole, ok := m.(*blockModel)
	if !ok {
		return ensemble.Correction{}
	}
	expected := whole.expectedIsolated()
	var total float64
	for _, x := range expected {
		total += x
	}
	if total < ensemble.FewUnseen {
		return ensemble.Correction{}
	}
	c := ensemble.Correction{KeepsNodes: true, Listed: true}
	if total < fewRedraws {
		c.Law, c.Bytes = redrawing{whole}, 8*whole.MaxPairs()
	} else {
		w := newListedWalk(whole, expected)
		c.Walk, c.Bytes = w, 64*w.walking+16*int64(whole.spec.Nodes)
	}
	return c
}

// With x isolated nodes expected, about one draw in e^x has none. Below this, those draws cost less than a chain.
const fewRedraws = 1.5

// redrawing is a model given that no node is isolated.
type redrawing struct{ ensemble.Model }

func (m redrawing) Sampler() ensemble.Sampler { return redrawer{m.Model.Sampler()} }

type redrawer struct{ whole ensemble.Sampler }

func (s redrawer) Sample(dst *graph.Graph, rng *random.Stream) {
	s.whole.Sample(dst, rng)
	for dst.Isolated() > 0 {
		s.whole.Sample(dst, rng)
	}
}

func newListedWalk(whole *blockModel, expectedIsolated []float64) *listedWalk {
	dense := *whole
	dense.groups = nil
	w := &listedWalk{blockModel: whole, dense: &dense}
	// The other blocks have an isolated node in under one sample in a hundred, all together.
	for _, x := range expectedIsolated {
		w.sparse = append(w.sparse, x > 0.01/float64(len(expectedIsolated)))
	}
	for i, e := range whole.spec.BlockEdges {
		if w.sparse[e.From] || w.sparse[e.To] {
			w.walking += e.Weight
		} else {
			dense.groups = append(dense.groups, whole.groups[i])
		}
	}
	return w
}

// expectedIsolated returns the isolated nodes that each block has, taking its pairs as independent.
func (m *blockModel) expectedIsolated() []float64 {
	logs := make([]float64, m.blocks()) // of a node's chance to be isolated
	for i, e := range m.spec.BlockEdges {
		g := &m.groups[i]
		empty := math.Log1p(-min(float64(g.edges)/g.slots(), 1))
		if m.spec.Space.Multi {
			empty = -float64(g.edges) / g.slots()
		}
		logs[e.From] += empty * g.slots() / float64(m.size(e.From))
		logs[e.To] += empty * g.slots() / float64(m.size(e.To))
	}
	for r, x := range logs {
		logs[r] = float64(m.size(uint32(r))) * math.Exp(x)
	}
	return logs
}

// listedWalk keeps every node of the sparse blocks from becoming isolated. Edges that
// touch none of those blocks are free of that condition, and are drawn directly.
type listedWalk struct {
	*blockModel
	sparse  []bool      // by block
	walking int64       // the edges that touch a sparse block
	dense   *blockModel // the others
}

func (w *listedWalk) From(g *graph.Graph) ensemble.Sampler {
	l := &listedLeg{listedWalk: w, direct: blockSampler{blockModel: w.dense}, startDegrees: make([]uint32, g.Nodes())}
	ranks := make([]uint32, g.Nodes())
	for rank := range uint32(g.Nodes()) {
		u := w.node(rank)
		ranks[u] = rank
		if !w.sparse[w.block(u)] {
			l.startDegrees[rank] = 1 // never needs an edge of the walk
		}
	}
	for e := range w.edges(g) {
		for i := int64(0); i < e.Weight && (w.sparse[e.from] || w.sparse[e.to]); i++ {
			l.start = append(l.start, walker{ranks[e.From], ranks[e.To], e.from, e.to})
			l.startDegrees[ranks[e.From]]++
			l.startDegrees[ranks[e.To]]++
		}
	}
	return l
}

// walker is an edge, by the ranks of its ends and their blocks.
type walker struct{ u, v, r, s uint32 }

type listedLeg struct {
	*listedWalk
	direct                       blockSampler
	start, edges                 []walker
	startDegrees, degrees, names []uint32
	taken                        pairTable
}

// Sample redraws every edge a few times, in a random order, which makes the leg reversible.
// It then renames the nodes within their blocks, since an edge that is its ends' only one cannot move.
func (l *listedLeg) Sample(dst *graph.Graph, rng *random.Stream) {
	l.edges, l.degrees = array.Resize(l.edges, len(l.start)), append(l.degrees[:0], l.startDegrees...)
	for i, e := range l.start {
		at := rng.Below(uint64(i + 1))
		l.edges[i] = l.edges[at]
		l.edges[at] = e
	}
	for range min(max(3000/len(l.edges), 2), 100) {
		l.sweep(rng)
	}
	l.names = array.Resize(l.names, l.spec.Nodes)
	for rank := range l.names {
		l.names[rank] = l.node(uint32(rank))
	}
	for r := range l.blocks() {
		rng.Shuffle(l.names[l.starts[r]:l.starts[r+1]])
	}
	l.direct.count(rng, true)
	l.direct.place(rng)
	list := &l.direct.list
	list.Singles = slices.Grow(list.Singles, len(l.edges))
	for _, e := range l.edges {
		list.Singles = append(list.Singles, graph.PairOf(l.names[e.u], l.names[e.v]))
	}
	list.Place(dst, l.spec.Nodes, l.spec.Space)
	if l.spec.Space.Multi {
		list.Merge(dst)
	}
}

// pairTable counts a simple graph's pairs by a hash, as none, one or more, in two bits each.
type pairTable struct {
	words      []uint64
	multiplier uint64
	shift      int
	directed   bool
}

func (b *pairTable) fill(edges []walker, directed bool, rng *random.Stream) {
	width := max(bits.Len(uint(16*len(edges))), 5)
	*b = pairTable{array.Resize(b.words, 1<<(width-5)), rng.Uint64() | 1, 64 - width, directed}
	clear(b.words)
	for _, e := range edges {
		word, one := b.find(e.u, e.v)
		*word |= one | *word&one<<1
	}
}

// find returns the word of a pair's bucket, and the bit that says it is in use. The next bit says that it is shared.
func (b *pairTable) find(u, v uint32) (word *uint64, one uint64) {
	if !b.directed {
		u, v = min(u, v), max(u, v)
	}
	at := uint64(graph.PairOf(u, v)) * b.multiplier >> (b.shift & 63)
	return &b.words[at/32], 1 << (at % 32 * 2)
}

// move takes an edge only from a bucket that it has alone to an empty one. That rule is the same
// both ways, so it keeps the law, and it prevents parallel edges without a search.
func (b *pairTable) move(e *walker, u, v uint32) (moved bool) {
	from, leaving := b.find(e.u, e.v)
	to, entering := b.find(u, v)
	if *from&(leaving<<1)|*to&entering != 0 {
		return false
	}
	*from &^= leaving
	*to |= entering
	return true
}

// sweep lifts each edge in turn, and redraws those of its ends that it does not leave isolated.
// Each sweep has a fresh hash, so that no edge is held for long.
func (l *listedLeg) sweep(rng *random.Stream) {
	space, degrees, starts := l.spec.Space, l.degrees, l.starts
	if !space.Multi {
		l.taken.fill(l.edges, space.Directed, rng)
	}
	for i := range l.edges {
		e := &l.edges[i]
		degrees[e.u]--
		degrees[e.v]--
		cell := rng.Below(uint64(l.size(e.r)) * uint64(l.size(e.s)))
		u, v := starts[e.r]+uint32(cell/uint64(l.size(e.s))), starts[e.s]+uint32(cell%uint64(l.size(e.s)))
		keepU, keepV := degrees[e.u] == 0, degrees[e.v] == 0
		if e.u == e.v && keepU { // either end will do
			keepU = rng.Coin()
			keepV = !keepU
		}
		if keepU {
			u = e.u
		}
		if keepV {
			v = e.v
		}
		allowed := (e.u == e.v) == (u == v) || space.Loops && rng.Float64() < l.loopRatio(u == v, keepU || keepV)
		if allowed && (space.Multi || l.taken.move(e, u, v)) {
			e.u, e.v = u, v
		}
		degrees[e.u]++
		degrees[e.v]++
	}
}

// loopRatio is that of Metropolis and Hastings, for an edge that would become a loop or cease to be one.
// A node's only edge is offered to become one twice as often as the reverse. Among undirected
// simple graphs, a loop counts as much as both ways of a pair.
func (l *listedLeg) loopRatio(becomes, only bool) float64 {
	ratio := 1.0
	if only {
		ratio /= 2
	}
	if space := l.spec.Space; !space.Multi && !space.Directed {
		ratio *= 2
	}
	if becomes {
		return ratio
	}
	return 1 / ratio
}
