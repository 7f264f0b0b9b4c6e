package mdl

import (
	"math"
	"slices"

	"github.com/graphspace/graphspace/pkg/graph"
)

// state is a partition with the counts that make the cost of a move cheap.
type state struct {
	*network
	*tables
	blockOf []uint32
	places  []uint32 // of each node among its block's members
	blocks  []block  // some are empty
	used    []uint32 // the others
	// counts has a row for each block: its histograms of degrees, then its edges
	// to (and from) every other block. Each cell c adds −ln c! to the length.
	counts []int64
	stride int
	priors []float64 // countLength by the number of blocks; 0 until it is needed
	length float64   // less that of the starting partition
	lifted group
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

// group is a node, or a whole block, on its way from one block to another.
type group struct {
	size, inner int64
	ends        [2]int64
	side        uint8
	cells       []cell  // what it adds to a row of counts
	tally       []int64 // the same, by column
}

type cell struct {
	column int
	count  int64
}

// newState starts with one block, or one for each side.
func newState(net *network) *state {
	n := len(net.nodes)
	s := &state{network: net, tables: sharedTables(), blockOf: graph.Make[uint32](n), places: graph.Make[uint32](n)}
	s.reserve(2)
	for u := range uint32(n) {
		s.blockOf[u] = uint32(net.side(u))
	}
	// Each edge joins the counts with the later of its ends.
	for u, r := range s.blockOf {
		s.gather(uint32(u), uint32(u))
		s.deposit(r, 1)
		s.enrol(uint32(u), r)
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
	counts := graph.Make[int64](blocks * stride)
	for r := range s.blocks {
		copy(counts[r*stride:], s.countsOf(uint32(r)))
	}
	s.counts, s.stride = counts, stride
	s.blocks = append(s.blocks, make([]block, blocks-len(s.blocks))...)
	s.priors = append(s.priors, make([]float64, blocks+2-len(s.priors))...)
	s.lifted.tally = append(s.lifted.tally, make([]int64, stride-len(s.lifted.tally))...)
}

func (s *state) countsOf(r uint32) []int64 { return s.counts[int(r)*s.stride:][:s.stride] }

// column returns where a row counts its edges to block r. Those from r come next.
func (s *state) column(r uint32) int { return s.classes + int(r<<s.shift) }

// vacancy returns an empty block.
func (s *state) vacancy() uint32 {
	s.reserve(len(s.used) + 1)
	return uint32(slices.IndexFunc(s.blocks, func(b block) bool { return b.size == 0 }))
}

func (s *state) enrol(u, r uint32) {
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
	s.enrol(u, r)
}

func (g *group) reset() {
	for _, c := range g.cells {
		g.tally[c.column] = 0
	}
	g.cells = g.cells[:0]
}

// gather makes the group node u, with its edges to the nodes before limit.
func (s *state) gather(u, limit uint32) {
	g, own := &s.lifted, &s.nodes[u]
	g.reset()
	g.size, g.inner, g.ends, g.side = 1, own.loops, own.ends, s.side(u)
	arcs, tally, blockOf, shift := s.row(u), g.tally, s.blockOf, s.shift&1
	cells, n := slices.Grow(g.cells, len(arcs)+3)[:len(arcs)+3], 0
	for _, class := range own.class {
		if class != noClass {
			cells[n].column, tally[class] = int(class), 1
			n++
		}
	}
	var weights []int64
	if s.weights != nil {
		weights = s.weights[s.offsets[u]:]
	}
	for i, arc := range arcs {
		if arc>>shift >= limit {
			continue
		}
		column, weight := s.classes+int(blockOf[arc>>shift]<<shift|arc&shift), int64(1)
		if i < len(weights) {
			weight = weights[i]
		}
		before := tally[column]
		tally[column], cells[n].column = before+weight, column
		n += int(uint64(before-1) >> 63) // a column's first edge; a branch would be mispredicted
	}
	g.cells = cells[:n]
	for i := range g.cells {
		g.cells[i].count = tally[g.cells[i].column]
	}
	s.work += int64(len(arcs) + 8*n + 40)
}

// liftNode takes node u out of the counts.
func (s *state) liftNode(u uint32) {
	s.gather(u, math.MaxUint32)
	s.deposit(s.blockOf[u], -1)
}

// liftBlock takes all of block r out of the counts.
func (s *state) liftBlock(r uint32) {
	g, b := &s.lifted, &s.blocks[r]
	g.reset()
	g.size, g.inner, g.ends, g.side = b.size, b.inner, b.ends, b.side
	for column, count := range s.countsOf(r) {
		if count > 0 {
			g.cells, g.tally[column] = append(g.cells, cell{column, count}), count
		}
	}
	s.deposit(r, -1)
	s.work += int64(s.stride + 8*len(g.cells) + 40)
}

// deposit adds the group to the counts of block r, or with a sign of −1 takes it out.
func (s *state) deposit(r uint32, sign int64) {
	g, b := &s.lifted, &s.blocks[r]
	if b.size == 0 {
		s.used = append(s.used, r)
	}
	if sign > 0 { // while a snapshot is restored, a block may hold both sides
		b.side = g.side
	}
	counts, row, own, shift := s.counts, s.countsOf(r), s.column(r), s.shift&1
	for _, c := range g.cells {
		row[c.column] += sign * c.count
		if other := c.column - s.classes; other >= 0 {
			counts[other>>shift*s.stride+own+(^other&int(shift))] += sign * c.count
		}
	}
	row[own], row[own+int(shift)] = 0, 0
	b.inner += sign * (g.inner + g.tally[own] + int64(shift)*g.tally[own+int(shift)])
	b.ends[0] += sign * g.ends[0]
	b.ends[1] += sign * g.ends[1]
	if b.size += sign * g.size; b.size == 0 {
		at := slices.Index(s.used, r)
		s.used[at] = s.used[len(s.used)-1]
		s.used = s.used[:len(s.used)-1]
	}
	b.partitions = unknown
}

// unknown stands for an ln q that has yet to be computed.
const unknown = -1

// cost returns what the group would add to the length in block r, up to a term
// that is the same for all blocks. It may stop short once that is above limit.
func (s *state) cost(r uint32, limit float64) float64 {
	g, b, row := &s.lifted, &s.blocks[r], s.countsOf(r)
	s.work += int64(len(g.cells) + 10)
	var nats float64
	if factorials := &s.factorials; max(b.size+g.size, b.ends[0]+g.ends[0], b.ends[1]+g.ends[1]) < tabled {
		for _, c := range g.cells {
			count := row[c.column]
			nats += factorials[uint16(count)] - factorials[uint16(count+c.count)]
		}
	} else {
		for _, c := range g.cells {
			if count := row[c.column]; count+c.count < tabled {
				nats += factorials[uint16(count)] - factorials[uint16(count+c.count)]
			} else {
				nats -= s.rise(count, c.count)
				s.work += 15
			}
		}
	}
	// The edges between the group and r were counted as a cell, and belong within.
	joined := g.tally[s.column(r)]
	nats += s.rise(0, joined)
	if s.shift == 0 {
		nats -= float64(joined) * math.Ln2
	} else {
		back := g.tally[s.column(r)+1]
		nats, joined = nats+s.rise(0, back), joined+back
	}
	nats -= s.rise(b.inner, joined+g.inner)
	if b.size == 0 {
		nats += s.prior(len(s.used)+1) - s.prior(len(s.used))
	}
	if !s.corrected {
		after := s.log(b.size + g.size)
		return nats + float64(g.ends[0]+g.ends[1])*after + float64(b.ends[0]+b.ends[1])*(after-s.log(b.size)) - s.rise(b.size, g.size)
	}
	if nats += s.rise(b.ends[0], g.ends[0]); s.shift == 1 {
		nats += s.rise(b.ends[1], g.ends[1]) + s.rise(b.size, g.size)
	}
	if nats > limit { // q only grows
		return nats
	}
	if b.partitions == unknown {
		b.partitions = s.partitions(b.ends[0], b.size) + s.partitions(b.ends[1], b.size)
	}
	s.work += 20
	return nats + s.partitions(b.ends[0]+g.ends[0], b.size+g.size) + s.partitions(b.ends[1]+g.ends[1], b.size+g.size) - b.partitions
}

func (s *state) prior(blocks int) float64 {
	if s.priors[blocks] == 0 && blocks > 0 {
		s.priors[blocks] = countLength(int64(len(s.nodes)), s.edges, int64(blocks), s.shift == 1)
	}
	return s.priors[blocks]
}

// move puts node u in block r.
func (s *state) move(u, r uint32) {
	if from := s.blockOf[u]; from != r {
		s.liftNode(u)
		s.length += s.cost(r, math.Inf(1)) - s.cost(from, math.Inf(1))
		s.deposit(r, 1)
		s.relabel(u, r)
	}
}

// snapshot is a partition to come back to.
type snapshot struct {
	blockOf []uint32
	length  float64
}

func (s *state) save(to *snapshot) {
	to.blockOf, to.length = append(to.blockOf[:0], s.blockOf...), s.length
	s.work += int64(len(s.blockOf) / 8)
}

func (s *state) restore(from *snapshot) {
	for u, r := range from.blockOf {
		if s.blockOf[u] != r {
			s.liftNode(uint32(u))
			s.deposit(r, 1)
			s.relabel(uint32(u), r)
		}
	}
	s.length = from.length
	s.work += int64(len(s.blockOf) / 2)
}
