package graphio

import "math"

// span is some rows or columns of a matrix, by their numbers from 1.
type span struct{ first, last node }

// block is the rows and the columns of a matrix that are nodes.
type block [2]span

func (k block) has(row, column node) bool {
	return k[0].first <= row && row <= k[0].last && k[1].first <= column && column <= k[1].last
}

func (k block) size() [2]int {
	return [2]int{int(k[0].last + 1 - k[0].first), int(k[1].last + 1 - k[1].first)}
}

func (k block) cut(axis int, names []string) []string {
	if names == nil {
		return nil
	}
	return names[k[axis].first-1 : k[axis].last]
}

// drop removes the cells outside the block.
func (k block) drop(b *builder, g *grid) {
	size := k.size()
	b.noteIf(size[0] < g.height, "Left out the row of totals.")
	b.noteIf(size[1] < g.width, "Left out the column of totals.")
	if size != [2]int{g.height, g.width} {
		b.rows.keep(func(i int) bool { return k.has(unpack(b.rows.keys[i])) })
	}
}

var totalNames = anyOf(`(grand|row|col|column)?(totals?|sums?)(in|out|result|general)?|all`)

// withoutTotals leaves out the first or last row and column, where they hold totals. A name
// such as Total and sums that add up settle that together. Either alone is a doubt.
func (g *grid) withoutTotals(b *builder) (block, error) {
	whole := block{{1, node(g.height)}, {1, node(g.width)}}
	given, _ := givenMargins(b.opts.Margins) // checked before the table was read
	if given != nil && !given.totals || given == nil && g.numbers && g.rowNames == nil {
		return whole, nil
	}
	inner, named, certain, evidence := whole, false, true, 0
	for axis, names := range [][]string{g.rowNames, g.columnNames} {
		for _, line := range []node{whole[axis].last, 1} {
			if whole[axis].last < 2 {
				break
			}
			name := normalName(cellAt(names, int(line)-1))
			adds, sums := addsUp(&b.rows, axis, line, whole[1-axis].last)
			isNamed := totalNames.MatchString(name) && (adds || name != "all")
			if !isNamed && (!adds || sums == 0) {
				continue
			}
			named, certain, evidence = named || isNamed, certain && isNamed && adds, evidence+sums
			if line == 1 {
				inner[axis].first++
			} else {
				inner[axis].last--
			}
			break
		}
	}
	const enough = 3 // sums of several cells that chance would not give
	switch {
	case given != nil && inner == whole && !g.partial:
		return whole, b.in.fileErrorf("`margins` has totals, but neither the first nor the last row or column adds up the others; leave the word out")
	case given != nil, certain:
		return inner, nil
	case !named && evidence < enough:
		return whole, nil
	}
	state := func(totals bool) change {
		return func(r *reading) { r.margins.totals, r.statesMargins = totals, true }
	}
	return whole, g.doubtf(b, []change{state(true), state(false)}, "a row or column at the edge of the matrix may hold totals")
}

// addsUp reports whether a row (on axis 0) or a column is the sum of the others,
// and how many of its cells add up several. The grand total may be left out.
func addsUp(r *rows, axis int, line, length node) (adds bool, sums int) {
	type sum struct {
		stated, found float64
		parts         int
	}
	cells := make([]sum, length)
	for i, key := range r.keys {
		at, across := unpack(key)
		if axis == 1 {
			at, across = across, at
		}
		if s := &cells[across-1]; at == line {
			s.stated = valueOf(r.weight(i))
		} else {
			s.found, s.parts = s.found+valueOf(r.weight(i)), s.parts+1
		}
	}
	for i, s := range cells {
		switch {
		case s.stated == 0 && i == len(cells)-1:
		case math.Abs(s.stated-s.found) > roundingError*math.Abs(s.found):
			return false, 0
		case s.parts > 1:
			sums++
		}
	}
	return true, sums
}
