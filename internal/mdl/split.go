package mdl

import (
	"cmp"
	"math"
	"slices"

	"github.com/graphspace/graphspace/internal/kmeans"
)

// divide cuts the blocks into about so many in all, by the structure that they leave unexplained.
func (s *searcher) divide(blocks, steps int, antisymmetric bool) {
	if n := len(s.nodes); blocks >= n && n <= maxBlocks {
		for _, u := range s.order {
			if s.blocks[s.blockOf[u]].size > 1 && !s.stopped() {
				s.move(u, s.emptyBlock())
			}
		}
		return
	}
	directions, used := s.embed(steps, antisymmetric), slices.Clone(s.used)
	for _, r := range used {
		// Half the new blocks are shared equally, and half by size.
		size := s.blocks[r].size
		share := float64(min(blocks, maxBlocks)-len(used)) * (1/float64(len(used)) + float64(size)/float64(len(s.nodes))) / 2
		if parts := min(1+int(share+s.rng.Float64()), int(size), 1+maxBlocks-len(s.used)); parts > 1 && !s.stopped() {
			s.splitByKMeans(r, parts, directions)
		}
	}
}

// splitByDegree cuts each block at its mean of the out-degree plus sign times the in-degree.
func (s *searcher) splitByDegree(sign int64) {
	for _, r := range slices.Clone(s.used) {
		if len(s.used) == maxBlocks || s.stopped() {
			return
		}
		b, home := s.blocks[r], s.emptyBlock()
		mean := float64(b.ends[0]+sign*b.ends[1]) / float64(b.size)
		for _, u := range slices.Clone(b.members) {
			if ends := s.nodes[u].ends; float64(ends[0]+sign*ends[1]) > mean {
				s.move(u, home)
			}
		}
	}
}

// splitByKMeans cuts block r into at most so many parts, by k-means on a sample of its directions.
func (s *searcher) splitByKMeans(r uint32, parts int, directions []direction) {
	const rounds, sampled = 3, 40
	s.members = append(s.members[:0], s.blocks[r].members...)
	members := s.members
	s.rng.Select(members, min(len(members), sampled*parts))
	sample := members[max(len(members)-sampled*parts, 0):]
	s.points = s.points[:0]
	for _, u := range sample {
		s.points = append(s.points, directions[u:u+1])
	}
	centres := make([]kmeans.Point, parts)
	for i := range centres {
		centres[i] = slices.Clone(s.points[i])
	}
	for range rounds {
		kmeans.Step(s.points, centres)
	}
	s.inRanges(len(members), func(first, end int) {
		for _, u := range members[first:end] {
			s.clusterOf[u], _, _ = kmeans.Point(directions[u : u+1]).Nearest(centres)
		}
	})
	homes := slices.Repeat([]uint32{math.MaxUint32}, parts)
	homes[s.clusterOf[members[0]]] = r
	for _, u := range members {
		if s.stopped() {
			return
		}
		if homes[s.clusterOf[u]] == math.MaxUint32 {
			homes[s.clusterOf[u]] = s.emptyBlock()
		}
		s.move(u, homes[s.clusterOf[u]])
	}
	s.work += int64(3 * parts * (rounds*len(sample) + len(members)))
}

// scored is a node with a number to sort it by.
type scored struct {
	node  uint32
	score float32
}

// split moves some of block r, which has two nodes or more, to a new block that
// it returns: the nodes of highest degree, or those most like one of them.
func (s *searcher) split(r uint32) uint32 {
	members, share := s.blocks[r].members, 0.6*s.rng.Float64()
	s.ranked = s.ranked[:0]
	if s.rng.Below(4) > 0 {
		s.rankByLikeness(s.pick(members))
	} else {
		dir := s.rng.Below(uint64(1 + 2*s.shift))
		for _, u := range members {
			s.ranked = append(s.ranked, scored{u, float32([]int64{s.degree(u), s.nodes[u].ends[0], s.nodes[u].ends[1]}[dir])})
		}
		if s.rng.Coin() {
			share = 1 - share
		}
	}
	slices.SortFunc(s.ranked, func(a, b scored) int { return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(a.node, b.node)) })
	s.work += int64(30 * len(s.ranked))
	home := s.emptyBlock()
	for _, top := range s.ranked[:min(1+int(share*float64(len(s.ranked)-1)), len(s.ranked)-1)] {
		s.move(top.node, home)
	}
	return home
}

// rankByLikeness scores the members of the pivot's block by the neighbours that
// they share with it. A node counts as its own neighbour.
func (s *searcher) rankByLikeness(pivot uint32) {
	mark := func(value float32) {
		s.marks[pivot<<s.shift], s.marks[pivot<<s.shift|s.shift] = value, value
		for _, arc := range s.row(pivot) {
			s.marks[arc] = value
		}
	}
	mark(1)
	for _, u := range s.blocks[s.blockOf[pivot]].members {
		shared := s.marks[u<<s.shift] + s.marks[u<<s.shift|s.shift] + float32(s.rng.Float64())/2
		for _, arc := range s.row(u) {
			shared += s.marks[arc]
		}
		s.ranked = append(s.ranked, scored{u, shared / float32(math.Sqrt(float64(len(s.row(u))+1)))})
		s.work += int64(len(s.row(u)))
	}
	mark(0)
}
