package graphio_test

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/graphio"
)

// Declared sizes just within the limits are right, but too slow to fuzz.
var largeNumber = regexp.MustCompile(`\d{5}`)

// fuzzReader checks that any text, under any flags, is refused as invalid or
// gives a graph that survives writing.
func fuzzReader(f *testing.F, format string, seeds []example) {
	for i, e := range seeds {
		if len(e.text) < 1000 {
			f.Add(e.text, uint8(0))
			f.Add(e.text, uint8(37*i+1))
		}
	}
	f.Fuzz(func(t *testing.T, text string, flags uint8) {
		if largeNumber.MatchString(text) && format != "" && format != "matrix" {
			t.Skip()
		}
		net, err := graphio.Read(strings.NewReader(text), "file", fuzzedOptions(format, flags))
		checkOutcome(t, net, err)
	})
}

func fuzzedOptions(format string, flags uint8) graphio.Options {
	choice := func(place uint8) graphio.Choice { return graphio.Choice(flags / place % 3) }
	return graphio.Options{
		Format: format, Directed: choice(1), Multi: choice(3), Loops: choice(9), Bipartite: choice(27), AnyWeights: choice(81) == graphio.Yes,
	}
}

func checkOutcome(t *testing.T, net *graph.Network, err error) {
	if err != nil {
		if !errors.Is(err, graph.ErrInvalid) {
			t.Fatalf("the error does not match ErrInvalid: %v", err)
		}
		return
	}
	if err := net.Check(); err != nil {
		t.Fatal(err)
	}
	net.Attributes = nil
	if net.Graph.Nodes() < 1000 {
		wantSame(t, roundTrip(t, net, "edgelist"), net)
	}
}

func FuzzDetected(f *testing.F) {
	fuzzReader(f, "", slices.Concat(dialectExamples, readingExamples, matrixExamples, gmlExamples[:1], graphMLExamples[:1], pajekExamples[:1]))
}

func FuzzEdgeList(f *testing.F) {
	fuzzReader(f, "edgelist", slices.Concat(dialectExamples, weightExamples, spaceExamples, sideExamples))
}

func FuzzMatrix(f *testing.F) {
	fuzzReader(f, "matrix", slices.Concat(matrixExamples, readingExamples))
}
func FuzzAdjacencyList(f *testing.F) { fuzzReader(f, "adjlist", readingExamples) }
func FuzzMatrixMarket(f *testing.F)  { fuzzReader(f, "mtx", mtxExamples) }
func FuzzPajek(f *testing.F)         { fuzzReader(f, "pajek", pajekExamples) }
func FuzzGML(f *testing.F)           { fuzzReader(f, "gml", gmlExamples) }
func FuzzGraphML(f *testing.F)       { fuzzReader(f, "graphml", graphMLExamples) }
func FuzzGEXF(f *testing.F)          { fuzzReader(f, "gexf", gexfExamples) }

func FuzzTimes(f *testing.F) {
	for i, e := range timeExamples {
		if len(e.text) < 1000 {
			f.Add(e.text, uint8(0), options(e.flags).Window)
			f.Add(e.text, uint8(37*i+1), 86400.0)
		}
	}
	f.Fuzz(func(t *testing.T, text string, flags uint8, window float64) {
		if largeNumber.MatchString(text) && strings.ContainsAny(text, "#%*") {
			t.Skip()
		}
		opts := fuzzedOptions("", flags)
		opts.Window = window
		net, err := graphio.Read(strings.NewReader(text), "file", opts)
		checkOutcome(t, net, err)
	})
}

func FuzzNodeTable(f *testing.F) {
	for _, e := range slices.Concat(nodeTableExamples, matchingExamples, sideExamples) {
		f.Add(e.nodes+e.blocks, e.blocks != "")
	}
	f.Fuzz(func(t *testing.T, table string, blocks bool) {
		opts := graphio.Options{Nodes: "-", Stdin: strings.NewReader(table)}
		if blocks {
			opts.Nodes, opts.Blocks = "", "-"
		}
		net, err := graphio.Read(strings.NewReader("*Vertices 2\n1 a\n2 b\n*Edges\n1 2"), "file", opts)
		checkOutcome(t, net, err)
	})
}
