package ergm

import (
	"math"
	"slices"

	"github.com/graphspace/graphspace/internal/random"
	"github.com/graphspace/graphspace/pkg/graph"
)

// chain is a tie/no-tie Metropolis–Hastings chain: a step either removes a random tie
// or adds a proposed one, and a refused move is a step. It keeps to one of the two
// until a move is refused, which mixes faster than tossing a coin each time. Played
// backwards, such a path is as likely, so a run that begins with a coin is reversible.
//
// A sweep is two steps for each tie, in which time a tie is offered for removal about once.
type chain struct {
	site
	proposal *proposal
	theta    []float64
	// tilt is added to the log-odds of every tie.
	tilt float64
	// The first so many ties stay, as when ties form.
	fixed int
	// within is nil, or the only ties that there can be, as when ties persist.
	within []graph.Pair
	// listed says that no node may lose its last tie.
	listed bool
	// deviation is nil, or adds up the changes in the statistics.
	deviation []float64
	expCache  *expCache
	prefetch  prefetch
}

// expCache keeps recent exponentials, since the same few log-odds come up again and again.
type expCache [256]struct{ logOdds, odds float64 }

func (cache *expCache) exp(logOdds float64) float64 {
	slot := &cache[math.Float64bits(logOdds)*0x9e3779b97f4a7c15>>56]
	if slot.logOdds != logOdds || slot.odds == 0 {
		slot.logOdds, slot.odds = logOdds, boundedExp(logOdds)
	}
	return slot.odds
}

func newChain(p *proposal, theta []float64) *chain {
	return &chain{site: site{net: newNetwork(p.design)}, proposal: p, theta: theta, expCache: new(expCache)}
}

// free counts the ties that can be removed.
func (c *chain) free() int { return len(c.net.ties) - c.fixed }

// propose moves the site to a tie that the graph lacks, unless the proposal is none.
func (c *chain) propose(rng *random.Stream) bool {
	var u, v uint32
	if c.within == nil {
		u, v = c.draw(rng)
	} else {
		p := c.within[rng.Below(uint64(len(c.within)))]
		u, v = p.From(), p.To()
	}
	if u == v {
		return false
	}
	c.visit(u, v)
	return c.held == 0
}

// run takes so many steps.
func (c *chain) run(steps int, rng *random.Stream) {
	p, n := c.proposal, c.net
	tabled := p.pure() && slices.Equal(c.theta, p.theta)
	adding := rng.Coin()
	c.prefetch.pairs, c.prefetch.places = c.prefetch.pairs[:0], c.prefetch.places[:0]
	for range steps {
		var i int
		switch {
		case !adding && c.free() > 0:
			i = c.nextTie(rng)
			c.visitTie(n.ties[i])
		case !adding || !c.propose(rng):
			adding = !adding
			continue
		}
		odds, rest := p.pairs[p.cellPair(c.u, c.v)].odds, c.tilt+logOdds(c.theta, p.dependent, &c.site)
		if !tabled {
			odds, rest = 1, rest+logOdds(c.theta, p.exogenous, &c.site)
		}
		odds *= c.expCache.exp(rest)
		// How much more often the tie is offered for adding than for removal.
		offers := float64(c.free() + 1 - int(c.held))
		if c.within == nil {
			offers *= p.chance(&c.site)
		} else {
			offers /= float64(len(c.within))
		}
		switch x := rng.Float64(); {
		case c.held == 0 && x*offers < odds:
			c.record(1)
			c.add()
		case c.held != 0 && x*odds < offers && (!c.listed || n.hasOtherTies(c.u) && n.hasOtherTies(c.v)):
			c.record(-1)
			c.remove(i)
		default:
			adding = !adding
		}
	}
}

// record adds the tie at the site to the deviation, or takes it away.
func (c *chain) record(sign float64) {
	if c.deviation != nil {
		c.proposal.addChanges(c.deviation, &c.site, sign)
	}
}

func (d *design) addChanges(sums []float64, s *site, times float64) {
	for _, parts := range [2][]part{d.exogenous, d.dependent} {
		for _, p := range parts {
			e := p(s)
			sums[e.k] += times * e.x
		}
	}
}
