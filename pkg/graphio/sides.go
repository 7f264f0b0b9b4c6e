package graphio

import (
	"slices"
	"strings"
)

// sides holds the nodes of each side of a bipartite network.
type sides struct {
	nodes  [2]nodeSet
	reason string // completes "Bipartite, ..."
}

const (
	sideAttribute  = "bipartite"
	sideAdvice     = "give each node 0 or 1 in a column named " + sideAttribute + " of a `nodes` table"
	rowsAndColumns = "as `bipartite` asks, with the rows on one side and the columns on the other"
	asDeclared     = "as the file says"
)

// sidePrefixes keep ids apart where each side has its own.
var sidePrefixes = [2]string{"L", "R"}

func newSides(reason string, ends [2][]node) *sides {
	return &sides{[2]nodeSet{setOf(ends[0]), setOf(ends[1])}, reason}
}

// declareSides declares the nodes of each side, the sources' first. If the two
// have an id in common, each side has ids of its own, and all get a prefix.
func (b *builder) declareSides(reason string, ends [2][]node) {
	b.matrix = false // the rule for a symmetric matrix needs the same nodes on both axes
	b.sides, b.nodes = newSides(reason, ends), setOf(ends[0], ends[1])
	if !slices.ContainsFunc(ends[1], b.sides.nodes[0].has) {
		return
	}
	old := b.ids.number(&b.nodes)
	b.sides, b.nodes = &sides{reason: reason}, nodeSet{}
	var rename [2]func(node) node
	for side, prefix := range sidePrefixes {
		renamed := make([]node, len(old.nodes))
		for _, n := range ends[side] {
			renamed[old.of(n)], _ = b.ids.intern([]byte(prefix + b.ids.text(n))) // a valid id stays valid
			b.declareSide(renamed[old.of(n)], side)
		}
		rename[side] = func(n node) node { return renamed[old.of(n)] }
	}
	b.rows.rename(rename[0], rename[1])
	b.notef("Each side has its own ids, so those of the first get the prefix %s and those of the second %s.", sidePrefixes[0], sidePrefixes[1])
}

// distinctEnds returns the distinct sources and the distinct targets.
func (b *builder) distinctEnds() [2][]node {
	var sources, targets nodeSet
	for _, key := range b.rows.keys {
		from, to := unpack(key)
		sources.add(from)
		targets.add(to)
	}
	return [2][]node{slices.Collect(sources.all()), slices.Collect(targets.all())}
}

func (b *builder) declareSide(n node, side int) {
	if b.sides == nil {
		b.sides = &sides{reason: asDeclared}
	}
	b.sides.nodes[side].add(n)
	b.nodes.add(n)
}

// settleSides finds the sides: those declared, else those of an attribute,
// else under Options.Bipartite the sources and the targets.
func (b *builder) settleSides() error {
	if b.opts.Bipartite == No {
		b.noteIf(b.sides != nil, "Not bipartite, as `no-bipartite` asks, although the file has two sides.")
		b.sides = nil
		return nil
	}
	if found := b.sidesOfAttribute(); found != nil && (b.sides == nil || b.opts.Nodes != "" || b.ownNodes != nil) {
		b.sides = found
	}
	if b.sides != nil {
		if from, to, ok := b.rowWithin(b.sides); ok {
			return b.in.fileErrorf("the edge %s %s does not join the two sides; remove it, or pass `no-bipartite`",
				quote(b.ids.text(from)), quote(b.ids.text(to)))
		}
		return nil
	}
	if b.opts.Bipartite == Yes {
		return b.sidesOfColumns()
	}
	return nil
}

// rowWithin returns an edge that does not cross from one side to the other.
func (b *builder) rowWithin(s *sides) (from, to node, found bool) {
	for i, key := range b.rows.keys {
		from, to = unpack(key)
		if s.nodes[1].has(from) == s.nodes[1].has(to) && b.rows.weight(i) != 0 {
			return from, to, true
		}
	}
	return 0, 0, false
}

// sidesOfAttribute reads the attribute in which networkx ("bipartite") or
// igraph ("type") keeps the sides. A "type" is something else if an edge
// contradicts it or, without Options.Bipartite, if it is not true and false.
func (b *builder) sidesOfAttribute() *sides {
	for _, name := range []string{sideAttribute, "type"} {
		at := slices.IndexFunc(b.attributes, func(a *attribute) bool { return strings.EqualFold(a.name, name) })
		if at < 0 {
			continue
		}
		a := b.attributes[at]
		values := distinct(a.values)
		if len(values) != 2 || name != sideAttribute && b.opts.Bipartite != Yes && directionOf(values[0]) == Auto {
			continue
		}
		s := &sides{reason: "by the node attribute " + quote(name)}
		for i, n := range a.nodes {
			s.nodes[slices.Index(values, a.values[i])].add(n)
		}
		if name == sideAttribute {
			return s
		}
		if _, _, within := b.rowWithin(s); !within && b.rows.len() > 0 && len(a.nodes) == b.nodes.len() {
			return s
		}
	}
	return nil
}

func (b *builder) sidesOfColumns() error {
	ends := b.distinctEnds()
	s := newSides("as `bipartite` asks, with the sources on one side and the targets on the other", ends)
	both := slices.IndexFunc(ends[1], s.nodes[0].has)
	switch {
	case both < 0:
		b.sides = s
	case !b.columnsAreSides:
		return b.in.fileErrorf("node %s is both a source and a target, so its side is unclear; %s", quote(b.ids.text(ends[1][both])), sideAdvice)
	case b.opts.Nodes != "" || b.ownNodes != nil || b.twoColourable():
		return b.in.fileErrorf("id %s is in both columns; if each column has its own ids, put the line \"%% bip\" at the top, and if not, %s",
			quote(b.ids.text(ends[1][both])), sideAdvice)
	default:
		b.declareSides(s.reason, ends)
	}
	return nil
}

// twoColourable reports whether the rows are bipartite with their ids as they
// are. It joins each end to the opposite of the other; an odd cycle joins some
// node to its own opposite.
func (b *builder) twoColourable() bool {
	order := b.ids.number(&b.nodes)
	parent := make([]uint32, 2*len(order.nodes))
	for i := range parent {
		parent[i] = uint32(i)
	}
	root := func(x uint32) uint32 {
		for ; parent[x] != x; x = parent[x] {
			parent[x] = parent[parent[x]]
		}
		return x
	}
	for _, key := range b.rows.keys {
		from, to := unpack(key)
		u, v := 2*order.of(from), 2*order.of(to)
		if root(u) == root(v) {
			return false
		}
		parent[root(u)] = root(v + 1)
		parent[root(u+1)] = root(v)
	}
	return true
}

func (b *builder) numberSides(order *numbering) ([]uint8, error) {
	if b.sides == nil {
		return nil, nil
	}
	numbered, second := make([]uint8, len(order.nodes)), 0
	for u, n := range order.nodes {
		switch {
		case b.sides.nodes[1].has(n):
			numbered[u] = 1
			second++
		case !b.sides.nodes[0].has(n):
			return nil, b.in.fileErrorf("node %s is on neither side; %s, or pass `no-bipartite`", quote(b.ids.text(n)), sideAdvice)
		}
	}
	b.notef("Bipartite, %s: %d and %d nodes; `no-bipartite` changes that.", b.sides.reason, len(numbered)-second, second)
	return numbered, nil
}
