package sparse

import (
	"context"
	"errors"
	"math"
	"slices"
	"sync"
)

// Circuit is the matrix L + diag(Leaks), with L the Laplacian of the Wires: a network
// of resistors, each node of which may leak to the ground. Holding it so, and not
// by its diagonal, avoids the subtractions that would lose light wires beside heavy ones.
type Circuit struct {
	Wires *Matrix   // symmetric and positive, with no diagonal
	Leaks []float64 // 0 or more

	once       sync.Once
	incomplete *factor
}

// The iterations that each preconditioner may take. The factor needs a few dozen.
const (
	diagonalSteps = 40
	factorSteps   = 2000
)

var errStalled = errors.New("sparse: conjugate gradients did not converge")

// Solve returns the potentials that the currents give, by conjugate gradients,
// with an error whose energy is about the given share of theirs. Over a component
// with no leak the currents must sum to 0, and only differences of potential count.
// Several threads may call it at once.
func (c *Circuit) Solve(ctx context.Context, currents Block, tolerance float64) (Block, error) {
	// The diagonal is the quicker preconditioner on a well-connected graph. But an
	// error in a slow mode shows in its residuals only that mode's rate times as large.
	if scales, slowest := c.diagonal(); slowest > 1e-10 {
		x, err := c.conjugateGradients(ctx, currents, tolerance*slowest, diagonalSteps, func(dst, x Block) {
			for u, scale := range scales {
				dst[u] = x[u]
				scaleAndAdd(&dst[u], scale, new([Lanes]float64))
			}
		})
		if !errors.Is(err, errStalled) {
			return x, err
		}
	}
	c.once.Do(func() { c.incomplete = c.sampledFactor() })
	work := NewBlock(len(currents))
	return c.conjugateGradients(ctx, currents, tolerance, factorSteps, func(dst, x Block) { c.incomplete.solve(dst, x, work) })
}

// diagonal returns the reciprocals of the diagonal, and the rate of the slowest
// mode: that of the least leak, or with no leaks of a cut through the lightest wire.
func (c *Circuit) diagonal() (scales []float64, slowest float64) {
	scales, slowest = c.Wires.RowSums(), 1
	var volume float64
	for u, leak := range c.Leaks {
		volume, scales[u] = volume+scales[u], reciprocal(scales[u]+leak)
		slowest = min(slowest, leak*scales[u])
	}
	if volume > 0 && slices.Max(c.Leaks) == 0 {
		slowest = slices.Min(c.Wires.Values) / volume
	}
	return scales, slowest
}

// conjugateGradients gives the diagonal up as soon as it falls far behind the pace that its steps allow.
func (c *Circuit) conjugateGradients(ctx context.Context, b Block, tolerance float64, steps int, precondition func(dst, x Block)) (Block, error) {
	x, residual, direction, work := NewBlock(len(b)), slices.Clone(b), NewBlock(len(b)), NewBlock(len(b))
	precondition(direction, residual)
	first := dot(residual, direction)
	energy := first
	for step := range steps {
		var active []int
		pace := 1e3 * math.Pow(tolerance, float64(step)/float64(steps))
		for l := range Lanes {
			if steps == diagonalSteps && energy[l] > pace*first[l] {
				return x, errStalled
			}
			if energy[l] > tolerance*first[l] {
				active = append(active, l)
			}
		}
		if active == nil || ctx.Err() != nil {
			return x, ctx.Err()
		}
		c.mul(work, direction)
		var forward, back, kept [Lanes]float64
		curvature := dot(direction, work)
		for _, l := range active {
			if curvature[l] > 0 {
				forward[l], back[l] = energy[l]/curvature[l], -energy[l]/curvature[l]
			}
		}
		x.mix(all(1), forward, direction)
		residual.mix(all(1), back, work)
		precondition(work, residual)
		next := dot(residual, work)
		for _, l := range active {
			kept[l] = next[l] / energy[l]
		}
		direction.mix(kept, all(1), work)
		energy = next
	}
	return x, errStalled
}

// factor is a circuit's Cholesky factor: the record of eliminating its nodes one
// by one. It is indexed by the step at which a node goes.
type factor struct {
	order []uint32 // the node of each step
	// later holds the share of a node's current that goes to each later one; earlier is its transpose.
	later, earlier *Matrix
	resistances    []float64 // from a node to the later ones and the ground, or 0 if there are none
}

func (f *factor) solve(dst, x, work Block) {
	for step, u := range f.order {
		work[step] = x[u]
	}
	f.substitute(work, 0)
	for step, u := range f.order {
		dst[u] = work[step]
	}
}

// substitute turns currents into potentials, from the given step on. No earlier step may have a current.
func (f *factor) substitute(x Block, first int) {
	var sum [Lanes]float64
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

func scaleAndAdd(x *[Lanes]float64, a float64, y *[Lanes]float64) {
	x[0], x[1], x[2], x[3] = a*x[0]+y[0], a*x[1]+y[1], a*x[2]+y[2], a*x[3]+y[3]
	x[4], x[5], x[6], x[7] = a*x[4]+y[4], a*x[5]+y[5], a*x[6]+y[6], a*x[7]+y[7]
}

func reciprocal(x float64) float64 {
	if x == 0 {
		return 0
	}
	return 1 / x
}
