package graphio

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/graphspace/graphspace/internal/notation"
	"github.com/graphspace/graphspace/pkg/graph"
)

// roundingError is how far, relatively, two spellings of one distance may differ.
const roundingError = 1e-6

// rowDistances holds the cells of a distance column. Only spatial models read
// them, so a fault is an error only under Options.Spatial.
type rowDistances struct {
	cells []distanceCell
	pairs rows // of the cells, each with its cell's number for a weight
	// The number of faults, and the first in the file.
	faults    int
	fault     string
	faultLine int
}

type distanceCell struct {
	value     float64 // NaN if the cell is no distance
	row, line uint32
}

func (d *rowDistances) addFault(line int, format string, args ...any) {
	d.faults++
	if d.faults == 1 || line < d.faultLine {
		d.fault, d.faultLine = fmt.Sprintf(format, args...), line
	}
}

// addDistance gives a distance to the row that comes next.
func (b *builder) addDistance(text []byte) {
	value, ok := parseNumber(text)
	switch {
	case len(text) == 0 || !ok && notation.Missing(string(text)):
		return
	case !ok || value < 0:
		b.distances.addFault(b.in.line, "the distance %s is not a number of 0 or more, written like 1234.5", quote(text))
		value = math.NaN()
	}
	b.distances.cells = appendPerRow(&b.rows, b.distances.cells, distanceCell{math.Abs(value), uint32(b.rows.len()), uint32(b.in.line)})
}

// findPairs must see the rows with their final numbers, before any is dropped or moved.
func (d *rowDistances) findPairs(r *rows) {
	d.pairs = rows{make([]int64, len(d.cells)), make([]int64, len(d.cells))}
	for i, c := range d.cells {
		d.pairs.keys[i], d.pairs.weights[i] = r.keys[c.row], int64(i)
	}
}

func ascending(p graph.Pair) graph.Pair {
	return graph.PairOf(min(p.From(), p.To()), max(p.From(), p.To()))
}

// settleDistances keeps one distance for each pair. Two nodes with a fault
// between them get none either way, so that the way back cannot stand in.
func (b *builder) settleDistances(net *graph.Network) error {
	d := &b.distances
	if len(d.cells) == 0 {
		return nil
	}
	sorted := sortPairs(d.pairs, net.Nodes(), net.Graph.Space.Directed, &b.scratch)
	// A loop of its own lets the cache misses overlap.
	values := make([]float64, len(d.cells))
	for at, i := range sorted.weights {
		values[at] = d.cells[i].value
	}
	kept := &graph.Distances{Pairs: make([]graph.Pair, 0, len(d.cells)), Values: values[:0]}
	faulty := map[graph.Pair]bool{}
	for key, cells := range sorted.runs() {
		pair, least, most := graph.PairOf(arcOf(key, sorted.shift)), slices.Min(values[:len(cells)]), slices.Max(values[:len(cells)])
		values = values[len(cells):]
		if most <= least*(1+roundingError) {
			kept.Pairs, kept.Values = append(kept.Pairs, pair), append(kept.Values, least)
		} else {
			faulty[ascending(pair)] = true
			d.addConflicts(net, pair, cells)
		}
	}
	if d.faults > 0 {
		if b.opts.Spatial {
			return b.in.errorAt(d.faultLine, "%s; correct it, or leave the column out with `columns`", d.fault)
		}
		b.notef("Left out the distances of %s; the first fault is on line %d: %s.", count(len(faulty), "pair"), d.faultLine, d.fault)
	}
	n := 0
	for i, pair := range kept.Pairs {
		if !faulty[ascending(pair)] {
			kept.Pairs[n], kept.Values[n] = pair, kept.Values[i]
			n++
		}
	}
	kept.Pairs, kept.Values = kept.Pairs[:n], kept.Values[:n]
	if n > 0 {
		net.Distances = kept
	}
	return nil
}

// addConflicts finds the cells of a pair that differ from its least.
func (d *rowDistances) addConflicts(net *graph.Network, pair graph.Pair, cells []int64) {
	slices.SortFunc(cells, func(i, j int64) int {
		return cmp.Or(cmp.Compare(d.cells[i].value, d.cells[j].value), cmp.Compare(i, j))
	})
	least := d.cells[cells[0]]
	for _, i := range cells[1:] {
		if c := d.cells[i]; c.value > least.value*(1+roundingError) {
			d.addFault(int(max(c.line, least.line)), "the distance from %s to %s is %g on line %d but %g on line %d",
				quote(net.ID(int(pair.From()))), quote(net.ID(int(pair.To()))), least.value, least.line, c.value, c.line)
		}
	}
}
