package ergm

import (
	"math"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/stat/combin"
)

// term is one row of the table of terms. Definitions and names are statnet's.
type term struct {
	name      string
	arguments []string // in the order of their positions
	reach     reach
	// inDirected and inUndirected are empty if the term applies to such graphs,
	// and otherwise name the terms that do.
	inDirected, inUndirected string
	// define adds the term's statistics to the design, and their change statistics.
	define func(d *design, c *call)
}

// reach is how much of the graph a change statistic looks at.
type reach int

const (
	dyadic  reach = iota // the two nodes, and the tie that runs the other way
	degrees              // their degrees too
	triads               // their common neighbours too
)

// ends says which ends of a tie a term counts.
type ends int

const (
	tail ends = 1 << iota
	head
)

var (
	attr     = []string{"attr"}
	decaying = []string{"decay", "fixed"}
)

var terms = []term{
	{name: "edges", define: edges},
	{name: "mutual", inUndirected: "edges", define: mutual},
	{name: "triangle", reach: triads, define: triples(1, 0)},
	{name: "ttriple", reach: triads, inUndirected: "triangle", define: triples(1, -1)},
	{name: "ctriple", reach: triads, inUndirected: "triangle", define: triples(0, 1)},
	{name: "gwesp", arguments: decaying, reach: triads, define: gwesp},
	{name: "kstar", arguments: []string{"k"}, reach: degrees, inDirected: "istar or ostar", define: stars(tail | head)},
	{name: "istar", arguments: []string{"k"}, reach: degrees, inUndirected: "kstar", define: stars(head)},
	{name: "ostar", arguments: []string{"k"}, reach: degrees, inUndirected: "kstar", define: stars(tail)},
	{name: "gwdegree", arguments: decaying, reach: degrees, inDirected: "gwidegree or gwodegree", define: gwdegree(tail | head)},
	{name: "gwidegree", arguments: decaying, reach: degrees, inUndirected: "gwdegree", define: gwdegree(head)},
	{name: "gwodegree", arguments: decaying, reach: degrees, inUndirected: "gwdegree", define: gwdegree(tail)},
	{name: "degree", arguments: []string{"d"}, reach: degrees, inDirected: "idegree or odegree", define: degree(tail | head)},
	{name: "idegree", arguments: []string{"d"}, reach: degrees, inUndirected: "degree", define: degree(head)},
	{name: "odegree", arguments: []string{"d"}, reach: degrees, inUndirected: "degree", define: degree(tail)},
	{name: "isolates", reach: degrees, define: isolates},
	{name: "nodematch", arguments: []string{"attr", "diff"}, define: nodematch},
	{name: "nodefactor", arguments: attr, define: nodefactor(tail | head)},
	{name: "nodeifactor", arguments: attr, inUndirected: "nodefactor", define: nodefactor(head)},
	{name: "nodeofactor", arguments: attr, inUndirected: "nodefactor", define: nodefactor(tail)},
	{name: "nodecov", arguments: attr, define: nodecov(tail | head)},
	{name: "nodeicov", arguments: attr, inUndirected: "nodecov", define: nodecov(head)},
	{name: "nodeocov", arguments: attr, inUndirected: "nodecov", define: nodecov(tail)},
	{name: "absdiff", arguments: []string{"attr", "pow"}, define: absdiff},
}

func termNames() string {
	var names []string
	for _, t := range terms {
		names = append(names, t.name)
	}
	return strings.Join(names, ", ")
}

func edges(d *design, c *call) {
	k := d.statistic(statistic{name: "edges", rising: true})
	d.part(c, func(*site) entry { return entry{k, 1} })
}

func mutual(d *design, c *call) {
	k := d.statistic(statistic{name: "mutual", rising: true})
	d.part(c, func(s *site) entry { return entry{k, indicator(s.returned)} })
}

// triples counts the triangles of an undirected graph. In a directed one it counts so many times
// all the closed triples, which are transitive or cyclic, and so many times more the cyclic ones.
func triples(all, cyclic int32) func(*design, *call) {
	return func(d *design, c *call) {
		k := d.statistic(statistic{name: c.term.name, rising: true, explosive: true})
		d.part(c, func(s *site) entry {
			if !d.directed {
				return entry{k, float64(len(s.wedges))}
			}
			var closed int32
			for _, w := range s.wedges {
				closed += all*s.net.between(w.first)*s.net.between(w.second) + cyclic*s.net.arcs[w.first^1].held*s.net.arcs[w.second^1].held
			}
			return entry{k, float64(closed)}
		})
	}
}

// geometric reads a decay α. Its weight of a count k is 1 + r + … + r^(k−1), with
// r = 1 − exp(−α), so one more gains r^k.
func geometric(c *call) (label string, weight, gain *tabulated) {
	decay := c.number("decay", "", 0, 30)
	if !c.flag("fixed", "TRUE") {
		c.fail("the decay is not estimated here; use fixed=TRUE")
	}
	logRatio := math.Log1p(-math.Exp(-decay))
	weight = tabulate(func(k float64) float64 {
		if k == 0 {
			return 0
		}
		return -math.Expm1(k*logRatio) * math.Exp(decay)
	})
	return ".fixed." + formatNumber(decay), weight, tabulate(func(k float64) float64 { return math.Pow(-math.Expm1(-decay), k) })
}

