package ergm

import (
	"iter"
	"math"
	"sync"

	"github.com/graphspace/graphspace/internal/ensemble"
	"github.com/graphspace/graphspace/internal/pairlaw"
	"github.com/graphspace/graphspace/internal/random"
	"github.com/graphspace/graphspace/pkg/graph"
)

// independent is an ERGM whose dyads are independent. It is drawn exactly, in a
// time that goes by its ties and its pairs of cells.
type independent struct {
	*classes
	theta []float64
	edges float64
	// table has, for each pair of cells, the law of its dyad that is likeliest to have a tie.
	table func() []dyadLaw
}

func newIndependent(c *classes, theta []float64, edges float64) *independent {
	m := &independent{classes: c, theta: theta, edges: edges}
	m.table = sync.OnceValue(func() []dyadLaw {
		table := make([]dyadLaw, c.cells()*c.cells())
		m.each(func(u, v uint32, law dyadLaw, _ float64) bool {
			if i := c.cellPair(u, v); law.logZ > table[i].logZ {
				table[c.cellPair(v, u)] = law
				if c.directed {
					table[c.cellPair(v, u)] = dyadLaw{law.back, law.forth, law.both, law.logZ}
				}
				table[i] = law
			}
			return true
		})
		return table
	})
	return m
}

func (m *independent) each(f func(u, v uint32, law dyadLaw, alike float64) bool) {
	l := newLaws(m.design, m.theta)
	for dyad, alike := range m.dyads() {
		if !f(dyad.From(), dyad.To(), l.dyad(dyad.From(), dyad.To()), alike) {
			return
		}
	}
}

// generous is a number of ties that a sample with this mean seldom exceeds.
func generous(mean float64) int64 { return int64(1.1*mean + 6*math.Sqrt(mean) + 1) }

func (m *independent) MaxPairs() int64           { return generous(m.edges) }
func (m *independent) Sampler() ensemble.Sampler { return m.newDyadSampler() }

func (m *independent) Scorer() ensemble.Scorer {
	d := m.newDyadSampler()
	return pairlaw.NewScorer(d, d.overlap)
}

func (m *independent) PairLaw(u, v uint32) random.Law {
	var law dyadLaw
	if m.joinable(u, v) {
		law = newLaws(m.design, m.theta).dyad(u, v)
	}
	return bernoulli(law.forth + law.both)
}

func bernoulli(p float64) random.Law { return random.BinomialLaw(1, min(p, 1)) }

func (m *independent) Classes() iter.Seq[ensemble.PairClass] {
	return func(yield func(ensemble.PairClass) bool) {
		m.each(func(_, _ uint32, law dyadLaw, alike float64) bool {
			return yield(ensemble.PairClass{Law: bernoulli(law.forth + law.both), Pairs: alike}) &&
				(!m.directed || yield(ensemble.PairClass{Law: bernoulli(law.back + law.both), Pairs: alike}))
		})
	}
}

func (m *independent) meanEdges() (mean float64) {
	m.each(func(_, _ uint32, law dyadLaw, alike float64) bool {
		mean += alike * (law.forth + law.back + 2*law.both)
		return true
	})
	return mean
}

func (m *independent) Entropy() (entropy float64) {
	m.each(func(_, _ uint32, law dyadLaw, alike float64) bool {
		entropy += alike * law.entropy()
		return true
	})
	return entropy
}

// dyadSampler draws and scores graphs on one goroutine.
type dyadSampler struct {
	model *independent
	laws  *laws
	list  graph.EdgeList
}

func (m *independent) newDyadSampler() *dyadSampler {
	return &dyadSampler{model: m, laws: newLaws(m.design, m.theta)}
}

func (d *dyadSampler) law(table []dyadLaw, u, v uint32) dyadLaw {
	if d.model.pure() {
		return table[d.model.cellPair(u, v)]
	}
	return d.laws.dyad(u, v)
}

// appendTies appends the ties of one graph. In each pair of cells it skips from dyad to
// dyad at the rate of the likeliest, and thins those that it lands on.
func (d *dyadSampler) appendTies(ties []graph.Pair, rng *random.Stream) []graph.Pair {
	m, table := d.model, d.model.table()
	hazard := -math.Log(rng.Float64())
	for r := range m.cells() {
		from := m.cell(r)
		for s := r; s < m.cells(); s++ {
			to, top := m.cell(s), &table[r*m.cells()+s]
			for at, end := 0, len(from)*len(to); at < end; at++ {
				if left := float64(end-at) * top.logZ; hazard >= left {
					hazard -= left
					break
				}
				at = min(at+int(hazard/top.logZ), end-1)
				hazard = -math.Log(rng.Float64())
				if i, j := at/len(to), at%len(to); r < s || i < j {
					ties = d.law(table, from[i], to[j]).append(ties, from[i], to[j], rng.Float64()*(top.forth+top.back+top.both))
				}
			}
		}
	}
	return ties
}

// append appends the ties that a dyad has, if x is uniform on (0, 1).
func (law dyadLaw) append(ties []graph.Pair, u, v uint32, x float64) []graph.Pair {
	if x < law.forth+law.both {
		ties = append(ties, graph.PairOf(u, v))
	}
	if x >= law.forth && x < law.forth+law.both+law.back {
		ties = append(ties, graph.PairOf(v, u))
	}
	return ties
}

func (d *dyadSampler) Sample(dst *graph.Graph, rng *random.Stream) {
	d.list.Singles = d.appendTies(d.list.Singles[:0], rng)
	d.list.Place(dst, d.model.nodes, d.model.space())
}

func (d *dyadSampler) overlap(g *graph.Graph) float64 {
	var overlap pairlaw.Sum
	table := d.model.table()
	for e := range g.All() {
		if d.model.joinable(e.From, e.To) {
			law := d.law(table, e.From, e.To)
			overlap.Add(law.forth + law.both)
		}
	}
	return overlap.Value
}
