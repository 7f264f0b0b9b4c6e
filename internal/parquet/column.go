package parquet

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"

	"github.com/parquet-go/parquet-go/encoding/rle"
	"github.com/parquet-go/parquet-go/format"
)

// Column gives its cells in order, and decodes a page at a time.
type Column struct {
	Name string

	file    *File
	element *format.SchemaElement
	kind    kind
	leaf    int     // its place in a row group
	chunks  []chunk // from the current one on

	dictionary, direct values
	// The current page. Row i has values[places[i]], or none if that is negative;
	// with no places it has values[i].
	values    *values
	places    []int32
	row, rows int
	counts    []int64 // by row, once Counts is called

	unpacked, levels []byte
	buffers          struct {
		places []int32
		counts []int64
	}
}

// chunk is what is left of a column in one row group.
type chunk struct {
	pages []byte
	rows  int
	codec format.CompressionCodec
}

func (c *Column) addChunk(data []byte, meta *format.ColumnMetaData, rows int) error {
	start := meta.DataPageOffset
	if meta.DictionaryPageOffset > 0 {
		start = meta.DictionaryPageOffset
	}
	if start < 0 || meta.TotalCompressedSize < 0 || meta.TotalCompressedSize > int64(len(data))-start || meta.NumValues != int64(rows) {
		return errSizes
	}
	c.chunks = append(c.chunks, chunk{data[start : start+meta.TotalCompressedSize], rows, meta.Codec})
	return c.file.take(meta.TotalCompressedSize) // chunks may overlap
}

func (f *File) take(bytes int64) error {
	f.left -= bytes
	if bytes < 0 || f.left < 0 {
		return ErrTooLarge
	}
	return nil
}

// AppendNext appends the next cell as CSV would have it; a null is empty.
// It may be called once for each of the file's rows.
func (c *Column) AppendNext(text []byte) ([]byte, error) {
	for c.row == c.rows {
		if err := c.readPage(); err != nil {
			return nil, fmt.Errorf("column %.60q: %w", c.Name, err)
		}
	}
	at := c.row
	if c.places != nil {
		at = int(c.places[at])
	}
	c.row++
	if at < 0 {
		return text, nil
	}
	return c.kind.appendText(text, c.values, at), nil
}

// Ready returns the number of cells that are decoded and unread.
func (c *Column) Ready() int { return c.rows - c.row }

// Skip passes n of those.
func (c *Column) Skip(n int) { c.row += n }

// IsText reports whether the column holds strings.
func (c *Column) IsText() bool { return c.kind.isText() }

// Numberer gives each text a number.
type Numberer func(numbers []int64, text func(i int) []byte)

// Counts returns those as numbers, in which all but a whole number of 0 or more is negative.
// Text is numbered by number, once for each value of a dictionary. Counts returns nil
// for any other type, and for text if number is nil.
func (c *Column) Counts(number Numberer) []int64 {
	if c.counts == nil && c.Ready() > 0 {
		c.counts = c.kind.counts(c.values, number)
		if c.counts != nil && c.places != nil {
			byRow := slices.Grow(c.buffers.counts[:0], c.rows)[:c.rows]
			for i, at := range c.places {
				byRow[i] = -1
				if at >= 0 {
					byRow[i] = c.counts[at]
				}
			}
			c.counts, c.buffers.counts = byRow, byRow
		}
	}
	if c.counts == nil {
		return nil
	}
	return c.counts[c.row:c.rows]
}

