package graphio_test

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding"
	"github.com/xuri/excelize/v2"

	"github.com/graphspace/graphspace/pkg/graphio"
)

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

// zipped makes an archive of names, each followed by its content.
func zipped(members ...string) string {
	var data strings.Builder
	w := zip.NewWriter(&data)
	for member := range slices.Chunk(members, 2) {
		must(io.WriteString(must(w.Create(member[0])), member[1]))
	}
	check(w.Close())
	return data.String()
}

// rezipped edits each member of an archive.
func rezipped(archive string, edit func(name, content string) string) string {
	var members []string
	for _, m := range must(zip.NewReader(strings.NewReader(archive), int64(len(archive)))).File {
		members = append(members, m.Name, edit(m.Name, string(must(io.ReadAll(must(m.Open()))))))
	}
	return zipped(members...)
}

// npyFile writes values under a header, in which the shape may be followed by F for Fortran's order.
func npyFile[T any](dtype, shape string, values ...T) string {
	shape, fortran := strings.CutSuffix(shape, "F")
	header := fmt.Sprintf("{'descr': '%s', 'fortran_order': %s, 'shape': (%s), }\n", dtype, map[bool]string{true: "True", false: "False"}[fortran], shape)
	data := binary.LittleEndian.AppendUint16([]byte("\x93NUMPY\x01\x00"), uint16(len(header)))
	return string(must(binary.Append(append(data, header...), binary.LittleEndian, values)))
}

func vector(values ...int64) string { return npyFile("<i8", fmt.Sprint(len(values), ","), values...) }

// sparseFile takes the indexes and starts of CSR and CSC, or the rows and columns of COO.
func sparseFile(layout, shape, data, first, second string) string {
	names := [2]string{"indices.npy", "indptr.npy"}
	if layout == "coo" {
		names = [2]string{"row.npy", "col.npy"}
	}
	return zipped("format.npy", npyFile("|S3", "", []byte(layout)...), "shape.npy", shape, "data.npy", data, names[0], first, names[1], second)
}

type testSheet struct {
	name string
	rows [][]any
}

// workbook gives all cells the number format, unless that is "".
func workbook(numberFormat string, sheets ...testSheet) string {
	f := excelize.NewFile()
	for _, s := range sheets {
		must(f.NewSheet(s.name))
		for i, row := range s.rows {
			check(f.SetSheetRow(s.name, fmt.Sprint("A", i+1), &row))
		}
		if numberFormat != "" {
			check(f.SetCellStyle(s.name, "A1", "C9", must(f.NewStyle(&excelize.Style{CustomNumFmt: &numberFormat}))))
		}
	}
	return must(f.WriteToBuffer()).String()
}

func editedSheet(old, replacement string) string { return editedPart("sheet1.xml", old, replacement) }

func editedPart(part, old, replacement string) string {
	return rezipped(workbook("", testSheet{"Sheet1", [][]any{{1, 2}, {2, 3}}}), func(name, content string) string {
		if strings.HasSuffix(name, part) {
			return strings.Replace(content, old, replacement, 1)
		}
		return content
	})
}

func parquetFile[Row any](rows []Row, options ...parquet.WriterOption) string {
	var data bytes.Buffer
	check(parquet.Write(&data, rows, options...))
	return data.String()
}

type parquetEdge[End, Weight any] struct {
	Source End    `parquet:"source"`
	Target End    `parquet:"target"`
	Weight Weight `parquet:"weight"`
}

const (
	sevenNames   = "um | Ann Bob Cy Di Flo Gus Zoë | Ann-Bob:3 Ann-Cy Bob-Cy:2 Bob-Gus:2 Cy-Di Di-Flo Di-Zoë:2 Flo-Gus Flo-Zoë:4"
	sevenByDates = "um | 1 2 3 4 5 6 7 | 1-2:3 1-3 2-3:2 / 2-7:2 3-4 4-5:2 / 4-6 5-6:4 6-7 /"
)

var (
	abcSheet = [][]any{{"from", "to"}, {"a", "b"}, {"b", "c"}}
	newYear  = time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC)
)

