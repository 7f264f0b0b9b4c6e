package mdl

import (
	"math"
	"slices"

	"github.com/graphspace/graphspace/internal/array"
)

// state is a partition with the counts that make the cost of a move cheap.
type state struct {
	*network
	*tables
	blockOf   []uint32
	places    []uint32 // of each node among its block's members
	clusterOf []uint32 // labels nodes that move together
	blocks    []block  // some are empty
	used      []uint32 // the others
	// counts has a row for each block: its histograms of degrees, then its edges
	// to (and from) every other block. Each cell c adds −ln c! to the length.
	counts []int64
	stride int
	priors []float64 // countLength by the number of blocks; 0 until it is needed
	length float64   // less that of the starting partition
	moving group
	around []uint32
	work   int64 // a count of steps, which stands in for time
}

type block struct {
	size       int64
	ends       [2]int64
	inner      int64   // edges within
	partitions float64 // the block's ln q
	members    []uint32
	side       uint8
}

// newState starts with one block, or one for each side.
func newState(net *network) *state {
	n := len(net.nodes)
	s := &state{network: net, tables: sharedTables(), blockOf: array.Make[uint32](n), places: array.Make[uint32](n), clusterOf: array.Make[uint32](n)}
	s.reserve(2)
	for u := range uint32(n) {
		s.blockOf[u] = uint32(net.side(u))
	}
	for u, r := range s.blockOf {
		s.addMember(uint32(u), r)
		s.clusterOf[u] = r
	}
	for r := range uint32(2) {
		if members := s.blocks[r].members; len(members) > 0 {
			s.gatherCluster(members)
			// The edges between the sides must not count twice.
			if len(s.used) > 0 {
				clear(s.countsOf(r))
				clear(s.countsOf(0)[s.classes:])
			}
			s.addGroup(r, 1)
		}
	}
	return s
}

// reserve makes room for so many blocks.
func (s *state) reserve(blocks int) {
	if blocks <= len(s.blocks) {
		return
	}
	blocks = max(blocks, len(s.blocks)*5/4)
	stride := s.classes + blocks<<s.shift
	counts := array.Make[int64](blocks * stride)
	for r := range s.blocks {
		copy(counts[r*stride:], s.countsOf(uint32(r)))
	}
	s.counts, s.stride = counts, stride
	s.blocks = append(s.blocks, make([]block, blocks-len(s.blocks))...)
	s.priors = append(s.priors, make([]float64, blocks+2-len(s.priors))...)
	s.moving.tally = append(s.moving.tally, make([]int64, stride-len(s.moving.tally))...)
}

func (s *state) countsOf(r uint32) []int64 { return s.counts[int(r)*s.stride:][:s.stride] }

// column returns where a row counts its edges to block r. Those from r come next.
func (s *state) column(r uint32) int { return s.classes + int(r<<s.shift) }

// blockAt returns the block that a column counts edges to or from.
func (s *state) blockAt(column int) uint32 { return uint32(column-s.classes) >> s.shift }

// emptyBlock returns an empty block.
func (s *state) emptyBlock() uint32 {
	s.reserve(len(s.used) + 1)
	return uint32(slices.IndexFunc(s.blocks, func(b block) bool { return b.size == 0 }))
}

func (s *state) addMember(u, r uint32) {
	b := &s.blocks[r]
	s.blockOf[u], s.places[u] = r, uint32(len(b.members))
	b.members = append(b.members, u)
}

// relabel changes a node's block, but not the counts.
func (s *state) relabel(u, r uint32) {
	b := &s.blocks[s.blockOf[u]]
	last := b.members[len(b.members)-1]
	b.members[s.places[u]], s.places[last] = last, s.places[u]
	b.members = b.members[:len(b.members)-1]
	s.addMember(u, r)
}

// move puts node u in block r.
func (s *state) move(u, r uint32) {
	if from := s.blockOf[u]; from != r {
		s.removeNode(u)
		s.length += s.cost(r, math.Inf(1)) - s.cost(from, math.Inf(1))
		s.addGroup(r, 1)
		s.relabel(u, r)
	}
}

// checkpoint is a partition to come back to.
type checkpoint struct {
	blockOf []uint32
	length  float64
}

func (s *state) save(to *checkpoint) {
	to.blockOf, to.length = append(to.blockOf[:0], s.blockOf...), s.length
	s.work += int64(len(s.blockOf) / 8)
}

func (s *state) restore(from *checkpoint) {
	for u, r := range from.blockOf {
		if s.blockOf[u] != r {
			s.removeNode(uint32(u))
			s.addGroup(r, 1)
			s.relabel(uint32(u), r)
		}
	}
	s.length = from.length
	s.work += int64(len(s.blockOf) / 2)
}
