package graphio

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/graphspace/graphspace/internal/notation"
)

// The readings of a table as a matrix: one for each place that its names may have.

// wideMatrix is more columns than an edge list with no known header has. A narrower
// square could be one by chance.
const wideMatrix = 6

// triangle says which half a matrix has, if its rows leave out the other.
type triangle int

const (
	bothTriangles triangle = iota
	lowerTriangle
	upperTriangle
)

// matrixShape is the first rows of a table, taken as a matrix with some margins.
type matrixShape struct {
	margins
	names, rowNames []string   // nil where there are none
	cells           [][]string // of each row
	columns         int        // 0 for a lower triangle that only its rows will tell
	triangle        triangle
	whole           bool
	// strain counts the margins that are taken or left against the look of their cells.
	strain int
}

func shapeOf(t *table, m margins) matrixShape {
	s, rows := matrixShape{margins: m, whole: t.whole}, t.sample
	if m.header {
		s.names, rows = rows[0].cells, rows[1:]
	}
	padded := 0
	for _, r := range rows {
		cells := r.cells
		if m.labels {
			s.rowNames, cells = append(s.rowNames, cells[0]), cells[1:]
		}
		s.cells, s.columns = append(s.cells, cells), max(s.columns, len(cells))
		padded = max(padded, len(cells)+r.padding)
	}
	s.triangle = triangleOf(s.cells, padded > s.columns || slices.ContainsFunc(rows, func(r record) bool { return r.padding > 0 }))
	// Totals may have no name.
	if m.header && m.labels && s.names[0] == "" && t.sample[0].padding > 0 && s.columns == len(s.names) {
		s.names = append(slices.Clip(s.names), "")
	}
	// R writes no corner.
	if m.header && m.labels && s.columns != len(s.names) && (len(rows) == 0 || s.names[0] != s.rowNames[0] || !isWord(s.names[0])) {
		s.names = s.names[1:]
	}
	switch {
	case m.header:
		s.columns = len(s.names)
	case s.triangle == lowerTriangle && padded == s.columns:
		s.columns = 0
	case s.isShifted() && !m.diagonal:
		s.columns++
	case s.triangle == lowerTriangle, padded == len(rows):
		s.columns = padded
	}
	return s
}

// triangleOf finds rows that each have one cell more than the last, or one fewer.
func triangleOf(rows [][]string, padded bool) triangle {
	lower, upper := len(rows) > 2 && len(rows[0]) <= 1, len(rows) > 2 && len(rows[0]) > 1
	indent := func(row []string) int {
		return max(slices.IndexFunc(row, func(cell string) bool { return cell != "" }), 0)
	}
	for i, row := range rows {
		lower = lower && len(row) == len(rows[0])+i
		// Empty cells at the end keep the others in their columns.
		upper = upper && len(row)-indent(row) == len(rows[0])-indent(rows[0])-i && (!padded || len(row) == 0 || len(row) == len(rows[0]))
	}
	switch {
	case lower:
		return lowerTriangle
	case upper:
		return upperTriangle
	}
	return bothTriangles
}

// isShifted reports whether the rows leave out their first cells, and so end in the last column.
func (s *matrixShape) isShifted() bool { return s.triangle == upperTriangle && s.cells[1][0] != "" }

// isSquare also holds for first rows that may go on to a square.
func (s *matrixShape) isSquare() bool {
	height := len(s.cells)
	if s.triangle != bothTriangles && !s.labels && !s.diagonal {
		height++ // one row has no cells
	}
	return s.columns == 0 || height == s.columns || !s.whole && height < s.columns
}

func isCell(text string) bool {
	return text == "" || text == "-" || isNumber(text) || directionOf(text) != Auto || notation.Missing(text)
}

func isWord(text string) bool { return !isCell(text) }

