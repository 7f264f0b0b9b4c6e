package graphio_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/graphio"
)

var layoutGraphs = flag.Int("layout-graphs", 25, "the number of random graphs to write in each layout")

// smallGraph is a matrix of weights, with the names of its rows and columns.
type smallGraph struct {
	rows, columns                []string
	weights                      [][]int
	directed, weighted, twoSides bool
}

// kind says which graphs a layout can hold.
type kind struct {
	undirected, unweighted, twoSides bool
	ids                              string // "words", "numbers" from 1, or any
}

// drawGraph draws one that a list can hold and that shows its space: it has no isolated
// node, some weight over 1 if any, and if it is directed, pairs that go one way and both.
func drawGraph(rng *rand.Rand, k kind) *smallGraph {
	g := &smallGraph{directed: !k.undirected && !k.twoSides && rng.IntN(2) == 0, weighted: !k.unweighted && rng.IntN(2) == 0, twoSides: k.twoSides}
	n, style := 5+rng.IntN(8), map[string]int{"": rng.IntN(4), "words": 0, "numbers": 1}[k.ids]
	name := func(prefix string, i int) string {
		return [...]string{prefix + string(rune('a'+i)), strconv.Itoa(i + 1), strconv.Itoa(i), strconv.Itoa(101 + 7*i)}[style]
	}
	width := n
	if k.twoSides {
		width = 4 + (n-3+rng.IntN(7))%9 // any but n
	}
	for i := range n {
		g.rows, g.weights = append(g.rows, name("An", i)), append(g.weights, make([]int, width))
	}
	for j := range width {
		g.columns = append(g.columns, name(map[bool]string{true: "Bee", false: "An"}[k.twoSides], j))
	}
	link := func(i, j, weight int) {
		g.weights[i][j] = weight
		if !g.directed && !g.twoSides {
			g.weights[j][i] = weight
		}
	}
	weight := func(least int) int {
		if g.weighted {
			return least + rng.IntN(8)
		}
		return 1
	}
	density := 0.1 + 0.4*rng.Float64()
	for i := range n {
		for j := range width {
			if (i != j || g.twoSides) && rng.Float64() < density {
				link(i, j, weight(1))
			}
		}
	}
	order := rng.Perm(n)
	for at := 1; at < n && !g.twoSides; at++ {
		link(order[at], order[rng.IntN(at)], weight(2))
	}
	if g.directed {
		link(order[0], order[1], weight(2))
		link(order[2], order[0], weight(2))
		link(order[0], order[2], 0)
	} else if g.twoSides {
		link(order[0], rng.IntN(width), weight(2))
	}
	return g
}

// edges returns a row for each: its source, its target and, in a weighted graph, its weight.
func (g *smallGraph) edges() (rows [][]string) {
	for i, row := range g.weights {
		for j, w := range row {
			if w > 0 && (g.directed || g.twoSides || i < j) {
				rows = append(rows, []string{g.rows[i], g.columns[j], strconv.Itoa(w)}[:g.listWidth()])
			}
		}
	}
	return rows
}

func (g *smallGraph) listWidth() int { return map[bool]int{false: 2, true: 3}[g.weighted] }

// network reads the graph from a file that leaves nothing to settle.
func (g *smallGraph) network(t *testing.T) *graph.Network {
	text := "# graphspace: " + graph.Space{Directed: g.directed, Multi: g.weighted}.String() + "\n"
	prefixes := [2]string{}
	if g.twoSides && slices.Contains(g.rows, g.columns[0]) {
		prefixes = [2]string{"L", "R"}
	}
	for side, names := range [][]string{g.rows, g.columns} {
		if g.twoSides {
			text += fmt.Sprintf("# side %d: %s%s\n", side, prefixes[side], strings.Join(names, " "+prefixes[side]))
		}
	}
	for _, row := range g.edges() {
		text += prefixes[0] + row[0] + " " + prefixes[1] + strings.Join(row[1:], " ") + "\n"
	}
	return mustRead(t, text, "")
}

