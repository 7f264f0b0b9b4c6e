package graphio

import (
	"slices"
	"strings"
)

// Whether the rows and the columns of a matrix are the same nodes, or two sides.

// nameMatch is how the names of the rows stand to those of the columns.
type nameMatch int

const (
	sameNames   nameMatch = iota
	nestedNames           // one axis lacks some
	overlappingNames
	strayNames // under half are on both axes
	disjointNames
)

func matchNames(rows, columns []string) nameMatch {
	both := inCommon(distinct(rows), distinct(columns))
	switch {
	case len(rows) == len(columns) && (both == len(rows) || respelt(rows, columns) || inRowSpelling(rows, columns) != nil):
		return sameNames
	case both == 0:
		return disjointNames
	case both == min(len(rows), len(columns)):
		return nestedNames
	case 2*both < min(len(rows), len(columns)):
		return strayNames
	}
	return overlappingNames
}

// respelt reports whether the columns have the rows' names in order, as R
// respells them: Ana.Lee for Ana Lee, and V1 or X1 for 1.
func respelt(rows, columns []string) bool {
	return len(rows) <= len(columns) && slices.EqualFunc(rows, columns[:len(rows)], func(row, column string) bool {
		row, column = normalName(row), normalName(column)
		return column == row || column == "x"+row || column == "v"+row && isNumber(row)
	})
}

// inRowSpelling returns the columns' names as the rows spell them, or nil unless
// each is one row's but for its case and its marks.
func inRowSpelling(rows, columns []string) (spelt []string) {
	byNormal := make(map[string]string, len(rows))
	for _, row := range rows {
		byNormal[normalName(row)] = row
	}
	for _, column := range columns {
		normal := normalName(column)
		row, found := byNormal[normal]
		if !found {
			return nil
		}
		delete(byNormal, normal)
		spelt = append(spelt, row)
	}
	return spelt
}

// matchAxes reports whether the rows and the columns are two sides. If they are the
// same nodes under other names or none, it gives both the same names.
func (g *grid) matchAxes(b *builder, names *[2][]string, size [2]int, edges [3]int) (twoSides bool, err error) {
	rows, columns := names[0], names[1]
	square := size[0] == size[1]
	declared := strings.EqualFold(b.opts.Format, matrixFormat) || g.numbers
	asIs, oneSide, sides := func(*reading) {}, func(r *reading) { r.bipartite = No }, func(r *reading) { r.bipartite = Yes }
	if b.opts.Bipartite == Yes {
		return true, nil
	}
	if rows == nil || columns == nil {
		if !square && (!g.partial || size[0] > size[1] || columns == nil && rows != nil) {
			if g.numbers {
				return true, nil
			}
			return false, g.doubtf(b, []change{sides}, "the matrix has %s and %s, so it has two sides or is not complete", count(size[0], "row"), count(size[1], "column"))
		}
		all := slices.Concat(rows, columns)
		*names = [2][]string{all, all}
		return false, nil
	}
	changes := []change{sides, oneSide}
	switch match := matchNames(rows, columns); {
	case match == sameNames && !respelt(rows, columns):
		if !slices.Equal(distinct(rows), distinct(columns)) {
			b.notef("The columns are matched to the rows by their names, although these differ in case or punctuation.")
			names[1] = inRowSpelling(rows, columns)
		}
		return false, nil
	case match == sameNames, square && b.opts.Bipartite == No && (match == disjointNames || g.columnAt != nil && g.inPlace()):
		if !slices.Equal(rows, columns) {
			b.notef("The columns are matched to the rows by their places, although their names differ.")
		}
		names[1] = rows
		return false, nil
	case match == disjointNames && square:
		if seemsOneSide(rows, columns, edges) {
			slices.Reverse(changes)
		}
	case match == disjointNames:
		return true, nil
	case b.opts.Bipartite == No:
		return false, nil
	case !slices.ContainsFunc(columns, isWord) && !g.partial: // two sides may both be numbered
		if !respelt(rows, columns) && !respelt(columns, rows) {
			slices.Reverse(changes)
		}
	case match == strayNames:
	case square && g.inPlace() && len(b.opts.Margins) == 0: // a name may be misspelt
		changes = []change{oneSide, func(r *reading) { r.statesMargins = true }, sides}
	case declared || match == nestedNames && !slices.Equal(rows, columns[:min(len(rows), len(columns))]): // else the last rows may be lost
		b.notef("The matrix has %s and %s, which are matched by name.", count(size[0], "row"), count(size[1], "column"))
		return false, nil
	default:
		changes = []change{asIs, sides}
	}
	return false, g.doubtf(b, changes, "the matrix's %s and %s do not all have the same names", count(size[0], "row"), count(size[1], "column"))
}

// inPlace reports whether each row that has a column has the one at its own place.
func (g *grid) inPlace() bool {
	for row, name := range g.rowNames {
		if column, found := g.columnAt[name]; found && column != row {
			return false
		}
	}
	return true
}

// seemsOneSide guesses at a square whose axes have no name in common. In a network of one side the
// columns may bear the rows' names with more, or only numbers; the diagonal is mostly empty, and the halves often alike.
func seemsOneSide(rows, columns []string, edges [3]int) bool {
	const dense = 4 // edges for each row, at which an empty diagonal is no chance
	below, above := edges[belowDiagonal], edges[aboveDiagonal]
	numbered := !slices.ContainsFunc(columns, func(name string) bool { return !defaultName.MatchString(name) })
	return slices.EqualFunc(columns, rows, strings.Contains) || edges[onDiagonal] == 0 && (below == above || numbered || below+above >= dense*len(rows))
}
