package graphio_test

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/graphio"
)

func written(t fataler, net *graph.Network, format string) string {
	t.Helper()
	var text strings.Builder
	if err := graphio.Write(&text, net, format); err != nil {
		t.Fatalf("%v", err)
	}
	return text.String()
}

func roundTrip(t fataler, net *graph.Network, format string) *graph.Network {
	t.Helper()
	return mustRead(t, written(t, net, format), "")
}

// drawNetwork draws a network in any space, with ids in their canonical order.
func drawNetwork(t *rapid.T) *graph.Network {
	net := new(graph.Network)
	numbers := rapid.SliceOfNDistinct(rapid.OneOf(rapid.IntRange(-2, 12), rapid.IntRange(99_999_998, 100_000_002)), 1, 8, rapid.ID).Draw(t, "numbers")
	word := rapid.OneOf(
		rapid.SampledFrom([]string{"source", "target", "Total", "007", "1.0", "1 2", "1..3", "sep=;", "{}", "*Vertices", "graph [", "NA"}),
		rapid.StringMatching(`[a-cé#%"'<&,;|\\]([a-c #",;]{0,3}[a-c",])?`))
	for _, number := range slices.Sorted(slices.Values(numbers)) {
		net.IDs = append(net.IDs, strconv.Itoa(number))
	}
	net.IDs = append(net.IDs, slices.Sorted(slices.Values(rapid.SliceOfNDistinct(word, 0, 8, rapid.ID).Draw(t, "words")))...)
	n := len(net.IDs)
	if rapid.Bool().Draw(t, "numbered") {
		net.IDs = nil
	}
	if n > 1 && rapid.Bool().Draw(t, "bipartite") {
		net.Sides = append(rapid.SliceOfN(rapid.Uint8Max(1), n-2, n-2).Draw(t, "sides"), 1, 0)
	}
	space := rapid.SampledFrom(graph.Spaces()).Draw(t, "space")
	var edges []graph.Edge
	for _, cell := range rapid.SliceOfDistinct(rapid.IntRange(0, n*n-1), rapid.ID).Draw(t, "cells") {
		e := graph.Edge{From: uint32(cell / n), To: uint32(cell % n), Weight: 1}
		if space.Multi {
			e.Weight = rapid.SampledFrom([]int64{1, 2, 2000, 1e12}).Draw(t, "weight")
		}
		if (space.Directed || e.From <= e.To) && (space.Loops || e.From != e.To) && (net.Sides == nil || net.Sides[e.From] != net.Sides[e.To]) {
			edges = append(edges, e)
		}
	}
	var err error
	if net.Graph, err = graph.New(n, space, edges); err != nil {
		t.Fatal(err)
	}
	return net
}

func TestRoundTrips(t *testing.T) {
	for _, format := range []string{"edgelist", "mtx", "graphml"} {
		t.Run(format, rapid.MakeCheck(func(t *rapid.T) {
			net := drawNetwork(t)
			if n := net.Graph.Nodes(); format == "graphml" {
				values := append(rapid.SliceOfN(rapid.StringMatching(`([a<&"]( ?[b\n]?c)?)?`), n-1, n-1).Draw(t, "values"), "x")
				net.Attributes = []graph.Attribute{{Name: `a "name"`, Values: values}}
			}
			got := roundTrip(t, net, format)
			got.Attributes = slices.DeleteFunc(got.Attributes, func(a graph.Attribute) bool { return a.Name == "bipartite" })
			wantSame(t, got, net)
		}))
	}
}

// NCOL has no header, so flags and a node table stand in for one.
func TestRoundTripOfNCOL(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		net := &graph.Network{Graph: drawNetwork(t).Graph}
		if net.Graph.Pairs() == 0 {
			t.Skip()
		}
		opts := spaceOptions(net.Graph.Space)
		opts.Columns = []string{"source", "target", "weight"}[:2+min(len(net.Graph.Weights), 1)]
		opts.Nodes, opts.Stdin = "-", strings.NewReader(lines(net.Graph.Nodes(), strconv.Itoa))
		got, err := graphio.Read(strings.NewReader(written(t, net, "ncol")), "file", opts)
		if err != nil {
			t.Fatal(err)
		}
		wantSame(t, got, net)
	})
}

func spaceOptions(s graph.Space) graphio.Options {
	choice := map[bool]graphio.Choice{true: graphio.Yes, false: graphio.No}
	return graphio.Options{Directed: choice[s.Directed], Multi: choice[s.Multi], Loops: choice[s.Loops]}
}

func TestWrittenText(t *testing.T) {
	net := mustRead(t, "# graphspace: undirected multigraph without loops\n# nodes: 1..3 \"a b\"\n2 1 3", "")
	for format, want := range map[string]string{
		"":    "# graphspace: undirected multigraph without loops\n# nodes: 1..3 \"a b\"\n1\t2\t3\n",
		"mtx": banner + "coordinate integer symmetric\n% graphspace: undirected multigraph without loops\n% nodes: 1..3 \"a b\"\n4 4 1\n2 1 3\n",
	} {
		if got := written(t, net, format); got != want {
			t.Errorf("format %q:\n%s\nwant\n%s", format, got, want)
		}
	}
	wantRefusal(t, graphio.Write(new(strings.Builder), net, "ncol"), `"a b"`, "`format` graphml")
	wantRefusal(t, graphio.Write(new(strings.Builder), net, "gml"), "edgelist, ncol, mtx, graphml")
}

