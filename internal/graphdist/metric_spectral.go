package graphdist

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/graphspace/graphspace/internal/parallel"
	"github.com/graphspace/graphspace/internal/sparse"
)

// spectrum is a matrix of a graph. The distance is that between its sorted eigenvalues.
type spectrum struct {
	name string
	of   func(adjacency *sparse.Matrix) *sparse.Matrix
}

var (
	adjacencySpectrum = spectrum{"adjacency", func(a *sparse.Matrix) *sparse.Matrix { return a }}
	laplacianSpectrum = spectrum{"Laplacian", func(a *sparse.Matrix) *sparse.Matrix {
		return sparse.Diagonal(a.RowSums()).Plus(a.Map(negated))
	}}
)

// spectralBudget is how much work goes into a spectrum.
type spectralBudget struct {
	exactNodes int // components are exact while they cost no more than one of this size
	extremes   int // the eigenvalues of largest magnitude that are sought one by one
	groups     int // of probes, for the density of the rest
	steps      int // of the probes, at first
	mostSteps  int
	seed       uint64
	threads    int
}

// eigenvalues is a spectrum, of which part may be known only by its density.
type eigenvalues struct {
	known   []float64
	unknown int
	density [][]sparse.Band // by group of probes
	probed  []*sparse.Quadrature
}

func (s spectrum) embedding(scale Scale) Embedding {
	budget := spectralBudget{exactNodes: exactEmbeddingNodes, extremes: sparse.Width, groups: 1, steps: 24, mostSteps: 24, seed: scale.Seed}
	embedded := Embedding{size: scale.Nodes, point: func(dst []float64, a *sparse.Matrix) []float64 {
		e, _ := budget.find(context.Background(), s.of(a)) // only a context can make it fail
		return e.appendTo(dst, -1)
	}}
	if scale.Nodes > exactEmbeddingNodes {
		embedded.method = budget.describe(s.name)
	}
	return embedded
}

func (s spectrum) compare(ctx context.Context, both [2]*sparse.Matrix, c Comparison) (Measurement, error) {
	stepCost := max(len(both[0].Targets), len(both[1].Targets)) + 12*both[0].Rows()
	budget := spectralBudget{
		exactNodes: 2000, extremes: 32, groups: probeGroups, seed: c.Seed, threads: (c.Threads + 1) / 2,
		steps: 48, mostSteps: min(100_000_000/stepCost, both[0].Rows()/4, 384),
	}
	if c.estimate {
		budget.exactNodes = 0
	}
	both = [2]*sparse.Matrix{s.of(both[0]), s.of(both[1])}
	var spectra [2]eigenvalues
	if err := parallel.Try(ctx, c.Threads, 2, func(ctx context.Context, _, i int) (err error) {
		spectra[i], err = budget.find(ctx, both[i])
		return err
	}); err != nil {
		return Measurement{}, err
	}
	if spectra[0].unknown+spectra[1].unknown == 0 {
		return Measurement{Distance: math.Sqrt(sparse.SquaredDistance(spectra[0].known, spectra[1].known))}, nil
	}
	// The eigenvalues move no farther than the entries do (Hoffman and Wielandt).
	most := math.Sqrt(squaredLength(both[0].Plus(both[1].Map(negated)).Values))
	// A density does not show each eigenvalue's own jitter, which grows with the
	// change in the entries until it is about the gap to the next.
	jitter := 2 * min(most, max(spectra[0].width(), spectra[1].width())) / math.Sqrt(float64(both[0].Rows()))
	measured, err := budget.converge(ctx, &spectra, jitter, c.Threads)
	return Measurement{Distance: min(measured.Distance, most), StandardError: min(measured.StandardError, most), Method: budget.describe(s.name)}, err
}

// converge doubles the steps, which resolves the spikes that cliques and leaves put in
// a density, until that matters little or the budget is spent.
func (b spectralBudget) converge(ctx context.Context, spectra *[2]eigenvalues, jitter float64, threads int) (Measurement, error) {
	coarse := shifts(spectra[0].resolved(b.steps/2), spectra[1].resolved(b.steps/2), -1)
	for {
		var squares replicates
		var fine []float64
		for without := range squares {
			fine = shifts(spectra[0], spectra[1], without)
			squares[without] = squaredLength(fine)
		}
		measured, length := squares.root(2, ""), math.Sqrt(squares[probeGroups])
		measured.StandardError = math.Hypot(measured.StandardError, math.Hypot(measured.Distance, jitter)-measured.Distance)
		// What the last doubling changed, more steps might change again. Shifts that moved
		// count even if their length did not, which may be chance.
		unresolved := math.Abs(length-math.Sqrt(squaredLength(coarse))) + math.Sqrt(length*length+sparse.SquaredDistance(fine, coarse)) - length
		if b.lastSteps() || unresolved <= max(measured.StandardError/2, length/100) {
			measured.StandardError = math.Hypot(measured.StandardError, unresolved)
			return measured, nil
		}
		coarse, b.steps = fine, 2*b.steps
		if err := parallel.Try(ctx, threads, 2, func(ctx context.Context, _, i int) error {
			err := parallel.Try(ctx, b.threads, len(spectra[i].probed), func(ctx context.Context, _, group int) error {
				return spectra[i].probed[group].Extend(ctx, b.steps, b.lastSteps())
			})
			spectra[i] = spectra[i].resolved(b.steps)
			return err
		}); err != nil {
			return Measurement{}, err
		}
	}
}

