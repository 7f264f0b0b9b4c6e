package mdl

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/graphspace/graphspace/internal/planted"
	"github.com/graphspace/graphspace/internal/random"
	"github.com/graphspace/graphspace/pkg/graph"
)

// amended returns the amended length of the blocks, less the description length of one block.
func amended(p Problem, blocks []uint32) (float64, *amendment) {
	s := newState(newNetwork(p, false))
	s.reserve(len(blocks))
	for u, r := range blocks {
		s.move(uint32(u), r)
	}
	a := newAmendment(s, p.Graph.Space)
	return a.recount(), a
}

// stated counts, for the plain model, the partitions, tables of counts and graphs that there could have been.
func stated(g *graph.Graph, blocks []uint32) float64 {
	n, count := int64(len(blocks)), int64(countOf(blocks))
	nats, sizes := random.LogChoose(n-1, count-1)-random.LogFactorial(count), make([]int64, count)
	for _, r := range blocks {
		sizes[r]++
		nats -= math.Log(float64(sizes[r]))
	}
	pairs := make(map[graph.Pair]float64) // under independent placement, an undirected loop is half a pair
	for u, r := range blocks {
		for v, s := range blocks {
			if u == v && g.Space.Loops && g.Space.Multi && !g.Space.Directed {
				pairs[graph.PairOf(r, s)] += 0.5
			} else if u == v && g.Space.Loops || u != v && (g.Space.Directed || r < s || r == s && u < v) {
				pairs[graph.PairOf(r, s)]++
			}
		}
	}
	cells, edges := map[bool]int64{}, map[bool]int64{}
	for e := range g.Contract(blocks, int(count)).All() {
		cells[e.From == e.To]++
		edges[e.From == e.To] += e.Weight
		if room := pairs[graph.PairOf(e.From, e.To)]; g.Space.Multi {
			nats += float64(e.Weight)*math.Log(room) - random.LogFactorial(e.Weight)
		} else {
			nats += random.LogChoose(int64(room), e.Weight)
		}
	}
	all, sparse := blockPairs(count, g.Space.Directed), 0.0
	for inside, occupied := range cells {
		room := map[bool]int64{true: count, false: all - count}[inside]
		sparse += math.Log(float64(min(room, edges[inside]))) + random.LogChoose(room, occupied) + random.LogChoose(edges[inside]-1, occupied-1)
	}
	return nats + min(sparse, random.LogChoose(all+g.Edges()-1, g.Edges()))
}

func TestAmendedLengthCountsTheGraphsOfTheSpace(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		space, seed := rapid.SampledFrom(graph.Spaces()).Draw(t, "space"), rapid.Uint64().Draw(t, "seed")
		g, _ := planted.Graph(space, []int{4, 4, 4}, planted.Means(3, 0.9, rapid.Float64Range(0, 1).Draw(t, "between")), seed)
		blocks := graph.Classes(rapid.SliceOfN(rapid.Uint32Max(5), 12, 12).Draw(t, "blocks"))
		one := make([]uint32, 12)
		got, _ := amended(Problem{Graph: g}, blocks)
		base, _ := amended(Problem{Graph: g}, one)
		if want := stated(g, blocks) - stated(g, one); math.Abs(got-base-want) > 1e-6 {
			t.Fatalf("got %g, want %g", got-base, want)
		}
	})
}

func TestAcceptWeighsTheChangeOfTheAmendment(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		space, seed := rapid.SampledFrom(graph.Spaces()).Draw(t, "space"), rapid.Uint64().Draw(t, "seed")
		g, blocks := planted.Graph(space, []int{1, 5, 6}, planted.Means(3, 0.9, 0.2), seed)
		p, u := Problem{Graph: g, DegreeCorrected: rapid.Bool().Draw(t, "corrected")}, rapid.Uint32Max(11).Draw(t, "node")
		from, moved := blocks[u], slices.Clone(blocks)
		moved[u] = (from + 1) % 3
		_, a := amended(p, blocks)
		_, b := amended(p, moved)
		a.planted = rapid.Bool().Draw(t, "planted")
		b.planted = a.planted
		change := b.recount() - b.length - (a.recount() - a.length)
		a.removeNode(u)
		if own := a.nodes[u].wedges(); a.accept(from, moved[u], own, change-1e-6) || !a.accept(from, moved[u], own, change+1e-6) ||
			a.edgeCounts.cells != b.edgeCounts.cells || a.edgeCounts.edges != b.edgeCounts.edges || a.edgeCounts.products != b.edgeCounts.products ||
			math.Abs(a.edgeCounts.logWays-b.edgeCounts.logWays) > 1e-9 {
			t.Fatalf("the change is not %g, or the census %v is not %v", change, a.edgeCounts, b.edgeCounts)
		}
	})
}
