package sparse

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/lapack"
	"gonum.org/v1/gonum/lapack/gonum"
)

// Band is a mass of eigenvalues, spread evenly over an interval that may be a point.
type Band struct{ Low, High, Mass float64 }

// Quadrature returns how the squared length of the probes, which it uses up, is
// spread over a symmetric matrix's eigenvalues, by so many steps of Lanczos's
// method (Golub and Welsch 1969). For random probes that estimates the density.
func (m *Matrix) Quadrature(ctx context.Context, probes Block, steps int) (bands []Band, err error) {
	x, previous, product := probes, NewBlock(len(probes)), NewBlock(len(probes))
	masses := dot(x, x)
	squares := masses
	var diagonals, beside [Lanes][]float64
	var largest [Lanes]float64
	for step := range steps {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		var scales, back [Lanes]float64
		for l, square := range squares {
			// A lane ends, and is 0 from then on, when its probe spans no more eigenvalues.
			if length := math.Sqrt(square); length > 1e-7*largest[l] {
				scales[l], back[l] = 1/length, -length
			}
		}
		x.mix(scales, all(0), x)
		m.Mul(product, x)
		previous.mix(back, all(1), product)
		means := dot(x, previous)
		for l, mean := range means {
			back[l] = -mean
		}
		previous.mix(all(1), back, x)
		x, previous = previous, x
		squares = dot(x, x)
		for l, square := range squares {
			if scales[l] > 0 && len(diagonals[l]) == step {
				diagonals[l], beside[l] = append(diagonals[l], means[l]), append(beside[l], math.Sqrt(square))
				largest[l] = max(largest[l], math.Abs(means[l]), math.Sqrt(square))
			}
		}
	}
	for l, mass := range masses {
		bands = appendBands(bands, diagonals[l], beside[l], mass)
	}
	return bands, nil
}

// appendBands spreads each node of a quadrature half way to its neighbours, but no
// farther than its residual: one that has converged is an eigenvalue, and stays a point.
func appendBands(bands []Band, nodes, beside []float64, mass float64) []Band {
	n := len(nodes)
	if n == 0 {
		return bands
	}
	vectors, last := make([]float64, n*n), beside[n-1]
	if !(gonum.Implementation{}).Dsteqr(lapack.EVTridiag, n, nodes, beside, vectors, n, make([]float64, 2*n)) {
		panic("sparse: a Lanczos matrix is not finite")
	}
	for i, node := range nodes {
		residual := last * math.Abs(vectors[(n-1)*n+i])
		band := Band{
			Low:  max(node-residual, (node+nodes[max(i-1, 0)])/2),
			High: min(node+residual, (node+nodes[min(i+1, n-1)])/2),
			Mass: mass * vectors[i] * vectors[i],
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
		if total += b.Mass; b.High > b.Low {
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
