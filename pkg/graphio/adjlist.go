package graphio

import (
	"bytes"
	"slices"
	"strings"
)

// An adjacency list has a row for each node: its id, and then those of its neighbours.

func (c *candidates) adjacencyReading(fits bool) reading {
	r := reading{format: adjacencyFormat, fits: fits}
	if c.given != nil {
		r.margins.header = c.given.header
	} else if !fits && c.table.startsWithHeader() {
		withHeader(&r)
	}
	return r
}

// adjacencyLikelihood is sure of rows that list each edge at both its ends, as no other table does by chance.
func (t *table) adjacencyLikelihood() likelihood {
	if !t.mayBeAdjacencyList() {
		return impossible
	}
	var heads, seconds, further []string
	widths := map[int]bool{}
	for _, r := range t.sample {
		split := min(len(r.cells), 2)
		heads, seconds, further = append(heads, headOf(r.cells[0])), append(seconds, r.cells[1:split]...), append(further, r.cells[split:]...)
		widths[len(r.cells)] = true
	}
	// The columns of an edge list hold different kinds of things, and these hold one.
	alike := func(a, b, c []string) float64 { return shared(distinct(a), distinct(slices.Concat(b, c))) }
	areIDs := alike(further, heads, seconds) >= 0.5 && alike(seconds, heads, further) > 0 && alike(heads, seconds, further) > 0
	usual := countFunc(t.sample, func(r record) bool { return len(r.cells) == t.width })
	ragged := 10*usual < 9*len(t.sample) && (areIDs || len(widths) > 2) && !t.startsWithHeader()
	// A triangle of numbers is ragged too, but not all of them are nodes, other than the row's own.
	if t.isTriangle() && (alike(slices.Concat(seconds, further), heads, nil) < 1 ||
		slices.ContainsFunc(t.sample, func(r record) bool { return slices.Contains(r.cells[1:], r.cells[0]) })) {
		return unlikely
	}
	switch {
	case len(t.sample) > 3 && further != nil && t.listsBothWays():
		return sure
	case len(t.sample) > 2 && ragged, areIDs && !slices.ContainsFunc(further, isNumber):
		return rival
	case len(widths) > 1 || areIDs:
		return unlikely
	}
	return impossible
}

// mayBeAdjacencyList reports whether each row is about another node, names none twice,
// and does not follow a word with numbers.
func (t *table) mayBeAdjacencyList() bool {
	return len(t.values(0)) == len(t.sample) && slices.ContainsFunc(t.sample, func(r record) bool { return len(r.cells) != 2 }) &&
		!slices.ContainsFunc(t.sample, func(r record) bool {
			rest := r.cells[1:]
			return r.cells[0] == "" || len(distinct(rest)) < len(rest) || !isNumber(headOf(r.cells[0])) && slices.ContainsFunc(rest, isNumber)
		})
}

// listsBothWays reports whether every neighbour's own row names the node in return.
func (t *table) listsBothWays() bool {
	heads, arcs := map[string]bool{}, map[[2]string]bool{}
	for _, r := range t.sample {
		heads[headOf(r.cells[0])] = true
		for _, to := range r.cells[1:] {
			arcs[[2]string{headOf(r.cells[0]), to}] = true
		}
	}
	returned := 0
	for arc := range arcs {
		if arcs[[2]string{arc[1], arc[0]}] {
			returned++
		} else if heads[arc[1]] || t.whole {
			return false
		}
	}
	return t.whole || returned >= fewRows
}

// headOf drops the colon that may follow a row's own node.
func headOf(cell string) string { return strings.TrimSuffix(cell, ":") }

func readAdjacencyList(b *builder, t *table, r reading) error {
	b.notef("Read an adjacency list, with a node and its neighbours in each row; `format` changes that.")
	b.columnsAreSides = true
	if r.margins.header && len(t.sample) > 0 {
		t.takeFirstRow()
	}
	err := t.each(func(cells [][]byte) error {
		from, err := b.node(bytes.TrimSuffix(cells[0], []byte{':'}))
		if err != nil {
			return err
		}
		b.nodes.add(from)
		for _, cell := range cells[1:] {
			if bytes.HasPrefix(cell, []byte{'{'}) {
				return b.in.errorf("%s is an edge's data, which an adjacency list does not have; save the network as an edge list", quote(cell))
			}
			to, err := b.node(cell)
			if err != nil {
				return err
			}
			if err := b.add(from, to, nil); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	return t.checkComments(b)
}
