// Package parquet reads the flat columns of a Parquet file as text.
//
// parquet-go decodes the metadata and the values. Its own walk over the pages is
// not used, because that allocates whatever size a page, a compressed block or a
// run declares, and a file of a hundred bytes can then end the process.
package parquet

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
)

// ErrTooLarge says that a file declares more bytes or cells than the limit.
var ErrTooLarge = errors.New("over the limit")

var errSizes = errors.New("its sizes do not agree")

// File is a table.
type File struct {
	Rows int
	// Columns has pandas' index first, where to_csv puts it.
	Columns []*Column
	// Nested names the columns of lists, maps and structs, which are not read.
	Nested []string

	left int64 // the bytes that may yet be unpacked
}

// Open reads the metadata of a file that may unpack to limit bytes, and have as many cells.
func Open(data []byte, limit int64) (*File, error) {
	const magic = "PAR1"
	end := len(data) - 4 - len(magic)
	if end < 0 || string(data[end+4:]) != magic || int64(binary.LittleEndian.Uint32(data[end:])) > int64(end) {
		return nil, errors.New("its end is missing")
	}
	var meta format.FileMetaData
	if _, err := decode(data[end-int(binary.LittleEndian.Uint32(data[end:])):end], &meta); err != nil {
		return nil, err
	}
	f := &File{left: limit}
	leaves := f.findColumns(meta.Schema)
	for _, group := range meta.RowGroups {
		if group.NumRows < 0 || len(group.Columns) != leaves {
			return nil, errSizes
		}
		if group.NumRows > limit/int64(max(len(f.Columns), 1))-int64(f.Rows) {
			return nil, ErrTooLarge
		}
		f.Rows += int(group.NumRows)
		for _, c := range f.Columns {
			if err := c.addChunk(data, &group.Columns[c.leaf].MetaData, int(group.NumRows)); err != nil {
				return nil, err
			}
		}
	}
	if int64(f.Rows) != meta.NumRows {
		return nil, errSizes
	}
	f.moveIndex(meta.KeyValueMetadata)
	return f, nil
}

// findColumns walks the schema, a tree in preorder, and returns the number of its leaves.
func (f *File) findColumns(schema []format.SchemaElement) (leaves int) {
	within := 0 // the elements still to come below a nested column
	for i := 1; i < len(schema); i++ {
		e := &schema[i]
		switch {
		case within > 0:
			within--
		case e.NumChildren.V > 0 || e.RepetitionType.V == format.Repeated:
			f.Nested = append(f.Nested, e.Name)
		default:
			f.Columns = append(f.Columns, &Column{Name: e.Name, file: f, element: e, leaf: leaves, kind: kindOf(e)})
		}
		if e.NumChildren.V > 0 {
			within += int(e.NumChildren.V)
		} else {
			leaves++
		}
	}
	return leaves
}

func (f *File) moveIndex(notes []format.KeyValue) {
	var pandas struct {
		Index []string `json:"index_columns"`
	}
	for _, note := range notes {
		if note.Key == "pandas" {
			_ = json.Unmarshal([]byte(note.Value), &pandas) // an index that is a range has no column
		}
	}
	var index []*Column
	f.Columns = slices.DeleteFunc(f.Columns, func(c *Column) bool {
		isIndex := c.Name != "" && slices.Contains(pandas.Index[:min(len(pandas.Index), 8)], c.Name)
		if isIndex {
			index = append(index, c)
		}
		if strings.HasPrefix(c.Name, "__index_level_") {
			c.Name = ""
		}
		return isIndex
	})
	f.Columns = append(index, f.Columns...)
}

// decode reads a Thrift struct, and returns its length.
func decode[T format.FileMetaData | format.PageHeader](data []byte, into *T) (length int, err error) {
	defer recoverInto(&err)
	r := &boundedReader{thriftReader: new(thrift.CompactProtocol).NewReaderFromBytes(data), size: len(data)}
	if err := thrift.NewDecoder(r).Decode(into); err != nil {
		return 0, fmt.Errorf("its metadata is broken: %.100s", err.Error())
	}
	return r.BytesRead(), nil
}

// recoverInto turns a panic on malformed data into an error.
func recoverInto(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("its data is broken: %v", cause)
	}
}

// thriftReader can be embedded, which a name like that of its method Reader cannot.
type thriftReader = thrift.Reader

// boundedReader refuses a list or a nesting that would exhaust the heap or the stack.
type boundedReader struct {
	thriftReader
	size int
	open int // the structs that have been announced and have not ended
}

// maxOpen is far above the columns plus the row groups of a real file.
const maxOpen = 100_000

func (r *boundedReader) ReadField() (thrift.Field, error) {
	field, err := r.thriftReader.ReadField()
	switch field.Type {
	case thrift.STRUCT:
		r.open++
	case thrift.STOP:
		r.open--
	}
	if r.open > maxOpen || field.Type == thrift.MAP || field.Type == thrift.SET {
		return field, errSizes
	}
	return field, err
}

func (r *boundedReader) ReadList() (thrift.List, error) {
	list, err := r.thriftReader.ReadList()
	if list.Type == thrift.STRUCT {
		r.open += int(list.Size)
	}
	if r.open > maxOpen || int(list.Size) > r.size-r.BytesRead() || list.Type == thrift.LIST || list.Type == thrift.MAP || list.Type == thrift.SET {
		return list, errSizes
	}
	return list, err
}