// gwesp weighs each tie u→v by its shared partners: the w with u→w→v.
func gwesp(d *design, c *call) {
	label, weight, gain := geometric(c)
	if d.directed {
		label = ".OTP" + label
	}
	k := d.statistic(statistic{name: "gwesp" + label, rising: true})
	d.part(c, func(s *site) entry {
		arcs, partners, x := s.net.arcs, int32(0), 0.0
		for _, w := range s.wedges {
			first, second := &arcs[w.first], &arcs[w.second]
			partners += first.held * second.held
			if first.held*arcs[w.second^1].held != 0 {
				x += gain.at(first.partners - s.held)
			}
			if second.held*arcs[w.first^1].held != 0 {
				x += gain.at(second.partners - s.held)
			}
		}
		return entry{k, x + weight.at(partners)}
	})
}

// byDegree adds a statistic that sums over nodes, and gains so much when a degree rises by one.
func byDegree(d *design, c *call, at ends, stat statistic, gain *tabulated) {
	k := d.statistic(stat)
	d.part(c, func(s *site) entry {
		var x float64
		if at&tail != 0 {
			x += gain.at(s.net.out[s.u] - s.held)
		}
		if at&head != 0 {
			x += gain.at(s.net.in[s.v] - s.held)
		}
		return entry{k, x}
	})
}

func stars(at ends) func(*design, *call) {
	return func(d *design, c *call) {
		for _, k := range c.integers("k", 1, 10) {
			byDegree(d, c, at, statistic{name: c.term.name + strconv.Itoa(k), rising: true, explosive: k > 1}, tabulate(func(degree float64) float64 {
				if degree < float64(k-1) {
					return 0
				}
				return math.Round(combin.GeneralizedBinomial(degree, float64(k-1)))
			}))
		}
	}
}

func gwdegree(at ends) func(*design, *call) {
	return func(d *design, c *call) {
		label, _, gain := geometric(c)
		byDegree(d, c, at, statistic{name: strings.TrimSuffix(c.term.name, "ree") + label, rising: true}, gain)
	}
}

func degree(at ends) func(*design, *call) {
	return func(d *design, c *call) {
		for _, k := range c.integers("d", 0, maxNodes) {
			stat := statistic{name: c.term.name + strconv.Itoa(k), ofNodes: true, perNode: indicator(k == 0)}
			byDegree(d, c, at, stat, tabulate(func(degree float64) float64 {
				return indicator(degree+1 == float64(k)) - indicator(degree == float64(k))
			}))
		}
	}
}

func isolates(d *design, c *call) {
	k := d.statistic(statistic{name: "isolates", ofNodes: true, perNode: 1})
	d.part(c, func(s *site) entry {
		alone := func(u uint32) float64 { return indicator(!s.returned && len(s.net.links[u]) == int(s.held)) }
		return entry{k, -alone(s.u) - alone(s.v)}
	})
}

func nodematch(d *design, c *call) {
	name, levels, level := d.factor(c)
	first, stride := len(d.statistics), 0
	if c.flag("diff", "FALSE") {
		stride = 1
		for _, label := range levels {
			d.statistic(statistic{name: name + "." + label, rising: true})
		}
	} else {
		d.statistic(statistic{name: name, rising: true})
	}
	d.part(c, func(s *site) entry { return entry{first + stride*int(level[s.u]), indicator(level[s.u] == level[s.v])} })
}

// nodefactor counts the ends of ties at each level but the first.
func nodefactor(at ends) func(*design, *call) {
	return func(d *design, c *call) {
		name, levels, level := d.factor(c)
		if len(levels) < 2 {
			c.fail("all nodes have the same value, so there is nothing to estimate; leave the term out")
			return
		}
		first := len(d.statistics)
		for _, label := range levels[1:] {
			d.statistic(statistic{name: name + "." + label, rising: true})
		}
		of := func(u uint32) entry { return entry{first + max(int(level[u])-1, 0), indicator(level[u] > 0)} }
		if at&tail != 0 {
			d.part(c, func(s *site) entry { return of(s.u) })
		}
		if at&head != 0 {
			d.part(c, func(s *site) entry { return of(s.v) })
		}
	}
}

func nodecov(at ends) func(*design, *call) {
	return func(d *design, c *call) {
		name, x := d.covariate(c)
		k := d.statistic(statistic{name: c.term.name + "." + name})
		ofTail, ofHead := indicator(at&tail != 0), indicator(at&head != 0)
		d.part(c, func(s *site) entry { return entry{k, ofTail*x[s.u] + ofHead*x[s.v]} })
	}
}

func absdiff(d *design, c *call) {
	name, x := d.covariate(c)
	power, label := c.number("pow", "1", 0.1, 4), "absdiff"
	if power != 1 {
		label += formatNumber(power)
	}
	k := d.statistic(statistic{name: label + "." + name, rising: true})
	d.part(c, func(s *site) entry { return entry{k, math.Pow(math.Abs(x[s.u]-x[s.v]), power)} })
}
