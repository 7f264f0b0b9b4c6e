package graph

import (
	"math"
	"slices"
)

// Distances is what a file's distance column gave, for pairs with edges and without.
type Distances struct {
	Pairs  []Pair // ascending and distinct, each in the direction in which it was listed
	Values []float64
}

// Between returns the distance from u to v, or failing that from v to u.
func (d *Distances) Between(u, v uint32) (distance float64, known bool) {
	for _, pair := range [2]Pair{PairOf(u, v), PairOf(v, u)} {
		if i, found := slices.BinarySearch(d.Pairs, pair); found {
			return d.Values[i], true
		}
	}
	return 0, false
}

// check reports whether these can be distances among so many nodes.
func (d *Distances) check(nodes int) error {
	if len(d.Pairs) != len(d.Values) {
		return Invalidf("there are %d distances for %d pairs", len(d.Values), len(d.Pairs))
	}
	for i, p := range d.Pairs {
		switch {
		case int(max(p.From(), p.To())) >= nodes:
			return Invalidf("a distance names node %d, but there are only %d nodes", max(p.From(), p.To()), nodes)
		case i > 0 && d.Pairs[i-1] >= p:
			return Invalidf("the distance from node %d to node %d is given twice or out of order", p.From(), p.To())
		case !(d.Values[i] >= 0) || math.IsInf(d.Values[i], 0):
			return Invalidf("the distance from node %d to node %d is %g; it must be finite, and 0 or more", p.From(), p.To(), d.Values[i])
		}
	}
	return nil
}
