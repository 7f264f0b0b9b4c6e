package graphio_test

import (
	"archive/zip"
	"encoding/binary"
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/graphspace/graphspace/pkg/graphio"
)

// claimedZip has members that hold nothing and declare a size.
func claimedZip(size uint64, names ...string) string {
	var data strings.Builder
	w := zip.NewWriter(&data)
	for _, name := range names {
		must(w.CreateRaw(&zip.FileHeader{Name: name, Method: zip.Deflate, UncompressedSize64: size}))
	}
	check(w.Close())
	return data.String()
}

// claimedParquet is a column in one page, with whatever sizes a test gives it.
type claimedParquet struct {
	rows, size int32
	physical   format.Type
	nullable   bool
	codec      format.CompressionCodec
	encoding   format.Encoding
	page       string
}

func (c claimedParquet) file() string {
	protocol := new(thrift.CompactProtocol)
	page := string(must(thrift.Marshal(protocol, &format.PageHeader{
		UncompressedPageSize: max(c.size, int32(len(c.page))), CompressedPageSize: int32(len(c.page)),
		DataPageHeader: thrift.New(format.DataPageHeader{NumValues: c.rows, Encoding: c.encoding, DefinitionLevelEncoding: format.RLE}),
	}))) + c.page
	rows := int64(c.rows)
	column := format.SchemaElement{Name: "a", Type: thrift.New(c.physical), TypeLength: thrift.New[int32](3)}
	if c.nullable {
		column.RepetitionType = thrift.New(format.Optional)
	}
	chunk := format.ColumnChunk{MetaData: format.ColumnMetaData{Type: c.physical, Codec: c.codec, NumValues: rows, DataPageOffset: 4, TotalCompressedSize: int64(len(page))}}
	return withFooter(page, string(must(thrift.Marshal(protocol, &format.FileMetaData{
		Schema:  []format.SchemaElement{{NumChildren: thrift.New[int32](1)}, column},
		NumRows: rows, RowGroups: []format.RowGroup{{NumRows: rows, Columns: []format.ColumnChunk{chunk}}},
	}))))
}

func withFooter(pages, footer string) string {
	return "PAR1" + pages + footer + string(binary.LittleEndian.AppendUint32(nil, uint32(len(footer)))) + "PAR1"
}

func varint(n uint64) string { return string(binary.AppendUvarint(nil, n)) }

