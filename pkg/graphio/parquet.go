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
	return readHintedCells(b, p.next, cellHints{header: Yes, scan: func(source, target, weight int) { p.scan(&b.rows, source, target, weight) }})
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

// scan adds the rows that follow while they are small integers, up to the end of
// a page or of the rows' capacity. It leaves every error to the general reader.
func (p *parquetTable) scan(r *rows, source, target, weight int) {
	had := r.len()
	n := min(cap(r.keys), graph.MaxPairs) - had
	for _, c := range p.Columns {
		n = min(n, c.Ready())
	}
	from, to := p.Columns[source].Counts(), p.Columns[target].Counts()
	n = min(n, len(from), len(to))
	var weights []int64
	if weight >= 0 {
		weights = p.Columns[weight].Counts()
		n = min(n, len(weights))
	}
	keys := r.keys[had : had+n]
	for i := range keys {
		if max(uint64(from[i]), uint64(to[i])) >= numberLimit || weights != nil && uint64(weights[i]) > graph.MaxEdges {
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