var workbookExamples = []example{
	{name: "openpyxl", text: fixtureText("openpyxl.xlsx"), want: "um | Ann Bob Cy Di Flo Gus Hal Zoë | Ann-Bob:3 ...", note: `not read: "Notes"`},
	{name: "dates", text: fixtureText("xlsxwriter.xlsx"), flags: "`window` 3d", want: sevenByDates},
	{
		name: "dates in any style", flags: "`window` 12h", want: "u | a b c | a-b / / b-c /",
		text: workbook("d-mmm", testSheet{"x", [][]any{{"from", "to", "date"}, {"a", "b", newYear}, {"b", "c", newYear.Add(25 * time.Hour)}}}),
	},
	{name: "numbers in any style", text: workbook(`0.0E+00 "days"`, testSheet{"x", [][]any{{"from", "to", "weight"}, {123456789012, 123456789013, 1234}}}), want: "um | 123456789012 123456789013 | 123456789012-123456789013:1234"},
	{name: "matrix at B2", text: workbook("", testSheet{"x", [][]any{{}, {nil, nil, "a", "b", "c"}, {nil, "a", false, true}, {nil, "b", 1, nil, 1}, {nil, "c", nil, 1}}}), want: abc},
	{name: "two sheets", text: workbook("", testSheet{"Advice", abcSheet}, testSheet{"Trust", abcSheet[:2]}), refusal: `2 sheets: "Advice", "Trust"; choose one with ` + "`relation`"},
	{name: "one of two", text: workbook("", testSheet{"Advice", abcSheet}, testSheet{"Trust", abcSheet[:2]}), flags: "`relation` trust", want: "u | a b | a-b"},
	{name: "all of two", text: workbook("", testSheet{"Advice", abcSheet}, testSheet{"Trust", abcSheet[:2]}), flags: "`relation` all", refusal: "one of"},
	{name: "two sheets of edges", text: workbook("", testSheet{"Edges", abcSheet}, testSheet{"Edges 2", abcSheet[:2]}), refusal: "2 sheets"},
	{name: "columns", text: workbook("", testSheet{"x", [][]any{{7, "a", "b"}, {9, "b", "c"}}}), flags: "`columns` -,source,target", want: abc},
	{name: "bad weight", text: workbook("", testSheet{"x", [][]any{{"from", "to", "weight"}, {}, {"a", "b", 1}, {"b", "c", 2.5}}}), refusal: `file, sheet "x": row 4: weight 2.5`},
	{name: "node table", text: "a b\nb c", nodes: workbook("", testSheet{"x", abcSheet}, testSheet{"Nodes", [][]any{{"id", "k"}, {"a", 1.5}, {"d", 2}}}), want: "u | a b c d | a-b b-c | k=1.5,,,2"},
	{name: "vast dimension", text: editedSheet(`<dimension ref="A1`, `<dimension ref="A1:XFD1048576" x="`), want: numbered},
	{name: "broken XML", text: editedSheet(`<row r="2"`, `&<row r="2"`), refusal: "sheet1.xml ... cannot be read"},
	{name: "formula", text: editedSheet(`<v>3</v>`, `<f>1+2</f><v>3</v>`), want: numbered},
	{name: "formula with no value", text: editedSheet(`<v>3</v>`, `<f>1+2</f><v></v>`), refusal: "the formula in B2 has no value"},
	{name: "empty", text: workbook(""), refusal: "all sheets are empty"},
}

var parquetExamples = []example{
	{name: "pandas", text: fixtureText("pandas.parquet"), want: sevenNodes},
	{name: "packed", text: string(gzipped(fixtureText("pandas.parquet"))), want: sevenNodes},
	{name: "timestamps", text: fixtureText("pandas.parquet"), flags: "`window` 3d", want: sevenByDates},
	{name: "Spark's timestamps", text: fixtureText("int96.parquet"), flags: "`window` 3d", want: sevenByDates},
	{name: "matrix with an index", text: fixtureText("pandas-matrix.parquet"), want: sevenNames},
	{name: "lists and decimals", text: fixtureText("nested.parquet"), want: sevenNodes, note: `Nested columns are not read: "tags"`},
	{name: "large ids", text: parquetFile([]parquetEdge[uint64, float32]{{math.MaxUint64, math.MaxUint64 - 1, 1e6}}), want: "um | 18446744073709551614 18446744073709551615 | 18446744073709551614-18446744073709551615:1000000"},
	{name: "null", text: parquetFile([]parquetEdge[*string, int]{{new("a"), new("b"), 1}, {nil, new("b"), 1}}), refusal: "file: row 2: ... empty"},
	{name: "node table", text: "a b", nodes: parquetFile([]struct{ K, ID string }{{"x", "a"}, {"y", "c"}}), want: "u | a b c | a-b | K=x,,y"},
	{name: "cut short", text: fixtureText("pandas.parquet")[:900], refusal: "Parquet (its end is missing)"},
}