func TestSmallFilesThatDeclareVastSizes(t *testing.T) {
	const vast, unpacks = math.MaxInt32, "unpacks to over 100 times"
	repeats := strings.Repeat("1 2\n", 1<<18)
	type shared struct {
		Source int
		Target string `parquet:",dict"`
	}
	group := "{" + lines(4000, func(i int) string { return fmt.Sprint(i) }) + "}"
	for name, c := range map[string]struct{ file, want string }{
		"zip member":      {claimedZip(1<<40, "edges.csv"), unpacks},
		"gzip in a zip":   {zipped("a.gz", strings.Repeat(string(gzipped(repeats)), 1000)), unpacks},
		"array in gzip":   {string(gzipped("\x93NUMPY")) + strings.Repeat(string(gzipped(repeats)), 1000), unpacks},
		"workbook":        {claimedZip(1<<62, "[Content_Types].xml", "xl/workbook.xml"), unpacks},
		"styles":          {editedPart("styles.xml", "</cellXfs>", strings.Repeat("<xf/>", 3e6)+"</cellXfs>"), "XML tags"},
		"runs of text":    {editedSheet("<v>3</v>", "<is>"+strings.Repeat("<r/>", 3e6)+"</is>"), "tags are over the limit"},
		"last row":        {editedSheet(`<row r="2"`, `<row r="4000000000"`), "cannot read this workbook"},
		"last column":     {editedSheet(`r="B2"`, `r="ZZZZZZ2"`), "cannot read this workbook"},
		"array":           {npyFile("<f8", "100000, 100000", 0.0), "calls for more than"},
		"array overflow":  {npyFile[float64]("<f8", "4294967296, 4294967296"), "calls for more than"},
		"empty array":     {npyFile[float64]("<f8", "4000000000, 0"), "empty"},
		"array header":    {"\x93NUMPY\x02\x00\xff\xff\xff\xff{", "cannot read this NumPy array"},
		"sparse":          {sparseFile("coo", vector(9e7, 9e7), vector(1), vector(0), vector(1)), "90000000 nodes"},
		"sparse starts":   {sparseFile("csr", vector(1, 1), vector(1), vector(0), vector(0, 1e10)), "indptr"},
		"Parquet rows":    {claimedParquet{rows: vast}.file(), unpacks},
		"Parquet page":    {claimedParquet{rows: 1, size: vast, codec: format.Snappy, page: "x"}.file(), unpacks},
		"Parquet block":   {claimedParquet{rows: 1, size: 8, codec: format.Snappy, page: varint(vast)}.file(), "cannot be unpacked"},
		"Parquet zstd":    {claimedParquet{rows: 1, codec: format.Zstd, page: strings.Repeat(string(zstded(repeats)), 1000)}.file(), "cannot be unpacked"},
		"Parquet LZ4":     {claimedParquet{rows: 1, codec: format.Lz4Raw, page: "\xff\xff"}.file(), "cannot be unpacked"},
		"Parquet run":     {claimedParquet{rows: 1, encoding: format.RLEDictionary, page: "\x01" + varint(2*vast) + "\x00"}.file(), "do not agree"},
		"Parquet deltas":  {claimedParquet{rows: 1, encoding: format.DeltaBinaryPacked, page: varint(128) + varint(4) + varint(vast) + "\x00"}.file(), "do not agree"},
		"Parquet schema":  {withFooter("", "\x15\x02\x19\xfc"+varint(vast)), "metadata"},
		"Parquet nesting": {withFooter("", "\x15\x02"+strings.Repeat("\xfc", 1<<23)), "metadata"},
		"Parquet strings": {parquetFile(slices.Repeat([]shared{{-1, strings.Repeat("a", 1<<15)}}, 20_000)), unpacks},
		"DL matrix":       {"dl n=90000000 data: 0", "90000000 nodes"},
		"DL short":        {"dl n=4000000 data: 0", "ends before"},
		"DL labels":       {"dl n=4000000 format=el1 labels embedded data:\na b", "4000000 nodes"},
		"DL matrices":     {"dl n=2 nm=90000000 data:", "90000000 matrices"},
		"DOT groups":      {"graph {" + group + "--" + group + "}", "over the limit"},
		"DOT, packed":     {string(gzipped("graph {" + strings.Repeat("{", 1<<21))), "over the limit"},
		"JSON, nested":    {`{"edges": ` + strings.Repeat("[", 1<<20), "not valid JSON"},
	} {
		t.Run(name, func(t *testing.T) {
			var before, later runtime.MemStats
			runtime.ReadMemStats(&before)
			_, err := graphio.Read(strings.NewReader(c.file), "file", graphio.Options{})
			runtime.ReadMemStats(&later)
			wantRefusal(t, err, c.want)
			if used := (later.TotalAlloc - before.TotalAlloc) >> 20; used > 400 {
				t.Errorf("allocated %d MiB", used)
			}
		})
	}
}

// A mutation of a whole file seldom gets past its metadata, so this one mutates a page.
func FuzzParquetPage(f *testing.F) {
	deltas := varint(128) + varint(4) + varint(3) + "\x02\x00\x01\x00\x00\x00\x02\x00\x00\x00abcd"
	for physical := range uint8(8) {
		for encoding := range uint8(10) {
			f.Add(physical, encoding, uint8(3), false, deltas)
			f.Add(physical, encoding, uint8(2), true, "\x02\x00\x00\x00\x03\x01\x04\x00\x00\x00abcd")
		}
	}
	f.Fuzz(func(t *testing.T, physical, encoding, rows uint8, nullable bool, page string) {
		checkRead(t, claimedParquet{rows: int32(rows), physical: format.Type(physical % 8), encoding: format.Encoding(encoding % 10), nullable: nullable, page: page}.file(), 0)
	})
}

// Each row of this sheet is thousands of empty cells, which are garbage at once.
func TestSheetOfFarCells(t *testing.T) {
	rows := strings.Repeat(`<row><c><v>1</v></c><c><v>2</v></c><c r="XFD1"><v> </v></c></row>`, 20_000)
	_, err := graphio.Read(strings.NewReader(editedSheet("</sheetData>", rows+"</sheetData>")), "file", graphio.Options{})
	wantRefusal(t, err, "unpacks to over")
}