// cells returns the matrix, with the cells that are not wanted written in another way.
func (g *smallGraph) cells(wanted func(i, j int) bool, other string) (rows [][]string) {
	for i, weights := range g.weights {
		var row []string
		for j, w := range weights {
			if wanted == nil || wanted(i, j) {
				row = append(row, strconv.Itoa(w))
			} else if other != "none" {
				row = append(row, other)
			}
		}
		rows = append(rows, row)
	}
	return rows
}

func (g *smallGraph) matrix() [][]string { return g.cells(nil, "") }

func (g *smallGraph) labelled(corner string, cells [][]string) [][]string {
	return under(slices.Concat([]string{corner}, g.columns), beside(g.rows, cells))
}

// withTotals has a last row and column of sums, under a name.
func (g *smallGraph) withTotals(name string) *smallGraph {
	wider := &smallGraph{rows: append(slices.Clip(g.rows), name), columns: append(slices.Clip(g.columns), name)}
	sums := make([]int, len(wider.columns))
	for _, row := range g.weights {
		sum := 0
		for j, w := range row {
			sum, sums[j] = sum+w, sums[j]+w
		}
		wider.weights, sums[len(row)] = append(wider.weights, append(slices.Clip(row), sum)), sums[len(row)]+sum
	}
	wider.weights = append(wider.weights, sums)
	return wider
}

func (g *smallGraph) neighbours(wanted func(i, j int) bool) (rows [][]string) {
	for i, weights := range g.weights {
		row := []string{g.rows[i]}
		for j, w := range weights {
			if w > 0 && (g.directed || wanted(i, j)) {
				row = append(row, g.columns[j])
			}
		}
		rows = append(rows, row)
	}
	return rows
}

func under(header []string, rows [][]string) [][]string {
	return slices.Concat([][]string{header}, rows)
}

func beside(labels []string, rows [][]string) (wider [][]string) {
	for i, row := range rows {
		wider = append(wider, slices.Concat(labels[i:i+1], row))
	}
	return wider
}

func counting(format string, first, n int) (names []string) {
	for i := range n {
		names = append(names, fmt.Sprintf(format, first+i))
	}
	return names
}

func (g *smallGraph) headed(names ...string) [][]string {
	return under(names[:g.listWidth()], g.edges())
}

func (g *smallGraph) numberedEdges(format string, first int) [][]string {
	return beside(counting(format, first, len(g.edges())), g.edges())
}

func below(i, j int) bool     { return j < i }
func above(i, j int) bool     { return j > i }
func notAbove(i, j int) bool  { return j <= i }
func notBelow(i, j int) bool  { return j >= i }
func anywhere(_, _ int) bool  { return true }
func offCentre(i, j int) bool { return i != j }

const anySeparator, marks = ", \t;", ",\t;"

var (
	numbers, words = kind{ids: "numbers"}, kind{ids: "words"}
	half, bareHalf = kind{undirected: true}, kind{undirected: true, ids: "numbers"}
	web, bareWeb   = kind{twoSides: true, ids: "words"}, kind{twoSides: true, ids: "numbers"}
)

