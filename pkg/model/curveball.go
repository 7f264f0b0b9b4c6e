package model

import (
	"cmp"
	"slices"

	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/random"
)

// curveball walks among simple graphs by global Curveball trades (Carstens and
// others 2018, arXiv:1804.08487). A round pairs off the vertices of each class,
// and each pair deals out again the neighbours that only one of the two has.
//
// A hub that trades with one leaf renews only an edge or two, so a dense core
// would outlive the leg. In every other round, therefore, hubs are paired with
// hubs, and in the others each hub trades with enough leaves to match its degree.
//
// A vertex is a node's ends in one class, so a directed graph is walked as a
// bipartite one, and a round trades both its rows and its columns. Vertices are
// numbered class by class, highest degree first. One more, with no edges, stands
// at the very end.
type curveball struct {
	*ends
	rounds int
	node   []uint32    // of each vertex
	vertex [2][]uint32 // of each node's leaving and entering ends
	bounds []uint32    // class c has the vertices bounds[c]:bounds[c+1]
	starts []uint32    // where each vertex's neighbours are kept
	// barred is the vertex that each may not simply take from its partner,
	// because that would make a loop. Where there is none, it is the last.
	barred []uint32
	alike  [][]uint32 // see findAlike
}

// CurveballRounds is the number of global trades in a leg among simple graphs.
const CurveballRounds = 20

func newCurveball(e *ends) *curveball {
	// On a tiny graph most trades move nothing, and more of them cost little.
	rounds := max(CurveballRounds, int(1000/e.spec.Edges()))
	c := &curveball{ends: e, rounds: rounds, bounds: []uint32{0}, starts: []uint32{0}}
	none := ^uint32(0)
	c.vertex[0] = slices.Repeat([]uint32{none}, e.spec.Nodes)
	if c.vertex[1] = c.vertex[0]; e.spec.Space.Directed {
		c.vertex[1] = slices.Clone(c.vertex[0])
	}
	add := func(u uint32, degree int64) {
		c.node = append(c.node, u)
		c.starts = append(c.starts, c.starts[len(c.starts)-1]+uint32(degree))
	}
	for class, members := range e.lots() {
		slices.SortStableFunc(members, func(a, b random.Lot) int { return cmp.Compare(b.Count, a.Count) })
		for _, member := range members {
			c.vertex[class/e.blocks()][member.Label] = uint32(len(c.node))
			add(member.Label, member.Count)
		}
		c.bounds = append(c.bounds, uint32(len(c.node)))
	}
	last := uint32(len(c.node))
	c.barred = slices.Repeat([]uint32{last}, len(c.node))
	if space := e.spec.Space; !space.Directed || !space.Loops {
		for u, out := range c.vertex[0] {
			if in := c.vertex[1][u]; out != none && in != none {
				c.barred[out], c.barred[in] = in, out
			}
		}
		if space.Directed {
			c.findAlike()
		}
	}
	return c
}

// findAlike lists the sets of two or three nodes that share a block and both
// degrees. Trades cannot reverse a directed 3-cycle that every graph with these
// degrees must have. But its nodes are then such a set (LaMar 2009,
// arXiv:0906.0343), so exchanging their names reverses it.
func (c *curveball) findAlike() {
	kinds := make([][3]int64, c.spec.Nodes)
	for u := range kinds {
		kinds[u] = [3]int64{int64(c.block(uint32(u))), c.spec.OutDegrees[u], c.spec.InDegrees[u]}
	}
	sets := newPartition(len(kinds), graph.Classes(kinds))
	for set := range sets.blocks() {
		if size := sets.size(uint32(set)); size == 2 || size == 3 {
			c.alike = append(c.alike, slices.Collect(sets.nodes(set)))
		}
	}
}

func (c *curveball) From(g *graph.Graph) Sampler {
	vertices := len(c.node)
	w := &curveballWalker{curveball: c, start: g, order: graph.Make[uint32](vertices), nextOrder: graph.Make[uint32](vertices), mingled: graph.Make[uint32](vertices)}
	w.trader = newTrader(c)
	w.nextTurn = graph.Make[uint32](vertices)
	if c.alike != nil {
		w.names = make([]uint32, c.spec.Nodes)
		for u := range w.names {
			w.names[u] = uint32(u)
		}
	}
	return w
}

type curveballWalker struct {
	*curveball
	trader           *trader
	start            *graph.Graph
	list             graph.EdgeList // the graph between rounds
	order, nextOrder []uint32       // the vertices: each leader, flagged, and then its partners
	mingled          []uint32
	nextTurn         []uint32 // each vertex's place in nextOrder
	names            []uint32
	triples          []triple
}

// Sample runs one leg. Each kind of move is reversible, and the leg reads the
// same backwards, so the leg is reversible too.
func (w *curveballWalker) Sample(dst *graph.Graph, rng *random.Stream) {
	w.list.Singles = graph.Resize(w.list.Singles, w.start.Pairs())[:0]
	for e := range w.start.All() {
		w.list.Singles = append(w.list.Singles, graph.PairOf(e.From, e.To))
	}
	w.renameAlike(rng)
	if space := w.spec.Space; space.Loops && !space.Directed {
		const stretch = 5
		w.trade(stretch, rng)
		for range w.rounds/stretch - 1 {
			w.flipTriples(rng)
			w.trade(stretch, rng)
		}
	} else {
		w.trade(w.rounds, rng)
	}
	w.renameAlike(rng)
	w.list.Place(dst, w.spec.Nodes, w.spec.Space)
}

