package measure

import "github.com/graphspace/graphspace/internal/array"

// triadClass is one of the 16 directed graphs on three nodes. Its name counts
// the mutual, one-way and empty pairs, with a letter where that is not enough.
type triadClass struct {
	name, shape string
	// dyads draws one member: the dyads from a to b, from b to c and from c to a.
	// Empty pairs come last.
	dyads triad
}

type triad [3]dyad

var triadClasses = [...]triadClass{
	{"003", "a, b, c", triad{}},
	{"012", "a→b, c", triad{dyadOut, 0, 0}},
	{"102", "a↔b, c", triad{dyadMutual, 0, 0}},
	{"021D", "a←b→c", triad{dyadIn, dyadOut, 0}},
	{"021U", "a→b←c", triad{dyadOut, dyadIn, 0}},
	{"021C", "a→b→c", triad{dyadOut, dyadOut, 0}},
	{"111D", "a↔b←c", triad{dyadMutual, dyadIn, 0}},
	{"111U", "a↔b→c", triad{dyadMutual, dyadOut, 0}},
	{"030T", "a→b←c←a", triad{dyadOut, dyadIn, dyadIn}},
	{"030C", "a→b→c→a", triad{dyadOut, dyadOut, dyadOut}},
	{"201", "a↔b↔c", triad{dyadMutual, dyadMutual, 0}},
	{"120D", "a←b→c↔a", triad{dyadIn, dyadOut, dyadMutual}},
	{"120U", "a→b←c↔a", triad{dyadOut, dyadIn, dyadMutual}},
	{"120C", "a→b→c↔a", triad{dyadOut, dyadOut, dyadMutual}},
	{"210", "a→b↔c↔a", triad{dyadOut, dyadMutual, dyadMutual}},
	{"300", "a↔b↔c↔a", triad{dyadMutual, dyadMutual, dyadMutual}},
}

// triadClassOf gives the position in triadClasses of every labelled triad.
var triadClassOf = func() (classes [4][4][4]uint8) {
	for i, class := range triadClasses {
		a, b, c := class.dyads[0], class.dyads[1], class.dyads[2]
		for range 3 {
			classes[a][b][c] = uint8(i)
			classes[c.reversed()][b.reversed()][a.reversed()] = uint8(i)
			a, b, c = b, c, a
		}
	}
	return classes
}()

func triadStatistics() []Statistic {
	rows := make([]Statistic, len(triadClasses))
	for i, class := range triadClasses {
		what := class.name + " triads (" + class.shape + ")"
		rows[i] = Statistic{
			Name: triadPrefix + class.name, Summary: "number of triads of the form " + class.shape,
			More: "more " + what, Less: "fewer " + what, NeedsDirection: true,
			Of: func(v *View) float64 { return v.triadCounts()[i] },
		}
	}
	return rows
}

// triadCensus lists only the triangles, and gets the other classes from the
// degrees, so that a hub costs no more than its edges.
type triadCensus struct {
	counts [len(triadClasses)]uint64 // all but the empty triads, which can pass 64 bits
	values [len(triadClasses)]float64
	ends   [][4]uint32 // each node's neighbours, by the dyad with them
}

func (v *View) triadCounts() *[len(triadClasses)]float64 {
	c := &v.triads
	if !v.mustBuild(formTriads) {
		return &c.values
	}
	// A directed graph can join every pair with only half of the arcs.
	if v.nearlyComplete() && (!v.graph.Space.Directed || v.simple().pairs > choose2(uint32(v.graph.Nodes()))) {
		v.triadsByComplement(&c.values)
		return &c.values
	}
	s := v.ranked()
	var implied dyad // an undirected edge is a mutual dyad
	if !v.graph.Space.Directed {
		implied = dyadMutual
	}
	clear(c.counts[:])
	s.eachTriangle(func(_ int, middle link, bottoms []link) {
		classes := &triadClassOf[middle.dyad()|implied]
		for _, l := range bottoms {
			c.counts[classes[l.dyad()|implied][s.marks[l.node()].reversed()|implied]]++
		}
	})
	c.countEnds(s, implied)
	c.addSupersets()
	c.removeSupersets()

	empty := choose3(len(s.starts))
	for i, count := range c.counts {
		c.values[i] = float64(count)
		empty = empty.minus(wide(count))
	}
	c.values[0] = empty.float()
	return &c.values
}

func (c *triadCensus) countEnds(s *rankedGraph, implied dyad) {
	c.ends = array.Zeroed(c.ends, len(s.starts))
	for u := range c.ends {
		for _, l := range s.lower(u) {
			w := l.dyad() | implied
			c.ends[u][w]++
			c.ends[l.node()][w.reversed()]++
		}
	}
}

// addSupersets counts each path of two joined pairs, and each joined pair with
// a third node, as if the triad's other pairs were empty.
func (c *triadCensus) addSupersets() {
	thirds := uint64(max(len(c.ends)-2, 0))
	var oneWay, mutualEnds uint64
	for _, ends := range c.ends {
		oneWay += uint64(ends[dyadOut])
		mutualEnds += uint64(ends[dyadMutual])
		for a := dyadIn; a <= dyadMutual; a++ {
			classes := &triadClassOf[a.reversed()]
			c.counts[classes[a][0]] += choose2(ends[a])
			for b := a + 1; b <= dyadMutual; b++ {
				c.counts[classes[b][0]] += uint64(ends[a]) * uint64(ends[b])
			}
		}
	}
	c.counts[triadClassOf[dyadOut][0][0]] = oneWay * thirds
	c.counts[triadClassOf[dyadMutual][0][0]] = mutualEnds / 2 * thirds
}

// removeSupersets takes back what addSupersets counted within fuller triads.
func (c *triadCensus) removeSupersets() {
	for i, class := range triadClasses {
		if t := class.dyads; t[2] != 0 {
			for pair, w := range t {
				c.counts[triadClassOf[w][t[(pair+1)%3]][0]] -= c.counts[i]
			}
		}
	}
	// Only now are the counts of the paths right.
	for i, class := range triadClasses {
		for _, w := range class.dyads {
			if class.dyads[1] != 0 && w != 0 {
				c.counts[triadClassOf[w][0][0]] -= c.counts[i]
			}
		}
	}
}