var tableLayouts = []struct {
	name       string
	kind       kind
	separators string
	write      func(g *smallGraph) [][]string
}{
	{"list", kind{}, anySeparator, (*smallGraph).edges},
	{"list with a header", kind{}, anySeparator, func(g *smallGraph) [][]string { return g.headed("from", "to", "weight") }},
	{"list with other names", numbers, anySeparator, func(g *smallGraph) [][]string { return g.headed("O", "D", "Tons") }},
	{"list with twin names", kind{}, anySeparator, func(g *smallGraph) [][]string { return g.headed("zone1", "zone2", "all") }},
	{"list with numbered columns", words, anySeparator, func(g *smallGraph) [][]string { return g.headed("0", "1", "2") }},
	{"numbers with numbered columns", numbers, marks, func(g *smallGraph) [][]string { return g.headed("0", "1", "2") }},
	{"list with an index", kind{}, marks, func(g *smallGraph) [][]string {
		return under([]string{"", "0", "1", "2"}[:1+g.listWidth()], g.numberedEdges("%d", 0))
	}},
	{"list with an index alone", kind{}, anySeparator, func(g *smallGraph) [][]string { return g.numberedEdges("%d", 0) }},
	{"R's list", kind{}, anySeparator, func(g *smallGraph) [][]string {
		return under(counting(`"V%d"`, 1, g.listWidth()), g.numberedEdges(`"%d"`, 1))
	}},
	{"R's list with no quotes", kind{}, anySeparator, func(g *smallGraph) [][]string {
		return under([]string{"from", "to", "n"}[:g.listWidth()], g.numberedEdges("%d", 1))
	}},
	{"networkx's list", kind{}, anySeparator, func(g *smallGraph) [][]string {
		rows := g.edges()
		for i, row := range rows {
			rows[i] = []string{row[0], row[1], "{'kind': 'a', 'weight': " + append(row, "1")[2] + "}"}
		}
		return rows
	}},

	{"adjacency list", kind{unweighted: true}, anySeparator, func(g *smallGraph) [][]string { return g.neighbours(anywhere) }},
	{"networkx's adjacency list", kind{unweighted: true}, anySeparator, func(g *smallGraph) [][]string { return g.neighbours(above) }},

	{"matrix", numbers, anySeparator, (*smallGraph).matrix},
	{"matrix with a header", kind{}, anySeparator, func(g *smallGraph) [][]string { return under(g.columns, g.matrix()) }},
	{"matrix with labels", kind{}, anySeparator, func(g *smallGraph) [][]string { return beside(g.rows, g.matrix()) }},
	{"matrix with both", kind{}, marks, func(g *smallGraph) [][]string { return g.labelled("", g.matrix()) }},
	{"matrix with a corner", kind{}, anySeparator, func(g *smallGraph) [][]string { return g.labelled("origin", g.matrix()) }},
	{"matrix with no corner", kind{}, anySeparator, func(g *smallGraph) [][]string { return under(g.columns, beside(g.rows, g.matrix())) }},
	{"matrix with no diagonal", kind{}, anySeparator, func(g *smallGraph) [][]string { return g.labelled("id", g.cells(offCentre, "NA")) }},
	{"matrix with no zeros", kind{}, marks, func(g *smallGraph) [][]string {
		return g.labelled("", g.cells(func(i, j int) bool { return g.weights[i][j] > 0 }, ""))
	}},
	{"R's matrix", numbers, anySeparator, func(g *smallGraph) [][]string {
		return under(counting(`"V%d"`, 1, len(g.rows)), beside(g.rows, g.matrix()))
	}},
	{"matrix with totals", kind{}, marks, func(g *smallGraph) [][]string { g = g.withTotals("Total"); return g.labelled("", g.matrix()) }},
	{"matrix with other totals", kind{}, marks, func(g *smallGraph) [][]string { g = g.withTotals("Gesamt"); return g.labelled("", g.matrix()) }},
	{"matrix with a column of totals", kind{}, marks, func(g *smallGraph) [][]string {
		wider := g.withTotals("Sum")
		return wider.labelled("", wider.matrix()[:len(g.rows)])
	}},
	{"bare matrix with totals", numbers, anySeparator, func(g *smallGraph) [][]string { return g.withTotals("").matrix() }},

	{"lower triangle", half, marks, func(g *smallGraph) [][]string { return g.labelled("", g.cells(below, "")) }},
	{"upper triangle", half, marks, func(g *smallGraph) [][]string { return g.labelled("", g.cells(notBelow, "")) }},
	{"triangle and zeros", half, anySeparator, func(g *smallGraph) [][]string { return g.labelled("id", g.cells(above, "0")) }},
	{"triangle and NA", half, anySeparator, func(g *smallGraph) [][]string { return g.labelled("id", g.cells(below, "NA")) }},
	{"ragged lower triangle", half, anySeparator, func(g *smallGraph) [][]string { return g.labelled("id", g.cells(notAbove, "none")) }},
	{"ragged upper triangle", half, anySeparator, func(g *smallGraph) [][]string { return g.labelled("id", g.cells(above, "none")) }},
	{"triangle with labels", half, anySeparator, func(g *smallGraph) [][]string { return beside(g.rows, g.cells(below, "none")) }},
	{"triangle with a header", half, marks, func(g *smallGraph) [][]string { return under(g.columns, g.cells(below, "")) }},
	{"bare lower triangle", bareHalf, marks, func(g *smallGraph) [][]string { return g.cells(below, "") }},
	{"bare upper triangle", bareHalf, marks, func(g *smallGraph) [][]string { return g.cells(above, "") }},
	{"bare triangle and zeros", bareHalf, anySeparator, func(g *smallGraph) [][]string { return g.cells(below, "0") }},
	{"bare ragged triangle", bareHalf, anySeparator, func(g *smallGraph) [][]string { return g.cells(notAbove, "none") }},

	{"two-mode matrix", web, marks, func(g *smallGraph) [][]string { return g.labelled("", g.matrix()) }},
	{"two-mode matrix with a corner", web, anySeparator, func(g *smallGraph) [][]string { return g.labelled("plant", g.matrix()) }},
	{"two-mode matrix with no corner", web, anySeparator, func(g *smallGraph) [][]string { return under(g.columns, beside(g.rows, g.matrix())) }},
	{"two-mode matrix with totals", web, marks, func(g *smallGraph) [][]string { g = g.withTotals("All"); return g.labelled("", g.matrix()) }},
	{"numbered two-mode matrix", bareWeb, marks, func(g *smallGraph) [][]string { return g.labelled("", g.matrix()) }},
	{"bare two-mode matrix", bareWeb, anySeparator, (*smallGraph).matrix},
}