// risingIntegers reports whether three or more words are whole numbers that rise, and if asked, evenly.
func risingIntegers(words []string, evenly bool) bool {
	last, step := -1, 0
	for i, word := range words {
		n, err := strconv.Atoi(word)
		if err != nil || n <= last || evenly && i > 1 && n-last != step {
			return false
		}
		last, step = n, n-last
	}
	return len(words) > 2
}

// shuffledIntegers reports whether five or more words are different whole numbers, and if asked, ones with no gap between them.
func shuffledIntegers(words []string, gapless bool) bool {
	const enough = 5
	var numbers []int64
	for _, word := range distinct(words) {
		if n, ok := wholeNumber(word); ok {
			numbers = append(numbers, n)
		}
	}
	return len(numbers) == len(words) && len(words) >= enough && (!gapless || slices.Max(numbers)-slices.Min(numbers) < int64(len(words)))
}

// mayBeNames says whether some cells must be names, may be, or cannot.
func mayBeNames(cells []string) Choice {
	switch words := countFunc(cells, isWord); {
	case 2*words > len(cells):
		return Yes
	case len(cells) == 0 || len(distinct(cells)) < len(cells) || slices.Contains(cells, ""):
		return No
	}
	return Auto
}

func (c Choice) allows(yes bool) bool { return c == Auto || c == choose(yes) }

// shapes returns those that a table may have, the least strained first, and among equals the square.
func shapes(t *table, given *margins) (found []matrixShape) {
	if given != nil {
		return []matrixShape{shapeOf(t, *given)}
	}
	top, left := t.sample[0].cells, t.cellsIn(0)
	corner, header, labels := top[0], cmp.Or(t.header, mayBeNames(top[1:])), mayBeNames(left[1:])
	// A corner that is empty, or a word above numbers, marks both margins.
	hasCorner := !isNumber(corner) && (corner == "" && labels != No || isWord(corner) && labels == Auto && header != Yes)
	// So does a first row that has no corner, and lists what the other rows start with.
	lacksCorner := len(top) > 2 && len(top)+1 == t.width && len(left) > 3 && inCommon(distinct(left[1:]), distinct(top)) == len(left)-1
	if (hasCorner || lacksCorner) && header != No {
		header, labels = Yes, Yes
	}
	bare, inner := shapeOf(t, margins{}), shapeOf(t, margins{header: true, labels: true})
	binary := inner.summary().binary
	// In a small square with an empty diagonal, the first cells often rise by chance.
	smallSquare := corner == "0" && bare.whole && bare.triangle == bothTriangles && bare.isSquare() && bare.columns < wideMatrix && bare.summary().zeroDiagonal
	numbersNodes := func(line []string, evenly bool) bool {
		if smallSquare {
			return len(line) == bare.columns-1 && len(line) > 3 && risingIntegers(line, true)
		}
		return risingIntegers(line, evenly) || bare.triangle == bothTriangles && shuffledIntegers(line, !binary)
	}
	// Numbers such as nodes have look like names, and other numbers do not, unless the corner is a word.
	strain := func(s *matrixShape, taken bool, choice Choice, line []string) int {
		// A triangle is one with its first column or without, so a few cells that rise by chance would decide.
		evenly := s.triangle != bothTriangles && len(line) < fewRows && !slices.Equal(top[1:], left[1:])
		ids := numbersNodes(line, evenly) || header != No && labels != No && numbersNodes(line[1:], evenly)
		if choice == Auto && taken != ids && (ids || isCell(corner) || s.triangle != bothTriangles) {
			return 1
		}
		return 0
	}
	for _, m := range []margins{{header: true, labels: true}, {header: true}, {labels: true}, {}} {
		// With one margin, the corner is a name like the others.
		repeats := m.header && !m.labels && header == Auto && slices.Contains(top[1:], corner) || m.labels && !m.header && labels == Auto && slices.Contains(left[1:], corner)
		if header.allows(m.header) && labels.allows(m.labels) && !repeats {
			s := shapeOf(t, m)
			s.strain = strain(&s, m.header, header, top) + strain(&s, m.labels, labels, left)
			found = append(found, s.withDiagonals(t)...)
		}
	}
	slices.SortStableFunc(found, func(a, b matrixShape) int {
		return cmp.Or(cmp.Compare(a.strain, b.strain), compareTrueFirst(a.isSquare(), b.isSquare()))
	})
	return found
}

