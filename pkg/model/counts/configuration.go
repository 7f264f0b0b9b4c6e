package counts

import (
	"iter"
	"slices"
	"sync"

	"github.com/graphspace/graphspace/internal/ensemble"
	"github.com/graphspace/graphspace/internal/pairlaw"
	"github.com/graphspace/graphspace/internal/random"
	"github.com/graphspace/graphspace/pkg/graph"
)

// configuration is the configuration model among directed multigraphs with
// loops. A pair's law is hypergeometric, and depends only on the source's
// out-degree and the target's in-degree.
type configuration struct {
	*ends
	stubCount int64
	out, in   degreeClasses
	stubs     func() *stubTables // nil if the model is heavy
}

// degreeClasses is the partition of the nodes by one of their degrees.
type degreeClasses struct {
	partition
	degree []int64 // of each class
}

func newDegreeClasses(degrees []int64) degreeClasses {
	c := degreeClasses{partition: newPartition(len(degrees), graph.Classes(degrees))}
	for _, first := range c.starts[:c.blocks()] {
		c.degree = append(c.degree, degrees[c.node(first)])
	}
	return c
}

func newConfiguration(e *ends) *configuration {
	m := &configuration{ends: e, stubCount: e.spec.edges(), out: newDegreeClasses(e.spec.OutDegrees), in: newDegreeClasses(e.spec.InDegrees)}
	if !e.heavy() {
		m.stubs = sync.OnceValue(m.newStubTables)
	}
	return m
}

func (m *configuration) lawCount() int64 { return int64(m.out.blocks()) * int64(m.in.blocks()) }

func (m *configuration) lawOf(u, v uint32) int64 {
	return int64(m.out.of[u])*int64(m.in.blocks()) + int64(m.in.of[v])
}

func (m *configuration) law(number int64) random.Law {
	width := int64(m.in.blocks())
	return random.HypergeometricLaw(m.stubCount, m.in.degree[number%width], m.out.degree[number/width])
}

func (m *configuration) PairLaw(u, v uint32) random.Law { return m.law(m.lawOf(u, v)) }

func (m *configuration) Classes() iter.Seq[ensemble.PairClass] {
	return func(yield func(ensemble.PairClass) bool) {
		width := int64(m.in.blocks())
		for number := range m.lawCount() {
			pairs := float64(m.out.size(uint32(number/width))) * float64(m.in.size(uint32(number%width)))
			if !yield(ensemble.PairClass{Law: m.law(number), Pairs: pairs}) {
				return
			}
		}
	}
}

func (m *configuration) Entropy() float64 {
	total := pairlaw.Sum{Value: pairlaw.LogFactorialExcess(m.Classes()) + random.LogFactorialRemainder(float64(m.stubCount))}
	for _, c := range []degreeClasses{m.out, m.in} {
		for class, degree := range c.degree {
			total.Add(-float64(c.size(uint32(class))) * random.LogFactorialRemainder(float64(degree)))
		}
	}
	return max(total.Value, 0)
}

func (m *configuration) overlap(g *graph.Graph, memo *pairlaw.Memo) float64 {
	var total pairlaw.Sum
	for e := range g.All() {
		total.Add(memo.ExpectedMin(m.lawOf(e.From, e.To), e.Weight))
	}
	return total.Value
}

func (m *configuration) Sampler() ensemble.Sampler {
	if m.stubs == nil {
		return newMatching(m.ends).Sampler()
	}
	return m.newShuffler()
}

func (m *configuration) Scorer() ensemble.Scorer {
	memo := pairlaw.NewMemo(m.lawCount(), m.law)
	if m.stubs == nil {
		return pairlaw.NewScorer(m.Sampler(), func(g *graph.Graph) float64 { return m.overlap(g, memo) })
	}
	return &stubScorer{
		shuffler: m.newShuffler(), memo: memo, seen: new(lastSeen),
		candidates: make([]uint32, slices.Max(m.out.degree)), weights: make([]uint32, m.spec.Nodes),
	}
}
