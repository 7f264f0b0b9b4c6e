package measure

import (
	"math/rand/v2"
	"testing"

	"pgregory.net/rapid"

	"github.com/graphspace/graphspace/pkg/graph"
)

func TestPersistenceMatchesItsDefinition(t *testing.T) {
	v := NewView(nil)
	rapid.Check(t, func(t *rapid.T) {
		n, snapshots := rapid.Uint32Range(1, 5).Draw(t, "nodes"), rapid.Uint32Range(1, 4).Draw(t, "snapshots")
		directed := rapid.Bool().Draw(t, "directed")
		held := map[[3]uint32]bool{}
		var edges []graph.Edge
		for _, x := range rapid.SliceOf(rapid.Uint32Range(0, n*n*snapshots-1)).Draw(t, "edges") {
			at, u, w := x/(n*n), x/n%n, x%n
			if !directed {
				u, w = min(u, w), max(u, w)
			}
			held[[3]uint32{at, u, w}] = true
			edges = append(edges, graph.Edge{From: at*n + u, To: at*n + w, Weight: 2})
		}
		var pairs, kept int64
		for e := range held {
			e[0]++
			if e[0] < snapshots {
				pairs++
				if held[e] {
					kept++
				}
			}
		}
		g := graphOfEdges(t, int(n*snapshots), graph.Space{Directed: directed, Multi: true, Loops: true}, edges)
		shuffleRows(g, rand.New(rand.NewPCG(1, 2)))
		v.Stacking(int(snapshots)).Reset(g)
		strongComponents(v) // which shares its memory
		checkStatistic(t, v, "persistence", quotient(whole(kept), whole(pairs)))
	})
}
