package graphio

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/graphspace/graphspace/internal/notation"
	"github.com/graphspace/graphspace/pkg/graph"
)

// layout is the role of each column of an edge list.
type layout struct {
	roles []role
	names []string // nil without a header
	// allowsMore says that rows may have further cells, which are ignored.
	allowsMore bool
	// guessedWeight says that nothing but its place marks the weight column.
	guessedWeight bool
	guessedTime   bool // likewise
}

func (l *layout) column(r role) int { return slices.Index(l.roles, r) }

// option spells the `columns` option for these roles, with one column's changed.
func (l *layout) option(column int, to role) string {
	words := make([]string, len(l.roles))
	for i, r := range l.roles {
		if i == column {
			r = to
		}
		if r == unknownRole || r == directionRole || i != column && l.column(r) < i {
			r = ignoredRole
		}
		words[i] = string(r)
	}
	// The equals sign keeps a leading "-" from reading as another flag.
	if words[0] == string(ignoredRole) {
		return "`columns`=" + strings.Join(words, ",")
	}
	return "`columns` " + strings.Join(words, ",")
}

// describe says which columns are used and which are not.
func (l *layout) describe(temporal bool) string {
	var used, ignored []string
	name := func(column int) string {
		if column < len(l.names) && l.names[column] != "" {
			return quote(strings.ToLower(l.names[column]))
		}
		return fmt.Sprintf("column %d", column+1)
	}
	read := []role{sourceRole, targetRole, weightRole, distanceRole, directionRole}
	if temporal {
		read = slices.Insert(read, 3, timeRole)
	}
	for _, r := range read {
		if column := l.column(r); column >= 0 {
			used = append(used, fmt.Sprintf("%s in %s", r, name(column)))
		}
	}
	for column, r := range l.roles {
		if !slices.Contains(read, r) || l.column(r) < column {
			ignored = append(ignored, name(column))
		}
	}
	text := strings.Join(used, ", ")
	if ignored != nil {
		text += "; not used: " + list(ignored)
	}
	return text
}

// standardLayout has the columns in KONECT's order.
func standardLayout(width int) *layout {
	return &layout{roles: []role{sourceRole, targetRole, weightRole, timeRole}[:max(min(width, 4), 2)]}
}

// givenLayout reads the words of Options.Columns.
func givenLayout(words []string) (*layout, error) {
	l := &layout{allowsMore: true}
	for _, word := range words {
		r := role(strings.ToLower(strings.TrimSpace(word)))
		if !slices.Contains([]role{sourceRole, targetRole, weightRole, timeRole, distanceRole, ignoredRole}, r) {
			return nil, graph.Invalidf("`columns` has %q; give each column in turn as source, target, weight, time, distance or -", word)
		}
		if r != ignoredRole && l.column(r) >= 0 {
			return nil, graph.Invalidf("`columns` has %s twice; write - for a column to ignore", r)
		}
		l.roles = append(l.roles, r)
	}
	if l.column(sourceRole) < 0 || l.column(targetRole) < 0 {
		return nil, graph.Invalidf("`columns` needs a source and a target, as in `columns` source,target,weight")
	}
	return l, nil
}

// namedLayout gives the columns their roles by their names.
func namedLayout(t *table, names []string, opts *Options) (*layout, error) {
	l := &layout{roles: make([]role, len(names)), names: names}
	ranks, best := make([]int, len(names)), map[role]int{}
	for i, name := range names {
		l.roles[i], ranks[i] = roleOf(name)
		best[l.roles[i]] = min(cmp.Or(best[l.roles[i]], len(roleNames)+1), ranks[i]+1)
	}
	for i, r := range l.roles {
		switch {
		case r == directionRole && !holdsDirections(t, names[i], i):
			l.roles[i] = ignoredRole
		case (r == weightRole || r == distanceRole) && ranks[i] >= sureRanks && len(t.sample) > 0 && !t.mostlyNumbers(i):
			l.roles[i] = ignoredRole
		case ranks[i]+1 > best[r]:
			l.roles[i] = ignoredRole
		}
	}
	if !namesEnds(names) && !l.findEnds(t) {
		return nil, unknownColumns(t, "no columns of the header "+quote(strings.Join(names, ","))+" are named source and target")
	}
	for _, r := range []role{sourceRole, targetRole, weightRole} {
		if first := l.column(r); first >= 0 && slices.Contains(l.roles[first+1:], r) {
			second := first + 1 + slices.Index(l.roles[first+1:], r)
			return nil, t.in.errorAt(t.headerLine, "both %s and %s could be the %s; choose with `columns`, as in %s",
				quote(names[first]), quote(names[second]), r, l.option(first, r))
		}
	}
	if t.timed {
		if err := l.findTime(t); err != nil || l.column(timeRole) < 0 {
			return l, err
		}
	}
	if l.column(weightRole) >= 0 || opts.Multi == No || opts.AnyWeights {
		return l, nil
	}
	for i, r := range l.roles {
		if r == unknownRole && t.mostlyNumbers(i) {
			return nil, t.in.errorAt(t.headerLine, "the numbers in column %s may be weights; pass %s if they are, or %s if not",
				quote(names[i]), l.option(i, weightRole), l.option(i, ignoredRole))
		}
	}
	return l, nil
}

