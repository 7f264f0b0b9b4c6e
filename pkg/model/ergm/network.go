package ergm

import (
	"math/bits"
	"slices"

	"github.com/graphspace/graphspace/pkg/graph"
)

// network is a simple graph in which ties are added and removed one by one.
//
// Two nodes that are joined either way have a pair of arcs, numbered a and a^1.
// An undirected tie holds both, so that one formula serves both kinds of graph.
type network struct {
	directed bool
	triadic  bool     // it keeps count of shared partners
	links    [][]link // each node's neighbours, whichever way the ties run
	arcs     []arc
	spare    []uint32 // pairs of arcs that are out of use
	ties     []uint32 // an arc for each
	out, in  []int32  // degrees; one slice if undirected
	marks    []uint64 // the visit that last saw a node, and the arc to it
	visits   uint64
}

type link struct{ node, arc uint32 }

type arc struct {
	from     uint32
	held     int32 // 1 if the graph has it
	partners int32 // if it is held, the two-paths that run from its tail to its head
}

const noArc = ^uint32(0)

// site is the place of a tie u→v, and what change statistics need of its surroundings.
type site struct {
	net      *network
	u, v     uint32
	arc      uint32 // or noArc, if the nodes are not joined either way
	held     int32  // 1 if the tie is there. Change statistics are as if it were not
	returned bool   // the graph is directed, and has v→u
	wedges   []wedge
}

// wedge is the arcs u→w and w→v through a common neighbour w, held or not.
type wedge struct{ first, second uint32 }

func newNetwork(d *design) *network {
	n := &network{directed: d.directed, triadic: d.reach == triads, links: make([][]link, d.nodes), out: make([]int32, d.nodes)}
	n.in = n.out
	if n.directed {
		n.in = make([]int32, d.nodes)
	}
	if n.triadic {
		n.marks = make([]uint64, d.nodes)
	}
	return n
}

func (n *network) clear() {
	for u := range n.links {
		n.links[u] = n.links[u][:0]
	}
	n.arcs, n.spare, n.ties = n.arcs[:0], n.spare[:0], n.ties[:0]
	clear(n.out)
	clear(n.in)
}

// copy makes n the same as from, down to the order of its lists.
func (n *network) copy(from *network) {
	for u, links := range from.links {
		n.links[u] = append(n.links[u][:0], links...)
	}
	n.arcs, n.spare, n.ties = append(n.arcs[:0], from.arcs...), append(n.spare[:0], from.spare...), append(n.ties[:0], from.ties...)
	copy(n.out, from.out)
	copy(n.in, from.in)
}

func (n *network) ends(a uint32) (u, v uint32) { return n.arcs[a].from, n.arcs[a^1].from }

// hasOtherTies reports whether the node has more than one.
func (n *network) hasOtherTies(u uint32) bool {
	return n.out[u] > 1 || n.directed && n.out[u]+n.in[u] > 1
}

// between counts the held arcs between the ends of a.
func (n *network) between(a uint32) int32 { return n.arcs[a].held + n.arcs[a^1].held }

// find returns the arc u→v, or noArc.
func (n *network) find(u, v uint32) uint32 {
	var flip uint32
	if len(n.links[v]) < len(n.links[u]) {
		u, v, flip = v, u, 1
	}
	for _, l := range n.links[u] {
		if l.node == v {
			return l.arc ^ flip
		}
	}
	return noArc
}

// visit moves the site to u→v.
func (s *site) visit(u, v uint32) {
	n := s.net
	s.u, s.v, s.arc, s.held, s.returned, s.wedges = u, v, noArc, 0, false, s.wedges[:0]
	if !n.triadic {
		s.arc = n.find(u, v)
	} else if ofU, ofV := n.links[u], n.links[v]; len(ofU) > 0 && len(ofV) > 0 {
		n.visits += 1 << 32
		if n.visits == 0 {
			clear(n.marks)
			n.visits = 1 << 32
		}
		marks, visit := n.marks, n.visits
		for _, l := range ofU {
			marks[l.node] = visit | uint64(l.arc)
		}
		if marks[v] >= visit {
			s.arc = uint32(marks[v])
		}
		// Writing every candidate, and keeping some, is faster than a branch that cannot be foreseen.
		wedges, kept := slices.Grow(s.wedges, len(ofV))[:len(ofV)], 0
		for _, l := range ofV {
			mark := marks[l.node]
			_, earlier := bits.Sub64(mark, visit, 0)
			wedges[kept] = wedge{uint32(mark), l.arc ^ 1}
			kept += 1 - int(earlier)
		}
		s.wedges = wedges[:kept]
	}
	if s.arc != noArc {
		s.held, s.returned = n.arcs[s.arc].held, n.directed && n.arcs[s.arc^1].held != 0
	}
}