// Long lists take the fast reader and the radix sort; graph.New does neither.
func TestLongListsMatchTheirEdges(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		ids := rapid.SliceOfNDistinct(rapid.OneOf(rapid.IntRange(0, 3000), rapid.IntRange(0, 300_000_000)), 2, 200, rapid.ID).Draw(t, "ids")
		slices.Sort(ids)
		space := graph.Space{Directed: rapid.Bool().Draw(t, "directed"), Multi: true, Loops: true}
		separator := rapid.SampledFrom([]string{" ", "\t", ",", ";", "  "}).Draw(t, "separator")
		end := rapid.SampledFrom([]string{"", " ", "\r"}).Draw(t, "end")
		weighted, step := rapid.Bool().Draw(t, "weighted"), rapid.IntRange(1, 1000).Draw(t, "step")

		var edges []graph.Edge
		text := lines(800, func(i int) string {
			e := graph.Edge{From: uint32(i % len(ids)), To: uint32(i * i / step % len(ids)), Weight: 1}
			row := fmt.Sprint(ids[e.From], separator, ids[e.To])
			if weighted {
				e.Weight = int64(i * step % 13 * step)
				row += fmt.Sprint(separator, e.Weight)
			}
			edges = append(edges, e)
			return row + end
		})
		want := new(graph.Network)
		for _, id := range ids {
			want.IDs = append(want.IDs, strconv.Itoa(id))
		}
		want.Graph, _ = graph.New(len(ids), space, edges)
		opts := spaceOptions(space)
		if weighted {
			opts.Columns = []string{"source", "target", "weight"}
		}
		got, err := graphio.Read(strings.NewReader(text), "file", opts)
		if err != nil {
			t.Fatal(err)
		}
		wantSame(t, got, want)
	})
}

func TestOrderAndSeparatorsChangeNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		row := rapid.Custom(func(t *rapid.T) string {
			return rapid.StringMatching(`[1-4ab] [1-4ab] [0-2]`).Draw(t, "row")
		})
		rows := rapid.SliceOfN(row, 1, 30).Draw(t, "rows")
		outcome := func(text string) string {
			net, err := graphio.Read(strings.NewReader(text), "file", graphio.Options{})
			if err != nil {
				_, cause, _ := strings.Cut(err.Error(), " ")
				return cause[max(strings.LastIndex(cause, ";"), 0):]
			}
			return sketch(net) + strings.Join(net.Notes, "\n")
		}
		end := rapid.SampledFrom([]string{"\r", "\r\n", "\n\n"}).Draw(t, "end")
		other := "FROM TO Weight" + end + strings.Join(rapid.Permutation(rows).Draw(t, "order"), end)
		other = strings.ReplaceAll(other, " ", rapid.SampledFrom([]string{"\t", ", ", ";"}).Draw(t, "separator"))
		if got, want := outcome(other), outcome("from to weight\n"+strings.Join(rows, "\n")); got != want {
			t.Fatalf("got\n%s\nwant\n%s", got, want)
		}
	})
}

// Rows are sorted in another way when their direction has yet to be found.
func TestInferredArcsMatchDeclaredOnes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n, step := rapid.IntRange(50, 5000).Draw(t, "nodes"), rapid.IntRange(1, 1000).Draw(t, "step")
		heaviest := rapid.IntRange(1, 3).Draw(t, "heaviest")
		text := "from to weight\n" + lines(600, func(i int) string {
			// Of each three rows, the second reverses the first.
			u, v := i/3*step%n, (i/3*(i/3)+i%3/2)%n
			if i%3 == 1 {
				u, v = v, u
			}
			return fmt.Sprint(u, v, 1+i%7%heaviest)
		})
		wantSame(t, mustRead(t, text, "`multi`"), mustRead(t, text, "`multi` `directed`"))
	})
}

// A sample may have far more nodes than a file of its size could otherwise declare.
func TestManyIsolatedNodesReadBack(t *testing.T) {
	if testing.Short() {
		t.Skip("needs millions of nodes")
	}
	for _, c := range []struct {
		format           string
		nodes, snapshots int
	}{{"edgelist", 5_100_000, 1}, {"mtx", 5_100_000, 1}, {"edgelist", 21_000, 1000}} {
		g, err := graph.New(c.nodes*c.snapshots, graph.Space{}, []graph.Edge{{From: 1, To: uint32(c.nodes - 1), Weight: 1}})
		if err != nil {
			t.Fatal(err)
		}
		net := &graph.Network{Graph: g}
		if c.snapshots > 1 {
			net.Timeline = &graph.Timeline{Snapshots: c.snapshots, Window: 1}
		}
		back := roundTrip(t, net, c.format)
		if back.IDs != nil || !slices.Equal(back.Graph.Offsets, g.Offsets) || !slices.Equal(back.Graph.Targets, g.Targets) {
			t.Errorf("%+v reads back with %d nodes and the targets %v", c, back.Graph.Nodes(), back.Graph.Targets)
		}
	}
}
