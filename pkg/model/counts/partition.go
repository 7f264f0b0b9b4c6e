package counts

import (
	"cmp"
	"iter"
	"slices"

	"github.com/graphspace/graphspace/internal/array"
	"github.com/graphspace/graphspace/pkg/graph"
)

// partition gives the nodes ranks, so that each block is a range of them.
type partition struct {
	of     []uint32 // each node's block; nil if there is only one
	order  []uint32 // the node of each rank; nil if they are the same
	starts []uint32 // block r has the ranks starts[r]:starts[r+1]
}

func (s *fixed) partition() partition {
	of := s.Blocks
	if of == nil {
		for _, side := range s.Sides {
			of = append(of, uint32(side))
		}
	}
	return newPartition(s.Nodes, of)
}

func newPartition(nodes int, of []uint32) partition {
	if len(of) == 0 {
		return partition{starts: []uint32{0, uint32(nodes)}}
	}
	p := partition{of: of, starts: make([]uint32, slices.Max(of)+2)}
	for _, r := range of {
		p.starts[r+1]++
	}
	for r := range p.blocks() {
		p.starts[r+1] += p.starts[r]
	}
	if !slices.IsSorted(of) {
		p.order = array.Make[uint32](nodes)
		next := slices.Clone(p.starts)
		for u, r := range of {
			p.order[next[r]] = uint32(u)
			next[r]++
		}
	}
	return p
}

func (p partition) blocks() int          { return len(p.starts) - 1 }
func (p partition) size(r uint32) uint32 { return p.starts[r+1] - p.starts[r] }

func (p partition) block(u uint32) uint32 {
	if p.of == nil {
		return 0
	}
	return p.of[u]
}

func (p partition) node(rank uint32) uint32 {
	if p.order == nil {
		return rank
	}
	return p.order[rank]
}

// nodes yields the nodes of block r.
func (p partition) nodes(r int) iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		for rank := p.starts[r]; rank < p.starts[r+1] && yield(p.node(rank)); {
			rank++
		}
	}
}

// blockEdge is an edge with the blocks of its ends.
type blockEdge struct {
	graph.Edge
	from, to uint32
}

// edges is g.All with blocks. It fetches those of many targets at a time, so
// that their cache misses overlap.
func (p partition) edges(g *graph.Graph) iter.Seq[blockEdge] {
	return func(yield func(blockEdge) bool) {
		var ahead [1024]uint32
		var narrow []uint8 // p.of in a quarter of the cache
		if p.blocks() <= 256 {
			narrow = array.Make[uint8](g.Nodes())
			for u, r := range p.of {
				narrow[u] = uint8(r)
			}
		}
		for u := range uint32(g.Nodes()) {
			for i, end, from := g.Offsets[u], g.Offsets[u+1], p.block(u); i < end; i++ {
				if i%1024 == 0 && narrow != nil {
					gather(ahead[:], narrow, g.Targets[i:])
				} else if i%1024 == 0 {
					gather(ahead[:], p.of, g.Targets[i:])
				}
				if !yield(blockEdge{graph.Edge{From: u, To: g.Targets[i], Weight: g.Weight(i)}, from, ahead[i%1024]}) {
					return
				}
			}
		}
	}
}

func gather[T uint8 | uint32](blocks []uint32, of []T, nodes []uint32) {
	for i, u := range nodes[:min(len(nodes), len(blocks))] {
		blocks[i] = uint32(of[u])
	}
}

// count returns the edges of g between each pair of blocks, as Spec.BlockEdges.
func (p partition) count(g *graph.Graph) (counts []graph.Edge) {
	if p.of == nil && g.Pairs() > 0 {
		return []graph.Edge{{Weight: g.Edges()}}
	}
	if p.blocks() > maxTabled {
		return slices.Collect(g.Contract(p.of, p.blocks()).All())
	}
	index := newBlockIndex(p.blocks(), g.Space, nil)
	for e := range p.edges(g) {
		r, s := e.from, e.to
		i := index.find(r, s)
		if i < 0 {
			i = len(counts)
			if !g.Space.Directed && r > s {
				r, s = s, r
			}
			index.set(r, s, i)
			counts = append(counts, graph.Edge{From: r, To: s})
		}
		counts[i].Weight += e.Weight
	}
	slices.SortFunc(counts, comparePairs)
	return counts
}

func comparePairs(a, b graph.Edge) int {
	return cmp.Compare(graph.PairOf(a.From, a.To), graph.PairOf(b.From, b.To))
}

// blockIndex finds a pair of blocks in a list: by a table while that is small,
// and by a map when blocks are so many that most pairs of them are empty.
type blockIndex struct {
	directed bool
	table    []int32 // position + 1
	sparse   map[graph.Pair]int32
	blocks   uint32
}

const maxTabled = 1024

func newBlockIndex(blocks int, space graph.Space, pairs []graph.Edge) *blockIndex {
	x := &blockIndex{directed: space.Directed, blocks: uint32(blocks)}
	if blocks <= maxTabled {
		x.table = make([]int32, blocks*blocks)
	} else {
		x.sparse = make(map[graph.Pair]int32, len(pairs))
	}
	for i, e := range pairs {
		x.set(e.From, e.To, i)
	}
	return x
}

func (x *blockIndex) set(r, s uint32, position int) {
	if x.table != nil {
		x.table[r*x.blocks+s] = int32(position + 1)
	} else {
		x.sparse[graph.PairOf(r, s)] = int32(position + 1)
	}
	if !x.directed && r < s {
		x.set(s, r, position)
	}
}

// find returns the pair's position, or −1.
func (x *blockIndex) find(r, s uint32) int {
	if x.table != nil {
		return int(x.table[r*x.blocks+s]) - 1
	}
	return int(x.sparse[graph.PairOf(r, s)]) - 1
}
