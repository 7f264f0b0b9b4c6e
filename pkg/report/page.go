package report

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"text/tabwriter"
	"unicode"

	"github.com/graphspace/graphspace/pkg/gof"
	"github.com/graphspace/graphspace/pkg/model"
	"github.com/graphspace/graphspace/pkg/shard"
)

// page gathers a text result, so that only one write can fail.
type page struct{ bytes.Buffer }

func (p *page) line(format string, args ...any) { fmt.Fprintf(p, format+"\n", args...) }

func (p *page) flush(w io.Writer) error {
	_, err := p.WriteTo(w)
	return err
}

func (p *page) table(rows [][]string) {
	var aligned bytes.Buffer
	table := tabwriter.NewWriter(&aligned, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		fmt.Fprintln(table, strings.Join(row, "\t"))
	}
	_ = table.Flush() // writing to a buffer cannot fail
	p.line("")
	for line := range strings.Lines(aligned.String()) {
		p.line("%s", strings.TrimRight(line, " \n"))
	}
}

// graph says what was read. Every result starts with it.
func (p *page) graph(label string, g gof.GraphSummary) {
	edges := count(g.Edges, "edge")
	if g.Space.Multi {
		edges += " on " + count(int64(g.Pairs), "pair")
	}
	if g.Snapshots > 0 {
		edges += " in " + count(int64(g.Snapshots), "snapshot")
	}
	kind := g.Space.String()
	if g.Bipartite {
		kind += ", bipartite"
	}
	p.line("%-7s %s, %s: %s", label, count(int64(g.Nodes), "node"), edges, kind)
	p.notes(g.Notes)
}

func (p *page) notes(notes []string) {
	for _, note := range notes {
		p.line("        %s", plain(note))
	}
}

func (p *page) model(m gof.ModelSummary) {
	family, _ := model.Lookup(m.Name)
	blocks := ""
	for _, parameter := range m.Parameters {
		if parameter.Name == "blocks" {
			blocks = ", with " + count(int64(parameter.Value), "block")
		}
	}
	p.line("Model   %s (%s)%s", m.Name, family.Summary, blocks)
	p.notes(m.Notes)
}

// parameters lists a model's numbers with their standard errors, and any transitions as a matrix.
func (p *page) parameters(parameters []model.Parameter) {
	var rows [][]string
	matrix := [][]string{{"transitions"}}
	for _, parameter := range parameters {
		var from, to int
		if _, err := fmt.Sscanf(parameter.Name, "transition_%d_%d", &from, &to); err == nil {
			if from+1 == len(matrix) {
				matrix[0] = append(matrix[0], "to "+strconv.Itoa(from))
				matrix = append(matrix, []string{"from " + strconv.Itoa(from)})
			}
			last := &matrix[len(matrix)-1]
			*last = append(*last, strconv.FormatFloat(parameter.Value, 'f', 3, 64))
			continue
		}
		row := []string{plain(parameter.Name), number(parameter.Value, 6), ""}
		if parameter.StandardError > 0 {
			row[2] = "standard error " + number(parameter.StandardError, 3)
		}
		rows = append(rows, row)
	}
	if p.table(rows); len(matrix) > 1 {
		p.table(matrix)
	}
}

func (p *page) warnings(warnings []gof.Warning) {
	for _, w := range warnings {
		p.line("\nWarning: %s", w.Text)
	}
}

func method(m shard.Method, references int) string {
	if m == shard.Exact {
		return "exact"
	}
	return "Monte-Carlo over " + count(int64(references), "reference")
}

// plain keeps a user's text from steering the terminal or breaking a table.
func plain(text string) string {
	if strings.ContainsFunc(text, unicode.IsControl) {
		return strconv.Quote(text)
	}
	return text
}

func grouped(n int64) string {
	digits := strconv.FormatInt(n, 10)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

func count(n int64, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return grouped(n) + " " + noun
}

// number writes x with at least so many significant digits, and never rounds a
// whole part away.
func number(x float64, digits int) string {
	switch {
	case math.IsNaN(x):
		return "undefined"
	case x == 0:
		return "0"
	case math.Abs(x) < 1e15:
		digits = max(digits, magnitude(x)+1)
	}
	return strconv.FormatFloat(x, 'g', digits, 64)
}

func magnitude(x float64) int { return int(math.Floor(math.Log10(math.Abs(x)))) }

// digitsFor returns how many digits of x it takes to show differences of the given size.
func digitsFor(x, difference float64) int {
	if x == 0 || !(math.Abs(difference) > 0) || math.IsNaN(x) {
		return 4
	}
	return min(max(magnitude(x)-magnitude(difference)+2, 4), 16)
}
