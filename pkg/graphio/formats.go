package graphio

import (
	"bufio"
	"bytes"
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/graphspace/graphspace/pkg/graph"
)

const edgeListFormat = "edgelist"

// signature reports whether the start of a file shows some format.
type signature func(start []byte) bool

// matches compiles its pattern on first use, since most commands need few or none.
func matches(pattern string) signature {
	compiled := sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
	return func(start []byte) bool { return compiled().Match(start) }
}

// startsWith knows a file by any of these first bytes, in which ? is any byte.
func startsWith(magic ...string) signature {
	return func(start []byte) bool {
		return slices.ContainsFunc(magic, func(m string) bool {
			return slices.EqualFunc(start[:min(len(start), len(m))], []byte(m), func(got, want byte) bool { return got == want || want == '?' })
		})
	}
}

const (
	zipMagic     = "PK\x03\x04"
	parquetMagic = "PAR1\x15"
	npyMagic     = "\x93NUMPY"
)

// isBinary knows the formats that are read from input.data.
var isBinary = startsWith(zipMagic, parquetMagic, npyMagic)

type format struct {
	name      string
	extension string
	// signature matches the start of a file, with or without its comments.
	signature signature
	read      func(*builder) error
	write     func(*bufio.Writer, *graph.Network) error
	timed     bool // the reader knows the times of edges
	columns   bool // it follows Options.Columns
	binary    bool // the signature alone tells it, since Options.Format may be that of what it holds
}

var formats []format

// An archive's reader looks into the table, so a plain initialiser would be a cycle.
func init() {
	formats = []format{
		{name: edgeListFormat, extension: ".txt", read: readEdgeList, write: writeEdgeList, timed: true, columns: true},
		{name: "ncol", extension: ".ncol", read: readEdgeList, write: writeNCOL, timed: true},
		{name: adjacencyFormat, extension: ".adjlist", read: readEdgeList},
		{name: matrixFormat, extension: ".csv", read: readEdgeList},
		{name: "mtx", extension: ".mtx", signature: matches(`(?i)^%+ ?MatrixMarket`), read: readMatrixMarket, write: writeMatrixMarket},
		{name: "gml", extension: ".gml", signature: matches(`(?i)^((Creator|Version|comment)\s.*\s*)*graph\s*\[`), read: readGML, timed: true},
		{name: "graphml", extension: ".graphml", signature: matches(`(?s)^(<[?!].*)?<(\w+:)?graphml\b`), read: readGraphML, write: writeGraphML, timed: true},
		{name: "gexf", extension: ".gexf", signature: matches(`(?s)^(<[?!].*)?<(\w+:)?gexf\b`), read: readGEXF, timed: true},
		{name: "pajek", extension: ".paj", signature: matches(`(?i)^\*(vertices|network)\b|\n\s*\*vertices\s+\d+`), read: readPajek},
		{name: "dl", extension: ".dl", signature: dlSignature, read: readDL},
		{name: "dot", extension: ".dot", signature: dotSignature, read: readDOT, timed: true},
		{name: "json", extension: ".json", signature: jsonSignature, read: readNodeLink, timed: true},
		{name: "sif", extension: ".sif", signature: sifSignature, read: readSIF},
		{name: "lgl", extension: ".lgl", signature: looksLikeLGL, read: readLGL},
		{name: "zip", extension: ".zip", signature: startsWith(zipMagic), read: readArchive, timed: true, columns: true, binary: true},
		{name: "xlsx", extension: ".xlsx", signature: startsWith(zipMagic), read: readArchive, timed: true, columns: true, binary: true},
		{name: "npz", extension: ".npz", signature: startsWith(zipMagic), read: readArchive, timed: true, columns: true, binary: true},
		{name: "npy", extension: ".npy", signature: startsWith(npyMagic), read: readNPY, timed: true, columns: true, binary: true},
		{name: "parquet", extension: ".parquet", signature: startsWith(parquetMagic), read: readParquet, timed: true, columns: true, binary: true},
	}
}

