package blocks

import (
	"math"
	"slices"

	"github.com/graphspace/graphspace/internal/array"
	"github.com/graphspace/graphspace/pkg/graph"
)

// leidenMass is the degrees and the size of a set of nodes, which is all that the null model needs. The sums are whole
// numbers below 2^53, so they never drift.
type leidenMass struct {
	out, in float64
	members [2]int32 // on each side
}

func (m *leidenMass) add(o leidenMass) {
	m.out, m.in = m.out+o.out, m.in+o.in
	m.members[0], m.members[1] = m.members[0]+o.members[0], m.members[1]+o.members[1]
}

func (m *leidenMass) remove(o leidenMass) {
	m.out, m.in = m.out-o.out, m.in-o.in
	m.members[0], m.members[1] = m.members[0]-o.members[0], m.members[1]-o.members[1]
}

// expected, times a level's scale, is the edges expected between two sets.
func (m *leidenMass) expected(o leidenMass) float64 { return m.out*o.in + m.in*o.out }

// blocks counts the sides on which the set has nodes.
func (m *leidenMass) blocks() int { return int(min(m.members[0], 1) + min(m.members[1], 1)) }

// newBlocks counts the blocks that arise when the set joins a community.
func (m *leidenMass) newBlocks(community leidenMass) int {
	before := community.blocks()
	community.add(*m)
	return community.blocks() - before
}

// leidenLevel is a graph whose nodes are sets of the input's. Modularity needs
// direction only in the degrees, so each row has the edges both ways, and no loops.
type leidenLevel struct {
	offsets, targets []uint32
	weights          []float64
	masses           []leidenMass
	edges, scale     float64
}

// newLeidenLevel returns the first level, and the input's node for each of its own.
// It leaves isolated nodes out.
func newLeidenLevel(g *graph.Graph, sides []uint8) (l *leidenLevel, linked []uint32) {
	l = &leidenLevel{offsets: []uint32{0}, edges: float64(g.Edges())}
	l.scale = 1 / l.edges
	if !g.Space.Directed {
		l.scale /= 4
	}
	outDegrees, inDegrees := g.Degrees()
	number := make([]uint32, g.Nodes())
	for u := range uint32(g.Nodes()) {
		if outDegrees[u]+inDegrees[u] > 0 {
			mass := leidenMass{out: float64(outDegrees[u]), in: float64(inDegrees[u])}
			mass.members[leidenSide(sides, u)] = 1
			number[u], linked, l.masses = uint32(len(linked)), append(linked, u), append(l.masses, mass)
		}
	}
	out, in := g.Adjacencies()
	lists := slices.Compact([]*graph.Adjacency{out, in})
	l.targets, l.weights = make([]uint32, 0, 2*g.Pairs()), make([]float64, 0, 2*g.Pairs())
	for _, u := range linked {
		for _, list := range lists {
			for i, v := range list.Row(u) {
				if v != u {
					l.targets = append(l.targets, number[v])
					l.weights = append(l.weights, float64(list.Weight(list.Offsets[u]+uint32(i))))
				}
			}
		}
		l.offsets = append(l.offsets, uint32(len(l.targets)))
	}
	return l, linked
}

func leidenSide(sides []uint8, u uint32) uint32 {
	if sides == nil {
		return 0
	}
	return uint32(sides[u])
}

func (l *leidenLevel) size() int { return len(l.masses) }

func (l *leidenLevel) row(u uint32) []uint32 { return l.targets[l.offsets[u]:l.offsets[u+1]] }

func (l *leidenLevel) rowWeights(u uint32) []float64 { return l.weights[l.offsets[u]:l.offsets[u+1]] }

// totals returns the masses of the groups numbered below count.
func (l *leidenLevel) totals(groups []uint32, count int) []leidenMass {
	totals := make([]leidenMass, count)
	for u, group := range groups {
		totals[group].add(l.masses[u])
	}
	return totals
}

// within returns the edges between u and the rest of its community.
func (l *leidenLevel) within(u uint32, communities []uint32) (edges float64) {
	own, weights := communities[u], l.rowWeights(u)
	for i, v := range l.row(u) {
		if communities[v] == own {
			edges += weights[i]
		}
	}
	return edges
}

func (l *leidenLevel) modularity(communities []uint32, resolution float64) float64 {
	var between, expected float64
	for _, weight := range l.weights {
		between += weight
	}
	for u := range communities {
		between -= l.within(uint32(u), communities)
	}
	for _, t := range l.totals(communities, l.size()) {
		expected += t.out * t.in
	}
	return (l.edges - between/2 - resolution*l.scale*expected) / l.edges
}

// contract returns the level whose nodes are the groups, which are numbered without gaps.
func (l *leidenLevel) contract(groups []uint32, count int, links *leidenLinks) *leidenLevel {
	above := &leidenLevel{offsets: make([]uint32, 1, count+1), masses: l.totals(groups, count), edges: l.edges, scale: l.scale}
	capacity := min(len(l.targets), count*count)
	above.targets, above.weights = make([]uint32, 0, capacity), make([]float64, 0, capacity)
	starts, members := array.Group(groups, count)
	links.reserve(count)
	for group := range count {
		for _, u := range members[starts[group]:starts[group+1]] {
			links.gather(l, u, groups)
		}
		for _, other := range links.met {
			if int(other) != group {
				above.targets, above.weights = append(above.targets, other), append(above.weights, links.weights[other])
			}
		}
		links.clear()
		above.offsets = append(above.offsets, uint32(len(above.targets)))
	}
	return above
}

// leidenLinks adds up edges by the group that they lead to.
type leidenLinks struct {
	weights []float64
	met     []uint32 // the groups whose weight is not 0
}

func (k *leidenLinks) reserve(groups int) {
	if len(k.weights) < groups {
		k.weights, k.met = make([]float64, groups), make([]uint32, 0, groups+1)
	}
}

func (k *leidenLinks) gather(l *leidenLevel, u uint32, groups []uint32) {
	sums, met, count, weights := k.weights, k.met[:cap(k.met)], len(k.met), l.rowWeights(u)
	for i, v := range l.row(u) {
		// Writing first and counting after leaves no branch to mispredict.
		group := groups[v]
		sum := sums[group]
		met[count], sums[group] = group, sum+weights[i]
		if math.Float64bits(sum) == 0 {
			count++
		}
	}
	k.met = met[:count]
}

func (k *leidenLinks) clear() {
	for _, group := range k.met {
		k.weights[group] = 0
	}
	k.met = k.met[:0]
}

func leidenSingletons(n int) []uint32 {
	groups := make([]uint32, n)
	for u := range groups {
		groups[u] = uint32(u)
	}
	return groups
}

// leidenRenumber is graph.Classes in place, for groups numbered below their nodes.
func leidenRenumber(groups []uint32) (count int) {
	numbers := make([]uint32, len(groups))
	for u, group := range groups {
		if numbers[group] == 0 {
			count++
			numbers[group] = uint32(count)
		}
		groups[u] = numbers[group] - 1
	}
	return count
}

// leidenFollow replaces each group by the one that it has gone into.
func leidenFollow(groups, into []uint32) {
	for u, group := range groups {
		groups[u] = into[group]
	}
}
