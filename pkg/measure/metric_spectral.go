package measure

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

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

// spectralEffort is how much work goes into a spectrum.
type spectralEffort struct {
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

func (s spectrum) gauge(scale Scale) gauge {
	effort := spectralEffort{exactNodes: gaugeExactNodes, extremes: sparse.Lanes, groups: 1, steps: 24, mostSteps: 24, seed: scale.Seed}
	g := gauge{size: scale.Nodes, point: func(dst []float64, a *sparse.Matrix) []float64 {
		e, _ := effort.find(context.Background(), s.of(a)) // only a context can make it fail
		return e.appendTo(dst, -1)
	}}
	if scale.Nodes > gaugeExactNodes {
		g.method = effort.describe(s.name)
	}
	return g
}

func (s spectrum) compare(ctx context.Context, both [2]*sparse.Matrix, c Comparison) (Gap, error) {
	stepCost := max(len(both[0].Targets), len(both[1].Targets)) + 12*both[0].Rows()
	effort := spectralEffort{
		exactNodes: 2000 * indicator(!c.estimate), extremes: 32, groups: probeGroups, seed: c.Seed, threads: (c.Threads + 1) / 2,
		steps: 48, mostSteps: min(100_000_000/stepCost, both[0].Rows()/4, 384),
	}
	both = [2]*sparse.Matrix{s.of(both[0]), s.of(both[1])}
	var spectra [2]eigenvalues
	if err := tryEach(c.Threads, 2, func(i int) (err error) {
		spectra[i], err = effort.find(ctx, both[i])
		return err
	}); err != nil {
		return Gap{}, err
	}
	if spectra[0].unknown+spectra[1].unknown == 0 {
		return Gap{Distance: math.Sqrt(sparse.SquaredDistance(spectra[0].known, spectra[1].known))}, nil
	}
	// The eigenvalues move no farther than the entries do (Hoffman and Wielandt).
	most := math.Sqrt(squaredLength(both[0].Plus(both[1].Map(negated)).Values))
	// A density does not show each eigenvalue's own jitter, which grows with the
	// change in the entries until it is about the gap to the next.
	jitter := 2 * min(most, max(spectra[0].width(), spectra[1].width())) / math.Sqrt(float64(both[0].Rows()))
	gap, err := effort.converge(ctx, &spectra, jitter, c.Threads)
	return Gap{Distance: min(gap.Distance, most), StandardError: min(gap.StandardError, most), Method: effort.describe(s.name)}, err
}

// converge doubles the steps, which resolves the spikes that cliques and leaves put in
// a density, until that matters little or the effort is spent.
func (f spectralEffort) converge(ctx context.Context, spectra *[2]eigenvalues, jitter float64, threads int) (Gap, error) {
	coarse := shifts(spectra[0].resolved(f.steps/2), spectra[1].resolved(f.steps/2), -1)
	for {
		var squares replicates
		var fine []float64
		for without := range squares {
			fine = shifts(spectra[0], spectra[1], without)
			squares[without] = squaredLength(fine)
		}
		gap, length := squares.root(2, ""), math.Sqrt(squares[probeGroups])
		gap.StandardError = math.Hypot(gap.StandardError, math.Hypot(gap.Distance, jitter)-gap.Distance)
		// What the last doubling changed, more steps might change again. Shifts that moved
		// count even if their length did not, which may be chance.
		unresolved := math.Abs(length-math.Sqrt(squaredLength(coarse))) + math.Sqrt(length*length+sparse.SquaredDistance(fine, coarse)) - length
		if f.lastSteps() || unresolved <= max(gap.StandardError/2, length/100) {
			gap.StandardError = math.Hypot(gap.StandardError, unresolved)
			return gap, nil
		}
		coarse, f.steps = fine, 2*f.steps
		if err := tryEach(threads, 2, func(i int) error {
			err := tryEach(f.threads, len(spectra[i].probed), func(group int) error {
				return spectra[i].probed[group].Extend(ctx, f.steps, f.lastSteps())
			})
			spectra[i] = spectra[i].resolved(f.steps)
			return err
		}); err != nil {
			return Gap{}, err
		}
	}
}

func (f spectralEffort) lastSteps() bool { return 2*f.steps > f.mostSteps }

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

func (f spectralEffort) describe(matrix string) string {
	return fmt.Sprintf("In large components, up to %d extreme %s eigenvalues are computed, and the rest are estimated from %d random probes.",
		f.extremes, matrix, f.groups*sparse.Lanes)
}

// smallComponent is a size at which exact eigenvalues cost less than probes do.
const smallComponent = 64

func (f spectralEffort) find(ctx context.Context, m *sparse.Matrix) (e eigenvalues, err error) {
	components := sparse.Members(m.Components())
	slices.SortStableFunc(components, func(a, b []uint32) int { return cmp.Compare(len(a), len(b)) })
	cube := func(n int) float64 { return float64(n) * float64(n) * float64(n) }
	budget := cube(f.exactNodes)
	var large []uint32
	for _, nodes := range components {
		if len(nodes) > smallComponent {
			budget -= cube(len(nodes))
		}
		switch {
		case len(nodes) == 1:
			e.known = append(e.known, m.At(int(nodes[0]), int(nodes[0])))
		case budget >= 0:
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
		err = f.estimate(ctx, &e, m.Sub(large, large), large)
	}
	if err != nil {
		return e, err
	}
	slices.Sort(e.known)
	return e.resolved(f.steps), nil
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
func (f spectralEffort) estimate(ctx context.Context, e *eigenvalues, m *sparse.Matrix, nodes []uint32) error {
	extremes, err := sparse.NewSubspace(m, m, probeStream(f.seed, wholeGraph), f.threads).Deflate(ctx, f.extremes)
	if err != nil {
		return err
	}
	e.known, e.unknown = append(e.known, extremes.Values...), len(nodes)-len(extremes.Values)
	e.probed = make([]*sparse.Quadrature, f.groups)
	return tryEach(f.threads, f.groups, func(group int) error {
		probes := sparse.NewBlock(len(nodes))
		for i, u := range nodes {
			probes[i] = sparse.Signs(probeStream(f.seed, int(u)).Uint64() >> (group * sparse.Lanes))
		}
		extremes.Remove(probes)
		e.probed[group] = m.Quadrature(probes)
		return e.probed[group].Extend(ctx, f.steps, f.lastSteps())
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
