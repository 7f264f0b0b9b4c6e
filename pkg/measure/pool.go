package measure

import (
	"runtime"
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
	target uint32
	value  uint32 // the references that have the pair, or inRuns + a place in runs; 0 if empty
}

const inRuns = 1 << 31

// NewPool returns a pool that awaits so many parts.
func NewPool(parts int) *Pool { return &Pool{make([]poolPart, parts)} }

func (b *poolPart) row(u int) []poolSlot { return b.slots[b.starts[u-b.first]:b.starts[u-b.first+1]] }

func home(row []poolSlot, target uint32) int {
	return int(uint64(target*0x9e3779b1) * uint64(len(row)) >> 32)
}

// find returns the target's slot, or else the empty one where it belongs.
func find(row []poolSlot, target uint32) *poolSlot {
	i := home(row, target)
	for row[i].value != 0 && row[i].target != target {
		if i++; i == len(row) {
			i = 0
		}
	}
	return &row[i]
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
		// At most half full: most searches are for absent pairs, and end at an empty slot.
		size += 2*min(upTo-before, uint32(n)) + 1
		b.starts[i+1], before = size, upTo
	}
	b.slots = graph.Make[poolSlot](int(size))
	var heavy []heavyPair
	for u := first; u < end; u++ {
		heavy = b.addRow(u, references, heavy[:0])
		b.addRuns(heavy)
	}
	p.parts[part] = b
}

type heavyPair struct {
	slot  *poolSlot
	extra int64
}

func (b *poolPart) addRow(u int, references []*graph.Graph, heavy []heavyPair) []heavyPair {
	row := b.row(u)
	clear(row) // already zero, but this fetches it in order
	for _, g := range references {
		for i, v := range g.Row(u) {
			slot := find(row, v)
			*slot = poolSlot{v, slot.value + 1}
			if w := g.Weight(g.Offsets[u] + uint32(i)); w > 1 {
				heavy = append(heavy, heavyPair{slot, w - 1})
			}
		}
	}
	return heavy
}

func (b *poolPart) addRuns(heavy []heavyPair) {
	slices.SortFunc(heavy, func(x, y heavyPair) int {
		if x.slot != y.slot {
			return int(x.slot.target) - int(y.slot.target)
		}
		return int(min(max(x.extra-y.extra, -1), 1))
	})
	for _, h := range heavy {
		if h.slot.value < inRuns {
			b.runs = append(b.runs, int64(h.slot.value), 0, 0)
			h.slot.value = inRuns + uint32(len(b.runs)-3)
		}
		b.runs[h.slot.value-inRuns+1]++
		b.runs = append(b.runs, b.runs[len(b.runs)-1]+h.extra)
	}
}

// AddOverlaps adds to each total the sum of that graph's overlaps with the
// references. A large pool is far from the cache, so the more graphs share one
// pass over it, the cheaper each is.
func (p *Pool) AddOverlaps(totals []int64, graphs []*graph.Graph) {
	for i := range p.parts {
		b := &p.parts[i]
		for u := b.first; u < b.first+len(b.starts)-1; u++ {
			row := b.row(u)
			fetch(row, graphs, u)
			for k, g := range graphs {
				totals[k] += b.overlap(row, g, u)
			}
		}
	}
}

// fetch brings into the cache the slots that the graphs will need. Its loads do
// not wait for each other, as those of the searches would.
func fetch(row []poolSlot, graphs []*graph.Graph, u int) {
	const slotsPerLine = 8
	var touched uint32
	searches := 0
	for _, g := range graphs {
		searches += len(g.Row(u))
	}
	if 4*searches > len(row)/slotsPerLine { // reading in order is several times faster
		for i := 0; i < len(row); i += slotsPerLine {
			touched |= row[i].value
		}
	} else {
		for _, g := range graphs {
			for _, v := range g.Row(u) {
				touched |= row[home(row, v)].value
			}
		}
	}
	runtime.KeepAlive(touched)
}

func (b *poolPart) overlap(row []poolSlot, g *graph.Graph, u int) (total int64) {
	for i, v := range g.Row(u) {
		if value := find(row, v).value; value < inRuns {
			total += int64(value)
		} else {
			total += overlapWithRun(b.runs[value-inRuns:], g.Weight(g.Offsets[u]+uint32(i))-1)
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