// trade runs so many rounds on the list.
func (w *curveballWalker) trade(rounds int, rng *random.Stream) {
	t := w.trader
	tours := rng.Coin() // they alternate, from a random start so that the reverse is as likely
	w.schedule(tours, rng)
	t.reset(w.nextTurn)
	for _, p := range w.list.Singles {
		t.sendAll(w.vertex[0][p.From()], w.vertex[1][p.To():][:1])
	}
	var clock uint32
	for range rounds {
		w.order, w.nextOrder = w.nextOrder, w.order
		tours = !tours
		w.schedule(tours, rng)
		clock += uint32(len(w.order))
		for rest, unfetched := w.order, w.order; len(rest) > 0; {
			if len(rest) <= len(unfetched) {
				t.fetch(rest[:min(len(rest), 64)])
				unfetched = rest[min(len(rest), 64):]
			}
			leader := rest[0] &^ leads
			t.lead(leader)
			for rest = rest[1:]; len(rest) > 0 && rest[0] < leads; rest = rest[1:] {
				t.trade(rest[0], clock+w.nextTurn[rest[0]], rng)
			}
			t.finish(clock + w.nextTurn[leader])
		}
	}
	w.list.Reset()
	for x := range uint32(len(w.node)) {
		for _, y := range t.held(x) {
			// A directed graph's leaving classes come first.
			w.list.Singles = append(w.list.Singles, graph.PairOf(w.node[min(x, y)], w.node[max(x, y)]))
		}
	}
}

// leads flags a vertex in an order.
const leads = 1 << 31

// schedule draws nextOrder: pairs, or tours of several partners. A sequence of
// trades and its reverse must be as likely, or a round would not be reversible.
func (w *curveballWalker) schedule(tours bool, rng *random.Stream) {
	w.mingle(w.mingled, rng)
	order, backwards := w.nextOrder[:0], rng.Coin()
	for class, end := range w.bounds[1:] {
		for members := w.mingled[w.bounds[class]:end]; len(members) > 0; {
			leader, partners := members[0], members[1:min(2, len(members))]
			if members = members[1:]; tours {
				n := len(members)
				for wanted := w.degree(leader) * 2 / 3; n > 0 && (wanted > 0 || n == len(members)); n-- {
					wanted -= w.degree(members[n-1])
				}
				members, partners = members[:n], members[n:]
			} else {
				members = members[len(partners):]
			}
			if backwards {
				order = append(append(order, partners...), leader|leads)
			} else {
				order = append(append(order, leader|leads), partners...)
			}
		}
	}
	if backwards {
		slices.Reverse(order)
	}
	for turn, x := range order {
		w.nextTurn[x&^leads] = uint32(turn)
	}
}

func (c *curveball) degree(x uint32) int { return int(c.starts[x+1] - c.starts[x]) }

// mingle orders each class at random, but keeps hubs near the front.
func (c *curveball) mingle(order []uint32, rng *random.Stream) {
	const reach = 8 // a place is filled from the vertices up to about this many times its rank
	for x := range order {
		order[x] = uint32(x)
	}
	for class, end := range c.bounds[1:] {
		members, i := order[c.bounds[class]:end], 0
		for ; reach*(i+2) < len(members); i++ {
			j := i + int(rng.Below(uint64(reach*(i+2)-i)))
			members[i], members[j] = members[j], members[i]
		}
		rng.Shuffle(members[i:])
	}
}

func (w *curveballWalker) renameAlike(rng *random.Stream) {
	if w.alike == nil {
		return
	}
	for _, set := range w.alike {
		var shuffled [3]uint32
		rng.ShuffleInto(shuffled[:len(set)], set)
		for i, u := range set {
			w.names[u] = shuffled[i]
		}
	}
	w.list.Relabel(w.names)
}

// triple is three vertices of one class, and the edges among them.
type triple struct {
	vertices     [3]uint32
	loops, sides uint8
}

// flipTriples turns triangles into three loops and back, which trades cannot
// always do: three nodes of degree 2 have no other graphs.
func (w *curveballWalker) flipTriples(rng *random.Stream) {
	w.mingle(w.order, rng)
	tripleOf := w.nextTurn
	clear(tripleOf)
	w.triples = append(w.triples[:0], triple{}) // number 0 takes the vertices left over
	for class, end := range w.bounds[1:] {
		members := slices.DeleteFunc(w.order[w.bounds[class]:end], func(x uint32) bool { return w.degree(x) < 2 })
		for ; len(members) >= 3; members = members[3:] {
			if rng.Coin() { // or the chain could be periodic
				continue
			}
			for _, x := range members[:3] {
				tripleOf[x] = uint32(len(w.triples))
			}
			w.triples = append(w.triples, triple{vertices: [3]uint32(members)})
		}
	}
	within := func(p graph.Pair) *triple {
		if t := tripleOf[w.vertex[0][p.From()]]; t > 0 && t == tripleOf[w.vertex[0][p.To()]] {
			return &w.triples[t]
		}
		return nil
	}
	for _, p := range w.list.Singles {
		if t := within(p); t != nil && p.From() == p.To() {
			t.loops++
		} else if t != nil {
			t.sides++
		}
	}
	for i, p := range w.list.Singles {
		if t := within(p); t != nil && t.loops+t.sides == 3 && t.loops*t.sides == 0 {
			// Rotating the vertices gives each of the three edges its own replacement.
			x, y := t.vertices[0], t.vertices[t.loops/3]
			w.list.Singles[i] = graph.PairOf(w.node[x], w.node[y])
			t.vertices = [3]uint32{t.vertices[1], t.vertices[2], x}
		}
	}
}
