package graphio_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/graphio"
)

// options reads options as messages spell them, with `any` for AnyWeights.
func options(flags string) graphio.Options {
	var o graphio.Options
	choices := map[string]*graphio.Choice{
		"`directed` `undirected`": &o.Directed, "`multi` `simple`": &o.Multi,
		"`loops` `no-loops`": &o.Loops, "`bipartite` `no-bipartite`": &o.Bipartite,
	}
	words := strings.Fields(strings.ReplaceAll(flags, "=", " "))
	for i, word := range words {
		for pair, choice := range choices {
			if yes, no, _ := strings.Cut(pair, " "); word == yes {
				*choice = graphio.Yes
			} else if word == no {
				*choice = graphio.No
			}
		}
		switch word {
		case "`any`":
			o.AnyWeights = true
		case "`window`":
			o.Window, o.WindowInSeconds, _ = graphio.ParseWindow(words[i+1])
		case "`relation`":
			o.Relation = words[i+1]
		case "`no-isolates`":
			o.NoIsolates = true
		case "`coordinates`":
			o.Coordinates = words[i+1]
		case "`format`":
			o.Format = words[i+1]
		case "`margins`":
			o.Margins = strings.Split(words[i+1], ",")
		case "`columns`":
			o.Columns = strings.Split(words[i+1], ",")
		}
	}
	return o
}

// sketch writes a network on one line: the letters of its space (directed or
// undirected, multi, loops), its nodes with ' on the second side, and its edges.
// A slash ends each snapshot.
func sketch(net *graph.Network) string {
	g := net.Graph
	words, link := []string{"u"}, "-"
	if g.Space.Directed {
		words[0], link = "d", ">"
	}
	if g.Space.Multi {
		words[0] += "m"
	}
	if g.Space.Loops {
		words[0] += "l"
	}
	words = append(words, "|")
	for u := range net.Nodes() {
		words = append(words, net.ID(u))
		if net.Sides != nil && net.Sides[u] == 1 {
			words[len(words)-1] += "'"
		}
	}
	words = append(words, "|")
	for t := range net.Timeline.Len() {
		for e := range g.Snapshot(t, net.Timeline.Len()).All() {
			words = append(words, net.ID(int(e.From))+link+net.ID(int(e.To)))
			if e.Weight > 1 {
				words[len(words)-1] += fmt.Sprintf(":%d", e.Weight)
			}
		}
		if net.Timeline != nil {
			words = append(words, "/")
		}
	}
	for _, a := range net.Attributes {
		words = append(words, "|", a.Name+"="+strings.Join(a.Values, ","))
	}
	return strings.Join(words, " ")
}

// example is a file and what reading it gives.
type example struct {
	name, text, flags string
	nodes, blocks     string // the text of these tables
	// want is a sketch, of which "..." ends the part that is checked.
	want string
	note string
	// refusal holds the parts of an error, with " ... " between them. If it is
	// set, want is what the flags in advice give, which the error must name.
	refusal, advice string
}

func (e example) read(t *testing.T, flags string) (*graph.Network, error) {
	t.Helper()
	opts := options(flags)
	opts.Nodes, opts.Blocks = tempFile(t, "nodes", e.nodes), tempFile(t, "blocks", e.blocks)
	return graphio.Read(strings.NewReader(e.text), "file", opts)
}

func tempFile(t *testing.T, name, text string) string {
	t.Helper()
	if text == "" {
		return ""
	}
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func (e example) run(t *testing.T) {
	net, err := e.read(t, e.flags)
	if e.refusal != "" {
		wantRefusal(t, err, append(strings.Split(e.refusal, " ... "), e.advice)...)
		if e.advice == "" {
			return
		}
		net, err = e.read(t, e.flags+" "+e.advice)
	}
	if err != nil {
		t.Fatal(err)
	}
	if err := net.Check(); err != nil {
		t.Error(err)
	}
	got := sketch(net)
	if start, partial := strings.CutSuffix(e.want, "..."); got != e.want && (!partial || !strings.HasPrefix(got, start)) {
		t.Errorf("got  %.300s\nwant %s", got, e.want)
	}
	if notes := strings.Join(net.Notes, "\n"); !strings.Contains(notes, e.note) {
		t.Errorf("the notes lack %q:\n%s", e.note, notes)
	}
}

func runExamples(t *testing.T, examples []example) {
	for _, e := range examples {
		t.Run(e.name, e.run)
	}
}

func wantRefusal(t *testing.T, err error, parts ...string) {
	t.Helper()
	if !errors.Is(err, graph.ErrInvalid) {
		t.Fatalf("got error %v, want one that matches ErrInvalid", err)
	}
	for _, part := range parts {
		if !strings.Contains(err.Error(), part) {
			t.Errorf("the error lacks %q: %v", part, err)
		}
	}
}

type fataler interface {
	Helper()
	Fatalf(format string, args ...any)
}

func mustRead(t fataler, text, flags string) *graph.Network {
	t.Helper()
	net, err := graphio.Read(strings.NewReader(text), "file", options(flags))
	if err != nil {
		t.Fatalf("%v, reading\n%.2000s", err, text)
	}
	return net
}

// wantSame compares all but the notes.
func wantSame(t fataler, got, want *graph.Network) {
	t.Helper()
	if sketch(got) != sketch(want) || !reflect.DeepEqual(got.Graph.Offsets, want.Graph.Offsets) || len(got.Graph.Weights) != len(want.Graph.Weights) ||
		!reflect.DeepEqual(got.Timeline, want.Timeline) {
		t.Fatalf("got  %.2000s\nwant %.2000s", sketch(got), sketch(want))
	}
}

// lines joins what row gives for 0 to n−1.
func lines(n int, row func(i int) string) string {
	var text strings.Builder
	for i := range n {
		text.WriteString(row(i) + "\n")
	}
	return text.String()
}

// path lists the edges 0–1, 1–2 and so on, each by a template for its two ends.
func path(edges int, template string) string {
	return lines(edges, func(i int) string { return fmt.Sprintf(template, i, i+1) })
}
