package measure

import (
	"cmp"
	"slices"

	"github.com/graphspace/graphspace/internal/bfs"
)

// Ranked is a node with its centrality.
type Ranked struct {
	Node  uint32
	Value float64
}

// TopDegree returns up to k nodes by falling degree, and ties by node number.
// Parallel edges count, and loops count twice.
func (v *View) TopDegree(k int) []Ranked {
	return highestRanked(k, v.fullDegrees(), func(d int64) float64 { return float64(d) })
}

// TopCloseness returns up to k nodes by falling closeness, and ties by node
// number. Closeness ignores direction and is taken within each component, so the
// nodes of a small component rank high. Above ExactDistanceNodes it is an estimate.
func (v *View) TopCloseness(k int) []Ranked {
	return highestRanked(k, v.undirectedDistances(), closeness)
}

// highestRanked holds at most 2k nodes at a time.
func highestRanked[T int64 | bfs.Reach](k int, nodes []T, value func(T) float64) []Ranked {
	k = min(k, len(nodes))
	if k <= 0 {
		return nil
	}
	best := make([]Ranked, 0, 2*k)
	floor := -1.0
	trim := func() {
		slices.SortFunc(best, func(a, b Ranked) int {
			return cmp.Or(cmp.Compare(b.Value, a.Value), cmp.Compare(a.Node, b.Node))
		})
		best, floor = best[:k], best[k-1].Value
	}
	for u, node := range nodes {
		if x := value(node); x > floor {
			best = append(best, Ranked{uint32(u), x})
			if len(best) == 2*k {
				trim()
			}
		}
	}
	trim()
	return best
}
