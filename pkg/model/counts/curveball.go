package counts

import (
	"cmp"
	"slices"

	"github.com/graphspace/graphspace/internal/array"
	"github.com/graphspace/graphspace/internal/ensemble"
	"github.com/graphspace/graphspace/internal/random"
	"github.com/graphspace/graphspace/pkg/graph"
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
// numbered class by class, highest degree first.
type curveball struct {
	*ends
	rounds   int
	node     []uint32    // of each vertex
	vertexOf [2][]uint32 // of each node's leaving and entering ends
	bounds   []uint32    // class c has the vertices bounds[c]:bounds[c+1]
	vertices []vertex
	alike    [][]uint32 // see findAlike
}

// vertex is what a trade needs to know of one.
type vertex struct {
	number, degree uint32
	// barred is the vertex that it may not simply take from its partner, because
	// that would make a loop. Where there is none, it is one past the last.
	barred uint32
}

// CurveballRounds is the number of global trades in a leg among simple graphs.
const CurveballRounds = 20

func newCurveball(e *ends) *curveball {
	// On a tiny graph most trades move nothing, and more of them cost little.
	rounds := max(CurveballRounds, int(1000/e.spec.edges()))
	c := &curveball{ends: e, rounds: rounds, bounds: []uint32{0}}
	none := ^uint32(0)
	c.vertexOf[0] = slices.Repeat([]uint32{none}, e.spec.Nodes)
	c.vertexOf[1] = c.vertexOf[0]
	if e.spec.Space.Directed {
		c.vertexOf[1] = slices.Clone(c.vertexOf[0])
	}
	add := func(u uint32, degree int64) {
		c.node = append(c.node, u)
		c.vertices = append(c.vertices, vertex{number: uint32(len(c.vertices)), degree: uint32(degree)})
	}
	for class, members := range e.lots() {
		slices.SortStableFunc(members, func(a, b random.Lot) int { return cmp.Compare(b.Count, a.Count) })
		for _, member := range members {
			c.vertexOf[class/e.blocks()][member.Label] = uint32(len(c.node))
			add(member.Label, member.Count)
		}
		c.bounds = append(c.bounds, uint32(len(c.node)))
	}
	for x := range c.vertices {
		c.vertices[x].barred = uint32(len(c.node))
	}
	if space := e.spec.Space; !space.Directed || !space.Loops {
		for u, out := range c.vertexOf[0] {
			if in := c.vertexOf[1][u]; out != none && in != none {
				c.vertices[out].barred, c.vertices[in].barred = in, out
			}
		}
		if space.Directed {
			c.findAlike()
		}
	}
	return c
}

func (c *curveball) From(g *graph.Graph) ensemble.Sampler {
	n := len(c.vertices)
	w := &curveballWalker{curveball: c, trader: newTrader(c), start: g, order: array.Make[uint32](n), nextOrder: array.Make[uint32](n), shuffled: array.Make[uint32](n)}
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
	shuffled         []uint32
	names            []uint32
	triples          []triple
}

// Sample runs one leg. Each kind of move is reversible, and the leg reads the
// same backwards, so the leg is reversible too.
func (w *curveballWalker) Sample(dst *graph.Graph, rng *random.Stream) {
	w.list.Singles = w.trader.lendScratch(w.start.Pairs())
	dst.Offsets, dst.Targets = array.Resize(dst.Offsets, max(len(w.node), w.spec.Nodes)+2), array.Resize(dst.Targets, w.start.Pairs())
	for e := range w.start.All() {
		w.list.Singles = append(w.list.Singles, graph.PairOf(e.From, e.To))
	}
	w.renameAlike(rng)
	if space := w.spec.Space; space.Loops && !space.Directed {
		const stretch = 5
		w.trade(dst, stretch, rng)
		for range w.rounds/stretch - 1 {
			w.flipTriples(rng)
			w.trade(dst, stretch, rng)
		}
	} else {
		w.trade(dst, w.rounds, rng)
	}
	w.renameAlike(rng)
	w.list.Place(dst, w.spec.Nodes, w.spec.Space)
}

// trade runs so many rounds on the list. It overwrites the scratch graph.
func (w *curveballWalker) trade(scratch *graph.Graph, rounds int, rng *random.Stream) {
	t := w.trader
	groups := rng.Coin() // they alternate, from a random start so that the reverse is as likely
	w.schedule(groups, rng)
	t.reset()
	for _, p := range w.list.Singles {
		t.push(w.vertexOf[0][p.From()], w.vertexOf[1][p.To():][:1])
	}
	for range rounds {
		w.order, w.nextOrder, groups = w.nextOrder, w.order, !groups
		w.schedule(groups, rng)
		t.round(w.order, rng)
	}
	list := w.list.Singles[:0]
	for x, row := range t.collect(scratch, w.nextOrder) {
		for _, y := range scratch.Row(int(row)) {
			// A directed graph's leaving classes come first.
			list = append(list, graph.PairOf(w.node[min(uint32(x), y)], w.node[max(uint32(x), y)]))
		}
	}
	w.list.Singles = list
}

// leads flags a vertex in an order.
const leads = 1 << 31

// schedule draws nextOrder: pairs, or groups of several partners. A sequence of
// trades and its reverse must be as likely, or a round would not be reversible.
func (w *curveballWalker) schedule(groups bool, rng *random.Stream) {
	w.shuffleByRank(w.shuffled, rng)
	order, backwards := w.nextOrder[:0], rng.Coin()
	for class, end := range w.bounds[1:] {
		for members := w.shuffled[w.bounds[class]:end]; len(members) > 0; {
			leader, partners := members[0], members[1:min(2, len(members))]
			members = members[1:]
			if groups {
				n := len(members)
				for wanted := max(w.degree(leader)*2/3, 1); n > 0 && wanted > 0; n-- {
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
	w.trader.plan(order)
}

func (c *curveball) degree(x uint32) int { return int(c.vertices[x].degree) }

// shuffleByRank orders each class at random, but keeps hubs near the front.
func (c *curveball) shuffleByRank(order []uint32, rng *random.Stream) {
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
