package graphio

import (
	"fmt"
	"slices"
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

	index   map[string]map[string]node // from indexNames
	columns []*attribute               // nil for one that is not read
	lines   []int                      // of each row
	loneIDs []int                      // the rows that hold nothing else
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
	nt := &nodeTable{builder: b, table: t, title: title, index: b.indexNames()}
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
	if len(nt.names) > 1 && nt.names[0] == "" && idNames.MatchString(normalName(nt.names[1])) && nt.table.isSorted(0) &&
		slices.ContainsFunc(rows, func(r record) bool { return nt.isNode(r.cell(1)) }) {
		return 1
	}
	return 0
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
