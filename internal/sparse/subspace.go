package sparse

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/graphspace/graphspace/internal/parallel"
	"github.com/graphspace/graphspace/internal/random"
)

// Subspace closes in on a matrix's leading singular vectors, which for a symmetric
// one span the eigenvectors of largest magnitude. It iterates on many vectors at
// once, under Chebyshev filters (Zhou, Saad, Tiago and Chelikowsky 2006), so it
// finds a repeated value as often as it occurs.
type Subspace struct {
	// Values descend, and none exceeds the singular value that it tends to.
	Values []float64
	// Right holds the right vectors, which are orthonormal, or 0 beyond the matrix's size.
	Right []Block

	m, transpose *Matrix
	rng          *random.Stream
	threads      int
	filters      []filter // those applied since the last widening
}

// filter is the Chebyshev polynomial that damps squared singular values below the cut.
type filter struct {
	degree int
	cut    float64
}

// growth is the logarithm of what one degree of the filter multiplies a singular vector by.
func (f filter) growth(value float64) float64 { return math.Acosh(max(2*value*value/f.cut-1, 1)) }

// NewSubspace returns a subspace with no vectors. It keeps the stream.
func NewSubspace(m, transpose *Matrix, rng *random.Stream, threads int) *Subspace {
	return &Subspace{m: m, transpose: transpose, rng: rng, threads: threads}
}

// Widen adds random vectors until there are at least so many.
func (s *Subspace) Widen(width int) {
	for len(s.Right)*Width < width {
		s.Right = append(s.Right, randomBlock(s.m.Columns, s.rng))
	}
	s.filters = nil
	s.project()
}

// Resolved reports whether the singular vectors whose values exceed the level by
// 2% have been amplified far above their share of a random start. With a level of
// the last value or more, a few dozen products always get there.
func (s *Subspace) Resolved(level float64) bool {
	var gain float64
	for _, f := range s.filters {
		gain += float64(f.degree) * f.growth(1.02*max(level, math.Sqrt(f.cut)))
	}
	return len(s.Values) >= s.m.Columns || s.Values[0] == 0 || gain > math.Log(100*math.Sqrt(float64(s.m.Columns)))
}

// Refine applies one filter.
func (s *Subspace) Refine(ctx context.Context) error {
	top, last := s.Values[0], s.Values[len(s.Values)-1]
	f := filter{cut: max(0.99*last*last, 1e-12*top*top)}
	// Too steep a filter would turn every vector into the first. The top value,
	// which says how steep that is, is known only after a round or two.
	f.degree = max(int(min(16/f.growth(top), float64(1+3*len(s.filters)), 10)), 1)
	s.filters = append(s.filters, f)
	parallel.For(s.threads, len(s.Right), func(_, i int) { s.Right[i] = s.filtered(ctx, s.Right[i], f) })
	if err := ctx.Err(); err != nil {
		return err
	}
	s.project()
	return nil
}

func (s *Subspace) filtered(ctx context.Context, x Block, f filter) Block {
	left, product, previous := NewBlock(s.m.Rows()), NewBlock(len(x)), NewBlock(len(x))
	for step := 0; step < f.degree && ctx.Err() == nil; step++ {
		s.m.Mul(left, x)
		s.transpose.Mul(product, left)
		twice := float64(min(step+1, 2))
		product.Mix(all(twice*2/f.cut), all(-twice), x)
		previous.Mix(all(-1), all(1), product)
		x, previous = previous, x
	}
	return x
}

// Left returns the left vectors, each times its value.
func (s *Subspace) Left() []Block {
	left := make([]Block, len(s.Right))
	parallel.For(s.threads, len(left), func(_, i int) {
		left[i] = NewBlock(s.m.Rows())
		s.m.Mul(left[i], s.Right[i])
	})
	return left
}

