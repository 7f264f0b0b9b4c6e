package graphdist

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/graphspace/graphspace/internal/parallel"
	"github.com/graphspace/graphspace/internal/sparse"
)

// affinityCircuit is I + ε²D − εA, with ε = 1/(1 + the largest degree). Its inverse
// holds the affinities of DeltaCon (Koutra, Vogelstein and Faloutsos 2013).
func affinityCircuit(a *sparse.Matrix) *sparse.Circuit {
	leaks, largest := a.RowSums(), 0.0
	for _, degree := range leaks {
		largest = max(largest, degree)
	}
	epsilon := 1 / (1 + largest)
	for u, degree := range leaks {
		leaks[u] = epsilon * (1 + largest - degree + epsilon*degree) // 1 + ε²d − εd, which would cancel
	}
	return &sparse.Circuit{Weights: a.OffDiagonal().Map(func(_, _ int, w float64) float64 { return epsilon * w }), Grounds: leaks}
}

// rootAffinities turns a packed inverse into the point whose distances are DeltaCon's.
func rootAffinities(packed []float64) []float64 {
	for u, first := 0, 0; first < len(packed); u, first = u+1, first+u+1 {
		for i := first; i < first+u; i++ {
			packed[i] = math.Sqrt(2 * packed[i]) // it stands for two entries
		}
		packed[first+u] = math.Sqrt(packed[first+u])
	}
	return packed
}

const deltaConGroups = 2 * sparse.Width

func deltaConEmbedding(s Scale) Embedding {
	if s.Nodes <= exactEmbeddingNodes {
		return Embedding{size: sparse.Packed(s.Nodes, 0), point: func(dst []float64, a *sparse.Matrix) []float64 {
			dst, _ = affinityCircuit(a).Inversion().Inverse(context.Background(), dst) // only a context can make it fail
			return rootAffinities(dst)
		}}
	}
	nodes := shuffledNodes(s.Nodes, s.Seed)
	return Embedding{
		size:   s.Nodes * deltaConGroups,
		method: fmt.Sprintf("DeltaCon uses each node's affinity to %d random groups of nodes, which gives less than the exact distance.", deltaConGroups),
		point: func(dst []float64, a *sparse.Matrix) []float64 {
			circuit, members := affinityCircuit(a), sparse.NewBlock(s.Nodes)
			for first := 0; first < deltaConGroups; first += sparse.Width {
				clear(members)
				for i, u := range nodes {
					if l := i%deltaConGroups - first; l >= 0 && l < sparse.Width {
						members[u][l] = 1
					}
				}
				affinities, _ := circuit.Solve(context.Background(), members, 1e-12) // a test is valid even if it stops short
				for u := range affinities {
					for _, affinity := range &affinities[u] {
						dst = append(dst, math.Sqrt(max(affinity, 0)))
					}
				}
			}
			return dst
		},
	}
}

func compareDeltaCon(ctx context.Context, both [2]*sparse.Matrix, c Comparison) (Measurement, error) {
	circuits := [2]*sparse.Circuit{affinityCircuit(both[0]), affinityCircuit(both[1])}
	exact, err := inverses(ctx, circuits, c)
	if err != nil {
		return Measurement{}, err
	}
	if exact[0] != nil {
		return Measurement{Distance: math.Sqrt(sparse.SquaredDistance(rootAffinities(exact[0]), rootAffinities(exact[1])))}, nil
	}
	return estimateDeltaCon(ctx, circuits, c)
}

// estimateDeltaCon draws columns of the affinities, each with about its share of the
// squared distance. Groups of nodes would hide changes within a group, and so give
// too little; a group of one hides none.
func estimateDeltaCon(ctx context.Context, circuits [2]*sparse.Circuit, c Comparison) (Measurement, error) {
	const draws = probeGroups * sparse.Width
	chances, err := columnChances(ctx, circuits)
	if err != nil {
		return Measurement{}, err
	}
	totals := slices.Clone(chances)
	for u := 1; u < len(totals); u++ {
		totals[u] += totals[u-1]
	}
	var sums [probeGroups]float64
	err = parallel.Try(ctx, c.Threads, probeGroups, func(ctx context.Context, _, group int) (err error) {
		var drawn [sparse.Width]int
		rng, units := probeStream(c.Seed, group), sparse.NewBlock(len(chances))
		for l := range drawn {
			drawn[l], _ = slices.BinarySearch(totals, rng.Float64()*totals[len(totals)-1])
			units[drawn[l]][l] = 1
		}
		var columns [2]sparse.Block
		for i, circuit := range circuits {
			// A root magnifies the error of an affinity near 0.
			if columns[i], err = circuit.Solve(ctx, units, 1e-22); err != nil {
				return err
			}
		}
		for v := range units {
			for l, u := range drawn {
				change := math.Sqrt(max(columns[0][v][l], 0)) - math.Sqrt(max(columns[1][v][l], 0))
				sums[group] += change * change / chances[u]
			}
		}
		return nil
	})
	var squares replicates
	for group, sum := range sums {
		for without := range probeGroups {
			if without != group {
				squares[without] += sum / (draws - sparse.Width)
			}
		}
		squares[probeGroups] += sum / draws
	}
	return squares.root(2, fmt.Sprintf("It is estimated from the exact affinities of %d random nodes, drawn mostly where the graphs differ.", draws)), err
}

// columnChances guesses each column's share of the squared distance: a node feels
// the change in another's wires as far as it has an affinity to that other.
func columnChances(ctx context.Context, circuits [2]*sparse.Circuit) ([]float64, error) {
	signedRoots := func(c *sparse.Circuit, sign float64) *sparse.Matrix {
		return c.Weights.Plus(sparse.Diagonal(c.Grounds)).Map(func(_, _ int, w float64) float64 { return sign * math.Sqrt(w) })
	}
	changes := signedRoots(circuits[0], 1).Plus(signedRoots(circuits[1], -1)).Map(func(_, _ int, x float64) float64 { return x * x }).RowSums()
	sources, chances := sparse.NewBlock(len(changes)), make([]float64, len(changes))
	for u, change := range changes {
		sources[u][0] = change
	}
	var total float64
	for _, circuit := range circuits {
		felt, err := circuit.Solve(ctx, sources, 1e-8)
		if err != nil {
			return nil, err
		}
		for u := range chances {
			chances[u] += max(felt[u][0], 0)
			total += max(felt[u][0], 0)
		}
	}
	// Some draws are uniform, so that a poor guess costs variance and never bias.
	uniform := 1.0
	for u, chance := range chances {
		if total > 0 {
			uniform, chances[u] = 0.05, 0.95*chance/total
		}
		chances[u] += uniform / float64(len(chances))
	}
	return chances, nil
}
