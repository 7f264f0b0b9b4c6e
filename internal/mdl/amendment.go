package mdl

import (
	"math"

	"github.com/graphspace/graphspace/internal/random"
	"github.com/graphspace/graphspace/pkg/graph"
)

// amendment turns the description length into one that a test can trust. It takes
// out what is spent on graphs outside the space, which hides dense blocks and invents
// heavy ones. And it states the edge counts in a way that is short where most are 0
// or lie within blocks, since the flat way cannot afford many small blocks.
//
// It is exact for the plain model, and a first approximation with degrees.
type amendment struct {
	*state
	space      graph.Space
	edgeCounts edgeCounts
	wedges     []wedges  // of each block
	shares     []float64 // at the last recount, what the space took off each block's edges
	// planted adds a third way to state the edge counts: see plantedLength. It serves draws
	// alone, since it lets the many small blocks that any clustered graph suggests pay for themselves.
	planted bool
}

func newAmendment(s *state, space graph.Space) *amendment {
	a := &amendment{state: s, space: space}
	a.recount()
	return a
}

// edgeCounts is the number of pairs of blocks that have edges, and those edges: between blocks, and within.
type edgeCounts struct {
	cells, edges [2]int64
	// logWays is the logarithm of the ways to match the blocks' ends into these counts, but for
	// a constant. Products sums each block's ends that leave times those that enter.
	logWays, products float64
}

const between, within = 0, 1

func (c *edgeCounts) count(kind int, edges, sign int64) {
	c.cells[kind] += sign * min(edges, 1)
	c.edges[kind] += sign * edges
	c.logWays -= float64(sign) * random.LogFactorial(edges)
}

// countEnds counts a block's ends, which in an undirected graph are all in the first place.
func (c *edgeCounts) countEnds(ends [2]int64, directed bool, sign float64) {
	c.logWays += sign * (random.LogFactorial(ends[0]) + random.LogFactorial(ends[1]))
	if !directed {
		ends[1] = ends[0]
	}
	c.products += sign * float64(ends[0]) * float64(ends[1])
}

func (c edgeCounts) plus(d edgeCounts, sign int64) edgeCounts {
	for kind := range c.cells {
		c.cells[kind] += sign * d.cells[kind]
		c.edges[kind] += sign * d.edges[kind]
	}
	c.logWays, c.products = c.logWays+float64(sign)*d.logWays, c.products+float64(sign)*d.products
	return c
}

// wedges counts the paths of two edges: the ways to pick, at one node of a set, two edges that leave, two
// that enter, and one of each. Divided by all the ways, it is the chance of each.
type wedges struct{ out, in, both float64 }

func (x wedges) plus(y wedges, sign float64) wedges {
	return wedges{max(x.out+sign*y.out, 0), max(x.in+sign*y.in, 0), max(x.both+sign*y.both, 0)}
}

func (n *node) wedges() wedges {
	out, in := float64(n.ends[0]), float64(n.ends[1])
	return wedges{out * (out - 1), in * (in - 1), out * in}
}

// recount starts afresh from the partition, and returns its amended length.
func (a *amendment) recount() float64 {
	a.edgeCounts, a.wedges, a.shares = edgeCounts{}, make([]wedges, len(a.blocks)), make([]float64, len(a.blocks))
	for u, r := range a.blockOf {
		a.wedges[r] = a.wedges[r].plus(a.nodes[u].wedges(), 1)
	}
	nats := a.length
	a.work += int64(len(a.used)*len(a.used) + len(a.blockOf))
	for _, r := range a.used {
		own, inner, row := a.collisionsOf(r), a.blocks[r].inner, a.countsOf(r)
		a.edgeCounts.count(within, inner, 1)
		a.edgeCounts.countEnds(a.blocks[r].ends, a.space.Directed, 1)
		allowed := a.logAllowed(inner, own)
		nats, a.shares[r] = nats+allowed, a.shares[r]+allowed
		for _, t := range a.used {
			if edges := row[a.column(t)]; edges > 0 && (r < t || a.space.Directed) {
				a.edgeCounts.count(between, edges, 1)
				distinct := a.logDistinct(edges, own.out*a.collisionsOf(t).in)
				nats, a.shares[r], a.shares[t] = nats+distinct, a.shares[r]+distinct, a.shares[t]+distinct
			}
		}
	}
	return nats + a.countsLength(a.edgeCounts, len(a.used))
}

// accept reports whether the amendment gains less than limit when the moving group,
// whose wedges are given, moves between two blocks. If so, it takes the move as made.
func (a *amendment) accept(from, to uint32, moving wedges, limit float64) bool {
	whole, blocks := a.wedges[from], len(a.used)
	a.wedges[from] = whole.plus(moving, -1)
	if a.blocks[from].size == 0 {
		blocks++
	}
	left, lost := a.joining(from, moving)
	joined, gained := a.joining(to, moving)
	after := a.edgeCounts.plus(lost, -1).plus(gained, 1)
	if joined-left+a.countsLength(after, len(a.used))-a.countsLength(a.edgeCounts, blocks) >= limit {
		a.wedges[from] = whole
		return false
	}
	a.edgeCounts, a.wedges[to] = after, a.wedges[to].plus(moving, 1)
	return true
}

func (a *amendment) collisionsOf(r uint32) wedges {
	return a.collisions(a.blocks[r].size, a.blocks[r].ends, a.wedges[r])
}

