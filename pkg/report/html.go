package report

import (
	"embed"
	"fmt"
	"html/template"
	"io"
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"

	"gonum.org/v1/plot"

	"github.com/graphspace/graphspace/pkg/figure"
	"github.com/graphspace/graphspace/pkg/gof"
	"github.com/graphspace/graphspace/pkg/measure"
	"github.com/graphspace/graphspace/pkg/shard"
)

//go:embed page.html page.css
var templates embed.FS

// Parsed on first use, so that other commands do not pay for it.
var pageTemplate = sync.OnceValue(func() *template.Template {
	functions := template.FuncMap{"text": func(text string) string { return shortened(text, longestText) }, "prose": prose}
	return template.Must(template.New("page.html").Funcs(functions).ParseFS(templates, "page.html", "page.css"))
})

const (
	longestText     = 1500 // a note may quote an id of any length
	shownParameters = 14   // of a model that has many more
)

var flagName = regexp.MustCompile(`\B--[a-z][a-z-]{0,16}[a-z]\b`)

// prose escapes a sentence, and sets its flags apart so that no line breaks within one.
func prose(text string) template.HTML {
	escaped := template.HTMLEscapeString(shortened(text, longestText))
	return template.HTML(flagName.ReplaceAllString(escaped, `<code class="flag">$0</code>`))
}

// Detail is what a page shows of a test besides its result.
type Detail struct {
	Diagnosis *gof.Diagnosis
	Missing   string   // why there is no Diagnosis
	IDs       []string // nil if a node's id is its number
	Numbered  bool     // the ids are not known
	// Label, if not nil, returns a name to show beside an id, or "".
	Label func(id string) string
}

// Provenance is what it takes to get the same result again.
type Provenance struct {
	Subject string // what was tested, such as the graph's file
	Command string // as a shell takes it
	Rebuilt bool   // the command was made from a stored job, and its files are placeholders
	Version string
	Digests []Digest
}

// Digest is the SHA-256 of an input, in hexadecimal.
type Digest struct{ Name, Sum string }

// The types below are what the template shows.
type (
	document struct {
		Provenance
		Seed     uint64
		Headline string
		Overview *overview // nil unless models are compared
		Accounts []account
	}
	overview struct {
		Conclusion string
		Facts      []fact
		Table      [][]string
		Legend     []string
		Skipped    []gof.Skipped
		Pictures   []picture
	}
	// account is the story of one test.
	account struct {
		Headline, Class, Verdict string
		Differences, Shared      []string
		Warnings                 []gof.Warning
		Facts, Parameters, More  []fact // More has the parameters that are folded away
		Sections                 []section
	}
	fact struct {
		Label, Text string
		Notes       []string
	}
	section struct {
		Title    string
		Text     []string
		Key      []swatch
		Pictures []picture
		Tables   []pairTable
	}
	swatch  struct{ Class, Colour, Text string }
	picture struct {
		SVG           template.HTML
		Flag, Caption string
		Numbers       []fact
		Wide          bool
	}
)

// TestPage writes a test as one HTML page, which needs no network and no script.
func TestPage(w io.Writer, r *gof.Result, detail Detail, from Provenance) error {
	a := newAccount(r.Model.Name, r, detail)
	return pageTemplate().Execute(w, document{Provenance: from, Seed: r.Seed, Headline: a.Headline, Accounts: []account{a}})
}

// ComparisonPage writes a comparison, and then each test as TestPage does. There
// is a detail for each entry.
func ComparisonPage(w io.Writer, c *gof.Comparison, details []Detail, from Provenance) error {
	o := &overview{Conclusion: conclusion(c), Table: comparisonTable(c), Legend: comparisonLegend(c)}
	for _, s := range c.Skipped {
		if last := len(o.Skipped) - 1; last >= 0 && o.Skipped[last].Reason == s.Reason {
			o.Skipped[last].Name += ", " + s.Name
		} else {
			o.Skipped = append(o.Skipped, s)
		}
	}
	o.Facts = opening(func(w io.Writer) error { return Comparison(w, c) })
	f := ComparisonFigure(c)
	for _, panel := range f.Panels {
		o.Pictures = append(o.Pictures, drawn(f, panel, panel.Title.Text+": the graph's distance from each model's samples"))
	}
	d := document{Provenance: from, Seed: c.Entries[0].Result.Seed, Headline: "Which model explains the graph?", Overview: o}
	for i, e := range c.Entries {
		a := newAccount(e.Name, e.Result, details[i])
		if a.Facts = a.Facts[1:]; e.Memorises && e.Result.Verdict != gof.Rejected {
			a.Headline, a.Class = a.Headline+", but it memorises the graph", "open"
		}
		d.Accounts = append(d.Accounts, a)
	}
	return pageTemplate().Execute(w, d)
}

// drawn returns one panel, in a figure of the given size.
func drawn(size figure.Figure, panel *plot.Plot, description string) picture {
	size.Panels = []*plot.Plot{panel}
	return picture{SVG: template.HTML(size.Inline(description))} // Inline escapes all text
}

// The page takes its sentences from the text result, so that the two cannot disagree.

