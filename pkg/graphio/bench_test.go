package graphio_test

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/graphspace/graphspace/pkg/graphio"
)

var widest = graphio.Options{Directed: graphio.Yes, Multi: graphio.Yes, Loops: graphio.Yes}

// benchText is a format as templates: the head takes the numbers of nodes and
// edges, a node its number, and an edge its two ends.
type benchText struct{ name, head, node, edge, tail string }

// generate draws m edges on m/10 nodes, with skewed degrees.
func (f benchText) generate(m int) []byte {
	n, rng := m/10, rand.New(rand.NewPCG(1, 2))
	end := func() int { return 1 + int(float64(n)*math.Pow(rng.Float64(), 2.5)) }
	var text []byte
	if f.head != "" {
		text = fmt.Appendf(text, f.head, n, m)
	}
	for u := 1; u <= n && f.node != ""; u++ {
		text = fmt.Appendf(text, f.node, u)
	}
	for range m {
		text = fmt.Appendf(text, f.edge, end(), end())
	}
	return append(text, f.tail...)
}

var benchTexts = []benchText{
	{name: "integers", edge: "%d %d\n"},
	{name: "weighted", head: "# %d %d\nsource,target,weight\n", edge: "%d,%d,3\n"},
	{name: "words", edge: "user%d user%d\n"},
	{name: "urls", edge: "https://example.org/wiki/Article_%d https://example.org/wiki/Article_%d\n"},
	{name: "quoted", head: "# %d %d\n\"from\",\"to\"\n", edge: "\"user %d\",\"user %d\"\n"},
	{name: "mtx", head: "%%%%MatrixMarket matrix coordinate pattern general\n%[1]d %[1]d %[2]d\n", edge: "%d %d\n"},
	{name: "pajek", head: "%% %[2]d\n*Vertices %[1]d\n*Arcs\n", edge: "%d %d\n"},
	{"gml", "# %d %d\ngraph [\n", "  node [\n    id %d\n  ]\n", "  edge [\n    source %d\n    target %d\n  ]\n", "]"},
	{"graphml", "<!-- %d %d --><graphml><graph>\n", "<node id=\"%d\"/>\n", "<edge source=\"%d\" target=\"%d\"/>\n", "</graph></graphml>"},
	{"gexf", "<!-- %d %d --><gexf><graph>\n", "<node id=\"%d\"/>\n", "<edge source=\"%d\" target=\"%d\"/>\n", "</graph></gexf>"},
}

func perEdge(b *testing.B, m int) {
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*m), "ns/edge")
}

func BenchmarkRead(b *testing.B) {
	for i, f := range benchTexts {
		sizes := []int{1e5, 1e6}
		if i == 0 {
			sizes = append(sizes, 1e7)
		}
		for _, m := range sizes {
			b.Run(fmt.Sprintf("%s/%.0e", f.name, float64(m)), func(b *testing.B) {
				text := f.generate(m)
				b.ReportAllocs()
				for b.Loop() {
					if _, err := graphio.Read(bytes.NewReader(text), "bench", widest); err != nil {
						b.Fatal(err)
					}
				}
				perEdge(b, m)
			})
		}
	}
}

func BenchmarkWrite(b *testing.B) {
	const m = 1e5
	net, err := graphio.Read(bytes.NewReader(benchTexts[0].generate(m)), "bench", widest)
	if err != nil {
		b.Fatal(err)
	}
	for _, format := range graphio.WriteFormats() {
		b.Run(format, func(b *testing.B) {
			for b.Loop() {
				if err := graphio.Write(io.Discard, net, format); err != nil {
					b.Fatal(err)
				}
			}
			perEdge(b, m)
		})
	}
}
