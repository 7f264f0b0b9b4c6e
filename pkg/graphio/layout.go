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

// with returns a copy in which one column alone has a role, or none if the column is -1.
func (l *layout) with(to role, column int) *layout {
	c := *l
	c.roles = slices.Clone(l.roles)
	for i, r := range c.roles {
		if i == column {
			c.roles[i] = to
		} else if r == to {
			c.roles[i] = ignoredRole
		}
	}
	return &c
}

// words returns the value of Options.Columns for these roles.
func (l *layout) words() []string {
	words := make([]string, len(l.roles))
	for i, r := range l.roles {
		if r == unknownRole || r == directionRole || l.column(r) < i {
			r = ignoredRole
		}
		words[i] = string(r)
	}
	for len(l.roles) > titleRows && words[len(words)-1] == string(ignoredRole) {
		words = words[:len(words)-1]
	}
	return words
}

// option spells that option. The equals sign keeps a leading "-" from reading as another flag.
func (l *layout) option() string {
	words := strings.Join(l.words(), ",")
	if words[0] == '-' {
		return "`columns`=" + words
	}
	return "`columns` " + words
}

// name is what messages call a column.
func (l *layout) name(column int) string {
	if name := cellAt(l.names, column); name != "" {
		return quote(strings.ToLower(name))
	}
	return fmt.Sprintf("column %d", column+1)
}

// describe says which columns are used and which are not.
func (l *layout) describe(temporal bool) string {
	var used, ignored []string
	read := []role{sourceRole, targetRole, weightRole, distanceRole, directionRole}
	if temporal {
		read = slices.Insert(read, 3, timeRole)
	}
	for _, r := range read {
		if column := l.column(r); column >= 0 {
			used = append(used, fmt.Sprintf("%s in %s", r, l.name(column)))
		}
	}
	for column, r := range l.roles {
		if !slices.Contains(read, r) || l.column(r) < column {
			ignored = append(ignored, l.name(column))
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

// nameRoles gives the columns their roles by their names.
func (l *layout) nameRoles(t *table) {
	names := l.names
	ranks, best := make([]int, len(names)), map[role]int{}
	for i, name := range names {
		l.roles[i], ranks[i] = roleOf(name)
		best[l.roles[i]] = min(cmp.Or(best[l.roles[i]], len(roleNames)+1), ranks[i]+1)
	}
	for i, r := range l.roles[:len(names)] {
		switch {
		case r == directionRole && !holdsDirections(t, names[i], i):
			l.roles[i] = ignoredRole
		case (r == weightRole || r == distanceRole) && ranks[i] >= sureRanks && len(t.sample) > 0 && !t.mostlyNumbers(i):
			l.roles[i] = ignoredRole
		case ranks[i]+1 > best[r]:
			l.roles[i] = ignoredRole
		}
	}
}

// findEnds returns twin columns, or else the only two that could be the ends.
func (l *layout) findEnds(t *table) (ends [2]int, found bool) {
	var candidates []int
	for i, r := range l.roles {
		if t.timed && r == unknownRole && (timeRank(cellAt(l.names, i)) > 0 || t.mostlyDates(i)) {
			continue
		}
		if r == sourceRole || r == targetRole || r == unknownRole || r == ignoredRole && len(l.roles) == 2 {
			candidates = append(candidates, i)
		}
	}
	oneNamed := l.column(sourceRole) >= 0 || l.column(targetRole) >= 0
	switch first := twins(l.names); {
	case first >= 0:
		candidates = []int{first, first + 1}
	case oneNamed && len(l.roles) > 2:
		return ends, false
	case len(candidates) > 2 && candidates[1] == candidates[0]+1 && t.likeliestEnds(candidates[0]) == candidates[0] && !t.mostlyNumbers(candidates[0]):
		candidates = candidates[:2]
	case len(candidates) != 2:
		return ends, false
	}
	if l.roles[candidates[0]] == targetRole || l.roles[candidates[1]] == sourceRole {
		slices.Reverse(candidates)
	}
	return [2]int(candidates), true
}

func holdsDirections(t *table, name string, column int) bool {
	return slices.ContainsFunc(t.sample, func(r record) bool {
		word := strings.ToLower(r.cell(column))
		return word == "directed" || word == "undirected" || normalName(name) == "directed" && (word == "true" || word == "false")
	})
}

// namesEnds reports whether a row names the two ends. Names such as head and
// tail do not count if they come again as ids.
func (t *table) namesEnds(names []string) bool {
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
	return !slices.ContainsFunc(t.sample, func(r record) bool {
		return len(names) > 1 && len(r.cells) == len(names) && slices.ContainsFunc(r.cells[:2], isName) && !namesEnds(r.cells)
	})
}

// ignoreRest gives the table's further columns a place, and finds Gephi's Type among
// those that are ignored, since Options.Columns has no word for it.
func (l *layout) ignoreRest(t *table) {
	for len(l.roles) < max(len(l.names), t.width) {
		l.roles = append(l.roles, ignoredRole)
	}
	for column, name := range l.names {
		if r, _ := roleOf(name); r == directionRole && l.roles[column] == ignoredRole && holdsDirections(t, name, column) {
			l.roles[column] = directionRole
		}
	}
}

var endWords = anyOf(`v|x|var|node|vertex|id|nodeid|name|user|userid|person|actor|character|author|protein|gene|item|member|player|word|city|country`)

// startsWithHeader reports whether the first row names the columns in words of
// its own: words above numbers, or twins such as node1 and node2.
// An empty corner marks a header too.
func (t *table) startsWithHeader() bool {
	if first := t.firstRow().cells; len(first) > 2 && first[0] == "" && (len(t.sample) == 1 || t.sample[1].cells[0] != "") {
		return true
	}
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
