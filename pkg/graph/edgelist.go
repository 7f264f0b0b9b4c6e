package graph

import (
	"slices"

	"github.com/graphspace/graphspace/internal/array"
)

// Pair is two nodes in one word, which orders pairs by source, then target.
type Pair uint64

// PairOf packs two nodes.
func PairOf(from, to uint32) Pair { return Pair(from)<<32 | Pair(to) }

// From returns the first node.
func (p Pair) From() uint32 { return uint32(p >> 32) }

// To returns the second node.
func (p Pair) To() uint32 { return uint32(p) }

// EdgeList gathers edges in any order and turns them into a Graph. Single
// edges are kept apart from weighted ones, at half the memory. The zero value
// is ready, and a list that is reused stops allocating.
type EdgeList struct {
	Singles  []Pair
	Weighted []Edge

	lastAt []uint32 // for Merge: one past where each node last stood as a target
}

// Reset empties the list and keeps its memory.
func (l *EdgeList) Reset() { l.Singles, l.Weighted = l.Singles[:0], l.Weighted[:0] }

// Add records weight parallel edges. A weight of 0 adds nothing.
func (l *EdgeList) Add(from, to uint32, weight int64) {
	if weight == 1 {
		l.Singles = append(l.Singles, PairOf(from, to))
	} else if weight > 1 {
		l.Weighted = append(l.Weighted, Edge{from, to, weight})
	}
}

// Relabel calls each node u to[u].
func (l *EdgeList) Relabel(to []uint32) {
	singles := l.Singles
	for i, p := range singles {
		singles[i] = PairOf(to[p.From()], to[p.To()])
	}
	for i, e := range l.Weighted {
		l.Weighted[i].From, l.Weighted[i].To = to[e.From], to[e.To]
	}
}

// Build writes the edges to dst, reusing its memory, and adds up repeated
// pairs. Of the space it looks only at the direction: the caller sees to it
// that loops and parallel edges are allowed.
func (l *EdgeList) Build(dst *Graph, nodes int, space Space) {
	l.Place(dst, nodes, space)
	l.Merge(dst)
}

// Place is Build for a list in which no pair is repeated.
func (l *EdgeList) Place(dst *Graph, nodes int, space Space) {
	if !space.Directed {
		l.orient()
	}
	rows := array.NewRows(dst.Offsets, nodes)
	for _, p := range l.Singles {
		rows.Count(p.From())
	}
	for _, e := range l.Weighted {
		rows.Count(e.From)
	}
	targets := array.Resize(dst.Targets, rows.Allot())
	// Finding a batch of places before filling them lets their cache misses overlap.
	var places [256]uint32
	for batch := range slices.Chunk(l.Singles, len(places)) {
		for i, p := range batch {
			places[uint8(i)] = rows.Place(p.From())
		}
		for i, p := range batch {
			targets[places[uint8(i)]] = p.To()
		}
	}
	weights := dst.Weights[:0]
	if len(l.Weighted) > 0 {
		weights = ones(weights, len(targets))
	}
	for _, e := range l.Weighted {
		at := rows.Place(e.From)
		targets[at], weights[at] = e.To, e.Weight
	}
	*dst = Graph{space, rows.Starts(), targets, weights}
}

func (l *EdgeList) orient() {
	for i, p := range l.Singles {
		l.Singles[i] = min(p, p<<32|p>>32)
	}
	for i, e := range l.Weighted {
		l.Weighted[i].From, l.Weighted[i].To = min(e.From, e.To), max(e.From, e.To)
	}
}

// Merge adds up the repeats within each row of g, in place. It uses only the
// list's scratch memory, not its edges.
func (l *EdgeList) Merge(g *Graph) {
	l.lastAt = array.Zeroed(l.lastAt, g.Nodes())
	lastAt, targets, weights := l.lastAt, g.Targets, g.Weights
	weighted := len(weights) > 0
	var read, kept uint32
	for u, end := range g.Offsets[1:] {
		for start := kept; read < end; read++ {
			v, w := targets[read], int64(1)
			if weighted {
				w = weights[read]
			}
			if at := lastAt[v]; at > start {
				if len(weights) == 0 {
					weights = ones(weights, len(targets))
				}
				weights[at-1] += w
				continue
			}
			targets[kept] = v
			if weighted {
				weights[kept] = w
			}
			kept++
			lastAt[v] = kept
		}
		g.Offsets[u+1] = kept
	}
	g.Targets, g.Weights = targets[:kept], weights[:min(len(weights), int(kept))]
}

func ones(s []int64, n int) []int64 {
	s = array.Resize(s, n)
	// Copying a cached block is several times faster than a loop of stores.
	block := s[:min(n, 128)]
	for i := range block {
		block[i] = 1
	}
	for i := len(block); i < n; {
		i += copy(s[i:], s[:min(i, 2048)])
	}
	return s
}
