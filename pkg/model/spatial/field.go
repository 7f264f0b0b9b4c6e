package spatial

import (
	"context"
	"iter"
	"sync"

	"github.com/graphspace/graphspace/internal/ensemble"
	"github.com/graphspace/graphspace/internal/pairlaw"
	"github.com/graphspace/graphspace/internal/random"
	"github.com/graphspace/graphspace/pkg/graph"
)

// link is how the rates of the pairs become edges.
type link int

const (
	multinomial link = iota // so many edges fall independently, in proportion to the rates
	poisson                 // the rate is the mean of the pair's edges
	capped                  // the rate is the chance of an edge, up to 1
	logistic                // the rate is the odds of an edge
)

// linkFor returns simple among simple graphs. A multigraph may have its edges fixed.
func linkFor(space graph.Space, edges int64, simple link) link {
	switch {
	case !space.Multi:
		return simple
	case edges > 0:
		return multinomial
	}
	return poisson
}

func checkEdges(space graph.Space, edges int64) error {
	switch {
	case edges < 0 || edges > graph.MaxEdges:
		return graph.Invalidf(`"edges" must be from 1 to %d, not %d`, int64(graph.MaxEdges), edges)
	case edges > 0 && !space.Multi:
		return graph.Invalidf(`among simple graphs the number of edges varies; leave "edges" out`)
	}
	return nil
}

func (l link) simple() bool { return l >= capped }

// mean returns the expected edges of a pair, or for a multinomial a multiple of them.
func (l link) mean(rate float64) float64 {
	switch l {
	case capped:
		return min(rate, 1)
	case logistic:
		return rate / (1 + rate)
	}
	return rate
}

// rates gives the pair of slots (u, v) the rate out[u]·in[v]·fading(distance).
type rates struct {
	*geometry
	link              link
	fading            fading
	curve             *curve
	out, in           []float64
	outCells, inCells []weight
}

func newRates(g *geometry, l link, f fading, out, in []float64) *rates {
	return &rates{g, l, f, newCurve(g, f.at), out, in, g.weigh(out), g.weigh(in)}
}

// fadingBetween bounds the fading of the pairs between two cells.
func (r *rates) fadingBetween(a, b uint32) (least, most float64) {
	near, far := r.span(&r.cells[a], &r.cells[b])
	return r.fading.extremes(r.distance(near), r.distance(far))
}

// under returns a test of whether the rates between two cells, both ways, add up to less than the limit.
func (r *rates) under(limit float64) func(a, b uint32) bool {
	if r.table != nil {
		return nil
	}
	return func(a, b uint32) bool {
		_, most := r.fadingBetween(a, b)
		return most*(r.outCells[a].total*r.inCells[b].total+r.outCells[b].total*r.inCells[a].total) < limit
	}
}

// eachMean passes on the means of all pairs, a strip at a time, but for strips whose sum is negligible.
func (r *rates) eachMean(negligible float64, use func(means []float64)) {
	means := make([]float64, stripWidth)
	strip := func(own float64, others, fadings []float64) {
		means := means[:len(fadings)]
		for i, other := range others[:len(means)] {
			means[i] = r.link.mean(own * fadings[i] * other)
		}
		use(means)
	}
	_ = r.sweep(context.Background(), 1, r.under(negligible), func(int) visitor { // only a context can fail it
		return func(u, lo uint32, keys []float64) {
			r.curve.fill(keys, keys)
			strip(r.out[u], r.in[lo:], keys)
			if r.mirrored() {
				strip(r.in[u], r.out[lo:], keys)
			}
		}
	})
}

// field is the model whose edges follow some rates. It is ensemble.Solved.
type field struct {
	*rates
	edges    int64 // of a multinomial
	maxPairs int64
	least    float64 // a lower bound on total
	scale    float64 // roughly what turns a pair's mean into its expected edges
	total    func() float64
	square   func() []float64 // the fadings of all pairs of slots, if they are few
	plan     func() *plan
	classes  func() *classTable
}

