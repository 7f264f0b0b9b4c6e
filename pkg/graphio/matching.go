package graphio

import (
	"cmp"
	"math"
	"slices"
	"strconv"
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

// indexNames returns the node of each value of the nameAttributes, or noNode where several have it.
func (b *builder) indexNames() map[string]map[string]node {
	index := map[string]map[string]node{}
	for _, by := range nameAttributes {
		a := b.attributeLike(by)
		if a == nil {
			continue
		}
		named := make(map[string]node, len(a.nodes))
		for i, n := range a.nodes {
			name := cleanID(a.values[i])
			if _, taken := named[name]; taken {
				n = noNode
			}
			named[name] = n
		}
		index[by] = named
	}
	return index
}

// find looks up a cell among the nodes' ids, or in one of the nameAttributes.
func (nt *nodeTable) find(cell, by string) (n node, found bool) {
	cell = cleanID(cell)
	// An apostrophe may keep a spreadsheet from running the cell as a formula.
	for _, name := range [2]string{cell, strings.TrimPrefix(cell, "'")} {
		if by != "id" {
			n, found = nt.index[by][name]
		} else {
			n, found = nt.ids.find(name)
			found = found && nt.nodes.has(n)
		}
		if found {
			break
		}
	}
	return n, found
}

// isNode reports whether a cell is a node's id, label or name.
func (nt *nodeTable) isNode(cell string) bool {
	return slices.ContainsFunc(append([]string{"id"}, nameAttributes...), func(by string) bool {
		_, found := nt.find(cell, by)
		return found
	})
}

func (nt *nodeTable) match(column int, by string) *matching {
	m := &matching{column: column, by: by, nodes: slices.Repeat([]node{noNode}, len(nt.lines))}
	for i, cell := range nt.columns[column].values {
		n, found := nt.find(cell, by)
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
	// Another column of names wins if it finds more nodes, or if the network's own names show others.
	for column, a := range nt.columns {
		if a == nil || column == nt.id || !slices.Contains(nameAttributes, strings.ToLower(a.name)) {
			continue
		}
		for _, m := range nt.matchings(column) {
			better := m.hits > best.hits || m.by != "id" && (len(rivals) > 1 || !m.agrees(best))
			if better && len(a.values) == len(nt.lines) && m.distinctNodes() == min(len(nt.lines), nt.nodes.len()) {
				return m, nil
			}
		}
	}
	switch {
	case len(rivals) == 1 && nt.isOffByOne(best):
		return nil, nt.table.in.fileErrorf("the %s numbers its %d rows from 0, but the network numbers its nodes from 1; add 1 to the table's ids", nt.title, len(nt.lines))
	case len(rivals) == 1:
		return best, nil
	case len(rivals) == 2 && rivals[0].by == "id" && nt.idsArePlaces && best.hits == len(nt.lines) && !nt.mayBeWritten():
		nt.notef("The %s fits the nodes' numbers in the file too; name its column of ids %s to use those.", nt.title, fileIDName)
		return rivals[1], nil
	}
	first, second := rivals[0], rivals[1]
	// A footnote may be all that keeps one from fitting.
	if err := nt.checkLastRow(best); err != nil {
		return nil, err
	}
	return nil, nt.table.in.fileErrorf("the column %s fits both the nodes' %ss (%d of %d rows) and their %ss (%d), which give other nodes; rename it %s or %s to choose",
		quote(nt.names[nt.id]), second.by, second.hits, len(nt.lines), first.by, first.hits, second.by, strings.Replace(first.by, "id", fileIDName, 1))
}

// matchings returns the one by id, and any others that find a node.
func (nt *nodeTable) matchings(column int) []*matching {
	found := []*matching{nt.match(column, "id")}
	for _, by := range nameAttributes {
		if nt.index[by] == nil {
			continue
		}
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

func (m *matching) distinctNodes() int {
	var found nodeSet
	for _, n := range m.nodes {
		if n != noNode {
			found.add(n)
		}
	}
	return found.len()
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

// isOffByOne reports whether the table has the ids 0 to n−1, and the network 1 to n. Nearly
// every row would then find a node, but its neighbour's.
func (nt *nodeTable) isOffByOne(m *matching) bool {
	n, ids := len(nt.lines), nt.columns[m.column].values
	last := strconv.Itoa(n)
	return m.by == "id" && n > 1 && m.hits == n-1 && nt.nodes.len() == n && nt.isNode(last) && !nt.isNode("0") &&
		slices.Contains(ids, "0") && !slices.Contains(ids, last)
}

// mayBeWritten reports whether the table looks like one from the blocks command, which has ids.
func (nt *nodeTable) mayBeWritten() bool {
	return len(nt.names) > 1 && nt.names[0] == "id" && (nt.names[1] == "block" || nt.names[1] == "block_0") &&
		nt.columns[1] != nil && !slices.ContainsFunc(nt.columns[1].values, func(block string) bool { return !isNumber(block) })
}
