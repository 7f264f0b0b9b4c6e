package sparse

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/lapack/gonum"
)

// Band is a mass of eigenvalues, spread evenly over an interval that may be a point.
type Band struct{ Low, High, Mass float64 }

// Quadrature holds the Lanczos recurrences of a block of probes.
type Quadrature struct {
	m                        *Matrix
	x, previous              Block
	steps                    int
	masses, squares, largest [Width]float64
	diagonals, offDiagonals  [Width][]float64
}

// Quadrature starts on a symmetric matrix. It uses up the probes.
func (m *Matrix) Quadrature(probes Block) *Quadrature {
	masses := probes.Dot(probes)
	return &Quadrature{m: m, x: probes, previous: NewBlock(len(probes)), masses: masses, squares: masses}
}

// Extend goes on until so many steps have been taken. If they are the last, it frees its vectors.
func (q *Quadrature) Extend(ctx context.Context, steps int, last bool) error {
	for product := NewBlock(len(q.x)); q.steps < steps && ctx.Err() == nil; q.steps++ {
		q.step(product)
	}
	if last {
		q.x, q.previous = nil, nil
	}
	return ctx.Err()
}

func (q *Quadrature) step(product Block) {
	var scales, back [Width]float64
	for l, square := range q.squares {
		// A recurrence ends, and is 0 from then on, when its probe spans no more eigenvalues.
		if length := math.Sqrt(square); length > 1e-7*q.largest[l] {
			scales[l], back[l] = 1/length, -length
		}
	}
	x, next := q.x, q.previous
	x.Mix(scales, all(0), x)
	q.m.Mul(product, x)
	next.Mix(back, all(1), product)
	means := x.Dot(next)
	for l, mean := range means {
		back[l] = -mean
	}
	next.Mix(all(1), back, x)
	q.x, q.previous, q.squares = next, x, next.Dot(next)
	for l, square := range q.squares {
		if scales[l] > 0 && len(q.diagonals[l]) == q.steps {
			q.diagonals[l], q.offDiagonals[l] = append(q.diagonals[l], means[l]), append(q.offDiagonals[l], math.Sqrt(square))
			q.largest[l] = max(q.largest[l], math.Abs(means[l]), math.Sqrt(square))
		}
	}
}

// Bands returns how the probes' squared length is spread over the eigenvalues, as
// so many steps show it (Golub and Welsch 1969). For random probes that estimates the density.
func (q *Quadrature) Bands(steps int) (bands []Band) {
	for l, mass := range q.masses {
		if n := min(steps, len(q.diagonals[l])); n > 0 {
			bands = appendBands(bands, q.diagonals[l][:n], q.offDiagonals[l][:n], mass)
		}
	}
	return bands
}

// tridiagonalEigen returns the ascending eigenvalues, with the first and last elements
// of their vectors. LAPACK can follow just two rows of singular vectors, in time n²,
// so this takes those of the Cholesky factor of shift·I − T.
func tridiagonalEigen(diagonal, offDiagonal []float64) (values, first, last []float64) {
	n := len(diagonal)
	shift := max(slices.Max(diagonal), -slices.Min(diagonal)) + 3*slices.Max(offDiagonal) + 1
	values, below, ends := make([]float64, n), make([]float64, n), make([]float64, 2*n)
	for i := range values {
		values[i] = math.Sqrt(shift - diagonal[i] - below[max(i-1, 0)]*below[max(i-1, 0)])
		below[i] = offDiagonal[i] / values[i]
	}
	ends[0], ends[2*n-1] = 1, 1
	if !(gonum.Implementation{}).Dbdsqr(blas.Lower, n, 0, 2, 0, values, below, nil, 1, ends, n, nil, 1, make([]float64, 4*n)) {
		panic("sparse: a Lanczos matrix is not finite")
	}
	for i, singular := range values {
		values[i] = shift - singular*singular
	}
	return values, ends[:n], ends[n:]
}

// appendBands spreads each node of a quadrature half way to its neighbours, but no
// farther than its residual: one that has converged is an eigenvalue, and stays a point.
func appendBands(bands []Band, diagonal, offDiagonal []float64, mass float64) []Band {
	n := len(diagonal)
	nodes, first, last := tridiagonalEigen(diagonal, offDiagonal)
	for i, node := range nodes {
		residual := offDiagonal[n-1] * math.Abs(last[i])
		band := Band{
			Low:  max(node-residual, (node+nodes[max(i-1, 0)])/2),
			High: min(node+residual, (node+nodes[min(i+1, n-1)])/2),
			Mass: mass * first[i] * first[i],
		}
		// Its density would swamp the others' in a running sum.
		if band.High-band.Low < 1e-7*max(-nodes[0], nodes[n-1]) {
			band.Low, band.High = node, node
		}
		bands = append(bands, band)
	}
	return bands
}

// AppendQuantiles cuts the bands into n equal masses, and appends the middle of each.
func AppendQuantiles(dst []float64, bands []Band, n int) []float64 {
	type change struct{ at, density, mass float64 }
	var changes []change
	var total float64
	for _, b := range bands {
		total += b.Mass
		if b.High > b.Low {
			density := b.Mass / (b.High - b.Low)
			changes = append(changes, change{b.Low, density, 0}, change{b.High, -density, 0})
		} else {
			changes = append(changes, change{b.Low, 0, b.Mass})
		}
	}
	slices.SortFunc(changes, func(a, b change) int { return cmp.Compare(a.at, b.at) })
	var at, density, below float64
	done := 0
	next := func() float64 { return (float64(done) + 0.5) * total / float64(n) }
	for _, c := range changes {
		reached := below + max(density, 0)*(c.at-at)
		for ; done < n && next() < reached; done++ {
			dst = append(dst, min(at+(next()-below)/density, c.at))
		}
		at, density, below = c.at, density+c.density, reached+c.mass
		for ; done < n && next() <= below; done++ {
			dst = append(dst, at)
		}
	}
	return append(dst, slices.Repeat([]float64{at}, n-done)...)
}
