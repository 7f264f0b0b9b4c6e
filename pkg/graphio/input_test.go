package graphio_test

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/klauspost/compress/zstd"

	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/graphio"
)

var oneNetwork = map[string]string{
	"edgelist": "3 2\r\n1 2\r\n",
	"matrix":   ",1,2,3\n1,0,1,0\n2,1,0,1\n3,0,1,0",
	"mtx":      banner + "coordinate pattern symmetric\n3 3 2\n3 2\n2 1",
	"gml":      gmlNodes + "edge [ source 3 target 2 ] edge [ source 1 target 2 ] ]",
	"pajek":    "*Vertices 3\n*Edges\n3 2\n1 2",
	"graphml":  `<graphml><graph edgedefault="undirected"><edge source="3" target="2"/><edge source="1" target="2"/></graph></graphml>`,
	"gexf":     `<gexf><graph><edge source="3" target="2"/><edge source="1" target="2"/></graph></gexf>`,
}

func gzipped(text string) []byte {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = io.WriteString(w, text)
	_ = w.Close()
	return packed.Bytes()
}

func zstded(text string) []byte { return zstd.EncodeTo(nil, []byte(text)) }

func TestEveryFormatFromStandardInput(t *testing.T) {
	for format, text := range oneNetwork {
		for packing, data := range map[string][]byte{"plain": []byte(text), "gzip": gzipped(text), "zstd": zstded(text)} {
			net, err := graphio.ReadFile("-", graphio.Options{Stdin: iotest.OneByteReader(bytes.NewReader(data))})
			if err != nil || sketch(net) != numbered {
				t.Errorf("%s, %s: got %v, %v", format, packing, net, err)
			}
		}
	}
}

func TestBzip2(t *testing.T) {
	if got := sketch(mustRead(t, "\x42\x5a\x68\x31\x31\x41\x59\x26\x53\x59\x39\xfb\x69\x55\x00\x00\x02\x51\x00\x00\x10\x40\x00\x38\x00\x20\x00\x22\x1e\x8d\x06\x68\x15\x2a\x18\x5d\xc9\x14\xe1\x42\x40\xe7\xed\xa5\x54", "")); got != abc {
		t.Errorf("got %s", got)
	}
}

func TestExtensions(t *testing.T) {
	for format, want := range map[string]string{"": ".txt", "edgelist": ".txt", "graphml": ".graphml", "mtx": ".mtx", "xls": ""} {
		if got := graphio.Extension(format); got != want {
			t.Errorf("Extension(%q) = %q, want %q", format, got, want)
		}
	}
}

func TestFiles(t *testing.T) {
	net, err := graphio.ReadFile(tempFile(t, "a.GML.gz", string(gzipped("title \"x\" "+oneNetwork["gml"]))), graphio.Options{})
	if err != nil || sketch(net) != numbered {
		t.Errorf("format by extension: got %v, %v", net, err)
	}
	_, err = graphio.ReadFile(filepath.Join(t.TempDir(), "absent.txt"), graphio.Options{})
	wantRefusal(t, err, "absent.txt", "check the path")
	_, err = graphio.ReadFile(t.TempDir(), graphio.Options{})
	wantRefusal(t, err, "is a directory")
	_, err = graphio.Read(strings.NewReader("a b"), "file", graphio.Options{Format: "xls"})
	wantRefusal(t, err, `"xls"`, "pajek")
}

// An input that fails part of the way must never pass for a shorter one.
func TestBrokenStreams(t *testing.T) {
	failure := errors.New("device failed")
	for _, f := range benchTexts {
		text := string(f.generate(20_000))
		for _, packed := range [][]byte{gzipped(text), zstded(text)} {
			_, err := graphio.Read(bytes.NewReader(packed[:len(packed)-9]), "file", widest)
			wantRefusal(t, err, "cannot unpack")
		}
		_, err := graphio.Read(io.MultiReader(strings.NewReader(text[:len(text)-20]), iotest.ErrReader(failure)), "file", widest)
		if !errors.Is(err, failure) || errors.Is(err, graph.ErrInvalid) {
			t.Errorf("%s: got %v, want the device's error", f.name, err)
		}
	}
}

// endless repeats its bytes.
type endless struct {
	unit []byte
	at   int
}

func (e *endless) Read(p []byte) (int, error) {
	n := copy(p, e.unit[e.at:])
	e.at = (e.at + n) % len(e.unit)
	return n, nil
}

func TestLimitsBoundMemory(t *testing.T) {
	after := func(start string, unit []byte) io.Reader {
		return io.MultiReader(strings.NewReader(start), &endless{unit: unit})
	}
	letters := bytes.Repeat([]byte{'x'}, 1<<16)
	for name, c := range map[string]struct {
		file io.Reader
		want string
	}{
		"gzip":        {after("", gzipped(strings.Repeat("1 2\n", 1<<18))), "unpack it first"},
		"zstd":        {after("", zstded(strings.Repeat("# the same again\n", 1<<16))), "unpack it first"},
		"line":        {after("a b\n", letters), "16 MiB"},
		"quoted cell": {after("a,b\n\"", append(letters, '\n')), "16 MiB"},
		"GML string":  {after("graph [ a \"", letters), "16 MiB"},
		"XML text":    {after("<graphml>", letters), "16 MiB"},
		"header":      {strings.NewReader("# graphspace: directed multigraph with loops\n# nodes: 1..400000000"), "file:2: 400000000 nodes"},
		"counted":     {strings.NewReader("# graphspace: directed multigraph with loops\n# nodes: 0..500000000"), "file:2: 500000001 nodes"},
		"KONECT":      {strings.NewReader("% sym\n% 1 90000000 90000000\n1 2"), "file:2: 90000000 nodes"},
		"two sides":   {strings.NewReader("% bip\n% 1 4000000 4000000\n1 2"), "file:2: 8000000 nodes"},
		"defaults":    {strings.NewReader(graphML(strings.Repeat("<key><default/></key>", 2000), "directed", strings.Repeat(`<edge source="a" target="b"/>`, 2000))), "with a default"},
		"cells":       {strings.NewReader(strings.Repeat("1,", 2_000_000)), "1000000 cells"},
		"Pajek":       {strings.NewReader("*Vertices 90000000"), "file:1: 90000000 nodes"},
	} {
		t.Run(name, func(t *testing.T) {
			var before, later runtime.MemStats
			runtime.ReadMemStats(&before)
			_, err := graphio.Read(c.file, "file", graphio.Options{})
			runtime.ReadMemStats(&later)
			wantRefusal(t, err, c.want)
			if used := (later.TotalAlloc - before.TotalAlloc) >> 20; used > 400 {
				t.Errorf("allocated %d MiB", used)
			}
		})
	}
}
