package report

import (
	"embed"
	"html/template"
	"io"
	"regexp"
	"strings"
	"sync"

	"gonum.org/v1/plot"

	"github.com/graphspace/graphspace/internal/figure"
	"github.com/graphspace/graphspace/internal/option"
	"github.com/graphspace/graphspace/pkg/gof"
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
		Articles []article
	}
	overview struct {
		Conclusion string
		Facts      []fact
		Table      [][]string
		Legend     []string
		Skipped    []gof.Skipped
		Pictures   []picture
	}
	// article is the part of a page about one test.
	article struct {
		Headline, Class, Verdict string
		Differences, Shared      []string
		Warnings                 []string
		Facts, Parameters, More  []fact // More has the parameters that are folded away
		Sections                 []section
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
	a := newArticle(r.Model.Name, r, detail)
	return pageTemplate().Execute(w, document{Provenance: from, Seed: r.Seed, Headline: a.Headline, Articles: []article{a}})
}

// ComparisonPage writes a comparison, and then each test as TestPage does. There
// is a detail for each entry.
func ComparisonPage(w io.Writer, c *gof.Comparison, details []Detail, from Provenance) error {
	o := &overview{Conclusion: conclusion(c), Facts: comparisonFacts(c), Table: comparisonTable(c), Legend: comparisonLegend(c)}
	for _, s := range c.Skipped {
		s.Reason = option.Flags(s.Reason)
		if last := len(o.Skipped) - 1; last >= 0 && o.Skipped[last].Reason == s.Reason {
			o.Skipped[last].Name += ", " + s.Name
		} else {
			o.Skipped = append(o.Skipped, s)
		}
	}
	f := ComparisonFigure(c)
	for _, panel := range f.Panels {
		o.Pictures = append(o.Pictures, pictureOf(f, panel, panel.Title.Text+": the graph's distance from each model's samples"))
	}
	d := document{Provenance: from, Seed: c.Entries[0].Result.Seed, Headline: "Which model explains the graph?", Overview: o}
	for i, e := range c.Entries {
		a := newArticle(e.Label(), e.Result, details[i])
		a.Facts = a.Facts[1:]
		if memorises(e) {
			a.Headline, a.Class = a.Headline+", but it memorises the graph", "open"
		}
		d.Articles = append(d.Articles, a)
	}
	return pageTemplate().Execute(w, d)
}

// pictureOf returns one panel, in a figure of the given size.
func pictureOf(size figure.Figure, panel *plot.Plot, description string) picture {
	size.Panels = []*plot.Plot{panel}
	return picture{SVG: template.HTML(size.Inline(description))} // Inline escapes all text
}

// unbroken keeps each "z = 3" of some sentences on one line.
func unbroken(sentences ...string) []string {
	for i, sentence := range sentences {
		sentences[i] = strings.ReplaceAll(sentence, " = ", "\u00a0=\u00a0")
	}
	return sentences
}

// newArticle takes its sentences from the text result, so that the two cannot disagree.
func newArticle(name string, r *gof.Result, detail Detail) article {
	a := article{
		Headline: headline(name, r), Verdict: unbroken(verdict(r))[0], Differences: unbroken(differences(r)...),
		Class:  map[gof.Verdict]string{gof.Rejected: "rejected", gof.NotRejected: "stands", gof.Uninformative: "open"}[r.Verdict],
		Shared: shared(r), Facts: testFacts(r), Sections: append([]section{nullSection(r)}, detail.sections(r)...),
	}
	for _, w := range r.Warnings {
		a.Warnings = append(a.Warnings, option.Flags(w.Text))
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
