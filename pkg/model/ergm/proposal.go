package ergm

import (
	"math"

	"github.com/graphspace/graphspace/internal/random"
)

// proposal is how a chain picks a tie to add. The nearer it comes to the model's
// own odds, the fewer moves are refused. It mixes three ways: by the attributes of
// the two nodes, by closing a two-path, and by returning a tie.
type proposal struct {
	*classes
	mix
	theta   []float64
	pairs   []cellPair
	aliases []alias
}

// mix is the shares of the proposals that close a two-path, and that return a tie.
type mix struct {
	Closing   float64 `json:"closing,omitempty"`
	Returning float64 `json:"returning,omitempty"`
}

// evenMix serves a model whose graphs have not been seen.
func (d *design) evenMix() (m mix) {
	m.Closing = 0.5 * indicator(d.reach == triads)
	m.Returning = 0.3 * (1 - m.Closing) * indicator(d.index("mutual") >= 0)
	return m
}

// ways is a number for each way to propose a tie: by attributes, closing and returning.
type ways [3]float64

func (m mix) shares() ways { return ways{1 - m.Closing - m.Returning, m.Closing, m.Returning} }

// cellPair holds for each tie from one cell to another.
type cellPair struct {
	chance float64 // that a proposal by attributes is of it
	odds   float64 // under the exogenous parts, if the cells are pure
}

// alias is one column of Walker's table for drawing a pair of cells.
type alias struct {
	keep  float64
	cells [2][2]uint16 // its own pair, and the other
}

func newProposal(c *classes, theta []float64, m mix) *proposal {
	p := &proposal{classes: c, mix: m, theta: theta, pairs: make([]cellPair, c.cells()*c.cells())}
	var s site
	var total, all float64
	weights := make([]float64, len(p.pairs))
	for i := range p.pairs {
		from, to := c.cell(i/c.cells()), c.cell(i%c.cells())
		if c.sides != nil && !c.joinable(from[0], to[0]) {
			continue
		}
		// The corners stand for the rest.
		for _, s.u = range [2]uint32{from[0], from[len(from)-1]} {
			for _, s.v = range [2]uint32{to[0], to[len(to)-1]} {
				p.pairs[i].odds = boundedExp(logOdds(theta, c.exogenous, &s))
				p.pairs[i].chance += 1 / (1 + 1/p.pairs[i].odds)
			}
		}
		weights[i] = float64(len(from)) * float64(len(to))
		total, all = total+weights[i]*p.pairs[i].chance, all+weights[i]
	}
	for i := range p.pairs {
		const uniform = 0.1 // keeps every tie within reach, whatever the other parts say
		chance := (1-uniform)*p.pairs[i].chance/total + uniform/all
		weights[i] *= chance
		// An undirected tie is proposed from either end.
		p.pairs[i].chance = chance * (2 - indicator(c.directed))
	}
	p.aliases = newAliases(weights, c.cells())
	return p
}

// boundedExp is the exponential, kept so far from overflow that two can be multiplied.
func boundedExp(logOdds float64) float64 { return math.Exp(min(max(logOdds, -300), 300)) }

// newAliases takes over a square table of probabilities.
func newAliases(weights []float64, side int) []alias {
	aliases := make([]alias, len(weights))
	var light, heavy []int
	for i := range weights {
		own := [2]uint16{uint16(i / side), uint16(i % side)}
		aliases[i], weights[i] = (alias{1, [2][2]uint16{own, own}}), weights[i]*float64(len(weights))
		if weights[i] < 1 {
			light = append(light, i)
		} else {
			heavy = append(heavy, i)
		}
	}
	for len(light) > 0 && len(heavy) > 0 {
		l, h := light[0], heavy[0]
		aliases[l].keep, aliases[l].cells[1], light = weights[l], aliases[h].cells[0], light[1:]
		weights[h] -= 1 - weights[l]
		if weights[h] < 1 {
			light, heavy = append(light, h), heavy[1:]
		}
	}
	return aliases
}

func (p *proposal) byAttributes(rng *random.Stream) (u, v uint32) {
	column := &p.aliases[rng.Below(uint64(len(p.aliases)))]
	cells := column.cells[math.Float64bits(column.keep-rng.Float64())>>63]
	from, to := p.cell(int(cells[0])), p.cell(int(cells[1]))
	return from[rng.Below(uint64(len(from)))], to[rng.Below(uint64(len(to)))]
}

// draw proposes a tie. It returns a loop if it finds none, which counts as a refusal.
func (c *chain) draw(rng *random.Stream) (u, v uint32) {
	p, n, way := c.proposal, c.net, rng.Float64()
	if way >= p.Closing+p.Returning {
		return c.nextPair(rng)
	}
	if len(n.ties) == 0 {
		return 0, 0
	}
	var a uint32
	if c.fixed == 0 {
		a = n.ties[c.nextTie(rng)]
	} else {
		a = n.ties[rng.Below(uint64(len(n.ties)))]
	}
	if way < p.Returning {
		return n.ends(a ^ 1)
	}
	u, w := n.ends(a ^ uint32(rng.Uint64()>>63))
	links := n.links[w]
	others := len(links) - 1
	if others > 0 {
		v = links[rng.Below(uint64(others))].node
		if v != u {
			return u, v
		}
	}
	return u, links[others].node
}

// chances are those that each way proposes the site's tie, when the graph lacks it.
func (p *proposal) chances(s *site) (byAttributes, closing, returning float64) {
	n, byAttributes := s.net, p.pairs[p.cellPair(s.u, s.v)].chance
	if len(s.wedges) == 0 && !s.returned {
		return byAttributes, 0, 0
	}
	var paths float64
	for _, w := range s.wedges {
		paths += float64(n.between(w.first)) / float64(len(n.links[n.arcs[w.second].from])-1)
	}
	// An undirected tie holds two arcs, which stand for its two ends.
	each := 1 / float64(len(n.ties)-int(s.held))
	return byAttributes, paths / 2 * each, indicator(s.returned) * each
}

// chance is the probability that draw proposes it.
func (p *proposal) chance(s *site) float64 {
	byAttributes, closing, returning := p.chances(s)
	return byAttributes + p.Closing*(closing-byAttributes) + p.Returning*(returning-byAttributes)
}
