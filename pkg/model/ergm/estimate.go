package ergm

import (
	"cmp"
	"encoding/json"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/graphspace/graphspace/internal/ensemble"
	"github.com/graphspace/graphspace/pkg/graph"
)

// formula is the part of a model file that both families have.
type formula struct {
	Terms string `json:"terms"`
	// Names are those of the terms' statistics. They may be left out.
	Names      []string           `json:"names,omitempty"`
	Attributes map[string][]value `json:"attributes,omitempty"`
}

// value is a node's attribute. A file may give it as text, a number or a truth value.
type value string

func (v *value) UnmarshalJSON(data []byte) error {
	if strings.ContainsRune(`"n[{`, rune(data[0])) {
		return json.Unmarshal(data, (*string)(v))
	}
	*v = value(data)
	return nil
}

func newFormula(d *design) formula {
	f := formula{Terms: d.formula, Names: d.names()}
	for _, a := range d.attributes {
		if f.Attributes == nil {
			f.Attributes = make(map[string][]value)
		}
		for _, text := range a.Values {
			f.Attributes[a.Name] = append(f.Attributes[a.Name], value(text))
		}
	}
	return f
}

func (f *formula) design(frame ensemble.Frame) (*design, error) {
	table := new(graph.Network)
	for _, name := range slices.Sorted(maps.Keys(f.Attributes)) {
		column := graph.Attribute{Name: name}
		for _, v := range f.Attributes[name] {
			column.Values = append(column.Values, string(v))
		}
		if len(column.Values) != frame.Nodes {
			return nil, graph.Invalidf("the attribute %q has %d values for %d nodes; give one for each node", name, len(column.Values), frame.Nodes)
		}
		table.Attributes = append(table.Attributes, column)
	}
	if frame.Space.Multi || frame.Space.Loops {
		return nil, graph.Invalidf(`an ERGM describes simple graphs without loops; set "multi" and "loops" to false`)
	}
	d, err := newDesign(f.Terms, frame, table)
	if err == nil && f.Names != nil && !slices.Equal(f.Names, d.names()) {
		err = graph.Invalidf(`the terms give %s, which are not the "names"; mend those or leave them out`, strings.Join(d.names(), ", "))
	}
	return d, err
}

// names works them out if the file has none. It knows no frame, so it takes the
// graph for undirected unless a term needs direction.
func (f *formula) names() []string {
	frame := ensemble.Frame{Nodes: 2}
	for _, values := range f.Attributes {
		frame.Nodes = len(values)
	}
	for _, frame.Space.Directed = range []bool{false, true} {
		if f.Names != nil {
			break
		}
		if d, err := f.design(frame); err == nil {
			return d.names()
		}
	}
	return f.Names
}

// coefficients go with the statistics, in order.
type coefficients struct {
	Coefficients   []float64 `json:"coefficients"`
	StandardErrors []float64 `json:"standard_errors,omitempty"`
}

func (c *coefficients) check(d *design, what string) error {
	switch p := len(d.statistics); {
	case len(c.Coefficients) != p || c.StandardErrors != nil && len(c.StandardErrors) != p:
		return graph.Invalidf("%s needs %d coefficients, for %s, and as many standard errors or none", what, p, strings.Join(d.names(), ", "))
	case slices.ContainsFunc(c.Coefficients, unbounded):
		return graph.Invalidf("the coefficients of %s must lie within ±1e100", what)
	case slices.ContainsFunc(c.StandardErrors, func(x float64) bool { return !(x >= 0) }):
		return graph.Invalidf("the standard errors of %s cannot be negative", what)
	}
	return nil
}

func unbounded(x float64) bool { return !(math.Abs(x) <= 1e100) }

func (c *coefficients) parameters(prefix string, names []string) (list []ensemble.Parameter) {
	for k, name := range names {
		list = append(list, ensemble.Parameter{Name: prefix + name, Value: c.Coefficients[k]})
		if c.StandardErrors != nil {
			list[k].StandardError = c.StandardErrors[k]
		}
	}
	return list
}

// estimate is the parameters of an ERGM.
type estimate struct {
	formula
	coefficients
	Tuning *tuning `json:"tuning,omitempty"`
}

func (e *estimate) checksum(f ensemble.Frame) string { return checksum(&e.formula, f, e.Coefficients) }

func (e *estimate) Check(f ensemble.Frame) error {
	d, err := e.design(f)
	if err != nil {
		return err
	}
	return cmp.Or(e.check(d, "the model"), e.Tuning.of(e.checksum(f)).check(d, 1), newClasses(d).check())
}

// tune returns the fit's tuning if it still holds, and otherwise works one out.
func (e *estimate) tune(f ensemble.Frame, nodes *classes) (tuning, error) {
	if t := e.Tuning.of(e.checksum(f)); t != nil {
		return *t, nil
	}
	return pilot(nodes, e.Coefficients)
}

func (e *estimate) Build(f ensemble.Frame) (ensemble.Model, error) {
	d, err := e.design(f)
	if err != nil {
		return nil, err
	}
	nodes := newClasses(d)
	t, err := e.tune(f, nodes)
	if d.reach == dyadic {
		return newIndependent(nodes, e.Coefficients, t.Edges), err
	}
	return newMarkov(nodes, e.Coefficients, t), err
}

func (e *estimate) Parameters() []ensemble.Parameter { return e.parameters("", e.names()) }

func (e *estimate) Traits(f ensemble.Frame) ensemble.Traits {
	d, _ := e.design(f) // Check has seen it made
	t := ensemble.Traits{EdgesVary: true, Free: len(e.Coefficients), Matched: d.matched()}
	if d.reach == dyadic {
		tuning, _ := e.tune(f, newClasses(d)) // only a chain's can fail
		t.Edges = tuning.Edges
	}
	return t
}

// matched names the test's statistics that are functions of the model's own. A fit
// puts the network at the centre of those.
func (d *design) matched() (names []string) {
	for _, rule := range []struct{ terms, statistics string }{
		{"mutual", "reciprocity"},
		{"triangle", "triangles triad-300"},
		{"kstar2", "degree-variance"},
		{"kstar2 triangle", "transitivity triad-201"},
		{"edges kstar2 triangle", "triad-003 triad-102"},
	} {
		missing := slices.ContainsFunc(strings.Fields(rule.terms), func(name string) bool { return d.index(name) < 0 })
		// A directed graph's triangle term counts triples of arcs, which is another thing.
		if !missing && d.directed == (rule.terms == "mutual") {
			names = append(names, strings.Fields(rule.statistics)...)
		}
	}
	return names
}