// project turns the vectors into the best orthonormal ones of their span (Rayleigh–Ritz).
func (s *Subspace) project() {
	left := s.Left()
	basis := orthonormaliser(s.gram(s.Right, s.Right))
	var reduced, rotation mat.Dense
	reduced.Product(basis.T(), s.gram(left, left), basis)
	squares, vectors := eigen(&reduced)
	rotation.Mul(basis, vectors)
	s.Right, s.Values = s.rotated(s.Right, &rotation), squares
	for i, square := range squares {
		s.Values[i] = math.Sqrt(max(square, 0))
	}
}

// orthonormaliser returns the combinations of some vectors that are orthonormal,
// given their inner products. Those that rounding has swamped are 0.
func orthonormaliser(gram *mat.Dense) *mat.Dense {
	scales := make([]float64, gram.RawMatrix().Rows)
	for i := range scales {
		if square := gram.At(i, i); square > 0 {
			scales[i] = 1 / math.Sqrt(square)
		}
	}
	gram.Apply(func(i, j int, x float64) float64 { return x * scales[i] * scales[j] }, gram)
	values, basis := eigen(gram)
	basis.Apply(func(i, j int, x float64) float64 {
		if values[j] <= 1e-14*values[0] {
			return 0
		}
		return x * scales[i] / math.Sqrt(values[j])
	}, basis)
	return basis
}

// eigen decomposes the symmetric matrix with m's upper triangle. The values descend.
func eigen(m *mat.Dense) ([]float64, *mat.Dense) {
	n := m.RawMatrix().Rows
	var e mat.EigenSym
	if !e.Factorize(mat.NewSymDense(n, m.RawMatrix().Data), true) {
		panic("sparse: a projected matrix is not finite")
	}
	values, vectors := e.Values(nil), new(mat.Dense)
	e.VectorsTo(vectors)
	slices.Reverse(values)
	for i := range n {
		slices.Reverse(vectors.RawRowView(i))
	}
	return values, vectors
}

// counting is 0, 1, 2 …, with which combine does dense products a chunk at a time.
var counting = func() (numbers [256]uint32) {
	for i := range numbers {
		numbers[i] = uint32(i)
	}
	return numbers
}()

// gram returns xᵀy, which must be symmetric.
func (s *Subspace) gram(x, y []Block) *mat.Dense {
	product := mat.NewDense(len(x)*Width, len(x)*Width, nil)
	parallel.For(s.threads, len(x), func(_, i int) {
		var column [len(counting)]float64
		var sums [Width]float64
		for first := 0; first < len(x[i]); first += len(counting) {
			chunk := x[i][first:min(first+len(counting), len(x[i]))]
			for l := range Width {
				for u := range chunk {
					column[u] = chunk[u][l]
				}
				row := product.RawRowView(i*Width + l)
				for j := i; j < len(y); j++ {
					combine(&sums, counting[:len(chunk)], column[:], y[j][first:])
					for k, sum := range sums {
						row[j*Width+k] += sum
					}
				}
			}
		}
	})
	for i := range len(x) * Width {
		for j := range i {
			product.Set(i, j, product.At(j, i))
		}
	}
	return product
}

// rotated returns x·rotation, in the memory of x.
func (s *Subspace) rotated(x []Block, rotation *mat.Dense) []Block {
	width := len(x) * Width
	factors, rows := make([]Block, len(x)), make([]uint32, width)
	for k := range rows {
		rows[k] = uint32(k)
		for i := range factors {
			factors[i] = append(factors[i], [Width]float64(rotation.RawRowView(k)[i*Width:]))
		}
	}
	const chunk = 4096
	parallel.For(s.threads, (len(x[0])+chunk-1)/chunk, func(_, part int) {
		row := make([]float64, width)
		for u := part * chunk; u < min((part+1)*chunk, len(x[0])); u++ {
			for i := range x {
				*(*[Width]float64)(row[i*Width:]) = x[i][u]
			}
			for i := range x {
				combine(&x[i][u], rows, row, factors[i])
			}
		}
	})
	return x
}
