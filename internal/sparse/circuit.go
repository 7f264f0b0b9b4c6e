package sparse

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/graphspace/graphspace/internal/optimise"
)

// Circuit is the matrix L + diag(Grounds), where L is the Laplacian of the weights in Weights. It describes
// a network of resistors in which each node may also conduct to the ground. Holding it so, and not
// by its diagonal, avoids the subtractions that would lose light edges beside heavy ones.
type Circuit struct {
	Weights *Matrix   // the edges' conductances: symmetric and positive, with no diagonal
	Grounds []float64 // each node's conductance to the ground: 0 or more

	once        sync.Once
	approximate *factor
}

// The iterations that each preconditioner may take. The factor needs a few dozen.
const (
	diagonalSteps = 40
	factorSteps   = 2000
)

// Solve returns the potentials that the currents give, by conjugate gradients,
// with an error whose energy is about the given share of theirs. Over a component
// that is not grounded the currents must sum to 0, and only differences of potential count.
// Several threads may call it at once.
func (c *Circuit) Solve(ctx context.Context, currents Block, tolerance float64) (Block, error) {
	// The diagonal is the quicker preconditioner on a well-connected graph. But an
	// error in a slow mode shows in its residuals only that mode's rate times as large.
	if scales, slowest := c.diagonal(); slowest > 1e-10 {
		system := optimise.System[Block]{Multiply: c.mul, Tolerance: tolerance * slowest, MaxSteps: diagonalSteps, GiveUpEarly: true}
		system.Precondition = func(dst, x Block) {
			for u, scale := range scales {
				dst[u] = x[u]
				scaleAndAdd(&dst[u], scale, new([Width]float64))
			}
		}
		if x, err := optimise.ConjugateGradients(ctx, system, currents); !errors.Is(err, optimise.ErrStalled) {
			return x, err
		}
	}
	c.once.Do(func() { c.approximate = c.sampledFactor() })
	system, scratch := optimise.System[Block]{Multiply: c.mul, Tolerance: tolerance, MaxSteps: factorSteps}, NewBlock(len(currents))
	system.Precondition = func(dst, x Block) { c.approximate.solve(dst, x, scratch) }
	return optimise.ConjugateGradients(ctx, system, currents)
}

// diagonal returns the reciprocals of the diagonal, and the rate of the slowest
// mode: that of the least grounded node, or if none is grounded of a cut through the lightest edge.
func (c *Circuit) diagonal() (scales []float64, slowest float64) {
	scales, slowest = c.Weights.RowSums(), 1
	var volume float64
	for u, ground := range c.Grounds {
		volume, scales[u] = volume+scales[u], reciprocal(scales[u]+ground)
		slowest = min(slowest, ground*scales[u])
	}
	if volume > 0 && slices.Max(c.Grounds) == 0 {
		slowest = slices.Min(c.Weights.Values) / volume
	}
	return scales, slowest
}

// factor is a circuit's Cholesky factor: the record of eliminating its nodes one
// by one. It is indexed by the step at which a node goes.
type factor struct {
	order []uint32 // the node of each step
	// later holds the share of a node's current that goes to each later one; earlier is its transpose.
	later, earlier *Matrix
	resistances    []float64 // from a node to the later ones and the ground, or 0 if there are none
}

func (f *factor) solve(dst, x, scratch Block) {
	for step, u := range f.order {
		scratch[step] = x[u]
	}
	f.substitute(scratch, 0)
	for step, u := range f.order {
		dst[u] = scratch[step]
	}
}

// substitute turns currents into potentials, from the given step on. No earlier step may have a current.
func (f *factor) substitute(x Block, first int) {
	var sum [Width]float64
	for step := first; step < len(x); step++ {
		targets, shares := f.earlier.Row(step)
		if first > 0 {
			skipped, _ := slices.BinarySearch(targets, uint32(first))
			targets, shares = targets[skipped:], shares[skipped:]
		}
		combine(&sum, targets, shares, x)
		scaleAndAdd(&x[step], 1, &sum)
	}
	for step := len(x) - 1; step >= first; step-- {
		targets, shares := f.later.Row(step)
		combine(&sum, targets, shares, x)
		scaleAndAdd(&x[step], f.resistances[step], &sum)
	}
}

func scaleAndAdd(x *[Width]float64, a float64, y *[Width]float64) {
	x[0], x[1], x[2], x[3] = a*x[0]+y[0], a*x[1]+y[1], a*x[2]+y[2], a*x[3]+y[3]
	x[4], x[5], x[6], x[7] = a*x[4]+y[4], a*x[5]+y[5], a*x[6]+y[6], a*x[7]+y[7]
}

func reciprocal(x float64) float64 {
	if x == 0 {
		return 0
	}
	return 1 / x
}