// visitTie moves the site to a held arc.
func (s *site) visitTie(a uint32) {
	n := s.net
	if u, v := n.ends(a); n.triadic && (n.directed || n.arcs[a].partners > 0) {
		s.visit(u, v)
	} else { // there are no wedges to find
		s.u, s.v, s.arc, s.held, s.returned, s.wedges = u, v, a, 1, n.directed && n.arcs[a^1].held != 0, s.wedges[:0]
	}
}

// add puts a tie at the site, which has none.
func (s *site) add() {
	n := s.net
	if s.arc == noArc {
		if last := len(n.spare) - 1; last >= 0 {
			s.arc, n.spare = n.spare[last], n.spare[:last]
		} else {
			s.arc, n.arcs = uint32(len(n.arcs)), append(n.arcs, arc{}, arc{})
		}
		n.arcs[s.arc], n.arcs[s.arc^1] = arc{from: s.u}, arc{from: s.v}
		n.links[s.u], n.links[s.v] = append(n.links[s.u], link{s.v, s.arc}), append(n.links[s.v], link{s.u, s.arc ^ 1})
	}
	n.ties = append(n.ties, s.arc)
	s.count(1)
}

// remove takes away the tie at the site, which is number i of the ties.
func (s *site) remove(i int) {
	n := s.net
	n.ties[i] = n.ties[len(n.ties)-1]
	n.ties = n.ties[:len(n.ties)-1]
	s.count(-1)
	if !s.returned {
		n.spare = append(n.spare, s.arc)
		n.unlink(s.u, s.v)
		n.unlink(s.v, s.u)
	}
}

func (n *network) unlink(u, v uint32) {
	links := n.links[u]
	links[slices.IndexFunc(links, func(l link) bool { return l.node == v })] = links[len(links)-1]
	n.links[u] = links[:len(links)-1]
}

// count brings the degrees and shared partners up to date, as the tie comes or goes.
func (s *site) count(sign int32) {
	n, arcs := s.net, s.net.arcs
	n.out[s.u] += sign
	n.in[s.v] += sign
	own := &arcs[s.arc]
	own.held, own.partners = own.held+sign, 0
	for _, w := range s.wedges {
		first, second := &arcs[w.first], &arcs[w.second]
		own.partners += first.held * second.held
		first.partners += sign * arcs[w.second^1].held
		second.partners += sign * arcs[w.first^1].held
		if !n.directed {
			arcs[w.first^1].partners, arcs[w.second^1].partners = first.partners, second.partners
		}
	}
	if !n.directed {
		arcs[s.arc^1].held, arcs[s.arc^1].partners = own.held, own.partners
	}
}

// load makes the site's network hold just these ties.
func (s *site) load(ties []graph.Pair) {
	s.net.clear()
	for _, p := range ties {
		s.visit(p.From(), p.To())
		s.add()
	}
}

// appendTies appends the ties from number first on.
func (n *network) appendTies(dst []graph.Pair, first int) []graph.Pair {
	for _, a := range n.ties[first:] {
		dst = append(dst, graph.PairOf(n.ends(a)))
	}
	return dst
}

// tiesOf lists a graph's ties in an order that does not depend on that of its rows.
func tiesOf(g *graph.Graph) []graph.Pair {
	ties := make([]graph.Pair, 0, g.Pairs())
	for e := range g.All() {
		ties = append(ties, graph.PairOf(e.From, e.To))
	}
	slices.Sort(ties)
	return ties
}
