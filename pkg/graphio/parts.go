package graphio

import (
	"slices"
	"strconv"
	"strings"
)

// choosePart returns the one to read of a file's sheets, matrices or files, as
// kind calls them. Options.Relation gives its name, or its number from 1. Each
// has its own nodes and layout, so they cannot be read together.
func (b *builder) choosePart(kind string, names []string) (int, error) {
	wanted := b.opts.Relation
	at := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, wanted) })
	if number, err := strconv.Atoi(wanted); at < 0 && err == nil && number >= 1 && number <= len(names) {
		at = number - 1
	}
	switch {
	case len(names) == 1 && at < 0:
		return 0, nil // the option may be for what the part holds
	case wanted == "":
		return 0, b.in.fileErrorf("the file has %d %s: %s; choose one with `relation`", len(names), kind, quoteAll(names))
	case at < 0:
		return 0, b.in.fileErrorf("%s is not one of the file's %s; give `relation` one of %s", quote(wanted), kind, quoteAll(names))
	case len(names) > 1:
		b.notef("Read %s of the file's %d %s, as `relation` asks.", quote(names[at]), len(names), kind)
	}
	b.opts.Relation = ""
	return at, nil
}

func quoteAll(names []string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = quote(name)
	}
	return list(quoted)
}

// ordinals returns the names 1 to n.
func ordinals(n int) []string {
	names := make([]string, n)
	for i := range names {
		names[i] = strconv.Itoa(i + 1)
	}
	return names
}
