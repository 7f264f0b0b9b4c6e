package measure

import (
	"math"
	"slices"

	"github.com/graphspace/graphspace/internal/bfs"
	"github.com/graphspace/graphspace/internal/random"
	"github.com/graphspace/graphspace/pkg/graph"
)

// View is one graph with the derived forms that statistics share. Each form is
// built when a statistic first asks for it, in memory that the next graph
// reuses. A View is not safe for concurrent use.
type View struct {
	graph      *graph.Graph
	blocks     []uint32
	blockCount int
	snapshots  int // that the graph stacks
	sides      []uint8
	sourceDraw random.Stream
	built      form

	degrees        []int64
	simpleDegrees  simpleDegrees
	matrix         bitMatrix
	rankedGraph    rankedGraph
	complementView *View // of the pairs that a nearly complete graph lacks
	rows           intersector[uint32]
	triangles      uint64

	blockDegrees  []blockDegree
	nodeTriangles []uint64
	triads        triadCensus
	components    components
	tarjan        tarjan
	arcs          graph.Adjacency
	bothWays      graph.Adjacency
	search        bfs.Search
	undirected    distances
	directed      distances
	sampled       distances
	subsets       random.Subsets
	rng           random.Stream
}

// form is a set of the things that a View keeps until the next Reset.
type form uint16

const (
	formDegrees form = 1 << iota
	formSimpleDegrees
	formMatrix
	formSymmetric
	formRanked
	formComplement
	formTriangles
	formNodeTriangles
	formTriads
	formComponents
	formBothWays
	formUndirectedDistances
	formDirectedDistances
)

// NewView returns a view of the graph with no nodes. The blocks, which
// modularity needs, are nil or give each node a number counted from 0.
func NewView(blocks []uint32) *View {
	v := &View{graph: new(graph.Graph), blocks: blocks, snapshots: 1}
	v.Seed(1, 0)
	if len(blocks) == 0 {
		v.blocks = nil
	} else {
		v.blockCount = int(slices.Max(blocks)) + 1
	}
	return v
}

// Stacking tells the view that its graphs stack so many snapshots, and returns it.
func (v *View) Stacking(snapshots int) *View {
	v.snapshots = snapshots
	return v
}

// Sided gives the view the sides of a bipartite network, or nil, and returns it.
func (v *View) Sided(sides []uint8) *View {
	v.sides = sides
	return v
}

// Seed chooses the sources of sampled-distance: each seed and draw gives other ones.
func (v *View) Seed(seed uint64, draw int) { v.sourceDraw = random.For(seed, random.Sources, draw) }

// Reset points the view at g, which must pass g.Check. The view never modifies
// g; after the caller does, it must call Reset again.
func (v *View) Reset(g *graph.Graph) { v.graph, v.built = g, 0 }

// Graph returns the view's graph, which must not be modified. Its rows are in no set order.
func (v *View) Graph() *graph.Graph { return v.graph }

// mustBuild reports whether f is out of date, and counts on the caller to
// build it if so.
func (v *View) mustBuild(f form) bool {
	stale := v.built&f == 0
	v.built |= f
	return stale
}

// ratio is a/b, or NaN if b is 0.
func ratio(a, b float64) float64 {
	if b == 0 {
		return math.NaN()
	}
	return a / b
}
