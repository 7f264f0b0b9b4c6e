package graphio

import (
	"bufio"
	"bytes"
	"cmp"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/graphspace/graphspace/pkg/graph"
)

const edgeListFormat = "edgelist"

type format struct {
	name      string
	extension string
	// signature matches the start of a file, with or without its comments.
	signature *regexp.Regexp
	read      func(*builder) error
	write     func(*bufio.Writer, *graph.Network) error
	timed     bool // the reader knows the times of edges
}

var formats = []format{
	{name: edgeListFormat, extension: ".txt", read: readEdgeList, write: writeEdgeList, timed: true},
	{name: "ncol", extension: ".ncol", read: readEdgeList, write: writeNCOL, timed: true},
	{name: "matrix", extension: ".csv", read: readMatrix},
	{"mtx", ".mtx", regexp.MustCompile(`(?i)^%+ ?MatrixMarket`), readMatrixMarket, writeMatrixMarket, false},
	{"gml", ".gml", regexp.MustCompile(`(?i)^((Creator|Version|comment)\s.*\s*)*graph\s*\[`), readGML, nil, true},
	{"graphml", ".graphml", regexp.MustCompile(`(?s)^(<[?!].*)?<(\w+:)?graphml\b`), readGraphML, writeGraphML, true},
	{"gexf", ".gexf", regexp.MustCompile(`(?s)^(<[?!].*)?<(\w+:)?gexf\b`), readGEXF, nil, true},
	{"pajek", ".paj", regexp.MustCompile(`(?i)^\*(vertices|network)\b`), readPajek, nil, false},
}

// unsupported lists text that is not read, and might pass for an edge list.
var unsupported = []struct {
	name      string
	signature *regexp.Regexp
}{
	{"JSON", regexp.MustCompile(`^(\{\s*"|\[\s*[\[{"])`)},
	{"a web page or other XML", regexp.MustCompile(`(?i)^<(\?xml|!doctype|html)`)},
	{"Graphviz DOT", regexp.MustCompile(`^(strict\s+)?(di)?graph\b[^\n{]*\s*\{\s*[^\s'}]`)},
	{"UCINET DL", regexp.MustCompile(`(?i)^dl[\s,]+n[rc]?\s*=`)},
	{"GDF", regexp.MustCompile(`^nodedef>`)},
	{"DIMACS", regexp.MustCompile(`^(c\b.*\n)*p (edge|col|sp|max) \d+ \d+`)},
	{"a Git LFS pointer", regexp.MustCompile(`^version https://git-lfs`)},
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
	if name != "" {
		f := formatNamed(name)
		if f.read == nil {
			return f, graph.Invalidf("unknown format %q; give `format` one of %s", name, known)
		}
		return f, nil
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
		if f.signature != nil && (f.signature.Match(head) || f.signature.Match(body)) {
			return f, nil
		}
	}
	for _, f := range formats {
		if f.signature != nil && f.extension == plainExtension(in.name) {
			return f, nil
		}
	}
	return formatNamed(edgeListFormat), refuseUnsupported(in, body, "one of "+known)
}

func refuseUnsupported(in *input, start []byte, wanted string) error {
	for _, f := range unsupported {
		if f.signature.Match(start) {
			return in.fileErrorf("this looks like %s, which is not read; convert it to %s", f.name, wanted)
		}
	}
	return nil
}

// plainExtension returns the extension under that of any compression.
func plainExtension(name string) string {
	name = strings.ToLower(name)
	for _, p := range compressions {
		name = strings.TrimSuffix(name, p.extension)
	}
	return filepath.Ext(name)
}
