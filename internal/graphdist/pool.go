package graphdist

import (
	"slices"
	"sort"

	"github.com/graphspace/graphspace/internal/array"
	"github.com/graphspace/graphspace/pkg/graph"
)

// Packed is a graph in the form that a Pool takes. An overlap is the pairs in
// common plus the overlap of what they hold beyond one edge, and in most graphs
// few pairs hold more.
type Packed struct {
	pairs  graph.Adjacency // without weights
	extras graph.Adjacency // the pairs with parallel edges, less one edge each; no rows if there are none
}

// Pack copies g, reusing p's memory.
func (p *Packed) Pack(g *graph.Graph) {
	p.pairs.Offsets, p.pairs.Targets = array.Resize(p.pairs.Offsets, len(g.Offsets)), array.Resize(p.pairs.Targets, g.Pairs())
	copy(p.pairs.Offsets, g.Offsets)
	copy(p.pairs.Targets, g.Targets)
	heavy := 0
	for _, w := range g.Weights {
		if w > 1 {
			heavy++
		}
	}
	e := &p.extras
	e.Targets = e.Targets[:0]
	if heavy == 0 {
		return
	}
	e.Offsets, e.Targets, e.Weights = array.Resize(e.Offsets, len(g.Offsets)), slices.Grow(e.Targets, heavy), slices.Grow(e.Weights[:0], heavy)
	u := 0
	for i, w := range g.Weights {
		if w > 1 {
			for ; int(g.Offsets[u]) <= i; u++ {
				e.Offsets[u] = uint32(len(e.Targets))
			}
			e.Targets, e.Weights = append(e.Targets, g.Targets[i]), append(e.Weights, w-1)
		}
	}
	for ; u < len(e.Offsets); u++ {
		e.Offsets[u] = uint32(heavy)
	}
}

// weightedRow returns the targets of row u with their weights.
func weightedRow(a *graph.Adjacency, u uint32) ([]uint32, []int64) {
	if len(a.Targets) == 0 {
		return nil, nil
	}
	return a.Row(u), a.Weights[a.Offsets[u]:a.Offsets[u+1]]
}

// Pool is reference graphs merged pair by pair, in about 4 bytes for each of
// their pairs, so that a graph's overlaps with all of them add up in one pass.
//
// It is built in parts, each a range of rows, which may be added concurrently.
// Once whole it is safe for concurrent use.
type Pool struct {
	parts []poolPart
}

// poolPart numbers its rows from 0.
type poolPart struct {
	first, end uint32
	single     graph.Adjacency // the pairs that one reference has
	repeated   graph.Adjacency // those that several have, weighted by how many
	heavy      graph.Adjacency // those on which some have extra edges, weighted by their place in runs
	// A run is the number k of references with extra edges on a pair, and then the
	// k+1 prefix sums of those extras, in rising order.
	runs []int64
}

// NewPool returns a pool that awaits so many parts.
func NewPool(parts int) *Pool { return &Pool{make([]poolPart, parts)} }

// AddPart merges one part of the references' rows, with m's memory for scratch.
func (p *Pool) AddPart(part int, references []Packed, m *Matcher) {
	n := len(references[0].pairs.Offsets) - 1
	b := &p.parts[part]
	b.first, b.end = uint32(n*part/len(p.parts)), uint32(n*(part+1)/len(p.parts))
	pairs, extras := 0, 0
	for i := range references {
		r := &references[i]
		pairs += int(r.pairs.Offsets[b.end] - r.pairs.Offsets[b.first])
		if len(r.extras.Targets) > 0 {
			extras += int(r.extras.Offsets[b.end] - r.extras.Offsets[b.first])
		}
	}
	rows := int(b.end - b.first)
	b.single.Targets, b.runs = make([]uint32, 0, min(pairs, rows*n)), make([]int64, 0, extras+2*extras/len(references))
	b.single.Offsets, b.repeated.Offsets, b.heavy.Offsets = make([]uint32, rows+1), make([]uint32, rows+1), make([]uint32, rows+1)
	m.at = array.Zeroed(m.at, n)
	t := rowTally{counts: m.at}
	for u := b.first; u < b.end; u++ {
		b.addPairs(u, references, &t)
		if extras > 0 {
			b.addRuns(u, references, &t)
		}
		for _, a := range []*graph.Adjacency{&b.single, &b.repeated, &b.heavy} {
			a.Offsets[u-b.first+1] = uint32(len(a.Targets))
		}
	}
}

// rowTally counts the targets of several rows.
type rowTally struct {
	counts  []uint32 // by node; all 0 between uses
	targets []uint32 // those counted, once each
}

