package mdl

import (
	"math"
	"slices"
)

const (
	negligible   = 1e-7 // a change of length that is only rounding
	searchCutoff = 7    // so many temperatures above the best, a block is never drawn
	fewBlocks    = 16   // up to so many, trying all is as quick as proposing some
	manyBlocks   = 256  // up to so many, a few sweeps can afford to try all
	proposals    = 4    // neighbours that suggest blocks to a node
)

// option is a block that the group may join.
type option struct {
	block uint32
	cost  float64
}

// propose adds blocks that may suit node u to the candidates: its runner-up, those
// of random neighbours, and those of nodes that share such a neighbour with u.
func (s *searcher) propose(u uint32) {
	s.offer(s.runnersUp[u])
	s.offer(s.pick(s.used))
	arcs := s.row(u)
	// Drawing all before looking at any lets the cache misses overlap.
	var near, far [proposals]uint32
	draws := min(proposals, 2*len(arcs))
	for i := range draws {
		near[i] = s.pick(arcs) >> s.shift
	}
	for i := range draws {
		far[i] = s.pick(s.row(near[i])) >> s.shift
	}
	for i := range draws {
		near[i], far[i] = s.blockOf[near[i]], s.blockOf[far[i]]
	}
	for i := range draws {
		s.offer(near[i])
		s.offer(far[i])
	}
	s.work += 8 * proposals
}

// proposeFor returns blocks that may suit some of the nodes.
func (s *searcher) proposeFor(nodes []uint32, draws int) []uint32 {
	s.candidates = s.candidates[:0]
	for range draws {
		s.propose(s.pick(nodes))
	}
	return s.candidates
}

func (s *searcher) offer(r uint32) {
	if s.blocks[r].size > 0 && !slices.Contains(s.candidates, r) {
		s.candidates = append(s.candidates, r)
	}
}

// place draws a block for the moving group by Gibbs sampling, from its own and the
// candidates, and relabels its node u. It returns the gap between the two best.
func (s *searcher) place(u uint32, candidates []uint32, temperature float64) (margin float64) {
	stay := option{s.blockOf[u], s.cost(s.blockOf[u], math.Inf(1))}
	best, second := stay, option{stay.block, math.Inf(1)}
	s.options = append(s.options[:0], stay)
	for _, r := range candidates {
		if r == stay.block || s.blocks[r].side != s.moving.side {
			continue
		}
		limit := best.cost + searchCutoff*temperature
		o := option{r, s.cost(r, limit)}
		if o.cost < limit {
			s.options = append(s.options, o)
		}
		if o.cost < best.cost-negligible {
			best, second = o, best
		} else if o.cost < second.cost {
			second = o
		}
	}
	chosen, margin := best, max(second.cost-best.cost, 0)
	if margin < searchCutoff*temperature {
		var choices int
		chosen, choices, _, _ = s.choose(best.cost, temperature, searchCutoff)
		s.work += int64(15 * choices)
	}
	s.runnersUp[u] = second.block
	if chosen != best {
		s.runnersUp[u] = best.block
	}
	s.addGroup(chosen.block, 1)
	if chosen != stay {
		s.length += chosen.cost - stay.cost
		s.relabel(u, chosen.block)
	}
	return margin
}

// choose draws one of the options by its Boltzmann weight, among those within cutoff temperatures
// of the least cost. It also returns how many those are, their total weight, and their mean excess.
func (s *searcher) choose(least, temperature, cutoff float64) (chosen option, choices int, total, energy float64) {
	for _, o := range s.options {
		if excess := (o.cost - least) / temperature; excess < cutoff {
			weight := math.Exp(-excess)
			total, energy, choices = total+weight, energy+weight*excess, choices+1
			if s.rng.Float64()*total <= weight {
				chosen = o
			}
		}
	}
	return chosen, choices, total, energy / total
}

// visit lets node u choose a block: among all, if there are at most so many.
func (s *searcher) visit(u uint32, temperature float64, all int) (margin float64) {
	from := s.blockOf[u]
	if s.blocks[from].size == 1 && len(s.used) <= s.count {
		return 0
	}
	s.removeNode(u)
	if len(s.used) <= all {
		return s.place(u, s.used, temperature)
	}
	s.candidates = s.candidates[:0]
	var heaviest cell
	for _, c := range s.moving.cells {
		if c.count > heaviest.count && c.column >= s.classes && s.blockAt(c.column) != from {
			heaviest = c
		}
	}
	if heaviest.count > 0 {
		s.offer(s.blockAt(heaviest.column))
	}
	s.propose(u)
	return s.place(u, s.candidates, temperature)
}

// sweep visits the nodes that are due, and returns what that saved. A node that
// is sure of its block skips some sweeps.
func (s *searcher) sweep(temperature float64, all int) (saved float64) {
	if len(s.used) == 1 {
		return 0
	}
	before := s.length
	for i, u := range s.order {
		if i%64 == 0 && s.stopped() {
			break
		}
		if s.skips[u] > 0 {
			s.skips[u]--
		} else if margin := s.visit(u, temperature, all); margin > 0 {
			s.skips[u] = uint8(min(margin/(5*max(temperature, 0.3)), 8))
		}
	}
	s.work += int64(len(s.order))
	return before - s.length
}

// quench sweeps greedily until little more is saved.
func (s *searcher) quench(sweeps, all int) {
	for range sweeps {
		if s.sweep(0, all) <= 0.002*float64(len(s.nodes)) {
			return
		}
	}
}

// anneal makes every node due, and cools.
func (s *searcher) anneal(temperature float64, sweeps int) {
	clear(s.skips)
	s.cool(temperature, sweeps)
}

// cool sweeps from the temperature down to 0.
func (s *searcher) cool(temperature float64, sweeps int) {
	for i := range sweeps {
		s.sweep(temperature*float64(sweeps-i)/float64(sweeps), fewBlocks)
	}
	s.quench(2, fewBlocks)
}
