package graphio

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/graphspace/graphspace/internal/notation"
)

var (
	idNames    = anyOf(`(node|vertex)?(id|name|index|label)|node|vertex|vertexnames`)
	blockNames = anyOf(`(block|group|cluster|partition|module)s?|community|membership|class|modularityclass`)
)

// nodeTable is a table with a row per node.
type nodeTable struct {
	*builder
	table *table
	title string // what notes call it
	names []string
	named bool // the names are the file's own
	id    int  // the column
}

func (b *builder) readNodeTable() error {
	return b.withNodeTable(b.opts.Nodes, "node table", func(nt *nodeTable) error {
		attributes := slices.Clone(nt.names)
		attributes[nt.id] = ""
		seen := map[string]bool{}
		for _, name := range attributes {
			if seen[name] {
				return nt.table.in.errorAt(nt.table.headerLine, "two columns are named %s; rename one", quote(name))
			}
			seen[name] = name != ""
		}
		return nt.read(attributes)
	})
}

func (b *builder) readBlocks() error {
	return b.withNodeTable(b.opts.Blocks, "block table", func(nt *nodeTable) error {
		var others, likely []int
		for column, name := range nt.names {
			if column != nt.id && name != "" {
				others = append(others, column)
				if blockNames.MatchString(normalName(name)) {
					likely = append(likely, column)
				}
			}
		}
		switch {
		case len(others) == 0:
			return nt.table.in.fileErrorf("there is only one column; give each row a node's id and its block")
		case len(likely) == 1:
			others = likely
		case len(others) > 1 && nt.named:
			return nt.table.in.errorAt(nt.table.headerLine, "several columns could hold the blocks; give this file as `nodes`, and the column's name as `blocks`, as in `blocks` %s",
				quote(nt.names[others[0]]))
		}
		attributes := make([]string, len(nt.names))
		attributes[others[0]] = BlocksAttribute
		b.notef("The blocks are those in %s of the block table.", quote(nt.names[others[0]]))
		return nt.read(attributes)
	})
}

// withNodeTable opens the table at path, if there is a path, and finds its header.
func (b *builder) withNodeTable(path, title string, use func(*nodeTable) error) error {
	if path == "" {
		return nil
	}
	in, err := b.opts.open(path)
	if err != nil {
		return err
	}
	defer in.close()
	if geoJSONSignature.Match(in.head()) {
		if in, err = geoJSONTable(in, b.isNode); err != nil {
			return err
		}
		b.notef("The %s is GeoJSON; the centre of each shape gives lat and lon, unless a property does.", title)
	}
	if err := refuseUnsupported(in, in.head(), "a table with a row for each node"); err != nil {
		return err
	}
	t, err := newTable(in, false)
	if err != nil {
		return err
	}
	nt := &nodeTable{builder: b, table: t, title: title}
	nt.findHeader()
	if len(t.sample) == 0 {
		return in.fileErrorf("the %s has no rows; give it one for each node", title)
	}
	return use(nt)
}

func (nt *nodeTable) findHeader() {
	t := nt.table
	nt.names = t.takeHeader(nt.builder, func(names []string) bool {
		written := slices.Equal(names, []string{"id", "block"}) // by the blocks command, whatever the ids
		return written || !nt.isNode(names[0]) && (slices.ContainsFunc(names, isIDName) || idNames.MatchString(normalName(names[0])))
	})
	if nt.names == nil {
		t.dropTitles(nt.builder)
		if nt.startsWithHeader() {
			nt.names = t.takeFirstRow()
		}
	}
	nt.named = nt.names != nil
	if nt.named {
		nt.names = t.alignHeader(nt.names)
		nt.id = nt.idColumn()
		return
	}
	for _, r := range t.sample {
		for len(nt.names) < len(r.cells) && (t.separator != blanks || len(nt.names) < t.width) {
			nt.names = append(nt.names, fmt.Sprintf("column%d", len(nt.names)+1))
		}
	}
}

// idColumn returns the column named id, else the first. It passes over the
// unnamed row numbers of R and pandas if the next column has the ids.
func (nt *nodeTable) idColumn() int {
	if column := slices.IndexFunc(nt.names, isIDName); column >= 0 {
		return column
	}
	rows := nt.table.sample
	if len(nt.names) > 1 && nt.names[0] == "" && idNames.MatchString(normalName(nt.names[1])) && startsSorted(nt.table) &&
		slices.ContainsFunc(rows, func(r record) bool { return nt.isNode(r.cell(1)) }) {
		return 1
	}
	return 0
}

// withoutApostrophe drops the apostrophe that keeps a spreadsheet from running an id as
// a formula, if the network has the id only without it.
func withoutApostrophe[T string | []byte](b *builder, id T) T {
	if len(id) > 1 && id[0] == '\'' && !b.isNode(string(id)) && b.isNode(string(id[1:])) {
		return id[1:]
	}
	return id
}

func (nt *nodeTable) isNode(id string) bool {
	return nt.builder.isNode(withoutApostrophe(nt.builder, id))
}

func isIDName(name string) bool { return normalName(name) == "id" }