func (c *Column) readPage() (err error) {
	defer recoverInto(&err)
	for c.chunks[0].rows == 0 {
		c.chunks, c.dictionary.len = c.chunks[1:], 0
	}
	current := &c.chunks[0]
	var header format.PageHeader
	length, err := decode(current.pages, &header)
	if err != nil {
		return err
	}
	if err := c.file.take(int64(header.UncompressedPageSize)); err != nil {
		return err
	}
	if header.CompressedPageSize < 0 || int(header.CompressedPageSize) > len(current.pages)-length {
		return errSizes
	}
	body, size := current.pages[length:][:header.CompressedPageSize], int(header.UncompressedPageSize)
	current.pages = current.pages[length+len(body):]
	if header.CRC != 0 && uint32(header.CRC) != crc32.ChecksumIEEE(body) {
		return errors.New("a page fails its checksum")
	}
	codec, levels := current.codec, []byte(nil)
	if v2 := header.DataPageHeaderV2.V; header.Type == format.DataPageV2 {
		levels = body[v2.RepetitionLevelsByteLength:][:v2.DefinitionLevelsByteLength]
		skipped := int(v2.RepetitionLevelsByteLength) + len(levels)
		body, size = body[skipped:], size-skipped
		if v2.IsCompressed.Valid && !v2.IsCompressed.V {
			codec = format.Uncompressed
		}
	}
	if body, err = c.unpack(codec, body, size); err != nil {
		return err
	}
	switch v1, v2 := header.DataPageHeader.V, header.DataPageHeaderV2.V; header.Type {
	case format.DictionaryPage:
		return c.dictionary.decode(c.element, format.Plain, body, int(header.DictionaryPageHeader.V.NumValues))
	case format.DataPageV2:
		return c.readCells(int(v2.NumValues), levels, v2.Encoding, body)
	case format.DataPage:
		if c.nullable() {
			if v1.DefinitionLevelEncoding != format.RLE {
				return fmt.Errorf("the encoding %v is not read", v1.DefinitionLevelEncoding)
			}
			levels = body[4:][:binary.LittleEndian.Uint32(body)]
			body = body[4+len(levels):]
		}
		return c.readCells(int(v1.NumValues), levels, v1.Encoding, body)
	}
	return nil
}

func (c *Column) nullable() bool { return c.element.RepetitionType.V == format.Optional }

// readCells decodes a page of data. Its levels say which rows have a value.
func (c *Column) readCells(rows int, levels []byte, encoding format.Encoding, body []byte) error {
	if rows < 0 || rows > c.chunks[0].rows {
		return errSizes
	}
	present, err := c.readLevels(levels, rows)
	if err != nil {
		return err
	}
	c.values, c.places, c.counts = &c.direct, nil, nil
	switch {
	case present == 0:
		c.direct.len = 0
	case encoding == format.RLEDictionary || encoding == format.PlainDictionary: //nolint:staticcheck // older writers use it
		c.values, err = &c.dictionary, c.readPlaces(body, present)
	default:
		err = c.direct.decode(c.element, encoding, body, present)
	}
	if err != nil {
		return err
	}
	if present < rows {
		c.spreadPlaces(present, rows)
	}
	c.row, c.rows = 0, rows
	c.chunks[0].rows -= rows
	return nil
}

func (c *Column) readLevels(levels []byte, rows int) (present int, err error) {
	if !c.nullable() {
		return rows, nil
	}
	if err := checkRuns(levels, 1, rows); err != nil {
		return 0, err
	}
	if c.levels, err = (&rle.Encoding{BitWidth: 1}).DecodeLevels(c.levels, levels); err != nil || len(c.levels) < rows {
		return 0, errSizes
	}
	return bytes.Count(c.levels[:rows], []byte{1}), nil
}

func (c *Column) readPlaces(body []byte, present int) error {
	if err := checkRuns(body[1:], int(body[0]), present); err != nil {
		return err
	}
	places, err := new(rle.DictionaryEncoding).DecodeInt32(slices.Grow(c.buffers.places[:0], present+8), body)
	if err != nil || len(places) < present {
		return errSizes
	}
	c.places, c.buffers.places = places[:present], places
	for _, at := range c.places {
		if uint32(at) >= uint32(c.dictionary.len) {
			return errSizes
		}
	}
	return nil
}

// spreadPlaces makes room for the nulls.
func (c *Column) spreadPlaces(present, rows int) {
	places := slices.Grow(c.buffers.places[:len(c.places)], rows)[:rows]
	for row := rows - 1; row >= 0; row-- {
		at := int32(-1)
		if c.levels[row] == 1 {
			present--
			at = int32(present)
			if c.places != nil {
				at = places[present]
			}
		}
		places[row] = at
	}
	c.places, c.buffers.places = places, places
}

// checkRuns refuses run-length encoded values that are far more than expected.
func checkRuns(runs []byte, width, expected int) error {
	const padding = 1 << 12 // writers fill up their last bit-packed run
	left := uint64(expected + padding)
	for len(runs) > 0 {
		header, n := binary.Uvarint(runs)
		count, size := header>>1, uint64(width+7)/8
		if n <= 0 || count > left {
			return errSizes
		}
		if header&1 == 1 || count == 0 {
			count, size = 8*count, count*uint64(width)
		}
		if count > left || size > uint64(len(runs)-n) {
			return errSizes
		}
		left, runs = left-count, runs[n+int(size):]
	}
	return nil
}