func (t *rowTally) add(row []uint32) {
	size := len(t.targets)
	counts, targets := t.counts, slices.Grow(t.targets, len(row))[:size+len(row)]
	for _, v := range row {
		targets[size] = v
		if counts[v] == 0 { // this compiles to no branch
			size++
		}
		counts[v]++
	}
	t.targets = targets[:size]
}

func (b *poolPart) addPairs(u uint32, references []Packed, t *rowTally) {
	t.targets = t.targets[:0]
	for i := range references {
		t.add(references[i].pairs.Row(u))
	}
	for _, v := range t.targets {
		if count := t.counts[v]; count == 1 {
			b.single.Targets = append(b.single.Targets, v)
		} else {
			b.repeated.Targets, b.repeated.Weights = append(b.repeated.Targets, v), append(b.repeated.Weights, int64(count))
		}
		t.counts[v] = 0
	}
}

func (b *poolPart) addRuns(u uint32, references []Packed, t *rowTally) {
	t.targets = t.targets[:0]
	for i := range references {
		row, _ := weightedRow(&references[i].extras, u)
		t.add(row)
	}
	start, next := len(b.runs), t.counts // where each target's next extra goes
	for _, v := range t.targets {
		place, k := len(b.runs), int(t.counts[v])
		b.heavy.Targets, b.heavy.Weights = append(b.heavy.Targets, v), append(b.heavy.Weights, int64(place))
		b.runs = append(b.runs, make([]int64, 2+k)...)
		b.runs[place], next[v] = int64(k), uint32(place+2-start)
	}
	for i := range references {
		row, extras := weightedRow(&references[i].extras, u)
		for j, v := range row {
			b.runs[start+int(next[v])] = extras[j]
			next[v]++
		}
	}
	for _, v := range t.targets {
		sums := b.runs[start+1:][:b.runs[start]+1]
		slices.Sort(sums[1:])
		for i, extra := range sums[1:] {
			sums[i+1] = sums[i] + extra
		}
		start, next[v] = start+1+len(sums), 0
	}
}

// AddOverlaps adds to each total the sum of that graph's overlaps with the
// references, with m's memory for scratch. It reads the whole pool once, at under
// a nanosecond a pair, so the more graphs share a call, the cheaper each is.
func (p *Pool) AddOverlaps(totals []int64, graphs []Packed, m *Matcher) {
	m.at = array.Zeroed(m.at, int(p.parts[len(p.parts)-1].end))
	row := denseRow{marks: m.at}
	for i := range p.parts {
		b := &p.parts[i]
		for u := b.first; u < b.end; u++ {
			row.scatterCounts(b, u-b.first)
			for k := range graphs {
				totals[k] += row.sum(graphs[k].pairs.Row(u))
			}
			if heavy, places := weightedRow(&b.heavy, u-b.first); len(heavy) > 0 {
				row.scatterPositions(heavy)
				for k := range graphs {
					targets, extras := weightedRow(&graphs[k].extras, u)
					for j, v := range targets {
						if at := row.value(v); at > 0 {
							totals[k] += overlapWithRun(b.runs[places[at-1]:], extras[j])
						}
					}
				}
			}
		}
	}
}

// denseRow holds a sparse row with a value for each node. Marks count from a base that rises past
// those of the last row, which saves a pass to clear them.
type denseRow struct {
	marks     []uint32
	base, top uint32
}

func (r *denseRow) next() {
	r.base = r.top
	if r.base >= 1<<31 {
		clear(r.marks)
		r.base = 0
	}
}

func (r *denseRow) value(v uint32) int64 { return max(int64(r.marks[v])-int64(r.base), 0) }

// scatterCounts gives each node the number of references that join u to it.
func (r *denseRow) scatterCounts(b *poolPart, u uint32) {
	r.next()
	marks, base, most := r.marks, r.base, uint32(1)
	for _, v := range b.single.Row(u) {
		marks[v] = base + 1
	}
	targets, counts := weightedRow(&b.repeated, u)
	for i, v := range targets {
		marks[v], most = base+uint32(counts[i]), max(most, uint32(counts[i]))
	}
	r.top = base + most
}

// scatterPositions gives each of the nodes its position among them, from 1.
func (r *denseRow) scatterPositions(nodes []uint32) {
	r.next()
	for i, v := range nodes {
		r.marks[v] = r.base + uint32(i) + 1
	}
	r.top = r.base + uint32(len(nodes))
}

// sum stays out of line so that its loop keeps its values in registers.
//
//go:noinline
func (r *denseRow) sum(nodes []uint32) (total int64) {
	for _, v := range nodes {
		total += r.value(v)
	}
	return total
}

func overlapWithRun(run []int64, extra int64) int64 {
	k, sums := int(run[0]), run[1:]
	lighter := sort.Search(k, func(i int) bool { return sums[i+1]-sums[i] >= extra })
	return sums[lighter] + int64(k-lighter)*extra
}