func (b spectralBudget) lastSteps() bool { return 2*b.steps > b.mostSteps }

// shifts returns how far each eigenvalue of a is from b's, leaving out one group of probes or none.
func shifts(a, b eigenvalues, without int) []float64 {
	return floats.SubTo(make([]float64, len(a.known)+a.unknown), a.appendTo(nil, without), b.appendTo(nil, without))
}

func squaredLength(x []float64) (sum float64) {
	for _, y := range x {
		sum += y * y
	}
	return sum
}

func negated(_, _ int, x float64) float64 { return -x }

// width is the range of the eigenvalues that are known only by their density.
func (e eigenvalues) width() float64 {
	if e.unknown == 0 {
		return 0
	}
	values := sparse.AppendQuantiles(nil, slices.Concat(e.density...), e.unknown)
	return values[e.unknown-1] - values[0]
}

func (b spectralBudget) describe(matrix string) string {
	return fmt.Sprintf("In large components, up to %d extreme %s eigenvalues are computed, and the rest are estimated from %d random probes.",
		b.extremes, matrix, b.groups*sparse.Width)
}

// smallComponent is a size at which exact eigenvalues cost less than probes do.
const smallComponent = 64

func (b spectralBudget) find(ctx context.Context, m *sparse.Matrix) (e eigenvalues, err error) {
	components := sparse.Members(m.Components())
	slices.SortStableFunc(components, func(x, y []uint32) int { return cmp.Compare(len(x), len(y)) })
	cube := func(n int) float64 { return float64(n) * float64(n) * float64(n) }
	left := cube(b.exactNodes)
	var large []uint32
	for _, nodes := range components {
		if len(nodes) > smallComponent {
			left -= cube(len(nodes))
		}
		switch {
		case len(nodes) == 1:
			e.known = append(e.known, m.At(int(nodes[0]), int(nodes[0])))
		case left >= 0:
			values, err := m.Sub(nodes, nodes).Eigenvalues(ctx)
			if err != nil {
				return e, err
			}
			e.known = append(e.known, values...)
		default:
			large = append(large, nodes...)
		}
	}
	if large != nil {
		slices.Sort(large)
		err = b.estimate(ctx, &e, m.Sub(large, large), large)
	}
	if err != nil {
		return e, err
	}
	slices.Sort(e.known)
	return e.resolved(b.steps), nil
}

// resolved returns the spectrum with the density that so many steps show.
func (e eigenvalues) resolved(steps int) eigenvalues {
	e.density = nil
	for _, q := range e.probed {
		e.density = append(e.density, q.Bands(steps))
	}
	return e
}

// estimate finds the extremes first, because probes would miscount lone eigenvalues.
func (b spectralBudget) estimate(ctx context.Context, e *eigenvalues, m *sparse.Matrix, nodes []uint32) error {
	extremes, err := sparse.NewSubspace(m, m, probeStream(b.seed, wholeGraph), b.threads).Deflate(ctx, b.extremes)
	if err != nil {
		return err
	}
	e.known, e.unknown = append(e.known, extremes.Values...), len(nodes)-len(extremes.Values)
	e.probed = make([]*sparse.Quadrature, b.groups)
	return parallel.Try(ctx, b.threads, b.groups, func(ctx context.Context, _, group int) error {
		probes := sparse.NewBlock(len(nodes))
		for i, u := range nodes {
			probes[i] = sparse.Signs(probeStream(b.seed, int(u)).Uint64() >> (group * sparse.Width))
		}
		extremes.Remove(probes)
		e.probed[group] = m.Quadrature(probes)
		return e.probed[group].Extend(ctx, b.steps, b.lastSteps())
	})
}

// appendTo appends the spectrum to an empty dst in ascending order, leaving out one group of probes or none.
func (e eigenvalues) appendTo(dst []float64, without int) []float64 {
	var bands []sparse.Band
	for group, own := range e.density {
		if group != without {
			bands = append(bands, own...)
		}
	}
	dst = append(sparse.AppendQuantiles(dst, bands, e.unknown), e.known...)
	slices.Sort(dst)
	return dst
}