var pathMatrix = []float32{0, 1, 0, 1, 0, 1, 0, 1, 0}

var arrayExamples = []example{
	{name: "matrix.npy", text: fixtureText("matrix.npy"), want: sevenNodes},
	{name: "three by three", text: npyFile("<f4", "3, 3", pathMatrix...), want: numbered},
	{name: "three edges", text: npyFile[uint8]("|u1", "3, 3", 1, 2, 5, 2, 3, 1, 3, 1, 1), flags: "`format` edgelist", want: "um | 1 2 3 | 1-2:5 1-3 2-3"},
	{name: "Fortran's order", text: npyFile("|b1", "3, 3F", false, true, false, false, false, true, true, false, false), want: "d | 1 2 3 | 1>3 2>1 3>2"},
	{name: "NaN on the diagonal", text: npyFile("<f8", "2, 2", math.NaN(), 2, 2, math.NaN()), want: "um | 1 2 | 1-2:2"},
	{name: "NaN elsewhere", text: npyFile("<f8", "3, 3", 0, 2, 1, math.NaN(), 0, 1, 1, 1, 0), refusal: "file: row 2: ... NaN"},
	{name: "edges", text: npyFile[int64]("<i8", "2, 3", 0, 1, 2, 1, 2, 5), flags: "`columns` source,target,weight", want: "um | 0 1 2 | 0-1:2 1-2:5"},
	{name: "edges with no header", text: npyFile[int64]("<i8", "4, 3", 0, 1, 2, 1, 2, 5, 2, 3, 1, 0, 3, 1), want: "um | 0 1 2 3 | 0-1:2 0-3 1-2:5 2-3"},
	{name: "large ids", text: npyFile[int64]("<i8", "1, 2", 1<<60, 1<<60+1), want: "u | 1152921504606846976 1152921504606846977 |..."},
	{name: "edges in columns", text: npyFile[int32]("<i4", "2, 4", 0, 1, 2, 0, 1, 2, 3, 2), want: "u | 0 1 2 3 | 0-1 0-2 1-2 2-3"},
	{name: "three rows", text: npyFile[int8]("|i1", "3, 4", 0, 1, 2, 0, 1, 2, 3, 2, 1, 1, 5, 1), refusal: "transpose", advice: "`format` matrix `bipartite`", want: "um | L1 L2 L3 R1' R2' R3' R4' |..."},
	{name: "two sides", text: npyFile[int8]("|i1", "2, 6", 1, 0, 0, 1, 1, 0, 0, 1, 1, 1, 0, 1), flags: "`bipartite`", want: "u | L1 L2 R1' R2' R3' R4' R5' R6' | L1-R1 L1-R4 L1-R5 L2-R2 L2-R3 L2-R4 L2-R6"},
	{name: "names", text: fixtureText("names.npy"), want: "u | Ann Bob Cy Di Flo Gus Zoë | Ann-Bob Ann-Cy ..."},
	{name: "stack", text: npyFile[int8]("|i1", "3, 2, 2", 0, 1, 1, 0, 0, 2, 2, 0, 0, 3, 3, 0), refusal: "3 matrices"},
	{name: "one of a stack", text: npyFile[int8]("|i1", "2, 2, 3", 0, 0, 0, 1, 2, 3, 1, 2, 3, 0, 0, 0), flags: "`relation` 2", want: "um | 1 2 | 1-2:2"},
	{name: "vector", text: vector(1, 2), refusal: "the shape 2;"},
	{name: "objects", text: npyFile[byte]("|O", "1,", 0), refusal: "pickled objects"},
	{name: "cut short", text: fixtureText("matrix.npy")[:300], refusal: "calls for more than"},
	{name: "two in a file", text: fixtureText("matrix.npy") + fixtureText("matrix.npy"), refusal: "several"},
	{name: "SciPy", text: fixtureText("scipy.npz"), want: sevenNodes},
	{name: "by columns", text: sparseFile("csc", vector(3, 3), vector(1, 1, 1), vector(1, 2, 0), vector(0, 1, 2, 3)), want: "d | 1 2 3 | 1>3 2>1 3>2"},
	{name: "repeated entries", text: sparseFile("coo", vector(3, 3), vector(1, 2, 1, 0), vector(0, 1, 0, 2), vector(1, 0, 1, 0)), want: "um | 1 2 3 | 1-2:2"},
	{name: "entry out of range", text: sparseFile("coo", vector(2, 2), vector(1), vector(0), vector(2)), refusal: `the array "col"`},
	{name: "other layout", text: sparseFile("dia", vector(2, 2), vector(1), vector(0), vector(0)), refusal: "tocsr"},
	{name: "dense arrays", text: zipped("sc.npy", fixtureText("matrix.npy"), "fc.npy", vector(1)), flags: "`relation` sc", want: sevenNodes},
}

