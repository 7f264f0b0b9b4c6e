package graphio

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/graphspace/graphspace/pkg/graph"
)

// role is what a column of an edge list holds.
type role string

const (
	sourceRole   role = "source"
	targetRole   role = "target"
	weightRole   role = "weight"
	timeRole     role = "time"
	distanceRole role = "distance"
	ignoredRole  role = "-"
	// The rest come only from a header.
	directionRole role = "direction"
	unknownRole   role = ""
)

func anyOf(pattern string) *regexp.Regexp { return regexp.MustCompile("^(" + pattern + ")$") }

const idWords = `(node|vertex|name|id|code|label|index)*`

// sureRanks is the number of rows of roleNames whose names mean nothing else.
const sureRanks = 3

// roleNames matches normal names. Where a role has two rows, a column that
// matches the first wins.
var roleNames = []struct {
	role  role
	names *regexp.Regexp
}{
	{sourceRole, anyOf(`source|from`)},
	{targetRole, anyOf(`target|to`)},
	{weightRole, anyOf(`(edge)?weights?`)},
	{sourceRole, anyOf(idWords + `(source|src|from|origin|orig|sender|ego|tail|citing|follower)` + idWords + `|start(node|id)+`)},
	{targetRole, anyOf(idWords + `(target|tgt|trg|dst|dest|destination|to|receiver|recipient|alter|head|cited|followee)` + idWords + `|end(node|id)+`)},
	{weightRole, anyOf(`w|wt|n|values?|counts?|flows?|data|freq|frequency|strength|multiplicity|trips|migrants|commuters|passengers|volume|amount`)},
	{timeRole, anyOf(`t|ts|unixts|(unix|date|start|end)?time(stamp|set)?|date|year|month|day|start|end|onset|terminus`)},
	{distanceRole, anyOf(`dist(ance)?(km|m|miles)?|dij`)},
	{distanceRole, anyOf(`km`)},
	{directionRole, anyOf(`type|direction|directed`)},
	{ignoredRole, anyOf(`|length|(edge|row)?(id|index|key|label)|unnamed\d+|.*(lat|lon|lng|latitude|longitude)`)},
}

// normalName is a column's name in lower case, with only its letters and digits.
func normalName(name string) string {
	return strings.Map(func(r rune) rune {
		if isWordRune(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

// roleOf returns the role of a column's name, and a rank that is lower for a surer name.
func roleOf(name string) (role, int) {
	name = normalName(name)
	for rank, row := range roleNames {
		if row.names.MatchString(name) {
			return row.role, rank
		}
	}
	return unknownRole, len(roleNames)
}

var (
	// Twins are names such as node1 and node2, or from_city and to_city.
	twinNames = regexp.MustCompile(`^(?:(\pL+)1 (\pL+)2|(\pL{2,})a (\pL{2,})b|(\pL{2,})i (\pL{2,})j|from(\w+) to(\w+)|(\w+)from (\w+)to|source(\w+) target(\w+)|origin(\w+) dest(?:ination)?(\w+))$`)
	dateLike  = regexp.MustCompile(`^(\d{4}-\d\d-\d\d|\d\d?[/.]\d\d?[/.]\d{4}|\d\d?:\d\d(:\d\d)?$)`)
)

// twins returns the first of two neighbouring columns whose names differ only
// in a mark of their end, or -1.
func twins(names []string) int {
	for i := 1; i < min(len(names), titleRows); i++ {
		parts := twinNames.FindStringSubmatch(normalName(names[i-1]) + " " + normalName(names[i]))
		parts = slices.DeleteFunc(parts, func(s string) bool { return s == "" })
		if len(parts) == 3 && parts[1] == parts[2] {
			if i+1 < len(names) && normalName(names[i+1]) == parts[1]+"3" {
				return -1
			}
			return i - 1
		}
	}
	return -1
}

// namesEnds reports whether a row names a source and a target column.
func namesEnds(names []string) bool {
	var source, target bool
	for _, name := range names {
		if isNumber(name) {
			continue
		}
		r, _ := roleOf(name)
		source, target = source || r == sourceRole, target || r == targetRole
	}
	return source && target
}

// layout is the role of each column of an edge list.
type layout struct {
	roles []role
	names []string // nil without a header
	// open says that rows may have further cells, which are ignored.
	open bool
	// guessedWeight says that nothing but its place marks the weight column.
	guessedWeight bool
	guessedTime   bool // likewise
}

func (l *layout) column(r role) int { return slices.Index(l.roles, r) }

// flag returns the --columns flag for these roles, with one column's changed.
func (l *layout) flag(column int, to role) string {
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

// list joins the first few of some words, in an order that does not depend on theirs.
func list(words []string) string {
	const most = 12
	words = slices.Sorted(slices.Values(words))
	if len(words) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(words[:most], ", "), len(words)-most)
	}
	return strings.Join(words, ", ")
}

// standardLayout has the columns in KONECT's order.
func standardLayout(width int) *layout {
	return &layout{roles: []role{sourceRole, targetRole, weightRole, timeRole}[:max(min(width, 4), 2)]}
}

// givenLayout reads the words of --columns.
func givenLayout(words []string) (*layout, error) {
	l := &layout{open: true}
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
				quote(names[first]), quote(names[second]), r, l.flag(first, r))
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
				quote(names[i]), l.flag(i, weightRole), l.flag(i, ignoredRole))
		}
	}
	return l, nil
}

// findEnds takes twin columns for the ends, or else the only two that could be.
func (l *layout) findEnds(t *table) bool {
	var free []int
	for i, r := range l.roles {
		if t.timed && r == unknownRole && (timeRank(l.names[i]) > 0 || t.mostlyDates(i)) {
			continue
		}
		if r == sourceRole || r == targetRole || r == unknownRole || r == ignoredRole && len(l.roles) == 2 {
			free = append(free, i)
		}
	}
	oneNamed := l.column(sourceRole) >= 0 || l.column(targetRole) >= 0
	switch first := twins(l.names); {
	case l.names[0] == "" && !t.mostlyNumbers(0): // the labels of a matrix's rows
		return false
	case first >= 0:
		free = []int{first, first + 1}
	case oneNamed && len(l.roles) > 2:
		return false
	case len(free) > 2 && free[1] == free[0]+1 && likeliestEnds(t) == free[0] && !t.mostlyNumbers(free[0]):
		free = free[:2]
	case len(free) != 2:
		return false
	}
	if l.roles[free[0]] == targetRole || l.roles[free[1]] == sourceRole {
		slices.Reverse(free)
	}
	l.roles[free[0]], l.roles[free[1]] = sourceRole, targetRole
	return true
}

func holdsDirections(t *table, name string, column int) bool {
	return slices.ContainsFunc(t.sample, func(r record) bool {
		word := strings.ToLower(r.cell(column))
		return word == "directed" || word == "undirected" || normalName(name) == "directed" && (word == "true" || word == "false")
	})
}

// directionOf reads the words with which formats give a direction.
func directionOf[T string | []byte](word T) Choice {
	for _, known := range [...]string{"directed", "true", "1"} {
		if strings.EqualFold(string(word), known) {
			return Yes
		}
	}
	for _, known := range [...]string{"undirected", "false", "0", "mutual"} {
		if strings.EqualFold(string(word), known) {
			return No
		}
	}
	return Auto
}
