package ergm

import (
	"context"
	"encoding/binary"
	"math"
	"slices"

	"github.com/graphspace/graphspace/internal/random"
)

// regression is the logistic regression of ties on their change statistics, with equal rows merged.
type regression struct {
	rows    []row
	entries []entry
	byKey   map[string]int
	key     []byte
}

type row struct {
	end          int // of its entries
	ties, places float64
}

// guess is a start for a Monte-Carlo fit.
type guess struct {
	theta []float64
	mix   mix
	// sensitivity is how far the statistics move in a sweep, for a change in theta.
	sensitivity *covariance
	// separation is nil, or a direction in which there was no finite maximum without
	// a prior. There must be one if the likelihood itself has no maximum.
	separation []float64
}

// pseudo maximises the pseudo-likelihood. In a large graph, a weighted sample stands
// for the absent ties.
func (p *problem) pseudo(ctx context.Context) (g guess, err error) {
	r, err := p.regression(ctx)
	if err != nil {
		return g, err
	}
	prior := 0.0 // ties and non-ties imagined in each row
	f := func(theta []float64, c *derivatives) error {
		r.each(func(x []entry, row row) { c.addBinomial(theta, x, row.ties+prior, row.places+2*prior) })
		return ctx.Err()
	}
	o, err := maximise(f, p.bernoulli())
	share := float64(len(p.statistics)) / float64(len(r.rows))
	g.separation = o.recession
	if g.separation != nil {
		prior = share / 4
		o, err = maximise(f, p.bernoulli())
	}
	if err != nil {
		return g, err
	} else if o.flat != nil {
		return g, p.collinear(o.flat)
	}
	// Where there is little information, one tie must still not swing the odds far.
	c := newDerivatives(len(o.theta))
	r.each(func(x []entry, _ row) { c.addInformation(share, x, x) })
	err = f(o.theta, c)
	g.theta, g.mix, g.sensitivity = o.theta, p.evenMix(), newCovariance(c.information)
	return g, err
}

func (p *problem) regression(ctx context.Context) (*regression, error) {
	r := &regression{byKey: make(map[string]int)}
	c := newChain(newProposal(p.classes, make([]float64, len(p.statistics)), p.evenMix()), nil)
	rng := random.For(p.seed, random.Fitting, 0)
	budget := 50_000 + min(10*p.ties, 1e6)
	for _, panel := range p.panels {
		c.enter(panel)
		record := func(u, v uint32, held int32) {
			c.visit(u, v)
			if c.held == held {
				r.add(p.design, &c.site, 1)
			}
		}
		for _, tie := range panel.ties {
			record(tie.From(), tie.To(), 1)
		}
		switch {
		case panel.within != nil:
			for _, tie := range panel.within {
				record(tie.From(), tie.To(), 0)
			}
		case p.places <= budget && p.nodes <= 1000:
			for u := range uint32(p.nodes) {
				for v := range uint32(p.nodes) {
					if p.joinable(u, v) && (p.directed || u < v) {
						record(u, v, 0)
					}
				}
			}
		default:
			draws := math.Ceil(budget / float64(len(p.panels)))
			for range int(draws) {
				if c.propose(&rng) {
					r.add(p.design, &c.site, 1/(draws*c.proposal.chance(&c.site)))
				}
			}
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
	}
	return r, nil
}

// enter puts the chain at an observed panel.
func (c *chain) enter(p panel) {
	c.load(slices.Concat(p.fixed, p.ties))
	c.fixed, c.within = len(p.fixed), p.within
}

func (r *regression) add(d *design, s *site, weight float64) {
	start := len(r.entries)
	r.entries, r.key = changes(changes(r.entries, d.exogenous, s), d.dependent, s), r.key[:0]
	for _, e := range r.entries[start:] {
		r.key = binary.LittleEndian.AppendUint64(append(r.key, byte(e.k)), math.Float64bits(e.x))
	}
	i, seen := r.byKey[string(r.key)]
	if seen {
		r.entries = r.entries[:start]
	} else {
		i, r.rows = len(r.rows), append(r.rows, row{end: len(r.entries)})
		if i < 1<<16 { // later rows seldom repeat
			r.byKey[string(r.key)] = i
		}
	}
	r.rows[i].ties += weight * float64(s.held)
	r.rows[i].places += weight
}

func (r *regression) each(f func([]entry, row)) {
	start := 0
	for _, row := range r.rows {
		f(r.entries[start:row.end], row)
		start = row.end
	}
}