// findEnds takes twin columns for the ends, or else the only two that could be.
func (l *layout) findEnds(t *table) bool {
	var candidates []int
	for i, r := range l.roles {
		if t.timed && r == unknownRole && (timeRank(l.names[i]) > 0 || t.mostlyDates(i)) {
			continue
		}
		if r == sourceRole || r == targetRole || r == unknownRole || r == ignoredRole && len(l.roles) == 2 {
			candidates = append(candidates, i)
		}
	}
	oneNamed := l.column(sourceRole) >= 0 || l.column(targetRole) >= 0
	switch first := twins(l.names); {
	case l.names[0] == "" && !t.mostlyNumbers(0): // the labels of a matrix's rows
		return false
	case first >= 0:
		candidates = []int{first, first + 1}
	case oneNamed && len(l.roles) > 2:
		return false
	case len(candidates) > 2 && candidates[1] == candidates[0]+1 && likeliestEnds(t) == candidates[0] && !t.mostlyNumbers(candidates[0]):
		candidates = candidates[:2]
	case len(candidates) != 2:
		return false
	}
	if l.roles[candidates[0]] == targetRole || l.roles[candidates[1]] == sourceRole {
		slices.Reverse(candidates)
	}
	l.roles[candidates[0]], l.roles[candidates[1]] = sourceRole, targetRole
	return true
}

func holdsDirections(t *table, name string, column int) bool {
	return slices.ContainsFunc(t.sample, func(r record) bool {
		word := strings.ToLower(r.cell(column))
		return word == "directed" || word == "undirected" || normalName(name) == "directed" && (word == "true" || word == "false")
	})
}

// isHeader reports whether a row names the two ends. Names such as head and
// tail do not count if they come again as ids.
func (e *edgeList) isHeader(names []string) bool {
	if !namesEnds(names) {
		return false
	}
	isName := func(cell string) bool {
		if !slices.Contains(names[:2], cell) {
			return false
		}
		r, rank := roleOf(cell)
		return (r == sourceRole || r == targetRole) && rank >= sureRanks
	}
	return !slices.ContainsFunc(e.table.sample, func(r record) bool {
		return len(names) > 1 && len(r.cells) == len(names) && slices.ContainsFunc(r.cells[:2], isName) && !namesEnds(r.cells)
	})
}

// layOut takes the columns' roles from the options, else the header, else what
// the comments declare, else the values.
func (e *edgeList) layOut(names []string) (err error) {
	t := e.table
	if names == nil && !e.ownHeader && startsWithHeader(t) {
		names = t.takeFirstRow()
	}
	if names != nil {
		names = t.alignHeader(names)
	}
	switch {
	case len(e.opts.Columns) > 0:
		if e.layout, err = givenLayout(e.opts.Columns); err == nil {
			e.layout.names = names
			e.keepDirections()
		}
	case names != nil:
		e.layout, err = namedLayout(t, names, &e.opts)
	case e.ownHeader && e.temporal() && t.width != 4:
		e.layout = &layout{roles: []role{sourceRole, targetRole, timeRole}}
		if e.timeline == nil { // the third column would be weights
			e.layout.roles = e.layout.roles[:2]
		}
	case e.ownHeader && e.temporal():
		e.layout = standardLayout(4)
	case e.ownHeader:
		e.layout = standardLayout(min(t.width, 3))
	case e.konect != nil && e.konect.weights != "":
		e.layout = standardLayout(t.width)
		e.layout.guessedWeight = t.width == 3 && e.konect.weights == "unweighted"
	case t.timed:
		e.layout, err = guessTimedLayout(t)
	default:
		e.layout, err = guessLayout(t)
	}
	if err != nil {
		return err
	}
	l := e.layout
	e.source, e.target, e.weight, e.direction = l.column(sourceRole), l.column(targetRole), l.column(weightRole), l.column(directionRole)
	e.distance, e.time = l.column(distanceRole), l.column(timeRole)
	switch {
	case e.time < 0 && t.timed && (len(t.sample) > 0 || l.allowsMore):
		return l.lacksTime(t, &e.opts)
	case e.time < 0 && e.timeline != nil:
		e.timeline = nil
		e.notef("The snapshots are pooled, since no column is the time.")
	case !e.temporal():
		e.time = -1
	}
	e.notes = slices.Insert(e.notes, 0, "Read an edge list: "+l.describe(e.time >= 0)+"; `columns` changes that.")
	return nil
}

// keepDirections finds Gephi's Type column, for which Options.Columns has no word.
func (e *edgeList) keepDirections() {
	l := e.layout
	for column, name := range l.names {
		if column == len(l.roles) {
			l.roles = append(l.roles, ignoredRole)
		}
		if r, _ := roleOf(name); r == directionRole && l.roles[column] == ignoredRole && holdsDirections(e.table, name, column) {
			l.roles[column] = directionRole
		}
	}
}

var endWords = anyOf(`node|vertex|id|nodeid|name|user|userid|person|actor|character|author|protein|gene|item|member|player|word|city|country`)

// startsWithHeader reports whether the first row names the columns in words of
// its own: words above numbers, or twins such as node1 and node2.
func startsWithHeader(t *table) bool {
	if !t.startsWithNames() {
		return false
	}
	names := t.sample[0].cells
	ends := slices.Concat(t.cellsIn(0)[1:], t.cellsIn(1)[1:])
	if slices.ContainsFunc(names, func(name string) bool { return name != "" && slices.Contains(ends, name) }) {
		return false
	}
	for column, name := range names {
		if !notation.Missing(name) && t.allNumbers(1, column) || t.timed && !strings.ContainsAny(name, "0123456789") && name != "" && t.mostlyDates(column) {
			return true
		}
	}
	first := twins(names)
	if first < 0 {
		return false
	}
	// Nodes may be called node1 and node2 as well, but then there is a node3.
	name := normalName(names[first])
	stem := name[:len(name)-1]
	return (endWords.MatchString(stem) || !strings.ContainsAny(name[len(stem):], "1ai")) &&
		!slices.ContainsFunc(t.sample[1:], func(r record) bool { return strings.HasPrefix(normalName(r.cell(first)), stem) })
}
