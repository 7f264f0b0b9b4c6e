package measure

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/graphspace/graphspace/pkg/internal/sparse"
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
	steps      int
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
	effort := spectralEffort{exactNodes: gaugeExactNodes, extremes: sparse.Lanes, groups: 1, steps: 24, seed: scale.Seed}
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
	effort := spectralEffort{exactNodes: 2000, extremes: 32, groups: probeGroups, seed: c.Seed, threads: (c.Threads + 1) / 2}
	// More steps resolve the spikes that cliques and leaves put in a density.
	stepCost := max(len(both[0].Targets), len(both[1].Targets)) + 12*both[0].Rows()
	if effort.steps = min(max(120_000_000/stepCost, 48), 320); c.estimate {
		effort.exactNodes, effort.steps = 0, 48
	}
	both = [2]*sparse.Matrix{s.of(both[0]), s.of(both[1])}
	var spectra [2]eigenvalues
	if err := tryEach(c.Threads, 2, func(i int) (err error) {
		spectra[i], err = effort.find(ctx, both[i])
		return err
	}); err != nil {
		return Gap{}, err
	}
	var squares replicates
	var a, b []float64
	for without := range squares {
		a, b = spectra[0].appendTo(a[:0], without), spectra[1].appendTo(b[:0], without)
		squares[without] = sparse.SquaredDistance(a, b)
	}
	if spectra[0].unknown+spectra[1].unknown == 0 {
		return Gap{Distance: math.Sqrt(squares[probeGroups])}, nil
	}
	gap := squares.root(2, effort.describe(s.name))
	// What the second half of the steps changed, more steps might change again.
	a, b = spectra[0].resolved(effort.steps/2).appendTo(a[:0], -1), spectra[1].resolved(effort.steps/2).appendTo(b[:0], -1)
	gap.StandardError = math.Hypot(gap.StandardError, math.Sqrt(squares[probeGroups])-math.Sqrt(sparse.SquaredDistance(a, b)))
	// The eigenvalues move no farther than the entries do (Hoffman and Wielandt).
	var most float64
	for _, change := range both[0].Plus(both[1].Map(negated)).Values {
		most += change * change
	}
	most = math.Sqrt(most)
	// A density does not show each eigenvalue's own jitter, which grows with the
	// change in the entries until it is about the gap to the next.
	jitter := 2 * min(most, max(spectra[0].width(), spectra[1].width())) / math.Sqrt(float64(len(a)))
	gap.Distance = min(gap.Distance, most)
	gap.StandardError = min(math.Hypot(gap.StandardError, math.Hypot(gap.Distance, jitter)-gap.Distance), most)
	return gap, nil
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
		case ctx.Err() != nil:
			return e, ctx.Err()
		case len(nodes) == 1:
			e.known = append(e.known, m.At(int(nodes[0]), int(nodes[0])))
		case budget >= 0:
			e.known = append(e.known, m.Sub(nodes, nodes).Eigenvalues()...)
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
	return tryEach(f.threads, f.groups, func(group int) (err error) {
		probes := sparse.NewBlock(len(nodes))
		for i, u := range nodes {
			probes[i] = sparse.Signs(probeStream(f.seed, int(u)).Uint64() >> (group * sparse.Lanes))
		}
		extremes.Remove(probes)
		e.probed[group], err = m.Quadrature(ctx, probes, f.steps)
		return err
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
