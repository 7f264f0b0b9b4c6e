package ergm

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/graphspace/graphspace/internal/ensemble"
	"github.com/graphspace/graphspace/pkg/graph"
)

// Limits on one model.
const (
	maxCoefficients = 200
	maxNodes        = 10_000_000
	maxCovariate    = 1e30
)

// design is a formula, applied to a set of nodes.
type design struct {
	formula    string
	nodes      int
	directed   bool
	sides      []uint8
	table      *graph.Network // holds the attributes
	attributes []graph.Attribute
	statistics []statistic
	reach      reach
	// The parts add up to the change in the statistics when a tie is added.
	// The exogenous ones look at the two nodes alone, and not at other ties.
	exogenous, dependent []part
	factors              [][]uint32
	covariates           [][]float64
}

type statistic struct {
	name      string
	rising    bool    // no tie lowers it
	explosive bool    // what a tie adds to it grows with the graph
	ofNodes   bool    // it counts nodes
	perNode   float64 // its value on a graph without ties, for each node
}

// entry is an amount of statistic k.
type entry struct {
	k int
	x float64
}

// linearPredictor returns the log-odds of a tie that makes these changes.
func linearPredictor(theta []float64, x []entry) (logOdds float64) {
	for _, e := range x {
		logOdds += theta[e.k] * e.x
	}
	return logOdds
}

// part is a change statistic: what a tie at the site adds to one statistic.
type part func(*site) entry

func newDesign(formula string, f ensemble.Frame, table *graph.Network) (*design, error) {
	switch {
	case f.Space.Multi:
		return nil, graph.Invalidf("an ERGM describes simple graphs, and this is %s; use `simple` to merge repeats and ignore weights%s",
			f.Space.Phrase(), map[bool]string{true: ", and `no-loops` to drop loops"}[f.Space.Loops])
	case f.Space.Loops:
		return nil, graph.Invalidf("an ERGM describes graphs without loops; use `no-loops` to drop them")
	case f.Nodes < 2 || f.Nodes > maxNodes:
		return nil, graph.Invalidf("an ERGM needs from 2 to %d nodes, not %d", maxNodes, f.Nodes)
	}
	calls, err := parse(formula)
	if err != nil {
		return nil, err
	}
	d := &design{formula: formula, nodes: f.Nodes, directed: f.Space.Directed, sides: f.Sides, table: table}
	for _, c := range calls {
		switch t := c.term; {
		case d.directed && t.inDirected != "":
			c.fail("%s is for undirected graphs, and this one is directed; use %s, or `undirected`", t.name, t.inDirected)
		case !d.directed && t.inUndirected != "":
			c.fail("%s is for directed graphs, and this one is undirected; use %s, or `directed`", t.name, t.inUndirected)
		case d.sides != nil && t.reach == triads:
			c.fail("a bipartite network has no triangles; leave the term out")
		default:
			d.reach = max(d.reach, t.reach)
			t.define(d, c)
		}
		if len(d.statistics) > maxCoefficients {
			c.fail("it brings the coefficients over the limit of %d; use fewer, or an attribute with fewer values", maxCoefficients)
		}
		if c.err != nil {
			return nil, c.err
		}
	}
	for k, s := range d.statistics {
		if d.index(s.name) != k {
			return nil, graph.Invalidf("the terms give %s twice; leave one out", s.name)
		}
	}
	return d, nil
}

func (d *design) statistic(s statistic) int {
	d.statistics = append(d.statistics, s)
	return len(d.statistics) - 1
}

func (d *design) part(c *call, p part) {
	if c.term.reach == dyadic && c.term.name != "mutual" {
		d.exogenous = append(d.exogenous, p)
	} else {
		d.dependent = append(d.dependent, p)
	}
}

// index returns the position of the named statistic, or −1.
func (d *design) index(name string) int {
	return slices.IndexFunc(d.statistics, func(s statistic) bool { return s.name == name })
}

func (d *design) names() (names []string) {
	for _, s := range d.statistics {
		names = append(names, s.name)
	}
	return names
}

// column returns the attribute that a term names, and notes that it is used.
func (d *design) column(c *call) graph.Attribute {
	column, err := d.table.Complete(c.word("attr", ""), "value")
	if err != nil {
		c.fail("%v", err)
	} else if !slices.ContainsFunc(d.attributes, func(a graph.Attribute) bool { return a.Name == column.Name }) {
		d.attributes = append(d.attributes, column)
	}
	return column
}

// factor reads an attribute as categories. As in R, their order is that of
// numbers if all are numbers, and otherwise that of a dictionary.
func (d *design) factor(c *call) (name string, levels []string, level []uint32) {
	column := d.column(c)
	levels = slices.Clip(slices.Compact(slices.Sorted(slices.Values(column.Values))))
	numbers := make(map[string]float64, len(levels))
	for _, label := range levels {
		x, err := strconv.ParseFloat(label, 64)
		numbers[label] = x
		if err != nil {
			clear(numbers)
			break
		}
	}
	slices.SortFunc(levels, func(a, b string) int {
		return cmp.Or(cmp.Compare(numbers[a], numbers[b]), cmp.Compare(strings.ToLower(a), strings.ToLower(b)), cmp.Compare(b, a))
	})
	level = graph.Classes(slices.Concat(levels, column.Values))[len(levels):]
	d.factors = append(d.factors, level)
	return c.term.name + "." + column.Name, levels, level
}

func (d *design) covariate(c *call) (name string, x []float64) {
	column := d.column(c)
	x, err := d.table.Numbers(column.Name, "value")
	if err != nil {
		c.fail("%v; nodefactor and nodematch take categories", err)
	} else if slices.ContainsFunc(x, func(x float64) bool { return math.Abs(x) > maxCovariate }) {
		c.fail("some values of %q are beyond ±%g; rescale them", column.Name, maxCovariate)
	}
	d.covariates = append(d.covariates, x)
	return column.Name, x
}

// joinable reports whether the space allows a tie between two nodes.
func (d *design) joinable(u, v uint32) bool {
	return u != v && (d.sides == nil || d.sides[u] != d.sides[v])
}

// pairs returns how many ties the space allows.
func (d *design) pairs() float64 {
	n, right := float64(d.nodes), 0.0
	dyads := n * (n - 1) / 2
	for _, side := range d.sides {
		right += float64(side)
		dyads = right * (n - right)
	}
	return dyads * (1 + indicator(d.directed))
}

func (d *design) space() graph.Space { return graph.Space{Directed: d.directed} }

// changes appends what a tie at the site adds to the statistics.
func changes(dst []entry, parts []part, s *site) []entry {
	for _, p := range parts {
		if e := p(s); e.x != 0 {
			dst = append(dst, e)
		}
	}
	return dst
}

// logOdds is the parts' share of the log-odds of a tie at the site.
func logOdds(theta []float64, parts []part, s *site) (sum float64) {
	for _, p := range parts {
		e := p(s)
		sum += theta[e.k] * e.x
	}
	return sum
}

// tabulated is a function of a count, with its first values at hand.
type tabulated struct {
	values [128]float64
	of     func(float64) float64
}

func tabulate(of func(float64) float64) *tabulated {
	t := &tabulated{of: of}
	for k := range t.values {
		t.values[k] = of(float64(k))
	}
	return t
}

func (t *tabulated) at(k int32) float64 {
	if uint32(k) < 128 {
		return t.values[k]
	}
	return t.of(float64(k))
}

func indicator(b bool) float64 {
	var x int
	if b {
		x = 1
	}
	return float64(x)
}

func formatNumber(x float64) string { return strconv.FormatFloat(x, 'g', 15, 64) }