var columnNumbers = regexp.MustCompile(`^0.1(.2)?\n`)

var adviceLine = regexp.MustCompile(`\n  (.*) gives (\d+) nodes? and (\d+) edges? of total weight (\d+)`)

// followAdvice reads a file, with the options of the first advice if it is refused.
// Each advice must work, and give what it promises.
func followAdvice(t *testing.T, text string, opts string) (first *graph.Network, refusal error) {
	t.Helper()
	first, refusal = graphio.Read(strings.NewReader(text), "file", options(opts))
	if refusal == nil {
		return first, nil
	}
	for _, advice := range adviceLine.FindAllStringSubmatch(refusal.Error(), -1) {
		net := mustRead(t, text, opts+" "+advice[1])
		if got := fmt.Sprint(net.Nodes(), net.Graph.Pairs(), net.Graph.Edges()); got != strings.Join(advice[2:], " ") {
			t.Fatalf("%s gives %s, against this advice: %v", advice[1], got, refusal)
		}
		if first == nil {
			first = net
		}
	}
	return first, refusal
}

func TestEveryLayoutReadsBackOrIsAdvised(t *testing.T) {
	for i, layout := range tableLayouts {
		t.Run(layout.name, func(t *testing.T) {
			rng := rand.New(rand.NewPCG(16, uint64(i)))
			for range *layoutGraphs {
				g, separator := drawGraph(rng, layout.kind), layout.separators[rng.IntN(len(layout.separators)):][:1]
				rows := layout.write(g)
				text := lines(len(rows), func(i int) string { return strings.Join(rows[i], separator) })
				got, refusal := followAdvice(t, text, "")
				// An edge 0,1,2 is the header that pandas writes, and the header 0,1 of a tree is an edge to one
				// more leaf. No cell tells these apart, so the refusal or a note must name the other reading.
				if columnNumbers.MatchString(text) && (g.rows[0] == "0" || !g.weighted && len(g.edges()) < len(g.rows)) && strings.Contains(fmt.Sprint(refusal, got), "`margins` header") {
					continue
				}
				if want := sketch(g.network(t)); got == nil || sketch(got) != want {
					t.Fatalf("neither the file nor the first advice gives %s\nrefusal: %v\n%s", want, refusal, text)
				}
			}
		})
	}
}
