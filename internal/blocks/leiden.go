package blocks

import (
	"context"
	"math"
	"slices"

	"github.com/graphspace/graphspace/internal/random"
	"github.com/graphspace/graphspace/pkg/graph"
)

// inferLeiden maximises modularity by the Leiden algorithm (Traag, Waltman and
// van Eck, arXiv:1810.08473). Communities are connected, unless a Count is given.
// On a bipartite graph each community gives a block on either side, and the
// score is that of the communities.
func inferLeiden(ctx context.Context, p Problem) (Partition, error) {
	level, linked := newLeidenLevel(p.Graph, p.Sides)
	// One run depends much on its first moves, and small graphs can afford several.
	best, modularity := bestOfRuns(ctx, level, p, min(max(300_000/p.Graph.Pairs(), 1), 10), 6_000_000)
	if err := ctx.Err(); err != nil {
		return Partition{}, err
	}
	return Partition{leidenBlocks(p, level, linked, best), []Score{{"modularity", modularity}}}, nil
}

// BestModularity returns the highest modularity that one fixed search finds, or NaN
// if g has no edges. It depends on the graph alone. A test runs it on every sample,
// so it searches less than the method "modularity" does.
func BestModularity(g *graph.Graph) float64 {
	if g.Pairs() == 0 {
		return math.NaN()
	}
	level, _ := newLeidenLevel(g.Sorted(), nil)
	_, modularity := bestOfRuns(context.Background(), level, Problem{}, min(max(1000/g.Pairs(), 1), 10), 10_000)
	return modularity
}

// bestOfRuns heeds the problem's count and seed. Each run may visit about so many ends of edges.
func bestOfRuns(ctx context.Context, level *leidenLevel, p Problem, runs, visits int) (best []uint32, modularity float64) {
	modularity = math.Inf(-1)
	for run := 0; run < runs && ctx.Err() == nil; run++ {
		s := leidenSearch{ctx: ctx, rng: random.For(p.Seed, random.Fitting, run), resolution: 1, visits: visits}
		var communities []uint32
		if p.Count == 0 {
			communities = s.improve(level, leidenSingletons(level.size()))
		} else {
			communities = s.withCount(level, min(p.Count, level.size()))
		}
		if q := level.modularity(communities, 1); q > modularity {
			best, modularity = communities, q
		}
	}
	return best, modularity
}

// leidenBlocks splits the communities by side, and places the isolated nodes, which
// do not affect modularity. They share a block, or if the count leaves none
// over, they join the block whose nodes have the fewest edges.
func leidenBlocks(p Problem, level *leidenLevel, linked, communities []uint32) []uint32 {
	const unplaced = math.MaxUint32
	blocks := slices.Repeat([]uint32{unplaced}, p.Graph.Nodes())
	totals := make([]leidenMass, 2*level.size())
	for i, u := range linked {
		blocks[u] = 2*communities[i] + leidenSide(p.Sides, u)
		totals[blocks[u]].add(level.masses[i])
	}
	next, spare := uint32(len(totals)), p.Count
	home, least := [2]uint32{next, next + 1}, [2]float64{math.Inf(1), math.Inf(1)}
	for block, t := range totals {
		if side := block % 2; p.Count > 0 && t.members[side] > 0 {
			spare--
			if degree := (t.out + t.in) / float64(t.members[side]); degree < least[side] {
				home[side], least[side] = uint32(block), degree
			}
		}
	}
	for u, block := range blocks {
		if side := leidenSide(p.Sides, uint32(u)); block == unplaced {
			if spare > 0 {
				home[side], next, spare = next, next+1, spare-1
			}
			blocks[u] = home[side]
		}
	}
	return blocks
}

// leidenSearch is one seeded run. Once its context has ended, it returns quickly
// with a useless partition.
type leidenSearch struct {
	ctx        context.Context
	rng        random.Stream
	resolution float64
	visits     int  // to the ends of edges, which limits the rounds
	keepCount  bool // no move may change the number of blocks
	links      leidenLinks
}

// improve repeats the algorithm from its own outcome, while that pays.
func (s *leidenSearch) improve(l *leidenLevel, communities []uint32) []uint32 {
	// A graph with no structure gains a little for hundreds of rounds.
	rounds := min(max(s.visits/(len(l.targets)+1), 3), 30)
	quality := math.Inf(-1)
	for round, failures := 0, 0; round < rounds && failures < 2 && s.ctx.Err() == nil; round++ {
		next := slices.Clone(communities)
		// It takes two rounds for the communities of a large graph to form.
		if round == 2 && !s.keepCount {
			s.splitCommunities(l, next)
		}
		next = s.round(l, next)
		q := l.modularity(next, s.resolution)
		failures++
		if q > quality+1e-7 {
			failures = 0
		}
		if q > quality {
			communities, quality = next, q
		}
	}
	return communities
}