func sentences(write func(*page)) (lines []string) {
	var p page
	write(&p)
	for line := range strings.Lines(p.String()) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, strings.ReplaceAll(strings.TrimPrefix(line, "- "), " = ", "\u00a0=\u00a0"))
		}
	}
	return lines
}

// opening returns the labelled lines with which a text result starts, and their notes.
func opening(write func(io.Writer) error) (facts []fact) {
	var text strings.Builder
	_ = write(&text) // writing to memory cannot fail
	head, _, _ := strings.Cut(text.String(), "\n\n")
	for line := range strings.Lines(head) {
		label, rest, _ := strings.Cut(line, " ")
		if rest = strings.TrimSpace(rest); label != "" || facts == nil {
			facts = append(facts, fact{Label: label, Text: rest})
		} else {
			facts[len(facts)-1].Notes = append(facts[len(facts)-1].Notes, rest)
		}
	}
	return facts
}

func newAccount(name string, r *gof.Result, detail Detail) account {
	verdict := sentences(func(p *page) { p.verdict(r) })
	a := account{
		Headline: headline(name, r), Verdict: verdict[0], Differences: verdict[1:], Warnings: r.Warnings,
		Class:  map[gof.Verdict]string{gof.Rejected: "rejected", gof.NotRejected: "stands", gof.Uninformative: "open"}[r.Verdict],
		Shared: sentences(func(p *page) { p.shared(r) }), Facts: opening(func(w io.Writer) error { return Test(w, r) }),
		Sections: append([]section{nullSection(r)}, detail.sections(r)...),
	}
	for _, p := range r.Model.Parameters {
		text := number(p.Value, 6)
		if p.StandardError > 0 {
			text += " (s.e. " + number(p.StandardError, 3) + ")"
		}
		a.Parameters = append(a.Parameters, fact{Label: p.Name, Text: text})
	}
	if len(a.Parameters) > 2*shownParameters {
		a.Parameters, a.More = a.Parameters[:shownParameters], a.Parameters[shownParameters:]
	}
	return a
}

func nullSection(r *gof.Result) section {
	s := section{Title: "The graph among the samples"}
	var absent []string
	for _, statistic := range r.Statistics {
		switch {
		case varies(statistic):
			s.Pictures = append(s.Pictures, nullPicture(statistic, r))
		case math.IsNaN(statistic.Observed):
			absent = append(absent, fmt.Sprintf("%s (%s)", title(statistic.Name), whyLeftOut(statistic)))
		default:
			absent = append(absent, fmt.Sprintf("%s (%s on every graph)", title(statistic.Name), number(statistic.Observed, 6)))
		}
	}
	if s.Pictures != nil {
		s.Key = []swatch{{Class: "graph", Text: "the graph"}, {Class: "bars", Text: count(int64(r.Samples), "sample") + " of the model"}}
		s.Text = []string{"The adjusted p allows for the other statistics, and the smallest is the test's."}
		if slices.ContainsFunc(r.Statistics, func(s gof.Statistic) bool { return varies(s) && figure.Broken(s.Values, s.Observed) }) {
			s.Text[0] += " Two slashes mark where an axis is cut short."
		}
		if r.Refit {
			s.Text[0] += " Each sample's value is moved to allow for its own fit."
		}
	}
	if absent != nil {
		s.Text = append(s.Text, "Left out of the verdict: "+strings.Join(absent, ", ")+".")
	}
	return s
}

func nullPicture(s gof.Statistic, r *gof.Result) picture {
	digits := digitsFor(s.Observed, s.NullSD)
	observed, null := number(s.Observed, digits), number(s.NullMean, digits)+" ± "+number(s.NullSD, 2)
	p := drawn(figure.Figure{Height: 150}, nullPanel(s), fmt.Sprintf("%s: %s in the graph, and %s in the samples", s.Name, observed, null))
	p.Caption, p.Numbers = meaning(s.Name), []fact{{Label: "graph", Text: observed}, {Label: "samples", Text: null}, {Label: "z", Text: number(s.Z, 3)}}
	if s.LeftOut != "" {
		p.Caption += " Left out of the verdict: " + s.LeftOut + "."
		return p
	}
	p.Numbers = append(p.Numbers, fact{Label: "p alone", Text: number(s.PValue, 3)}, fact{Label: "p adjusted", Text: number(s.AdjustedPValue, 3)})
	if s.AdjustedPValue <= r.Alpha {
		p.Flag = "Rejects the model."
	} else if r.Tail == gof.Far && shard.IsDistance(s.Name) && s.Theta > 0 {
		p.Caption += " A low value does not count, since the fit pulls the model towards the graph."
	}
	return p
}

func meaning(statistic string) string {
	if row, ok := measure.Lookup(statistic); ok {
		return strings.ToUpper(row.Summary[:1]) + row.Summary[1:] + "."
	} else if metric, ok := measure.LookupMetric(statistic); ok {
		return "Mean " + metric.Noun + " to the model's graphs."
	} else if statistic == shard.EDEV {
		return "Mean edit distance to the model's graphs."
	}
	return ""
}
