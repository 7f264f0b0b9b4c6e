package graphio

import (
	"cmp"
	"math"
)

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
// such as Total, or an empty one, and sums that add up settle that together. Either alone is a doubt.
func (g *grid) withoutTotals(b *builder) (block, error) {
	whole := block{{1, node(g.height)}, {1, node(g.width)}}
	given, _ := givenMargins(b.opts.Margins) // checked before the table was read
	if given != nil && !given.totals || given == nil && g.numbers && g.rowNames == nil {
		return whole, nil
	}
	inner, named, certain, likely, evidence := whole, false, true, false, 0
	for axis, names := range [][]string{g.rowNames, g.columnNames} {
		for _, line := range []node{whole[axis].last, 1} {
			if whole[axis].last < 2 {
				break
			}
			name := normalName(cellAt(names, int(line)-1))
			fit, sums := addsUp(&b.rows, axis, line, whole[1-axis].last)
			isNamed := totalNames.MatchString(name) && (fit >= roundedSums || name != "all") || names != nil && names[line-1] == "" && sums > 0
			if !isNamed && sums == 0 {
				continue
			}
			named, certain, evidence = named || isNamed, certain && isNamed && fit == exactSums, evidence+sums
			likely = likely || fit > tooSmall
			if line == 1 {
				inner[axis].first++
			} else {
				inner[axis].last--
			}
			break
		}
	}
	switch {
	case given != nil && inner == whole && !g.partial:
		return whole, b.in.fileErrorf("`margins` has totals, but neither the first nor the last row or column adds up the others; leave the word out")
	case given != nil, certain:
		return inner, nil
	case !named && evidence < enoughSums:
		return whole, nil
	}
	state := func(totals bool) change {
		return func(r *reading) { r.margins.totals, r.statesMargins = totals, true }
	}
	return whole, g.doubtf(b, []change{state(likely), state(!likely)}, "a row or column at the edge of the matrix may hold totals")
}

// sumFit is how near some numbers are to the sums that they may state.
type sumFit int

const (
	tooSmall sumFit = iota
	otherSums
	roundedSums
	exactSums
)

// enoughSums is more sums of several cells than chance would give.
const enoughSums = 3

// addsUp compares a row (on axis 0) or a column with the sum of the others. If it is that, or off by
// rounding, sums is how many of its cells add up several. The grand total may be left out.
func addsUp(r *rows, axis int, line, length node) (fit sumFit, sums int) {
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
	var stated, found float64
	fit = exactSums
	for i, s := range cells {
		if s.stated == 0 && i == len(cells)-1 {
			continue
		}
		stated, found = stated+s.stated, found+s.found
		// Each part may have been rounded by a half.
		if off, size := math.Abs(s.stated-s.found), math.Abs(s.found); off > min(float64(s.parts+1)/2, size/10) {
			fit = otherSums
		} else if off > roundingError*size {
			fit = min(fit, roundedSums)
		}
		if s.parts > 1 {
			sums++
		}
	}
	switch {
	case fit >= roundedSums:
		return fit, sums
	case 4*stated < 3*found:
		return tooSmall, 0
	}
	return otherSums, 0
}

// checkTotals refuses a list in which the rows of one id add up the others, as those
// of a table's margins do in its long form. That id is an end of the heaviest row.
func (e *edgeList) checkTotals() error {
	r := &e.rows
	if r.weights == nil || e.given != nil || len(e.ids.texts) == 0 {
		return nil
	}
	heaviest := 0
	for i, w := range r.weights {
		if valueOf(w) > valueOf(r.weights[heaviest]) {
			heaviest = i
		}
	}
	from, to := unpack(r.keys[heaviest])
	for axis, total := range []node{from, to} {
		if !total.isText() || !weighsAsMuchAsRest(r, axis, total) {
			continue
		}
		// As cells of a matrix, with the total in the first row or column and its corner left out.
		places, cells := map[node]node{total: 1}, rows{}
		place := func(n node) node {
			places[n] = cmp.Or(places[n], node(len(places)+1))
			return places[n]
		}
		for i, key := range r.keys {
			if u, v := unpack(key); [2]node{v, u}[axis] != total {
				cells.add(place(u), place(v), r.weights[i])
			}
		}
		name := e.ids.text(total)
		if _, sums := addsUp(&cells, axis, 1, node(len(places)+1)); sums >= enoughSums || sums > 0 && totalNames.MatchString(normalName(name)) {
			return e.in.fileErrorf("the rows with %s add up the others, so they look like totals; remove them, or pass `margins` %s if they are edges",
				quote(name), margins{header: e.headed}.words()[0])
		}
	}
	return nil
}

// weighsAsMuchAsRest reports whether the rows from a node (on axis 0) or to it weigh about as much as those without it.
func weighsAsMuchAsRest(r *rows, axis int, n node) bool {
	var own, rest float64
	for i, key := range r.keys {
		from, to := unpack(key)
		if ends := [2]node{from, to}; ends[1-axis] == n {
			continue
		} else if ends[axis] == n {
			own += valueOf(r.weights[i])
		} else {
			rest += valueOf(r.weights[i])
		}
	}
	return math.Abs(own-rest) <= rest/10
}
