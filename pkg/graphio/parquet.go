package graphio

import (
	"errors"
	"io"

	"github.com/graphspace/graphspace/internal/parquet"
	"github.com/graphspace/graphspace/pkg/graph"
)

// parquetTable gives the names of a Parquet file's columns, and then its rows.
type parquetTable struct {
	*parquet.File
	in    *input
	cells [][]byte
	row   int // the last that was read, from 1
}

func readParquet(b *builder) error {
	p, err := openParquet(b.in)
	if err != nil {
		return err
	}
	b.notef("Read Parquet.")
	b.noteIf(len(p.Nested) > 0, "Nested columns are not read: "+quoteAll(p.Nested)+".")
	return readHintedCells(b, p.next, cellHints{header: Yes, scan: func(source, target, weight int) { p.scan(b, source, target, weight) }})
}

func openParquet(in *input) (*parquetTable, error) {
	file, err := parquet.Open(in.data, in.text.unpackedLimit())
	p := &parquetTable{File: file, in: in}
	switch {
	case err != nil:
		return nil, p.explain(err)
	case len(p.Columns) == 0:
		return nil, in.fileErrorf("the table has no plain columns; give each end of an edge its own")
	}
	in.unit, in.lines = "row", p.Rows
	return p, nil
}

func (p *parquetTable) explain(err error) error {
	if errors.Is(err, parquet.ErrTooLarge) {
		return p.in.fileErrorf("%v", errUnpacked)
	}
	return p.in.fileErrorf("cannot read this as Parquet (%v); fetch the file again, or write it with pandas' to_parquet", err)
}

func (p *parquetTable) next() ([][]byte, error) {
	if p.cells == nil {
		for _, c := range p.Columns {
			p.cells = append(p.cells, []byte(c.Name))
		}
		return p.cells, nil
	}
	if p.row == p.Rows {
		return nil, io.EOF
	}
	p.row++
	p.in.line = p.row
	size := 0
	for i, c := range p.Columns {
		var err error
		if p.cells[i], err = c.AppendNext(p.cells[i][:0]); err != nil {
			return nil, p.explain(err)
		}
		size += len(p.cells[i])
	}
	return p.cells, p.in.countCells(size)
}

// scan adds the rows that follow while their ids are text or small integers, up to the
// end of a page or of the rows' capacity. It leaves every error to the general reader.
func (p *parquetTable) scan(b *builder, source, target, weight int) {
	r := &b.rows
	had := r.len()
	n := min(cap(r.keys), graph.MaxPairs) - had
	for _, c := range p.Columns {
		n = min(n, c.Ready())
	}
	from, fromLimit := nodesOf(b, p.Columns[source])
	to, toLimit := nodesOf(b, p.Columns[target])
	n = min(n, len(from), len(to))
	var weights []int64
	if weight >= 0 {
		weights = p.Columns[weight].Counts(nil)
		n = min(n, len(weights))
	}
	keys := r.keys[had : had+n]
	for i := range keys {
		if uint64(from[i]) >= fromLimit || uint64(to[i]) >= toLimit || weights != nil && uint64(weights[i]) > graph.MaxEdges {
			n = i
			break
		}
		keys[i] = pack(node(from[i]), node(to[i]))
	}
	if n == 0 {
		return
	}
	if weights != nil {
		r.startWeights()
		r.weights = append(r.weights, weights[:n]...)
	}
	r.keys = r.keys[:had+n]
	for _, c := range p.Columns {
		c.Skip(n)
	}
	p.row += n
	p.in.line = p.row
}

// nodesOf returns the rest of a column's page as numbers, which are nodes if they are below the limit.
func nodesOf(b *builder, c *parquet.Column) (numbers []int64, limit uint64) {
	if c.IsText() {
		return c.Counts(b.ids.internAll), 1 << 32
	}
	return c.Counts(nil), numberLimit
}

// internAll finds the nodes of many ids in batches, whose cache misses overlap. A bad id gives −1.
func (t *idTable) internAll(nodes []int64, id func(i int) []byte) {
	hashes := make([]uint32, 0, queuedIDs)
	for start := 0; start < len(nodes); start += queuedIDs {
		hashes = hashes[:0]
		for i := start; i < min(start+queuedIDs, len(nodes)); i++ {
			hashes = append(hashes, hashOf(id(i)))
		}
		t.prefetch(hashes)
		for i, hash := range hashes {
			text := id(start + i)
			n, isNumber := t.numeric(text)
			var err error
			if !isNumber {
				n, err = t.internText(text, hash)
			}
			nodes[start+i] = int64(n)
			if err != nil {
				nodes[start+i] = -1
			}
		}
	}
}
