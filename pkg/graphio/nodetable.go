package graphio

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/graphspace/graphspace/pkg/graph"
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

	columns []*attribute // nil for one that is not read
	lines   []int        // of each row
	loneIDs []int        // the rows that hold nothing else
}

func (b *builder) readNodeTable() error {
	const title = "node table"
	read := func(nt *nodeTable) error {
		seen := map[string]bool{}
		for _, name := range nt.names {
			if seen[name] {
				return nt.table.in.errorAt(nt.table.headerLine, "two columns are named %s; rename one", quote(name))
			}
			seen[name] = name != ""
		}
		return nt.read(nt.names)
	}
	if b.ownNodes != nil {
		if err := b.useNodeTable(b.ownNodes, title, read); err != nil {
			return err
		}
	}
	return b.withNodeTable(b.opts.Nodes, title, read)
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

// withNodeTable opens the table at path, if there is a path.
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
	t, err := openNodeTable(in)
	if err != nil {
		return err
	}
	return b.useNodeTable(t, title, use)
}

// useNodeTable finds the table's header first.
func (b *builder) useNodeTable(t *table, title string, use func(*nodeTable) error) error {
	nt := &nodeTable{builder: b, table: t, title: title}
	nt.findHeader()
	if len(t.sample) == 0 {
		return t.in.fileErrorf("the %s has no rows; give it one for each node", title)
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

// isNode also knows an id that an apostrophe guards from spreadsheets.
func (nt *nodeTable) isNode(id string) bool {
	return nt.builder.isNode(id) || nt.builder.isNode(strings.TrimPrefix(id, "'"))
}

// fileIDName names a column that holds the file's ids, and never labels.
const fileIDName = "fileid"

func isIDName(name string) bool { return normalName(name) == "id" || normalName(name) == fileIDName }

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
	first, before := nt.table.sample[0], nt.nodes.len()
	if err := nt.readRows(attributes); err != nil {
		return err
	}
	m, err := nt.findMatching()
	if err != nil {
		return err
	}
	if m.hits == 0 && before > 0 {
		return nt.noMatch(first)
	}
	if err := cmp.Or(nt.checkLastRow(m), nt.addNodes(m)); err != nil {
		return err
	}
	nt.notef("Read a %s of %s, with ids in %s.", nt.title, count(len(nt.lines), "row"), quote(cmp.Or(strings.ToLower(nt.names[m.column]), "column1")))
	nt.noteIf(m.by != "id", "The "+nt.title+" is matched to the nodes' "+m.by+"s.")
	if others := len(nt.lines) - m.hits; others > 0 && nt.opts.NoIsolates {
		nt.notef("Left out %s that only the %s has, as `no-isolates` asks.", count(others, "node"), nt.title)
	} else if others > 0 {
		nt.notef("Added %s that only the %s has; `no-isolates` drops them.", count(others, "isolated node"), nt.title)
	}
	if m.hits < before {
		nt.notef("The %s lacks %d of the network's nodes.", nt.title, before-m.hits)
	}
	nt.storeColumns(m)
	return nt.table.checkComments(nt.builder)
}

// readRows gathers the columns, with each row's number in the place of its node.
func (nt *nodeTable) readRows(attributes []string) error {
	t := nt.table
	// Growing by steps would take as long as the reading.
	capacity := min(nt.nodes.len(), int(t.in.size)/(2*len(attributes)))
	nt.columns = make([]*attribute, len(attributes))
	for column, name := range attributes {
		if name != "" || column == nt.id {
			nt.columns[column] = &attribute{name: name, fromTable: true, nodes: make([]node, 0, capacity), values: make([]string, 0, capacity)}
		}
	}
	return t.each(func(cells [][]byte) error {
		if len(cells) > len(attributes) {
			return t.in.errorf("the row %s has %d cells, not %d; quote values that hold the separator", showRow(cells), len(cells), len(attributes))
		}
		for column, cell := range cells {
			if nt.columns[column] != nil {
				nt.columns[column].set(node(len(nt.lines)), nt.ids.arena.copy(cell))
			}
		}
		nt.lines = append(nt.lines, t.in.line)
		if len(nt.columns[nt.id].values) < len(nt.lines) {
			return t.in.errorf("%v", checkID(""))
		}
		if len(cells) == 1 {
			nt.loneIDs = append(nt.loneIDs, len(nt.lines)-1)
		}
		return nil
	})
}

// checkLastRow refuses one that is no node of the network, and looks like a sum or a footnote.
func (nt *nodeTable) checkLastRow(m *matching) error {
	row, ids := len(nt.lines)-1, nt.columns[nt.id].values
	if m.nodes[row] != noNode {
		return nil
	}
	if err := nt.table.checkTotal(record{nt.lines[row], ids[row:]}); err != nil {
		return err
	}
	// Where nodes have rows with nothing but their ids too, it takes words that they lack.
	looksAlike := func(other int) bool {
		return m.nodes[other] != noNode && (!strings.Contains(ids[row], " ") || strings.Contains(ids[other], " "))
	}
	if nt.table.width > 1 && slices.Contains(nt.loneIDs, row) && !slices.ContainsFunc(nt.loneIDs, looksAlike) {
		return nt.table.in.errorAt(nt.lines[row], "the last row, %s, looks like a footnote; remove it, or move it up if it is a node", quote(ids[row]))
	}
	return nil
}

// addNodes gives each row that matches no node a new one.
func (nt *nodeTable) addNodes(m *matching) error {
	in, ids := nt.table.in, nt.columns[m.column].values
	if m.shared != "" {
		return in.fileErrorf("several nodes have the %s %s; name the nodes by their ids", m.by, quote(m.shared))
	}
	var listed nodeSet
	for row, n := range m.nodes {
		if n == noNode && nt.opts.NoIsolates {
			continue
		}
		if n == noNode {
			var err error
			if n, err = nt.ids.intern([]byte(ids[row])); err != nil {
				return in.errorAt(nt.lines[row], "%v", err)
			}
			if nt.nodes.has(n) {
				return in.errorAt(nt.lines[row], "%s is a node's id, but the other rows have %ss; use one kind, or pass `no-isolates` to leave the row out", quote(ids[row]), m.by)
			}
			m.nodes[row] = n
		}
		if listed.has(n) {
			return in.errorAt(nt.lines[row], "node %s has a second row; keep one, or name the column of ids \"id\" if it is another", quote(ids[row]))
		}
		listed.add(n)
	}
	for n := range listed.all() {
		nt.nodes.add(n)
	}
	return nil
}

// storeColumns makes them attributes, which win over those read before.
func (nt *nodeTable) storeColumns(m *matching) {
	var measures []*attribute
	gaps := false
	for column, a := range nt.columns {
		if a == nil || a.name == "" || column == m.column {
			continue
		}
		rows, values := a.nodes, a.values
		a.nodes, a.values = rows[:0], values[:0]
		for i, row := range rows {
			if m.nodes[row] != noNode {
				a.nodes, a.values, gaps = append(a.nodes, m.nodes[row]), append(a.values, values[i]), gaps || graph.IsMissing(values[i])
			}
		}
		stored := nt.attribute(a.name)
		nt.noteIf(len(stored.nodes) > 0, "The "+nt.title+" replaces the attribute "+quote(a.name)+".")
		*stored = *a
		if a.name != BlocksAttribute && !idNames.MatchString(normalName(a.name)) {
			measures = append(measures, stored)
		}
	}
	nt.noteIf(gaps, "Cells such as NA are missing values to a model that uses them.")
	nt.settleNumbers(measures)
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
