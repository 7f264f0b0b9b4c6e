package optimise

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/graphspace/graphspace/internal/array"
)

// Vectors is one vector, or several side by side. A Row has a number for each of them.
type Vectors[V, Row, Element any] interface {
	~[]Element
	// Dot returns the inner product of each vector with the same one of y.
	Dot(y V) Row
	// Mix sets each vector x to a·x + b·y.
	Mix(a, b Row, y V)
}

// Vector is the Vectors of one.
type Vector []float64

// Dot implements Vectors.
func (x Vector) Dot(y Vector) [1]float64 { return [1]float64{floats.Dot(x, y)} }

// Mix implements Vectors.
func (x Vector) Mix(a, b [1]float64, y Vector) {
	floats.Scale(a[0], x)
	floats.AddScaled(x, b[0], y)
}

// System is a symmetric, positive semidefinite matrix, and how exactly to solve with it.
type System[V any] struct {
	Multiply, Precondition func(dst, x V)
	// Tolerance is the share that may be left of a residual's square, as the preconditioner measures it.
	Tolerance float64
	MaxSteps  int
	// GiveUpEarly stops as soon as a residual falls far too slowly to reach the tolerance in time.
	GiveUpEarly bool
}

// ErrStalled says that a solution has not reached the tolerance.
var ErrStalled = errors.New("conjugate gradients did not converge")

// ConjugateGradients solves the system for each vector of b. With an error it returns how far it got.
func ConjugateGradients[V Vectors[V, Row, E], Row [1]float64 | [8]float64, E any](ctx context.Context, s System[V], b V) (V, error) {
	x, residual, direction, work := V(array.Make[E](len(b))), slices.Clone(b), V(array.Make[E](len(b))), V(array.Make[E](len(b)))
	s.Precondition(direction, residual)
	first := residual.Dot(direction)
	squares := first
	for step := range s.MaxSteps {
		var ones, forward, back, kept Row
		var active []int
		for k := range len(ones) {
			if s.GiveUpEarly && squares[k] > 1e3*math.Pow(s.Tolerance, float64(step)/float64(s.MaxSteps))*first[k] {
				return x, ErrStalled
			}
			if squares[k] > s.Tolerance*first[k] {
				active = append(active, k)
			}
			ones[k] = 1
		}
		if active == nil || ctx.Err() != nil {
			return x, ctx.Err()
		}
		s.Multiply(work, direction)
		curvatures := direction.Dot(work)
		for _, k := range active {
			if !(curvatures[k] > 0) {
				return x, ErrStalled
			}
			forward[k], back[k] = squares[k]/curvatures[k], -squares[k]/curvatures[k]
		}
		x.Mix(ones, forward, direction)
		residual.Mix(ones, back, work)
		s.Precondition(work, residual)
		next := residual.Dot(work)
		for _, k := range active {
			kept[k] = next[k] / squares[k]
		}
		direction.Mix(kept, ones, work)
		squares = next
	}
	return x, ErrStalled
}
