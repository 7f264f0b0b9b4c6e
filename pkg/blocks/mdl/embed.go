package mdl

import (
	"math"
	"sync"

	"github.com/graphspace/graphspace/pkg/graph"
)

// spin is a node's direction. Nodes that belong together come to point the same way.
type spin [8]float32

func (x *spin) add(y *spin, weight float32) {
	x[0] += weight * y[0]
	x[1] += weight * y[1]
	x[2] += weight * y[2]
	x[3] += weight * y[3]
	x[4] += weight * y[4]
	x[5] += weight * y[5]
	x[6] += weight * y[6]
	x[7] += weight * y[7]
}

func (x *spin) dot(y *spin) float32 {
	return (x[0]*y[0] + x[1]*y[1]) + (x[2]*y[2] + x[3]*y[3]) + (x[4]*y[4] + x[5]*y[5]) + (x[6]*y[6] + x[7]*y[7])
}

// normalise returns the factor that it applied.
func (x *spin) normalise() float32 {
	square := x.dot(x)
	if square < 1e-12 {
		return 0
	}
	factor := 1 / float32(math.Sqrt(float64(square)))
	for i := range x {
		x[i] *= factor
	}
	return factor
}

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
		s.spins = graph.Make[spin](3 * n)
	}
	last, now, next := s.spins[:n], s.spins[n:2*n], s.spins[2*n:]
	for u := range now {
		bits := s.rng.Uint64()
		for i := range now[u] {
			now[u][i] = float32(int8(bits>>(8*i))) + 0.5
		}
		now[u].normalise()
	}
	means := make([]spin, len(s.blocks))
	clear(last)
	var echo float32
	for step := 0; step < steps && !s.stopped(); step++ {
		inParallel(n, s.threads, func(first, end int) {
			for u := first; u < end; u++ {
				next[u] = s.field(uint32(u), now, flow)
				next[u].add(&last[u], -echo*float32(len(s.row(uint32(u)))))
			}
		})
		clear(means)
		for u, r := range s.blockOf {
			means[r].add(&next[u], 1)
		}
		var response, steady float64
		for u, r := range s.blockOf {
			b, arcs := &s.blocks[r], float64(len(s.row(uint32(u))))
			next[u].add(&means[r], -float32(s.degree(uint32(u)))/float32(b.ends[0]+b.ends[1]+1))
			response += arcs * float64(min(next[u].normalise(), 1))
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

// field sums the spins of a node's neighbours. A flow turns them a quarter, one
// way for arcs that leave and the other for those that enter.
func (net *network) field(u uint32, spins []spin, flow bool) spin {
	var x0, x1, x2, x3, x4, x5, x6, x7 float32
	signs, shift := [2]float32{1, 1}, net.shift&1
	if flow {
		signs[1] = -1
	}
	for i, arc := range net.row(u) {
		y, weight := &spins[arc>>shift], signs[arc&shift]
		if net.weights != nil {
			weight *= float32(net.weight(u, i))
		}
		x0, x1, x2, x3 = x0+weight*y[0], x1+weight*y[1], x2+weight*y[2], x3+weight*y[3]
		x4, x5, x6, x7 = x4+weight*y[4], x5+weight*y[5], x6+weight*y[6], x7+weight*y[7]
	}
	if flow {
		return spin{-x1, x0, -x3, x2, -x5, x4, -x7, x6}
	}
	sum := spin{x0, x1, x2, x3, x4, x5, x6, x7}
	sum.add(&spins[u], 2*float32(net.nodes[u].loops))
	return sum
}

// inParallel shares the range from 0 to n among threads, if it is long enough to repay them.
func inParallel(n, threads int, do func(first, end int)) {
	if threads = min(threads, n/4096); threads <= 1 {
		do(0, n)
		return
	}
	var group sync.WaitGroup
	for i := range threads {
		group.Go(func() { do(i*n/threads, (i+1)*n/threads) })
	}
	group.Wait()
}

func (x *spin) nearest(centres []spin) (best int) {
	most := float32(math.Inf(-1))
	for i := range centres {
		if dot := x.dot(&centres[i]); dot > most {
			best, most = i, dot
		}
	}
	return best
}