// round moves nodes between communities, joins them into connected parts of those,
// and does the same with the parts as nodes until none join.
func (s *leidenSearch) round(l *leidenLevel, communities []uint32) []uint32 {
	top := leidenSingletons(l.size())
	for s.ctx.Err() == nil {
		s.move(l, communities)
		parts := s.refine(l, communities)
		count := leidenRenumber(parts)
		if count == l.size() {
			break
		}
		leidenRenumber(communities)
		above := make([]uint32, count)
		for u, part := range parts {
			above[part] = communities[u]
		}
		leidenFollow(top, parts)
		l, communities = l.contract(parts, count, &s.links), above
	}
	// The parts are connected. What is left of a community in several is not worth keeping.
	if s.keepCount {
		leidenFollow(top, communities)
	}
	return top
}

func (s *leidenSearch) shuffled(n int) []uint32 {
	order := leidenSingletons(n)
	s.rng.Shuffle(order)
	return order
}

// move takes each node to its best community, and comes back to the neighbours it left.
func (s *leidenSearch) move(l *leidenLevel, communities []uint32) {
	n, scale := l.size(), s.resolution*l.scale
	totals := l.totals(communities, n)
	var vacant []uint32
	for c, t := range totals {
		if t.blocks() == 0 {
			vacant = append(vacant, uint32(c))
		}
	}
	queue, queued := s.shuffled(n), slices.Repeat([]bool{true}, n)
	s.links.reserve(n)
	for head, waiting, visits := 0, n, 1; waiting > 0; visits++ {
		if visits%4096 == 0 && s.ctx.Err() != nil {
			return
		}
		u := queue[head]
		head, waiting, queued[u] = (head+1)%n, waiting-1, false
		own, mass := communities[u], l.masses[u]
		totals[own].remove(mass)
		s.links.gather(l, u, communities)
		// The margin keeps rounding from moving a node to and fro for ever.
		best, gain := own, s.links.weights[own]-scale*mass.expected(totals[own])+1e-12*(mass.out+mass.in)
		if gain < 0 && !s.keepCount && totals[own].blocks() > 0 {
			best, gain = vacant[len(vacant)-1], 0
		}
		for _, c := range s.links.met {
			g := s.links.weights[c] - scale*mass.expected(totals[c])
			if g > gain && (!s.keepCount || mass.newBlocks(totals[c]) == mass.newBlocks(totals[own])) {
				best, gain = c, g
			}
		}
		s.links.clear()
		if best != own {
			if totals[best].blocks() == 0 {
				vacant = vacant[:len(vacant)-1]
			} else if totals[own].blocks() == 0 {
				vacant = append(vacant, own)
			}
			communities[u] = best
			for _, v := range l.row(u) {
				if !queued[v] && communities[v] != best {
					queue[(head+waiting)%n], queued[v] = v, true
					waiting++
				}
			}
		}
		totals[best].add(mass)
	}
}

// refine starts from single nodes, and lets each that is still alone join the
// best part of its own community. Both must be well connected to the rest of it.
func (s *leidenSearch) refine(l *leidenLevel, communities []uint32) (parts []uint32) {
	n, scale := l.size(), s.resolution*l.scale
	wholes, totals := l.totals(communities, n), slices.Clone(l.masses)
	cut := make([]float64, n) // from a part to the rest of its community
	for u := range cut {
		cut[u] = l.within(uint32(u), communities)
	}
	wellConnected := func(part uint32) bool {
		rest := wholes[communities[part]]
		rest.remove(totals[part])
		return cut[part] >= scale*totals[part].expected(rest)
	}
	parts = leidenSingletons(n)
	for _, u := range s.shuffled(n) {
		mass := l.masses[u]
		if totals[u].members != mass.members || !wellConnected(u) {
			continue
		}
		s.links.gather(l, u, parts)
		best, gain := u, 0.0
		for _, part := range s.links.met {
			if communities[part] != communities[u] {
				continue
			}
			if g := s.links.weights[part] - scale*mass.expected(totals[part]); g >= gain && wellConnected(part) {
				best, gain = part, g
			}
		}
		if best != u {
			parts[u] = best
			totals[best].add(mass)
			cut[best] += cut[u] - 2*s.links.weights[best]
		}
		s.links.clear()
	}
	return parts
}
