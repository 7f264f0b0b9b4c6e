package graphio

import (
	"cmp"
	"slices"
	"strings"
)

// The readings of a table as an edge list: one for each choice of its ends, its time and its weight.

const (
	// maxChoices bounds the columns that are offered for one role.
	maxChoices = 4
	// searchedColumns bounds those that are looked at for it.
	searchedColumns = 100
)

// listForm is an edge list whose header and row names are settled.
type listForm struct {
	*candidates
	body    *table   // the rows below the header
	reading reading  // with the roles that the names give
	names   []string // nil unless they may mean something
	first   int      // the first column after the row names
}

// choice is some columns for a role, best first; -1 stands for none. The first few fit.
type choice struct {
	columns []int
	fitting int
}

// addLists adds the readings as an edge list. They fit only if no other format has raised a doubt.
func (c *candidates) addLists(named bool) error {
	t, fits := c.table, c.cause == nil
	header := named || c.own == nil && t.startsWithHeader()
	switch {
	case c.given != nil:
		header = c.given.header && len(t.sample) > 0
	case t.header != Auto:
		header = t.header == Yes
	}
	r := reading{format: edgeListFormat, margins: margins{header: header}, fits: fits}
	stated, err := c.statedLayout(header)
	switch {
	case err != nil:
		return err
	case stated != nil:
		c.addStated(r, stated)
		r.fits = false
	case !header && c.given == nil && t.header == Auto && t.startsWithColumnNumbers():
		c.doubtf("%s may be an edge or the numbers of the columns", quote(strings.Join(t.sample[0].cells, " ")))
		r.fits = false
		other := r
		withHeader(&other)
		if !t.firstEdgeBelongs() {
			r, other = other, r
		}
		c.addForms(r)
		r = other
	}
	c.addForms(r)
	return nil
}

// statedLayout returns the layout that the options or the comments give, if any.
func (c *candidates) statedLayout(header bool) (*layout, error) {
	switch width := c.table.width; {
	case len(c.opts.Columns) > 0:
		return givenLayout(c.opts.Columns)
	case header:
	case c.own != nil && c.temporal() && width != 4 && c.timeline == nil: // the third column would be weights
		return standardLayout(2), nil
	case c.own != nil && c.temporal() && width != 4:
		return &layout{roles: []role{sourceRole, targetRole, timeRole}}, nil
	case c.own != nil && c.temporal():
		return standardLayout(4), nil
	case c.own != nil:
		return standardLayout(min(width, 3)), nil
	case c.konect != nil && c.konect.weights != "":
		l := standardLayout(width)
		l.guessedWeight = width == 3 && c.konect.weights == "unweighted"
		return l, nil
	}
	return nil, nil
}

func (c *candidates) addStated(r reading, l *layout) {
	body, names := c.table.below(r.margins.header)
	r.layout, l.names = l, names
	if l.allowsMore {
		l.ignoreRest(body)
	}
	if body.timed && l.column(timeRole) < 0 && (len(body.sample) > 0 || l.allowsMore) {
		c.doubtNoTime()
		return
	}
	c.readings = append(c.readings, r)
}

// addForms tells whether the rows start with names. A header that is too short may lack theirs, or the last.
func (c *candidates) addForms(r reading) {
	body, names := c.table.below(r.margins.header)
	if names == nil || len(names) >= body.width || !slices.ContainsFunc(names, isWord) {
		c.addForm(r, body, names)
		return
	}
	c.doubtf("the header names %s, and the rows have %d cells", count(len(names), "column"), body.width)
	r.fits = false
	forms := [][]string{names}
	if heads := body.values(0); len(names)+1 == body.width && len(heads) == len(body.sample) {
		forms = append(forms, slices.Concat([]string{""}, names))
		if body.numbersRows(0) || shared(heads, body.values(1)) == 0 {
			slices.Reverse(forms)
		}
	}
	for _, names := range forms {
		c.addForm(r, body, names)
	}
}

// defaultName matches what R and pandas call a column that has no name.
var defaultName = anyOf(`[VX]?\d*`)

