package graphio

import (
	"path"
	"regexp"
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
	if short := func(name string) bool { return wanted != "" && strings.EqualFold(withoutExtension(name), wanted) }; at < 0 && countFunc(names, short) == 1 {
		at = slices.IndexFunc(names, short)
	}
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
		b.notef("Chose %s of the file's %d %s, as `relation` asks.", quote(names[at]), len(names), kind)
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

var (
	nodeWords = regexp.MustCompile(`(?i)node[-_ ]?(list|table|s)?|vertices|vertex|(node[-_ ]?)?attributes`)
	edgeWords = regexp.MustCompile(`(?i)edge[-_ ]?(list|table|s)?|links`)
)

// holdsNodes reports whether a sheet or file is named like a node table.
func holdsNodes(name string) bool {
	name = path.Base(name)
	return nodeWords.MatchString(name) && !edgeWords.MatchString(name)
}

// chooseTables returns the part with the network, and the one with its nodes or −1.
// A part that is named just "edges" needs no choosing, unless others have edges in their names.
func (b *builder) chooseTables(kind string, names []string) (edges, nodes int, err error) {
	networks := slices.DeleteFunc(slices.Clone(names), holdsNodes)
	if len(networks) == 0 || slices.Contains(names, b.opts.Relation) && holdsNodes(b.opts.Relation) {
		networks = names
	}
	at := slices.IndexFunc(networks, func(name string) bool { return edgeWords.MatchString(name) && stem(name) == "" })
	if at < 0 || b.opts.Relation != "" || countFunc(networks, edgeWords.MatchString) > 1 {
		if at, err = b.choosePart(kind, networks); err != nil {
			return 0, 0, err
		}
	}
	edges, nodes = slices.Index(names, networks[at]), -1
	isTable := func(name string) bool { return name != names[edges] && holdsNodes(name) }
	tables := countFunc(names, isTable)
	var unread []string
	for i, name := range names {
		// Of several node tables, the right one is named like the edges.
		if nodes < 0 && isTable(name) && (tables == 1 || stem(name) == stem(names[edges])) {
			nodes = i
			b.notef("The node table is %s.", quote(name))
		} else if i != edges {
			unread = append(unread, name)
		}
	}
	b.noteIf(len(unread) > 0, "Other "+kind+" are not read: "+quoteAll(unread)+".")
	return edges, nodes, nil
}

// stem is what a name has beside its extension and its word for nodes or edges.
func stem(name string) string {
	return normalName(nodeWords.ReplaceAllString(edgeWords.ReplaceAllString(withoutExtension(name), ""), ""))
}

func withoutExtension(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }

// chooseNodeTable is for a file that was given as a node table.
func (in *input) chooseNodeTable(kind string, names []string) (int, error) {
	switch {
	case len(names) == 1:
		return 0, nil
	case countFunc(names, holdsNodes) == 1:
		return slices.IndexFunc(names, holdsNodes), nil
	}
	return 0, in.fileErrorf("the file has %d %s: %s; name only the node table \"nodes\", or save it by itself", len(names), kind, quoteAll(names))
}
