package mdl

import (
	"math"
	"sync"

	"github.com/graphspace/graphspace/internal/array"
)

// echoShare damps Onsager's term, which in full makes a sparse graph's spins swing.
const echoShare = 0.55

// steps returns how long structure may take to grow out of the noise within a block.
func (s *searcher) steps() int {
	return int(2.5 * math.Log2(1+float64(len(s.nodes))/float64(len(s.used))))
}

// embed finds spins that show the structure which the blocks leave unexplained.
//
// It is a power iteration on the adjacency matrix less its means over blocks.
// All nodes step at once, so negative eigenvalues (blocks that avoid themselves)
// grow as positive ones do. Spins of unit length cannot gather on a few hubs, and
// Onsager's term takes out a node's own echo, which would drown weak blocks.
// With flow, it is on the part of a directed graph that is not symmetric.
func (s *searcher) embed(steps int, flow bool) []spin {
	n := len(s.nodes)
	if s.spins == nil {
		s.spins, s.codes = array.Make[spin](3*n), array.Make[code](n)
	}
	last, now, next := s.spins[:n], s.spins[n:2*n], s.spins[2*n:]
	for u := range now {
		bits := s.rng.Uint64()
		for i := range now[u] {
			now[u][i] = float32(int8(bits>>(8*i))) + 0.5
		}
		now[u].normalise()
		s.codes[u] = now[u].encode()
	}
	means := make([]spin, len(s.blocks))
	clear(last)
	var echo float32
	for step := 0; step < steps && !s.stopped(); step++ {
		inParallel(n, s.threads, func(first, end int) {
			s.fields(first, end, now, next, flow)
		})
		clear(means)
		for u, r := range s.blockOf {
			next[u].add(&last[u], -echo*float32(len(s.row(uint32(u)))))
			means[r].add(&next[u], 1)
		}
		var response, steady float64
		for u, r := range s.blockOf {
			b, arcs := &s.blocks[r], float64(len(s.row(uint32(u))))
			next[u].add(&means[r], -float32(s.degree(uint32(u)))/float32(b.ends[0]+b.ends[1]+1))
			response += arcs * float64(min(next[u].normalise(), 1))
			s.codes[u] = next[u].encode()
			steady += arcs * float64(next[u].dot(&last[u]))
		}
		if step > 1 && steady > 0.995*float64(len(s.arcs)) {
			return next
		}
		echo = float32(echoShare * response / float64(len(s.arcs)+1))
		last, now, next = now, next, last
		s.work += int64(3*len(s.arcs) + 20*n)
	}
	return now
}

// fields sums, for a range of nodes, the spins of their neighbours. A flow turns
// them a quarter, one way for arcs that leave and the other for those that enter.
func (s *searcher) fields(first, end int, spins, sums []spin, flow bool) {
	const batch = 32 // nodes whose neighbours are fetched in one loop, so that the cache misses overlap
	var flip uint32
	if flow {
		flip = s.shift
	}
	var fetched, rest []code
	for u := uint32(first); int(u) < end; u++ {
		var x spin
		if arcs := s.row(u); s.weights != nil {
			for i, arc := range arcs {
				x.add(&spins[arc>>s.shift], float32(s.weight(u, i)*(1-2*int64(arc&flip))))
			}
		} else {
			if len(rest) == 0 {
				fetched = fetchCodes(fetched, s.codes, s.arcs[s.offsets[u]:s.offsets[min(int(u)+batch, end)]], s.shift, flip)
				rest = fetched
			}
			x, rest = sumCodes(rest[:len(arcs)]), rest[len(arcs):]
		}
		if flow {
			x = spin{-x[1], x[0], -x[3], x[2], -x[5], x[4], -x[7], x[6]}
		} else if loops := s.nodes[u].loops; loops > 0 {
			x.add(&spins[u], 2*float32(loops))
		}
		sums[u] = x
	}
}

// inParallel shares the range from 0 to n among threads, if it is long enough to repay them.
func inParallel(n, threads int, do func(first, end int)) {
	threads = min(threads, n/4096)
	if threads <= 1 {
		do(0, n)
		return
	}
	var group sync.WaitGroup
	for i := range threads {
		group.Go(func() { do(i*n/threads, (i+1)*n/threads) })
	}
	group.Wait()
}
