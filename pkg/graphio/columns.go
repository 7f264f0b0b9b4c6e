package graphio

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// What the names of columns and of edge attributes mean.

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
