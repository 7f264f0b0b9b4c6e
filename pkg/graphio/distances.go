package graphio

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/internal/notation"
)

// roundingError is how far, relatively, two spellings of one distance may differ.
const roundingError = 1e-6

// distanceLog holds the cells of a distance column. Only spatial models read
// them, so a fault is an error only under Options.Spatial.
type distanceLog struct {
	cells []distanceCell
	// The number of faults, and the first in the file.
	faults    int
	fault     string
	faultLine int
}

type distanceCell struct {
	pair  graph.Pair // the row's number, until the nodes have theirs
	value float64    // NaN if the cell is no distance
	line  int
}

func (d *distanceLog) addFault(line int, format string, args ...any) {
	if d.faults++; d.faults == 1 || line < d.faultLine {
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
	b.distances.cells = append(b.distances.cells, distanceCell{graph.Pair(b.rows.len()), math.Abs(value), b.in.line})
}

// findPairs must see the rows with their final numbers, before any is dropped or moved.
func (d *distanceLog) findPairs(r *rows) {
	for i, c := range d.cells {
		d.cells[i].pair = graph.Pair(r.keys[c.pair])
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
	for i := 0; i < len(d.cells) && !net.Graph.Space.Directed; i++ {
		d.cells[i].pair = ascending(d.cells[i].pair)
	}
	slices.SortFunc(d.cells, func(x, y distanceCell) int {
		if x.pair != y.pair {
			return cmp.Compare(x.pair, y.pair)
		}
		return cmp.Or(cmp.Compare(x.value, y.value), cmp.Compare(x.line, y.line))
	})
	spoilt := map[graph.Pair]bool{}
	var least distanceCell
	for i, c := range d.cells {
		if i == 0 || c.pair != least.pair {
			least = c
		}
		if c.value > least.value*(1+roundingError) {
			d.addFault(max(c.line, least.line), "the distance from %s to %s is %g on line %d but %g on line %d",
				quote(net.ID(int(c.pair.From()))), quote(net.ID(int(c.pair.To()))), least.value, least.line, c.value, c.line)
		} else if !math.IsNaN(c.value) {
			continue
		}
		spoilt[ascending(c.pair)] = true
	}
	if d.faults > 0 {
		if b.opts.Spatial {
			return b.in.errorAt(d.faultLine, "%s; correct it, or leave the column out with --columns", d.fault)
		}
		b.notef("Left out the distances of %s; the first fault is on line %d: %s.", count(len(spoilt), "pair"), d.faultLine, d.fault)
	}
	kept := new(graph.Distances)
	for i, c := range d.cells {
		if (i == 0 || c.pair != d.cells[i-1].pair) && !spoilt[ascending(c.pair)] {
			kept.Pairs, kept.Values = append(kept.Pairs, c.pair), append(kept.Values, c.value)
		}
	}
	if kept.Pairs != nil {
		net.Distances = kept
	}
	return nil
}