// withDiagonals returns a triangle with its diagonal and without, the likelier first, unless its size tells.
func (s *matrixShape) withDiagonals(t *table) []matrixShape {
	if s.triangle == bothTriangles || s.labels && (s.header || s.triangle == lowerTriangle) {
		return []matrixShape{*s}
	}
	m := s.margins
	m.diagonal = true
	both := []matrixShape{shapeOf(t, m), *s}
	both[0].strain = s.strain
	if slices.ContainsFunc(s.cells, func(row []string) bool {
		end := max(len(row)-1, 0)
		if s.triangle == upperTriangle {
			end = 0
		}
		return cellAt(row, end) != "0"
	}) {
		slices.Reverse(both)
	}
	return both
}

// cellSummary is what the cells of the first rows have in common.
type cellSummary struct {
	all, words, zeros    int
	binary, zeroDiagonal bool
}

func (s *matrixShape) summary() cellSummary {
	sum := cellSummary{all: len(s.cells) * s.columns, binary: true, zeroDiagonal: true}
	sum.zeros = sum.all
	for i, row := range s.cells {
		for j, cell := range row {
			value, _ := parseNumber(cell)
			if isWord(cell) {
				sum.words++
			} else if value != 0 {
				sum.zeros--
			}
			sum.zeroDiagonal, sum.binary = sum.zeroDiagonal && (i != j || value == 0), sum.binary && (value == 0 || value == 1)
		}
	}
	return sum
}

func (s *matrixShape) likelihood(t *table, bipartite bool) likelihood {
	sum, height, corner := s.summary(), len(s.cells), t.sample[0].cells[0]
	square, named := s.isSquare(), s.header && s.labels
	match := disjointNames
	if named {
		match = matchNames(s.rowNames, s.names)
	}
	inWords := named && slices.ContainsFunc(s.names, isWord)
	allWords := inWords && mayBeNames(s.rowNames) == Yes
	patterned, sparse := sum.zeroDiagonal || sum.binary, 5*sum.zeros >= sum.all
	// Between blanks, nothing keeps the cells of a short row in place.
	ragged := t.separator == blanks && s.triangle == bothTriangles && 2*countFunc(s.cells, func(row []string) bool { return len(row) < s.columns }) > height
	switch {
	case ragged || height == 0 || s.columns == 1 || s.columns == 0 && s.triangle == bothTriangles:
		return impossible
	case sum.words > 0 && corner == "" && match == sameNames: // the matrix reader points to the cells that are no numbers
		return sure
	case sum.words > 0 && (2*sum.words >= height || s.columns <= 3 && !inWords):
		return impossible
	case s.triangle != bothTriangles && square && (inWords || !named):
		return sure
	case match == sameNames && corner == "" && !inWords && s.columns <= 3 && !patterned: // or a list with no names, from pandas
		return rival
	case match == sameNames && (!isNumber(corner) || s.columns > 2), inWords && match < strayNames && height > 1:
		return sure
	case height < 2 && !inWords, len(distinct(s.rowNames)) < len(s.rowNames) && !square:
		return impossible
	case square && s.columns >= wideMatrix, bipartite && (s.columns >= wideMatrix || sum.binary && s.columns > 2 || allWords && corner == ""):
		return sure
	case inWords && sparse && (s.columns > 3 || s.columns == 3 && allWords) && !namesRoles(s.names):
		return sure
	case square && s.columns > 2 && patterned && (s.columns > 3 || !isNumber(corner) && !named):
		return sure
	case square && (s.columns > 3 || s.columns == 3 && patterned), allWords && (corner == "" || s.columns > 2 && (bipartite || sum.words == 0) && !namesRoles(s.names)):
		return rival
	case inWords && (allWords || s.columns > 2) && namesOneKind(s.names):
		return rival
	case sum.binary && sum.zeros > 0 && height+s.columns > 4 && (!s.labels || !isNumber(corner)) && t.width > 2, sparse && s.columns > 3:
		return rival
	case square && s.columns > 2, s.columns > 3, inWords:
		return unlikely
	}
	return impossible
}

