package measure

import (
	"slices"
	"sort"

	"github.com/graphspace/graphspace/pkg/graph"
)

// Pool is reference graphs merged pair by pair, so that a graph's overlaps with
// all of them add up in one pass over its own edges.
//
// It is built in parts, each a range of rows, which may be added concurrently.
// Once whole it is safe for concurrent use.
type Pool struct {
	parts []poolPart
}

type poolPart struct {
	first  int      // its first row
	starts []uint32 // each row is a hash table of its own, so a pass moves forward through memory
	slots  []poolSlot
	// runs describes the pairs on which some reference has parallel edges: the
	// references that have the pair, the number k with parallel edges, and then
	// the k+1 prefix sums of those references' extra edges, in rising order.
	runs []int64
}

type poolSlot struct {
	key   uint32 // the target + 1, or 0 if empty
	value uint32 // the references that have the pair, or inRuns + a place in runs
}

const inRuns = 1 << 31

// NewPool returns a pool that awaits so many parts.
func NewPool(parts int) *Pool { return &Pool{make([]poolPart, parts)} }

// find returns the key's slot, or else the empty one where it belongs.
func find(row []poolSlot, key uint32) int {
	i := int(uint64(key*0x9e3779b1) * uint64(len(row)) >> 32)
	for row[i].key != key && row[i].key != 0 {
		if i++; i == len(row) {
			i = 0
		}
	}
	return i
}

// AddPart merges one part of the references' rows.
func (p *Pool) AddPart(part int, references []*graph.Graph) {
	n := references[0].Nodes()
	first, end := n*part/len(p.parts), n*(part+1)/len(p.parts)
	b := poolPart{first: first, starts: make([]uint32, end-first+1)}
	for _, g := range references {
		for i := range b.starts {
			b.starts[i] += g.Offsets[first+i] - g.Offsets[first]
		}
	}
	var size, before uint32
	for i, upTo := range b.starts[1:] {
		// At most half full: most lookups are of absent pairs, and end at an empty slot.
		size += 2*min(upTo-before, uint32(n)) + 1
		b.starts[i+1], before = size, upTo
	}
	b.slots = graph.Make[poolSlot](int(size))
	var heavy []heavyPair
	var counts []int64
	for u := first; u < end; u++ {
		row := b.row(u)
		heavy = heavy[:0]
		for _, g := range references {
			for i, v := range g.Row(u) {
				at := find(row, v+1)
				row[at] = poolSlot{v + 1, row[at].value + 1}
				if w := g.Weight(g.Offsets[u] + uint32(i)); w > 1 {
					heavy = append(heavy, heavyPair{at, w - 1})
				}
			}
		}
		if len(counts) < len(row) {
			counts = make([]int64, 2*len(row))
		}
		b.addRuns(row, heavy, counts)
	}
	p.parts[part] = b
}

type heavyPair struct {
	slot  int
	extra int64
}

func (b *poolPart) row(u int) []poolSlot { return b.slots[b.starts[u-b.first]:b.starts[u-b.first+1]] }

// addRuns needs a zero count for each slot, and leaves them so.
func (b *poolPart) addRuns(row []poolSlot, heavy []heavyPair, counts []int64) {
	for _, h := range heavy {
		counts[h.slot]++
	}
	for _, h := range heavy {
		slot := &row[h.slot]
		if slot.value < inRuns {
			start := len(b.runs)
			b.runs = append(b.runs, make([]int64, 3+counts[h.slot])...)
			b.runs[start], slot.value = int64(slot.value), inRuns+uint32(start)
		}
		run := b.runs[slot.value-inRuns:]
		run[1]++
		run[2+run[1]] = h.extra
		if run[1] == counts[h.slot] {
			counts[h.slot] = 0
			sums := run[2 : 3+run[1]]
			slices.Sort(sums)
			for i := range sums[1:] {
				sums[i+1] += sums[i]
			}
		}
	}
}

// Overlap returns the sum of g's overlaps with the references.
func (p *Pool) Overlap(g *graph.Graph) (total int64) {
	for i := range p.parts {
		b := &p.parts[i]
		for u := b.first; u < b.first+len(b.starts)-1; u++ {
			row := b.row(u)
			for i, v := range g.Row(u) {
				if value := row[find(row, v+1)].value; value < inRuns {
					total += int64(value)
				} else {
					total += overlapWithRun(b.runs[value-inRuns:], g.Weight(g.Offsets[u]+uint32(i))-1)
				}
			}
		}
	}
	return total
}

func overlapWithRun(run []int64, extra int64) int64 {
	if extra == 0 {
		return run[0]
	}
	k, sums := int(run[1]), run[2:]
	lighter := sort.Search(k, func(i int) bool { return sums[i+1]-sums[i] >= extra })
	return run[0] + sums[lighter] + int64(k-lighter)*extra
}
