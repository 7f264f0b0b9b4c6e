package graphio

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

// noNode stands for the node of a row that matches none, or several.
const noNode node = math.MaxUint32

// nameAttributes may hold what a node table calls the nodes.
var nameAttributes = []string{"label", "name"}

// matching is one way to find the nodes of a table's rows.
type matching struct {
	column int
	by     string // "id", or one of nameAttributes
	nodes  []node // of each row
	hits   int
	shared string // a row's name that several nodes have
}

// match looks up the cells of a column among the nodes' ids, or in one of their attributes.
func (nt *nodeTable) match(column int, by string) *matching {
	find := func(id string) (node, bool) {
		n, found := nt.ids.find(id)
		return n, found && nt.nodes.has(n)
	}
	if a := nt.attributeLike(by); by != "id" {
		named := map[string]node{}
		for i := 0; a != nil && i < len(a.nodes); i++ {
			name := cleanID(a.values[i])
			if _, taken := named[name]; taken {
				named[name] = noNode
			} else {
				named[name] = a.nodes[i]
			}
		}
		if len(named) == 0 {
			return &matching{}
		}
		find = func(name string) (node, bool) {
			n, found := named[name]
			return n, found
		}
	}
	m := &matching{column: column, by: by, nodes: slices.Repeat([]node{noNode}, len(nt.lines))}
	for i, cell := range nt.columns[column].values {
		cell = cleanID(cell)
		n, found := find(cell)
		// An apostrophe keeps a spreadsheet from running an id as a formula.
		if guarded, ok := strings.CutPrefix(cell, "'"); ok && !found {
			n, found = find(guarded)
		}
		if found && n == noNode {
			m.shared = cmp.Or(m.shared, cell)
		} else if found {
			m.nodes[nt.columns[column].nodes[i]] = n
			m.hits++
		}
	}
	return m
}

// findMatching settles which column names the nodes, and by what.
func (nt *nodeTable) findMatching() (*matching, error) {
	own := nt.matchings(nt.id)
	for _, m := range own {
		if m.by == normalName(nt.names[nt.id]) && m.by != "id" || m.by == "id" && normalName(nt.names[nt.id]) == fileIDName {
			return m, nil
		}
	}
	best := slices.MaxFunc(own, func(x, y *matching) int { return x.hits - y.hits })
	rivals := nt.rivals(own, best)
	if len(rivals) == 1 && best.hits == len(nt.lines) {
		return best, nil
	}
	for column, a := range nt.columns {
		if a == nil || column == nt.id || !slices.Contains(nameAttributes, strings.ToLower(a.name)) {
			continue
		}
		for _, m := range nt.matchings(column) {
			fits := m.hits == min(len(nt.lines), nt.nodes.len()) && len(a.values) == len(nt.lines)
			if fits && (m.hits > best.hits || len(rivals) > 1 && m.by != "id") {
				return m, nil
			}
		}
	}
	switch {
	case len(rivals) == 1:
		return best, nil
	case len(rivals) == 2 && rivals[0].by == "id" && nt.idsArePlaces && best.hits == len(nt.lines) && !nt.mayBeWritten():
		nt.notef("The %s fits the nodes' numbers in the file too; name its column of ids %s to use those.", nt.title, fileIDName)
		return rivals[1], nil
	}
	first, second := rivals[0], rivals[1]
	return nil, nt.table.in.fileErrorf("the column %s fits both the nodes' %ss (%d of %d rows) and their %ss (%d), which give other nodes; rename it %s or %s to choose",
		quote(nt.names[nt.id]), second.by, second.hits, len(nt.lines), first.by, first.hits, second.by, strings.Replace(first.by, "id", fileIDName, 1))
}

// matchings returns the one by id, and any others that find a node.
func (nt *nodeTable) matchings(column int) []*matching {
	found := []*matching{nt.match(column, "id")}
	for _, by := range nameAttributes {
		if m := nt.match(column, by); m.hits > 0 {
			found = append(found, m)
		}
	}
	return found
}

// rivals returns the different matchings that fit all the rows or, if none
// does, those that come near the best.
func (nt *nodeTable) rivals(all []*matching, best *matching) (rivals []*matching) {
	for _, m := range all {
		near := m.hits == best.hits || best.hits < len(nt.lines) && 2*m.hits > best.hits
		if near && !slices.ContainsFunc(rivals, func(r *matching) bool { return r.agrees(m) }) {
			rivals = append(rivals, m)
		}
	}
	return rivals
}

// agrees reports whether one of two matchings finds all that the other does.
func (m *matching) agrees(other *matching) bool {
	same := 0
	for row, n := range m.nodes {
		if n != noNode && n == other.nodes[row] {
			same++
		}
	}
	return same == min(m.hits, other.hits)
}

// mayBeWritten reports whether the table looks like one from the blocks command, which has ids.
func (nt *nodeTable) mayBeWritten() bool {
	return len(nt.names) > 1 && nt.names[0] == "id" && (nt.names[1] == "block" || nt.names[1] == "block_0") &&
		nt.columns[1] != nil && !slices.ContainsFunc(nt.columns[1].values, func(block string) bool { return !isNumber(block) })
}