func newField(r *rates, edges int64) (*field, error) {
	f := &field{rates: r, edges: edges}
	if err := f.boundTotal(); err != nil {
		return nil, err
	}
	f.square = sync.OnceValue(f.newSquare)
	f.plan = sync.OnceValue(f.newPlan)
	f.total = sync.OnceValue(func() (total float64) {
		f.eachMean(1e-16*f.least, func(means []float64) { total += sum(means) })
		return total
	})
	f.classes = sync.OnceValue(func() *classTable {
		trials, unit := f.trials()
		c := newClassTable(f.pairs, trials)
		f.eachMean(1e-16*f.least, func(means []float64) {
			for _, mean := range means {
				c.add(trials, mean*unit)
			}
		})
		return c
	})
	return f, nil
}

func (f *field) newSquare() []float64 {
	n := uint32(f.frame.Nodes)
	if n >= manyNodes {
		return nil
	}
	square := make([]float64, n*n)
	_ = f.sweep(context.Background(), 1, nil, func(int) visitor { // only a context can fail it
		return func(u, lo uint32, keys []float64) {
			f.curve.fill(square[u*n+lo:], keys)
			for v := lo; v < lo+uint32(len(keys)) && !f.bothWays(); v++ {
				square[v*n+u] = square[u*n+v]
			}
		}
	})
	return square
}

// fadingsOf fills dst with the fadings of possible pairs of slots.
func (f *field) fadingsOf(dst []float64, from, to []uint32) {
	square, n := f.square(), uint32(f.frame.Nodes)
	if square == nil {
		f.keysOf(dst, from, to)
		f.curve.fill(dst, dst)
		return
	}
	for i := range dst {
		dst[i] = square[from[i]*n+to[i]]
	}
}

func sum(values []float64) (total float64) {
	for _, x := range values {
		total += x
	}
	return total
}

// trials states each pair's law as a countLaw, whose p is its mean times the unit.
func (f *field) trials() (trials int64, unit float64) {
	switch f.link {
	case multinomial:
		return f.edges, 1 / f.total()
	case poisson:
		return 0, 1
	}
	return 1, 1
}

// edgeTraits says how many edges a sample has, building the model only if that varies.
func edgeTraits(edges int64, build func() (*field, error)) ensemble.Traits {
	if edges > 0 {
		return ensemble.Traits{Edges: float64(edges)}
	}
	t := ensemble.Traits{EdgesVary: true}
	if f, err := build(); err == nil { // Build reports the error
		t.Edges = f.total()
	}
	return t
}

func (f *field) MaxPairs() int64           { return f.maxPairs }
func (f *field) Sampler() ensemble.Sampler { return &fieldSampler{field: f} }
func (f *field) Scorer() ensemble.Scorer   { return &fieldSampler{field: f} }

// Memory estimates the bytes of the model's own tables.
func (f *field) Memory() int64 { return 128*f.maxPairs + 2048*int64(f.frame.Nodes) }

// rate is that of a possible pair of slots.
func (r *rates) rate(u, v uint32) float64 { return r.out[u] * r.curve.exact(r.key(u, v)) * r.in[v] }

func (f *field) PairLaw(u, v uint32) random.Law {
	if !f.possible(u, v) {
		return random.BinomialLaw(0, 0)
	}
	trials, unit := f.trials()
	return countLaw(trials, f.link.mean(f.rate(f.slot[u], f.slot[v]))*unit)
}

func (f *field) Classes() iter.Seq[ensemble.PairClass] { return f.classes().all }

func (f *field) Entropy() float64 {
	if f.link != multinomial {
		return pairlaw.Entropy(f.Classes())
	}
	return max(pairlaw.LogFactorialExcess(f.Classes())-random.LogFactorialRemainder(float64(f.edges)), 0)
}
