package counts

import (
	"iter"
	"math"

	"github.com/graphspace/graphspace/internal/ensemble"
	"github.com/graphspace/graphspace/internal/pairlaw"
	"github.com/graphspace/graphspace/internal/random"
	"github.com/graphspace/graphspace/pkg/graph"
)

// blockModel is the stochastic block model with fixed edge counts. With one
// block it is Erdős–Rényi. A pair's law is binomial in a multigraph, and
// Bernoulli in a simple graph.
type blockModel struct {
	spec *fixed
	partition
	groups []group
	index  *blockIndex
	laws   []random.Law // law 0 is that of a pair that no edge can join
}

// group is one pair of blocks that has edges.
type group struct {
	edges int64
	region
	occupancy *random.Occupancy // nil if there is nothing to count, or edges is split
	law       int64
	// halved means that the block's loops are each half as likely as its other
	// pairs, so they are left out of region and have a law of their own.
	halved  bool
	loopLaw int64
}

func newBlockModel(spec *fixed) (ensemble.Model, error) {
	m := &blockModel{spec: spec, partition: spec.partition(), laws: []random.Law{random.BinomialLaw(0, 0)}}
	m.index = newBlockIndex(m.blocks(), spec.Space, spec.BlockEdges)
	m.groups = make([]group, len(spec.BlockEdges))
	numbers := make(map[random.Law]int64)
	number := func(law random.Law) int64 {
		if numbers[law] == 0 {
			numbers[law] = int64(len(m.laws))
			m.laws = append(m.laws, law)
		}
		return numbers[law]
	}
	occupancies := make(map[[2]int64]*random.Occupancy)
	for i, e := range spec.BlockEdges {
		g := &m.groups[i]
		*g = m.newGroup(e)
		switch {
		case g.slots() == 0 || !spec.Space.Multi && g.edges > g.cells:
			return nil, graph.Invalidf("%d edges%s do not fit: there are %d pairs for them in %s",
				g.edges, spec.between(e), g.cells, spec.Space.Phrase())
		case !spec.Space.Multi:
			g.law = number(random.BinomialLaw(1, float64(g.edges)/g.slots()))
		case g.halved:
			g.loopLaw = number(random.BinomialLaw(g.edges, 0.5/g.slots()))
			g.law = number(random.BinomialLaw(g.edges, min(1/g.slots(), 1)))
		default:
			g.law = number(random.BinomialLaw(g.edges, 1/g.slots()))
			key := [2]int64{g.edges, g.cells}
			if occupancies[key] == nil && !crowded(g.edges, g.cells) {
				occupancies[key] = new(random.Occupancy)
				occupancies[key].Reset(g.edges, g.cells)
			}
			g.occupancy = occupancies[key]
		}
	}
	return m, nil
}

func (m *blockModel) newGroup(e graph.Edge) group {
	space, shape := m.spec.Space, lowerTriangle
	switch {
	case e.From != e.To, space.Directed && space.Loops:
		shape = rectangle
	case space.Directed:
		shape = offDiagonal
	case space.Loops && !space.Multi:
		shape = fullTriangle
	}
	return group{edges: e.Weight, region: newRegion(shape, m.partition, e.From, e.To), halved: shape == lowerTriangle && space.Loops}
}

// loops returns the region of the group's halved loops.
func (g *group) loops() region {
	if !g.halved {
		return region{}
	}
	return region{shape: diagonal, row: g.row, col: g.col, cells: int64(g.width)}
}

// slots is the number of the group's pairs, a halved loop counting as half of one.
func (g *group) slots() float64 {
	if g.halved {
		return float64(g.cells) + float64(g.width)/2
	}
	return float64(g.cells)
}

func (m *blockModel) MaxPairs() (pairs int64) {
	for _, g := range m.groups {
		pairs += min(g.edges, g.cells+g.loops().cells)
	}
	return pairs
}

func (m *blockModel) logNormaliser() float64 {
	var total pairlaw.Sum
	for _, g := range m.groups {
		if m.spec.Space.Multi {
			total.Add(float64(g.edges)*math.Log(g.slots()) - random.LogFactorial(g.edges))
		} else {
			total.Add(random.LogChoose(g.cells, g.edges))
		}
	}
	return total.Value
}

func (m *blockModel) Entropy() float64 {
	if !m.spec.Space.Multi {
		return m.logNormaliser()
	}
	total := pairlaw.Sum{Value: pairlaw.LogFactorialExcess(m.Classes())}
	for _, g := range m.groups {
		total.Add(-random.LogFactorialRemainder(float64(g.edges)))
	}
	return max(total.Value, 0)
}

func (m *blockModel) lawOf(r, s uint32, loop bool) int64 {
	i := m.index.find(r, s)
	switch {
	case i < 0:
		return 0
	case loop && m.groups[i].halved:
		return m.groups[i].loopLaw
	}
	return m.groups[i].law
}

func (m *blockModel) PairLaw(u, v uint32) random.Law {
	return m.laws[m.lawOf(m.block(u), m.block(v), u == v)]
}

func (m *blockModel) Classes() iter.Seq[ensemble.PairClass] {
	return func(yield func(ensemble.PairClass) bool) {
		for _, g := range m.groups {
			if !yield(ensemble.PairClass{Law: m.laws[g.law], Pairs: float64(g.cells)}) ||
				g.halved && !yield(ensemble.PairClass{Law: m.laws[g.loopLaw], Pairs: float64(g.width)}) {
				return
			}
		}
	}
}