func (c *candidates) addForm(r reading, body *table, names []string) {
	f := &listForm{candidates: c, body: body, reading: r}
	f.reading.layout = &layout{roles: make([]role, max(len(names), body.width, 2)), names: names}
	if len(names) > 2 && names[0] == "" || c.given != nil && c.given.labels && body.width > 2 {
		f.first, f.reading.layout.roles[0] = 1, ignoredRole
	}
	if slices.ContainsFunc(names, func(name string) bool { return !defaultName.MatchString(name) }) {
		f.names = names
		f.reading.layout.nameRoles(body)
	}
	ends, fitting := f.ends()
	for i, pair := range ends {
		if i >= fitting && body.looksLikeCells(pair, c.table.firstRow().cells) {
			continue
		}
		r := f.reading.assign(sourceRole, pair[0], i < fitting).assign(targetRole, pair[1], true)
		times := f.times(r.layout)
		for j, time := range times.columns {
			r := r
			if body.timed {
				r = r.assign(timeRole, time, j < times.fitting)
				r.layout.guessedTime = f.names == nil
			}
			weights := f.weights(r.layout)
			for k, weight := range weights.columns {
				r := r.assign(weightRole, weight, k < weights.fitting)
				f.markTimes(r.layout)
				r.layout.guessedWeight = f.names == nil && weight >= 0 && body.mostlyNumbers(weight)
				c.readings = append(c.readings, r)
			}
		}
	}
}

// markTimes names the unused column that looks like times, so that the advice serves for snapshots too.
func (f *listForm) markTimes(l *layout) {
	columns := l.where(func(column int, r role) bool {
		return r == unknownRole && f.names == nil && (f.body.holdsTimes(column) || column == 0 && f.body.isSorted(0) && !f.body.numbersRows(0))
	})
	if columns != nil && l.column(timeRole) < 0 {
		l.roles[columns[0]] = timeRole
	}
}

// assign gives a role to one column alone.
func (r reading) assign(to role, column int, fits bool) reading {
	r.layout, r.fits = r.layout.with(to, column), r.fits && fits
	return r
}

// where returns the first few columns for which something holds.
func (l *layout) where(holds func(column int, r role) bool) (columns []int) {
	for column, r := range l.roles[:min(len(l.roles), searchedColumns)] {
		if len(columns) < maxChoices && holds(column, r) {
			columns = append(columns, column)
		}
	}
	return columns
}

func (l *layout) having(wanted role) []int {
	return l.where(func(_ int, r role) bool { return r == wanted })
}

// ends returns the pairs of columns that may be the source and the target, and how many of them fit.
func (f *listForm) ends() (pairs [][2]int, fitting int) {
	l, t := f.reading.layout, f.body
	sources, targets := l.having(sourceRole), l.having(targetRole)
	for _, source := range sources {
		for _, target := range targets {
			pairs = append(pairs, [2]int{source, target})
		}
	}
	if len(pairs) > 1 {
		f.doubtBetween(l, sources, "source")
		f.doubtBetween(l, targets, "target")
		return pairs, 0
	} else if pairs != nil {
		return pairs, 1
	}
	from := func(column int) [2]int { return [2]int{column, column + 1} }
	likeliest, width := t.likeliestEnds(f.first), len(l.roles)-f.first
	switch pair, found := l.findEnds(t); {
	case f.first > 0 && !t.mostlyNumbers(0) && f.given == nil:
		f.doubtf("the rows have names, and no columns are named source and target")
	case f.names != nil && found:
		return [][2]int{pair}, 1
	case f.names != nil:
		f.doubtf("no columns of the header %s are named source and target", quote(strings.Join(f.names, ",")))
	case width == 2:
		return [][2]int{from(f.first)}, 1
	case f.first == 0 && t.timed && t.startsWithTimedColumn():
		pairs = append(pairs, from(1))
		if width == 3 || likeliest == 1 || likeliest < 0 {
			return pairs, 1
		}
	case f.first == 0 && !t.timed && (t.startsWithTimes() || t.startsWithRowNumbers()):
		tree := t.treeLikelihood()
		if tree == sure && width == 3 {
			return [][2]int{from(0)}, 1
		}
		f.doubtf("the first column may hold times or numbers of rows, not nodes")
		if hub := t.whole && len(t.values(0)) == 1; t.holdsTimes(0) || !hub && tree < rival && !t.oftenEqual(1, 2) {
			pairs = append(pairs, from(1))
		}
		pairs = append(pairs, from(0), from(1))
	case likeliest == f.first && width <= titleRows, likeliest < 0 && t.timed, width == 3 && (t.mayHoldWeights(f.first+2) || t.timed):
		return [][2]int{from(f.first)}, 1
	}
	f.doubtUnnamed()
	if likeliest >= 0 {
		pairs = append(pairs, from(likeliest))
	} else if width == 3 && shared(t.values(f.first), t.values(f.first+2)) > 0 && !t.mostlyNumbers(f.first+1) {
		pairs = append(pairs, [2]int{f.first, f.first + 2})
	}
	pairs = append(pairs, from(f.first))
	if width > 2 && likeliest < 0 {
		pairs = append(pairs, from(f.first+1))
	}
	return pairs, 0
}

