package graphio_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"
	"pgregory.net/rapid"

	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/graphio"
)

// drawn is a network that a test writes in the formats that Write does not know.
type drawn struct {
	*rapid.T
	*graph.Network
	edges []parquetEdge[string, int64]
}

// eachEdge joins a template of the source, target and weight.
func (d drawn) eachEdge(template string) (text string) {
	for _, e := range d.edges {
		text += fmt.Sprintf(template, e.Source, e.Target, e.Weight)
	}
	return text
}

func (d drawn) eachNode(template string) (text string) {
	for _, id := range d.IDs {
		text += fmt.Sprintf(template, id)
	}
	return text
}

func (d drawn) matrix() []int64 {
	n := len(d.IDs)
	cells := make([]int64, n*n)
	for e := range d.Graph.All() {
		cells[int(e.From)*n+int(e.To)] = e.Weight
		if !d.Graph.Space.Directed {
			cells[int(e.To)*n+int(e.From)] = e.Weight
		}
	}
	return cells
}

func (d drawn) parquet() string {
	codecs := []compress.Codec{&parquet.Uncompressed, &parquet.Snappy, &parquet.Gzip, &parquet.Zstd, &parquet.Brotli, &parquet.Lz4Raw}
	options := []parquet.WriterOption{
		parquet.Compression(rapid.SampledFrom(codecs).Draw(d.T, "codec")),
		parquet.DataPageVersion(rapid.IntRange(1, 2).Draw(d.T, "version")),
		parquet.MaxRowsPerRowGroup(rapid.Int64Range(3, 50).Draw(d.T, "group")),
	}
	if rapid.Bool().Draw(d.T, "dictionary") {
		options = append(options, parquet.DefaultEncoding(&parquet.RLEDictionary))
	}
	return parquetFile(d.edges, options...)
}

var otherWriters = []struct {
	name       string
	numbered   bool // it has no ids
	declares   bool // it states its direction, which otherwise a flag does
	unweighted bool
	write      func(drawn) string
}{
	{name: "sif", unweighted: true, write: func(d drawn) string { return d.eachEdge("%[1]s\tx\t%[2]s\n") + d.eachNode("%s\n") }},
	{name: "lgl", write: func(d drawn) string { return d.eachEdge("# %s\n%s %d\n") + d.eachNode("# %s\n") }},
	{name: "dl", write: func(d drawn) string {
		return fmt.Sprintf("DL N=%d LABELS:\n%s\nDATA:\n%s", len(d.IDs), d.eachNode("%q,"), strings.Trim(fmt.Sprint(d.matrix()), "[]"))
	}},
	{name: "list.dl", write: func(d drawn) string {
		return fmt.Sprintf("dl n=%d format=edgelist1 labels: %s labels embedded data:\n%s", len(d.IDs), d.eachNode("%s "), d.eachEdge("%s %s %d\n"))
	}},
	{name: "dot", declares: true, write: func(d drawn) string {
		if d.Graph.Space.Directed {
			return "digraph {\n" + d.eachEdge("%q -> %q [weight=%d]\n") + d.eachNode("%q;") + "}"
		}
		return "graph {\n" + d.eachNode("%q\n") + d.eachEdge("%q -- %q [weight=%d];") + "}"
	}},
	{name: "json", declares: true, write: func(d drawn) string {
		return fmt.Sprintf(`{"directed": %t, "nodes": [%s], "links": %s}`, d.Graph.Space.Directed,
			d.eachNode(`,{"id": %q}`)[1:], strings.NewReplacer("Source", "source", "Target", "target").Replace(string(must(json.Marshal(d.edges)))))
	}},
	{name: "zip", write: func(d drawn) string {
		return zipped("edges.csv", "source,target,weight\n"+d.eachEdge("%s,%s,%d\n"), "nodes.csv", "id\n"+d.eachNode("%s\n"))
	}},
	{name: "parquet.zip", write: func(d drawn) string {
		nodes := make([]struct{ ID string }, len(d.IDs))
		for u, id := range d.IDs {
			nodes[u].ID = id
		}
		return zipped("edges.parquet", d.parquet(), "nodes.parquet", parquetFile(nodes))
	}},
	{name: "xlsx", write: func(d drawn) string {
		edges, nodes := [][]any{{"Source", "Target", "Weight"}}, [][]any{{"Id"}}
		for _, e := range d.edges {
			edges = append(edges, []any{e.Source, e.Target, e.Weight})
		}
		for _, id := range d.IDs {
			nodes = append(nodes, []any{id})
		}
		return workbook("", testSheet{"Edges", edges}, testSheet{"Nodes", nodes})
	}},
	{name: "npy", numbered: true, write: func(d drawn) string {
		return npyFile("<i8", fmt.Sprintf("%d, %[1]d", len(d.IDs)), d.matrix()...)
	}},
	{name: "npz", numbered: true, write: func(d drawn) string {
		n := int64(len(d.IDs))
		var values, columns []int64
		starts := make([]int64, n+1)
		for i, value := range d.matrix() {
			if value != 0 {
				values, columns = append(values, value), append(columns, int64(i)%n)
			}
			starts[int64(i)/n+1] = int64(len(values))
		}
		return sparseFile("csr", vector(n, n), vector(values...), vector(columns...), vector(starts...))
	}},
}

func TestOtherFormatsReadBack(t *testing.T) {
	for _, f := range otherWriters {
		t.Run(f.name, rapid.MakeCheck(func(t *rapid.T) {
			g := drawNetwork(t).Graph
			if g.Pairs() == 0 || f.unweighted && g.Space.Multi {
				t.Skip()
			}
			d, prefix := drawn{T: t, Network: &graph.Network{Graph: g}}, ""
			if !f.numbered {
				prefix = rapid.SampledFrom([]string{"", "n10", "é"}).Draw(t, "prefix")
			}
			for u := range g.Nodes() {
				d.IDs = append(d.IDs, fmt.Sprint(prefix, u+1))
			}
			if prefix != "" {
				slices.Sort(d.IDs)
			}
			for e := range g.All() {
				d.edges = append(d.edges, parquetEdge[string, int64]{d.IDs[e.From], d.IDs[e.To], e.Weight})
			}
			d.edges = rapid.Permutation(d.edges).Draw(t, "edges")
			opts := spaceOptions(g.Space)
			if f.declares {
				opts.Directed = graphio.Auto
			}
			got, err := graphio.Read(strings.NewReader(f.write(d)), "file."+f.name, opts)
			if err != nil {
				t.Fatal(err)
			}
			wantSame(t, got, d.Network)
		}))
	}
}
