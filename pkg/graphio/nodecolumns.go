package graphio

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/graphspace/graphspace/pkg/graph"
)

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
	if err := nt.table.checkTotal(record{line: nt.lines[row], cells: ids[row:]}); err != nil {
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
		nt.noteSpellings(a)
		if a.name != BlocksAttribute && !idNames.MatchString(normalName(a.name)) {
			measures = append(measures, stored)
		}
	}
	nt.noteIf(gaps, "Cells such as NA are missing values to a model that uses them.")
	nt.settleNumbers(measures)
}

// noteSpellings points to the first two categories that may be spellings of one.
func (nt *nodeTable) noteSpellings(a *attribute) {
	const mostCategories = 1000
	seen, spellings := map[string]bool{}, map[string]string{}
	for _, value := range a.values {
		if seen[value] {
			continue
		}
		seen[value] = true
		plain := strings.TrimSuffix(strings.ToLower(norm.NFKC.String(value)), ".")
		if other, taken := spellings[plain]; taken && cleanID(other) != cleanID(value) {
			nt.notef("In %s, %s and %s are different values.", quote(a.name), quote(other), quote(value))
			return
		}
		spellings[plain] = value
		if len(seen) > mostCategories {
			return
		}
	}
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
