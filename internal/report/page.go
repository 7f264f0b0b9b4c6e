package report

import (
	"bytes"
	"fmt"
	"io"
	"strconv"
	"strings"
	"text/tabwriter"
	"unicode"

	"github.com/graphspace/graphspace/internal/option"
	"github.com/graphspace/graphspace/internal/shard"
	"github.com/graphspace/graphspace/pkg/gof"
	"github.com/graphspace/graphspace/pkg/model"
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

// fact is a labelled line, with its notes. Every result starts with some.
type fact struct {
	Label, Text string
	Notes       []string
}

func (p *page) facts(facts ...fact) {
	for _, f := range facts {
		p.line("%-7s %s", f.Label, f.Text)
		for _, note := range f.Notes {
			p.line("        %s", plain(note))
		}
	}
}

// withFlags spells the options in the library's sentences as flags.
func withFlags(sentences []string) (spelled []string) {
	for _, sentence := range sentences {
		spelled = append(spelled, option.Flags(sentence))
	}
	return spelled
}

func graphFact(label string, g gof.GraphSummary) fact {
	edges := count(g.Edges, "edge")
	if g.Space.Multi {
		edges += " on " + count(g.Pairs, "pair")
	}
	if g.Snapshots > 0 {
		edges += " in " + count(g.Snapshots, "snapshot")
	}
	kind := g.Space.String()
	if g.Bipartite {
		kind += ", bipartite"
	}
	return fact{label, fmt.Sprintf("%s, %s: %s", count(g.Nodes, "node"), edges, kind), withFlags(g.Notes)}
}

func modelFact(m gof.ModelSummary) fact {
	family, _ := model.Lookup(m.Name)
	text := plain(m.Name)
	if family.Summary != "" {
		text += " (" + option.Flags(family.Summary) + ")"
	}
	for _, parameter := range m.Parameters {
		if parameter.Name == "blocks" {
			text += ", with " + count(int(parameter.Value), "block")
		}
	}
	return fact{"Model", text, withFlags(m.Notes)}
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
	p.table(rows)
	if len(matrix) > 1 {
		p.table(matrix)
	}
}

func (p *page) warnings(warnings []gof.Warning) {
	for _, w := range warnings {
		p.line("\nWarning: %s", option.Flags(w.Text))
	}
}

func method(m shard.Method, references int) string {
	if m == shard.Exact {
		return "exact"
	}
	return "Monte-Carlo over " + count(references, "reference")
}

// plain keeps a user's text from steering the terminal or breaking a table.
func plain(text string) string {
	if strings.ContainsFunc(text, unicode.IsControl) {
		return strconv.Quote(text)
	}
	return text
}
