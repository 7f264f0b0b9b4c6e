package mdl

import (
	"math"
	"slices"

	"github.com/graphspace/graphspace/internal/array"
	"github.com/graphspace/graphspace/internal/kmeans"
	"github.com/graphspace/graphspace/internal/parallel"
)

// direction is a node's place in the embedding, of unit length. Nodes that belong together come to point the same way.
type direction = kmeans.Vector

// onsagerDamping scales Onsager's term, which in full makes a sparse graph's directions oscillate.
const onsagerDamping = 0.55

// steps returns how long structure may take to grow out of the noise within a block.
func (s *searcher) steps() int {
	return int(2.5 * math.Log2(1+float64(len(s.nodes))/float64(len(s.used))))
}

// embed finds directions that show the structure which the blocks leave unexplained.
//
// It is a power iteration on the adjacency matrix less its means over blocks.
// All nodes step at once, so negative eigenvalues (blocks that avoid themselves)
// grow as positive ones do. Directions of unit length cannot gather on a few hubs, and
// Onsager's term takes out the walks that backtrack, which would hide weak blocks.
// If antisymmetric, it is on that part of a directed graph's matrix.
func (s *searcher) embed(steps int, antisymmetric bool) []direction {
	n := len(s.nodes)
	if s.directions == nil {
		s.directions, s.allPacked = array.Make[direction](3*n), array.Make[packed](n)
	}
	last, now, next := s.directions[:n], s.directions[n:2*n], s.directions[2*n:]
	for u := range now {
		bits := s.rng.Uint64()
		for i := range now[u] {
			now[u][i] = float32(int8(bits>>(8*i))) + 0.5
		}
		now[u].Normalise()
		s.allPacked[u] = pack(&now[u])
	}
	means := make([]direction, len(s.blocks))
	clear(last)
	var onsager float32
	for step := 0; step < steps && !s.stopped(); step++ {
		s.inRanges(n, func(first, end int) {
			s.sumNeighbours(first, end, now, next, antisymmetric)
		})
		clear(means)
		for u, r := range s.blockOf {
			next[u].Add(&last[u], -onsager*float32(len(s.row(uint32(u)))))
			means[r].Add(&next[u], 1)
		}
		var response, steady float64
		for u, r := range s.blockOf {
			b, arcs := &s.blocks[r], float64(len(s.row(uint32(u))))
			next[u].Add(&means[r], -float32(s.degree(uint32(u)))/float32(b.ends[0]+b.ends[1]+1))
			response += arcs * float64(min(next[u].Normalise(), 1))
			s.allPacked[u] = pack(&next[u])
			steady += arcs * float64(next[u].Dot(&last[u]))
		}
		if step > 1 && steady > 0.995*float64(len(s.arcs)) {
			return next
		}
		onsager = float32(onsagerDamping * response / float64(len(s.arcs)+1))
		last, now, next = now, next, last
		s.work += int64(3*len(s.arcs) + 20*n)
	}
	return now
}

// sumNeighbours sums, for a range of nodes, the directions of their neighbours. If antisymmetric, it turns
// them a quarter, one way for arcs that leave and the other for those that enter.
func (s *searcher) sumNeighbours(first, end int, directions, sums []direction, antisymmetric bool) {
	const batch = 32 // nodes whose neighbours are fetched in one loop, so that the cache misses overlap
	var flip uint32
	if antisymmetric {
		flip = s.shift
	}
	var fetched, rest []packed
	for u := uint32(first); int(u) < end; u++ {
		var x direction
		if arcs := s.row(u); s.weights != nil {
			for i, arc := range arcs {
				x.Add(&directions[arc>>s.shift], float32(s.weight(u, i)*(1-2*int64(arc&flip))))
			}
		} else {
			if len(rest) == 0 {
				fetched = fetchPacked(fetched, s.allPacked, s.arcs[s.offsets[u]:s.offsets[min(int(u)+batch, end)]], s.shift, flip)
				rest = fetched
			}
			x, rest = sumPacked(rest[:len(arcs)]), rest[len(arcs):]
		}
		if antisymmetric {
			x = direction{-x[1], x[0], -x[3], x[2], -x[5], x[4], -x[7], x[6]}
		} else if loops := s.nodes[u].loops; loops > 0 {
			x.Add(&directions[u], 2*float32(loops))
		}
		sums[u] = x
	}
}

// inRanges shares the range from 0 to n among threads, in parts that are long enough to repay them.
func (s *searcher) inRanges(n int, do func(first, end int)) {
	parts := max(min(s.threads, n/4096), 1)
	parallel.For(parts, parts, func(_, i int) { do(i*n/parts, (i+1)*n/parts) })
}

// packed is a direction in eight bytes, so that those of a large graph
// fit the cache. Its complement is the opposite direction.
type packed uint64

const packScale = 127.5

func pack(x *direction) (c packed) {
	for i, value := range x {
		c |= packed(uint8(value*packScale+128)) << (8 * i)
	}
	return c
}

// fetchPacked returns the directions at the ends of the arcs, negated where an arc has the flip bit.
func fetchPacked(dst, allPacked []packed, arcs []uint32, shift, flip uint32) []packed {
	dst = slices.Grow(dst[:0], len(arcs))[:len(arcs)]
	for i, arc := range arcs {
		dst[i] = allPacked[arc>>(shift&1)] ^ -packed(arc&flip)
	}
	return dst
}

// sumPacked adds up directions, four components at once, in lanes of 16 bits.
func sumPacked(allPacked []packed) (sum direction) {
	const lanes = 0x00ff_00ff_00ff_00ff
	for chunk := range slices.Chunk(allPacked, 256) {
		var even, odd packed
		for _, c := range chunk {
			even, odd = even+c&lanes, odd+c>>8&lanes
		}
		count := float32(len(chunk))
		for i := 0; i < len(sum); i, even, odd = i+2, even>>16, odd>>16 {
			sum[i] += float32(uint16(even))*(1/packScale) - count
			sum[i+1] += float32(uint16(odd))*(1/packScale) - count
		}
	}
	return sum
}