// Formats lists the values of Options.Format.
func Formats() []string { return formatNames(func(format) bool { return true }) }

// WriteFormats lists the formats that Write knows.
func WriteFormats() []string { return formatNames(func(f format) bool { return f.write != nil }) }

// Extension returns the usual end of a file name in the format, with its dot.
func Extension(format string) string {
	return formatNamed(cmp.Or(format, edgeListFormat)).extension
}

func formatNames(keep func(format) bool) []string {
	var names []string
	for _, f := range formats {
		if keep(f) {
			names = append(names, f.name)
		}
	}
	return names
}

// formatNamed returns the zero format for an unknown name.
func formatNamed(name string) format {
	for _, f := range formats {
		if strings.EqualFold(f.name, name) {
			return f
		}
	}
	return format{}
}

// readFormat returns the format that was named, else the one that the content
// shows, else the one of the extension. The rest are tables, which the
// edge-list reader tells apart.
func readFormat(in *input, name string) (format, error) {
	known := strings.Join(Formats(), ", ")
	named := formatNamed(name)
	if name != "" && named.read == nil {
		return named, graph.Invalidf("unknown format %q; give `format` one of %s", name, known)
	}
	for _, f := range formats {
		if f.binary && f.signature(in.data) {
			return f, nil
		}
	}
	if name != "" && !named.binary {
		return named, nil
	}
	const enough = 2048
	head := bytes.TrimSpace(in.head())
	if bytes.HasPrefix(head, []byte("# "+spaceKey+":")) {
		return formatNamed(edgeListFormat), nil
	}
	body := head
	for isComment(body) {
		_, body, _ = bytes.Cut(body, []byte{'\n'})
		body = bytes.TrimSpace(body)
	}
	head, body = head[:min(len(head), enough)], body[:min(len(body), enough)]
	for _, f := range formats {
		if f.signature != nil && !f.binary && (f.signature(head) || f.signature(body)) {
			return f, nil
		}
	}
	for _, f := range formats {
		if f.signature != nil && !f.binary && f.extension == plainExtension(in.name) {
			return f, nil
		}
	}
	return formatNamed(edgeListFormat), refuseUnsupported(in, body, "one of "+known)
}

// readInput reads the builder's input, in whichever format it has.
func (b *builder) readInput() error {
	f, err := readFormat(b.in, b.opts.Format)
	switch {
	case err != nil:
		return err
	case len(b.opts.Columns) > 0 && !f.columns:
		return b.in.fileErrorf("`columns` is for edge lists, and this file's format is %s; leave the flag out", f.name)
	case len(b.opts.Margins) > 0 && f.signature != nil && !f.binary:
		return b.in.fileErrorf("`margins` is for tables, and this file's format is %s; leave the flag out", f.name)
	case b.temporal() && !f.timed:
		return b.in.fileErrorf("%s, and none is read from the format %s; save the network as an edge list with a time column", b.opts.timesNeeded(), f.name)
	}
	return f.read(b)
}

// openNodeTable returns the table that a file of nodes holds.
func openNodeTable(in *input) (*table, error) {
	switch {
	case bytes.HasPrefix(in.data, []byte(zipMagic)):
		return nodeTableIn(in)
	case bytes.HasPrefix(in.data, []byte(parquetMagic)):
		p, err := openParquet(in)
		if err != nil {
			return nil, err
		}
		return newCellTable(in, p.next, false)
	case in.data != nil:
		return nil, in.fileErrorf("a NumPy array has no ids, so it is no node table; save it as CSV with a column of them")
	}
	if err := refuseUnsupported(in, in.head(), "a table with a row for each node"); err != nil {
		return nil, err
	}
	return newTable(in, false)
}

// plainExtension returns the extension under that of any compression.
func plainExtension(name string) string {
	name = strings.ToLower(name)
	for _, p := range compressions {
		name = strings.TrimSuffix(name, p.extension)
	}
	return filepath.Ext(name)
}