var archiveExamples = []example{
	{
		name: "Netzschleuder", want: `um | 0 1 2 | 0-1:2 | _pos=array([1, 2]),, | name=a "A",b, "B",c`, note: "do not say whether",
		text: zipped("gprops.csv", "# prop_name, value\nname,x", "edges.csv", "# source, target, weight\r\n0,1,2\r\n",
			"nodes.csv", "# index, name, _pos\r\n"+`0,a \"A\","array([1, 2])"`+"\r\n"+`1,"b, \"B\"",`+"\r\n2,c,"),
	},
	{
		name: "Gephi", want: "d | a b c | a>b | Label=A,B,C",
		text: zipped("x/", "", "x/x [Nodes].csv", "Id,Label\na,A\nb,B\nc,C", "x/x [Edges].csv", "Source,Target,Type\na,b,Directed", "__MACOSX/x/._x", "\x00\x00", "x/README.txt", "By us."),
	},
	{name: "any format", text: zipped("net.gml", oneNetwork["gml"], "net.txt", "The file net.gml has a network."), want: numbered},
	{name: "packed member", text: zipped("a.txt.gz", string(gzipped("a b\nb c"))), want: abc},
	{name: "workbook", text: zipped("a.xlsx", workbook("", testSheet{"x", abcSheet})), want: abc},
	{name: "format of the member", text: zipped("a", "a x b\nb x c"), flags: asSIF, want: abc},
	{name: "relation of the member", text: zipped("a.sif", "a x b\nb y c"), flags: "`relation` y", want: "u | a b c | b-c"},
	{name: "two networks", text: twoBooks, refusal: `2 members: "1-edges.csv", "2-edges.csv"`},
	{name: "one of two", text: twoBooks, flags: "`relation` 2-edges", want: "u | c d e | c-d | k=,,y", note: `not read: "1-edges.csv", "1-nodes.csv"`},
	{name: "fault in a member", text: zipped("e.csv", "from,to,weight\na,b,1\nb,c,2.5"), refusal: "file/e.csv:3: weight 2.5"},
	{name: "no data", text: zipped("README.md", "a b"), refusal: "holds no table"},
	{name: "cut short", text: twoBooks[:200], refusal: "cannot open this zip archive"},
	{name: "checksum", text: twoBooks[:47] + "\x01" + twoBooks[48:], flags: "`relation` 1", refusal: "cannot unpack"},
	{name: "nested", text: zipped("a.zip", zipped("b.zip", zipped("c", "a b"))), refusal: "nested over the limit"},
}

var twoBooks = zipped("1-edges.csv", "a,b", "1-nodes.csv", "id,k\na,x", "2-edges.csv", "c,d", "2-nodes.csv", "id,k\nc,\ne,y")

func TestWorkbooks(t *testing.T) { runExamples(t, workbookExamples) }
func TestParquet(t *testing.T)   { runExamples(t, parquetExamples) }
func TestArrays(t *testing.T)    { runExamples(t, arrayExamples) }
func TestArchives(t *testing.T)  { runExamples(t, archiveExamples) }

// Long tables take the fast path, which must stop at each row that it cannot read.
func TestLongParquet(t *testing.T) {
	rows, text := make([]parquetEdge[int64, *float64], 3000), "source,target,weight\n"
	for i := range rows {
		rows[i] = parquetEdge[int64, *float64]{int64(i % 701), int64(i % 53), new(float64(i % 4))}
		if i%400 == 399 {
			rows[i].Source, rows[i].Target = -int64(i), 1e8+int64(i)
		}
		text += fmt.Sprintf("%d,%d,%g\n", rows[i].Source, rows[i].Target, *rows[i].Weight)
	}
	small := []parquet.WriterOption{parquet.PageBufferSize(1000), parquet.MaxRowsPerRowGroup(1100)}
	wantSame(t, mustRead(t, parquetFile(rows, small...), "`directed`"), mustRead(t, text, "`directed`"))
	for _, weight := range []*float64{nil, new(0.5), new(-1.0), new(2e15)} {
		rows[2500].Weight = weight
		_, err := graphio.Read(strings.NewReader(parquetFile(rows, small...)), "file", widest)
		wantRefusal(t, err, "file: row 2501: ", "weight")
	}
}