// startsWithHeader tells a header in words of its own from an isolated node.
func (nt *nodeTable) startsWithHeader() bool {
	t := nt.table
	if len(t.sample) < 2 {
		return false
	}
	first := t.sample[0].cells[0]
	if first == "" || !isNumber(first) && t.allNumbers(1, 0) && !nt.isNode(first) {
		return true
	}
	return t.width > 1 && !nt.isNode(first) && t.startsWithNames()
}

// read stores each column under the given name, unless that is "".
func (nt *nodeTable) read(attributes []string) error {
	t, before := nt.table, nt.nodes.len()
	find := nt.matcher()
	columns := nt.replaceAttributes(attributes)
	var listed nodeSet
	var last record
	sample, matched, gaps := t.sample, 0, false
	err := t.each(func(cells [][]byte) error {
		if len(cells) > len(attributes) {
			return t.in.errorf("the row %s has %d cells, not %d; quote values that hold the separator", showRow(cells), len(cells), len(attributes))
		}
		id := cellAt(cells, nt.id)
		n, err := find(withoutApostrophe(nt.builder, id))
		if err != nil {
			return t.in.errorf("%v", err)
		}
		if listed.has(n) {
			return t.in.errorf("node %s has a second row; keep one, or name the column of ids \"id\" if it is another", quote(id))
		}
		if nt.nodes.has(n) {
			matched, last = matched+1, record{}
		} else {
			last = newRecord(t.in.line, cells[:min(len(cells), 2)]) // enough to tell a sum or a footnote
		}
		listed.add(n)
		for column, cell := range cells {
			if columns[column] != nil {
				value := nt.ids.arena.copy(cell)
				columns[column].set(n, value)
				gaps = gaps || notation.Missing(value)
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	if matched == 0 && before > 0 {
		return nt.noMatch(sample[0])
	}
	if err := t.checkTotal(last); err != nil {
		return err
	}
	if len(last.cells) == 1 && t.width > 1 {
		return t.in.errorAt(last.line, "the last row, %s, looks like a footnote; remove it, or move it up if it is a node", quote(last.cells[0]))
	}
	for n := range listed.all() {
		nt.nodes.add(n)
	}
	nt.notef("Read a %s of %s, with ids in %s.", nt.title, count(listed.len(), "row"), quote(cmp.Or(strings.ToLower(nt.names[nt.id]), "column1")))
	if added := listed.len() - matched; added > 0 {
		nt.notef("Added %s that only the %s has.", count(added, "isolated node"), nt.title)
	}
	nt.noteIf(gaps, "Cells such as NA are kept as values; only an empty cell is a missing one.")
	if matched < before {
		nt.notef("The %s lacks %d of the network's nodes.", nt.title, before-matched)
	}
	return t.checkComments(nt.builder)
}

// matcher returns the function that finds a row's node. It goes by label, if no
// two nodes share one, when the column is named so or its first rows hold no id.
func (nt *nodeTable) matcher() func([]byte) (node, error) {
	byID := nt.ids.intern
	labels := nt.attributeAt["label"]
	if labels == nil {
		return byID
	}
	byLabel := make(map[string]node, len(labels.nodes))
	for i, label := range labels.values {
		byLabel[cleanID(label)] = labels.nodes[i]
	}
	var someID, otherLabel bool
	for _, r := range nt.table.sample {
		id := cleanID(r.cell(nt.id))
		n, isLabel := byLabel[id]
		someID, otherLabel = someID || nt.isNode(id), otherLabel || isLabel && nt.ids.text(n) != id
	}
	if len(byLabel) < len(labels.nodes) || !otherLabel {
		return byID
	}
	if someID && normalName(nt.names[nt.id]) != "label" {
		nt.notef("The %s is matched to the nodes' ids, although it fits their labels too; name its first column label to use those.", nt.title)
		return byID
	}
	nt.notef("The %s is matched to the nodes' labels.", nt.title)
	return func(id []byte) (node, error) {
		if n, ok := byLabel[cleanID(string(id))]; ok {
			return n, nil
		}
		if nt.isNode(string(id)) {
			return 0, fmt.Errorf("%s is an id, but the rows above have labels; use one kind", quote(id))
		}
		return byID(id)
	}
}

// replaceAttributes lets a table's columns win over attributes read before.
// It returns the attribute of each column that has a name.
func (nt *nodeTable) replaceAttributes(names []string) []*attribute {
	columns := make([]*attribute, len(names))
	// Growing by steps would take as long as the reading.
	capacity := min(nt.nodes.len(), int(nt.table.in.size)/(2*len(names)))
	for column, name := range names {
		if name == "" {
			continue
		}
		a := nt.attribute(name)
		if len(a.nodes) > 0 {
			nt.notef("The %s replaces the attribute %s.", nt.title, quote(name))
		}
		columns[column], a.nodes, a.values = a, make([]node, 0, capacity), make([]string, 0, capacity)
	}
	return columns
}

func (nt *nodeTable) noMatch(first record) error {
	advice := "use the network's ids, in the first column or in one named \"id\""
	if column := slices.IndexFunc(first.cells, nt.isNode); column >= 0 {
		advice = fmt.Sprintf("if the ids are in column %d, name it \"id\"", column+1)
	}
	example := nt.ids.text(nt.ids.number(&nt.nodes).nodes[0])
	return nt.table.in.errorAt(first.line, "no id of the %s (such as %s) is a node of the network (such as %s); %s",
		nt.title, quote(first.cell(nt.id)), quote(example), advice)
}