// times returns the columns that may be the time: those with the best name for it, else those of dates or numbers.
func (f *listForm) times(l *layout) choice {
	t := f.body
	if !t.timed {
		return choice{[]int{-1}, 1}
	}
	free := func(holds func(column int) bool) []int {
		return l.where(func(column int, r role) bool { return (r == timeRole || r == unknownRole) && holds(column) })
	}
	ranked := func(rank int) []int {
		return free(func(column int) bool { return timeRank(cellAt(f.names, column)) == rank })
	}
	numeric := free(t.mayHoldTimes)
	slices.SortStableFunc(numeric, func(a, b int) int { return compareTrueFirst(t.holdsTimes(a), t.holdsTimes(b)) })
	tiers := [][]int{numeric}
	if f.names != nil {
		tiers = [][]int{ranked(1), ranked(2), free(t.mostlyDates)}
	}
	for _, columns := range tiers {
		if len(columns) == 1 {
			return choice{columns, 1}
		} else if len(columns) > 1 {
			f.doubtBetween(l, columns, "time")
			return choice{columns, 0}
		}
	}
	if len(t.sample) == 0 {
		return choice{[]int{-1}, 1}
	}
	f.doubtNoTime()
	return choice{numeric, 0}
}

// weights returns the columns that may be the weight. Where several fit, they must give one network.
func (f *listForm) weights(l *layout) choice {
	t := f.body
	if named := l.having(weightRole); named != nil {
		f.doubtBetween(l, named, "weight")
		return choice{append(named, -1), len(named)}
	}
	ignoresWeights := f.opts.AnyWeights || f.opts.Multi == No
	isOpen := func(column int, r role) bool {
		name := cellAt(f.names, column) // a wave is a time, but minutes may be a weight
		isStep := ignoresWeights && timeRank(name) > 0 && !strings.HasSuffix(normalName(name), "s")
		return r == unknownRole && !isStep && (f.names == nil || len(t.sample) < fewRows || !t.numbersRows(column))
	}
	numeric := l.where(func(column int, r role) bool { return isOpen(column, r) && t.mayHoldWeights(column) })
	switch {
	case numeric == nil:
		return choice{[]int{-1}, 1}
	case f.names == nil:
		return f.unnamedWeights(l, numeric)
	}
	counts := l.where(func(column int, r role) bool { return isOpen(column, r) && t.holdsCounts(column) })
	if counts != nil {
		numeric = counts
	} else if len(numeric) > 1 && ignoresWeights { // scores, whose values play no part
		return choice{[]int{-1}, 1}
	}
	f.doubtf("the numbers in %s may be weights", l.name(numeric[0]))
	return choice{append(numeric, -1), len(numeric) + 1}
}

// unnamedWeights fits only a lone column after the ends. Those before the ends, and times, come after no weight at all.
func (f *listForm) unnamedWeights(l *layout, numeric []int) choice {
	var likely, others []int
	for _, column := range numeric {
		if column < l.column(sourceRole) || f.body.holdsTimes(column) {
			others = append(others, column)
		} else {
			likely = append(likely, column)
		}
	}
	c := choice{columns: slices.Concat(likely, []int{-1}, others)}
	switch lone := len(l.roles) == f.first+3; {
	case lone && likely != nil:
		c.fitting = 1
	case lone:
		f.doubtf("the third column (%s) looks like Unix times", f.body.firstRow().cell(numeric[0]))
	default:
		f.doubtUnnamed()
	}
	return c
}

func (f *listForm) doubtUnnamed() {
	if width := len(f.reading.layout.roles); width > 2 {
		f.doubtf("there are %d columns and no header that names them", width)
	}
}

// doubtBetween is for several columns that could have one role.
func (f *listForm) doubtBetween(l *layout, columns []int, what string) {
	if f.names == nil {
		f.doubtUnnamed()
	} else if len(columns) > 1 {
		f.doubtf("both %s and %s could be the %s", l.name(columns[0]), l.name(columns[1]), what)
	}
}

func (c *candidates) doubtNoTime() {
	c.cause = cmp.Or(c.cause, c.in.fileErrorf("%s, and there is no column of times under a name such as time", c.opts.timesNeeded()))
}

func compareTrueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}
