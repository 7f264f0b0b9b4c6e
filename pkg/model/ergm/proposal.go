package ergm

import (
	"math"

	"github.com/graphspace/graphspace/pkg/random"
)

// proposal is how a chain picks a tie to add. The nearer it comes to the model's
// own odds, the fewer moves are refused. It mixes three ways: by the attributes of
// the two nodes, by closing a two-path, and by returning a tie.
type proposal struct {
	*classes
	theta              []float64
	closing, returning float64 // the shares of the last two
	pairs              []cellPair
	aliases            []alias
}

// cellPair holds for each tie from one cell to another.
type cellPair struct {
	chance float64 // that it is proposed by attributes
	odds   float64 // under the plain parts, if the cells are pure
}

// alias is one column of Walker's table for drawing a pair of cells.
type alias struct {
	keep  float64
	cells [2][2]uint16 // its own pair, and the other
}

func newProposal(c *classes, theta []float64) *proposal {
	p := &proposal{classes: c, theta: theta, pairs: make([]cellPair, c.cells()*c.cells())}
	if c.reach == triads {
		p.closing = 0.5
	}
	if c.index("mutual") >= 0 {
		p.returning = 0.3 * (1 - p.closing)
	}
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
				p.pairs[i].odds = bounded(logOdds(theta, c.plain, &s))
				p.pairs[i].chance += 1 / (1 + 1/p.pairs[i].odds)
			}
		}
		weights[i] = float64(len(from)) * float64(len(to))
		total, all = total+weights[i]*p.pairs[i].chance, all+weights[i]
	}
	for i := range p.pairs {
		const blind = 0.1 // keeps every tie within reach, whatever the other parts say
		chance := (1-blind)*p.pairs[i].chance/total + blind/all
		weights[i] *= chance
		// An undirected tie is proposed from either end.
		p.pairs[i].chance = chance * (1 - p.closing - p.returning) * (2 - indicator(c.directed))
	}
	p.aliases = newAliases(weights, c.cells())
	return p
}

// bounded is the exponential, kept so far from overflow that two can be multiplied.
func bounded(logOdds float64) float64 { return math.Exp(min(max(logOdds, -300), 300)) }

// newAliases takes over a square table of probabilities.
func newAliases(weights []float64, side int) []alias {
	aliases := make([]alias, len(weights))
	var light, heavy []int
	for i := range weights {
		own := [2]uint16{uint16(i / side), uint16(i % side)}
		if aliases[i], weights[i] = (alias{1, [2][2]uint16{own, own}}), weights[i]*float64(len(weights)); weights[i] < 1 {
			light = append(light, i)
		} else {
			heavy = append(heavy, i)
		}
	}
	for len(light) > 0 && len(heavy) > 0 {
		l, h := light[0], heavy[0]
		aliases[l].keep, aliases[l].cells[1], light = weights[l], aliases[h].cells[0], light[1:]
		if weights[h] -= 1 - weights[l]; weights[h] < 1 {
			light, heavy = append(light, h), heavy[1:]
		}
	}
	return aliases
}

// draw proposes a tie. It returns a loop if it finds none, which counts as a refusal.
func (p *proposal) draw(n *network, rng *random.Stream) (u, v uint32) {
	way := rng.Float64()
	if way >= p.closing+p.returning {
		column := &p.aliases[rng.Below(uint64(len(p.aliases)))]
		cells := column.cells[math.Float64bits(column.keep-rng.Float64())>>63]
		from, to := p.cell(int(cells[0])), p.cell(int(cells[1]))
		return from[rng.Below(uint64(len(from)))], to[rng.Below(uint64(len(to)))]
	}
	if len(n.ties) == 0 {
		return 0, 0
	}
	end := rng.Below(2 * uint64(len(n.ties)))
	if way < p.returning {
		return n.ends(n.ties[end/2] ^ 1)
	}
	u, w := n.ends(n.ties[end/2] ^ uint32(end%2))
	links := n.links[w]
	others := len(links) - 1
	if others > 0 {
		if v = links[rng.Below(uint64(others))].node; v != u {
			return u, v
		}
	}
	return u, links[others].node
}

// chance is the probability that draw proposes the site's tie, when the graph lacks it.
func (p *proposal) chance(s *site, byAttributes float64) float64 {
	n := s.net
	if len(s.wedges) == 0 && !s.returned {
		return byAttributes
	}
	var paths float64
	for _, w := range s.wedges {
		paths += float64(n.between(w.first)) / float64(len(n.links[n.arcs[w.second].from])-1)
	}
	// An undirected tie holds two arcs, which stand for its two ends.
	return byAttributes + (p.closing*paths/2+p.returning*indicator(s.returned))/float64(len(n.ties)-int(s.held))
}