func TestLongParquetOfNames(t *testing.T) {
	rows, text := make([]parquetEdge[*string, int32], 3000), "source,target,weight\n"
	for i := range rows {
		rows[i] = parquetEdge[*string, int32]{new(fmt.Sprint([]string{"n", "", " é"}[i%3], i%701)), new(fmt.Sprint("n", i%53)), int32(i % 4)}
		text += fmt.Sprintf("%s,%s,%d\n", *rows[i].Source, *rows[i].Target, rows[i].Weight)
	}
	for _, encoding := range []encoding.Encoding{&parquet.Plain, &parquet.RLEDictionary} {
		options := []parquet.WriterOption{parquet.PageBufferSize(1000), parquet.MaxRowsPerRowGroup(1100), parquet.DefaultEncoding(encoding)}
		wantSame(t, mustRead(t, parquetFile(rows, options...), "`directed`"), mustRead(t, text, "`directed`"))
		for _, id := range []*string{nil, new(""), new("\xff")} {
			broken := slices.Clone(rows)
			broken[2500].Target = id
			_, err := graphio.Read(strings.NewReader(parquetFile(broken, options...)), "file", widest)
			wantRefusal(t, err, "file: row 2501: ")
		}
	}
}

// fuzzBinary mutates the files themselves.
func fuzzBinary(f *testing.F, seeds []example) {
	for i, e := range seeds {
		f.Add(e.text, uint8(i%2*37))
	}
	f.Fuzz(func(t *testing.T, data string, flags uint8) { checkRead(t, data, flags) })
}

func checkRead(t *testing.T, data string, flags uint8) {
	net, err := graphio.Read(strings.NewReader(data), "file", fuzzedOptions("", flags))
	checkOutcome(t, net, err)
}

func FuzzParquet(f *testing.F) { fuzzBinary(f, parquetExamples) }
func FuzzArray(f *testing.F)   { fuzzBinary(f, arrayExamples) }
func FuzzArchive(f *testing.F) { fuzzBinary(f, archiveExamples) }

// Checksums would stop a mutation of the file, so these two mutate its members.
func FuzzSparse(f *testing.F) {
	f.Add("csr", vector(3, 3), vector(1, 1, 1), vector(1, 2, 0), vector(0, 1, 2, 3))
	f.Add("coo", vector(2, 3), vector(1, 2), vector(0, 1), vector(1, 2))
	f.Fuzz(func(t *testing.T, layout, shape, data, first, second string) {
		checkRead(t, sparseFile(layout, shape, data, first, second), 0)
	})
}

func FuzzSheet(f *testing.F) {
	f.Add(`<row r="1"><c r="B1" t="inlineStr"><is><t>a</t></is></c><c s="1"><f>1</f><v>2</v></c></row><row><c/><c t="s"><v>0</v></c><c t="b"><v>1</v></c></row>`)
	template := workbook("d-mmm", testSheet{"Sheet1", abcSheet})
	f.Fuzz(func(t *testing.T, rows string) {
		checkRead(t, rezipped(template, func(name, content string) string {
			if strings.HasSuffix(name, "sheet1.xml") {
				return "<worksheet><sheetData>" + rows + "</sheetData></worksheet>"
			}
			return content
		}), 0)
	})
}

func BenchmarkReadParquet(b *testing.B) {
	type edge struct {
		Source int64 `parquet:"source,optional"`
		Target int64 `parquet:"target,optional"`
	}
	for _, m := range []int{1e6, 1e7} {
		b.Run(fmt.Sprintf("%.0e", float64(m)), func(b *testing.B) {
			rows := make([]edge, 0, m)
			for line := range strings.Lines(string(benchTexts[0].generate(m))) {
				source, target, _ := strings.Cut(strings.TrimSpace(line), " ")
				rows = append(rows, edge{must(strconv.ParseInt(source, 10, 64)), must(strconv.ParseInt(target, 10, 64))})
			}
			data := parquetFile(rows, parquet.Compression(&parquet.Snappy))
			b.ReportAllocs()
			for b.Loop() {
				must(graphio.Read(strings.NewReader(data), "bench", widest))
			}
			perEdge(b, m)
		})
	}
}