// collisions returns how likely two ends of edges in a set of nodes are to meet at one node.
func (a *amendment) collisions(size int64, ends [2]int64, x wedges) wedges {
	out, in := float64(ends[0]), float64(ends[1])
	if !a.corrected {
		each := 1 / float64(max(size, 1))
		return wedges{each, each, each}
	} else if !a.space.Directed {
		each := x.out / max(out*(out-1), 1)
		return wedges{each, each, each}
	}
	return wedges{x.out / max(out*(out-1), 1), x.in / max(in*(in-1), 1), x.both / max(out*in, 1)}
}

// joining returns what the moving group, whose wedges are given, would add in
// block r: to the part of the amendment that allows for the space, and to the counts.
func (a *amendment) joining(r uint32, moving wedges) (nats float64, change edgeCounts) {
	g, b, row, own := &a.moving, &a.blocks[r], a.countsOf(r), a.column(r)
	before := a.collisionsOf(r)
	ends := [2]int64{b.ends[0] + g.ends[0], b.ends[1] + g.ends[1]}
	change.countEnds(b.ends, a.space.Directed, -1)
	change.countEnds(ends, a.space.Directed, 1)
	after := a.collisions(b.size+g.size, ends, a.wedges[r].plus(moving, 1))
	inner := b.inner + g.inner
	a.work += int64(2 * len(a.used) << a.shift)
	for dir := range 1 + int(a.shift) {
		inner += g.tally[own+dir]
		for _, t := range a.used {
			old, added := row[a.column(t)+dir], g.tally[a.column(t)+dir]
			if t == r || old+added == 0 {
				continue
			}
			change.count(between, old, -1)
			change.count(between, old+added, 1)
			if other := a.collisionsOf(t); dir == 0 {
				nats += a.logDistinct(old+added, after.out*other.in) - a.logDistinct(old, before.out*other.in)
			} else {
				nats += a.logDistinct(old+added, after.in*other.out) - a.logDistinct(old, before.in*other.out)
			}
		}
	}
	change.count(within, b.inner, -1)
	change.count(within, inner, 1)
	return nats + a.logAllowed(inner, after) - a.logAllowed(b.inner, before), change
}

// logAllowed returns the logarithm of the chance that so many edges, thrown within a block, fit the space.
func (a *amendment) logAllowed(edges int64, chance wedges) float64 {
	if edges == 0 {
		return 0
	}
	clash, excess := chance.out*chance.in, 0.0 // excess is the pairs allowed, over those assumed, less 1
	if !a.space.Directed {
		clash *= 2
	}
	if !a.space.Loops {
		excess = -chance.both
	} else if !a.space.Directed && !a.space.Multi {
		excess = chance.both
	}
	return float64(edges)*math.Log1p(excess) + a.logDistinct(edges, clash/(1+excess))
}

// logDistinct returns the logarithm of the chance that so many edges all fall on
// different pairs, if the space asks that, and any two clash with the given chance.
func (a *amendment) logDistinct(edges int64, clash float64) float64 {
	m := float64(edges)
	if full := m * clash; a.space.Multi || edges < 2 {
		return 0
	} else if full < 0.01 {
		return -(m - 1) * full / 2 * (1 + (full-clash/2)/3)
	}
	pairs := 1 / clash
	m = min(m, pairs) // with degrees, the number of pairs is only an effective one
	all, _ := math.Lgamma(pairs + 1)
	empty, _ := math.Lgamma(pairs - m + 1)
	return all - empty - m*math.Log(pairs)
}

// countsLength is the part of the amendment for the edge counts: which pairs of
// blocks have edges and then how many, in place of the flat way to state them if that is longer.
// It also forgets the order of the blocks.
func (a *amendment) countsLength(c edgeCounts, blocks int) float64 {
	all := blockPairs(int64(blocks), a.space.Directed)
	flat := random.LogChoose(all+a.edges-1, a.edges)
	var nats float64
	for kind, pairs := range [2]int64{between: all - int64(blocks), within: int64(blocks)} {
		if cells, edges := c.cells[kind], c.edges[kind]; edges > 0 {
			nats += a.log(min(pairs, edges)) + random.LogChoose(pairs, cells) + random.LogChoose(edges-1, cells-1)
		}
	}
	if a.planted {
		nats = min(nats, a.plantedLength(c, int64(blocks)))
	}
	return min(nats-flat, 0) - random.LogFactorial(int64(blocks))
}

// plantedLength states the edge counts as in a planted partition (Zhang and Peixoto 2020): each
// block's ends, then the edges within blocks, and then a random matching of the ends given that
// number. Its chance under a free matching is taken as binomial. With so few parameters, this sees
// communities that are too faint to pay for a number on every pair of blocks.
func (a *amendment) plantedLength(c edgeCounts, blocks int64) float64 {
	edges, inside := a.edges, c.edges[within]
	ends, lists, matchings := edges, 2.0, random.LogFactorial(edges)
	if !a.space.Directed {
		ends, lists = 2*edges, 1
		matchings = random.LogFactorial(ends) - matchings + float64(inside-edges)*math.Ln2
	}
	share := c.products / float64(ends) / float64(ends)
	if !(share > 0 && share < 1) {
		return math.Inf(1)
	}
	binomial := random.LogChoose(edges, inside) + float64(inside)*math.Log(share) + float64(edges-inside)*math.Log1p(-share)
	return lists*random.LogChoose(ends+blocks-1, ends) + a.log(edges+1) + matchings - c.logWays + binomial
}