// mayNumberBothAxes reports whether the rows and the columns have the same numbers, and these are unlike
// the cells: they rise evenly, or they leave no node out where the diagonal and a third of the cells are 0.
func (s *matrixShape) mayNumberBothAxes() bool {
	if !s.header || !s.labels || !s.isSquare() || len(s.rowNames) > len(s.names) || !slices.Equal(s.rowNames, s.names[:len(s.rowNames)]) {
		return false
	}
	sum := s.summary()
	return risingIntegers(s.names, true) || shuffledIntegers(s.names, false) && 3*sum.zeros >= sum.all && sum.zeroDiagonal
}

// namesOneKind reports whether a header's names differ only in their last marks, as site_A and site_B
// do, and are not those of two ends or of columns that had no names.
func namesOneKind(names []string) bool {
	stemOf := func(name string) string {
		name = normalName(name)
		if stem := strings.TrimRight(name, "0123456789"); stem != name || name == "" {
			return stem
		}
		return name[:len(name)-1]
	}
	stem := stemOf(names[0])
	return stem != "" && !defaultName.MatchString(names[0]) && (len(names) > 2 || !endWords.MatchString(stem)) &&
		!slices.ContainsFunc(names, func(name string) bool { return stemOf(name) != stem })
}

// namesRoles reports whether a header has the names of an edge list's weights or times.
func namesRoles(names []string) bool {
	return len(names) < titleRows && slices.ContainsFunc(names, func(name string) bool {
		r, _ := roleOf(name)
		return len(name) > 1 && (r == weightRole || r == timeRole)
	})
}

// addMatrices adds the readings as a matrix, and returns those that are less likely than an edge list.
// If the table is declared a matrix, only the place of its names is in question.
func (c *candidates) addMatrices(declared bool) (rest []reading) {
	t := c.table
	if len(t.sample) < 2 && !declared {
		return nil
	}
	found := shapes(t, c.given)
	// A shape is in the running if it is as good as the best, or if it has the names or the diagonal of a network.
	best := found[0]
	inRunning := func(s matrixShape) bool {
		return s.strain == best.strain && s.isSquare() == best.isSquare() || s.mayNumberBothAxes() ||
			s.whole && s.isSquare() && (s.header || len(s.cells[0]) == s.columns) && s.summary().zeroDiagonal && (!best.isSquare() || !s.header) && (!s.header || !s.labels)
	}
	running := countFunc(found, inRunning)
	if !best.isSquare() {
		slices.SortStableFunc(found, func(a, b matrixShape) int {
			return compareTrueFirst(inRunning(a) && a.isSquare(), inRunning(b) && b.isSquare())
		})
	}
	for _, s := range found {
		r := reading{format: matrixFormat, margins: s.margins, statesMargins: running > 1 || !inRunning(s)}
		switch l := s.likelihood(t, c.opts.Bipartite == Yes); {
		case inRunning(s) && (declared || l >= rival):
			r.fits = running == 1 && c.cause == nil && (declared || l == sure)
			c.readings = append(c.readings, r)
		case l >= unlikely:
			rest = append(rest, r)
		}
	}
	switch {
	case !slices.ContainsFunc(c.readings, func(r reading) bool { return r.format == matrixFormat }):
	case running > 1:
		c.doubtf("the table may be a matrix, and its cells do not show where its names and its diagonal are")
	default:
		c.doubtf("the table may be a matrix or a list of edges")
	}
	return rest
}
