// Package optimise is Newton's method and conjugate gradients.
//
// Their results must be the same from run to run. Gonum's Dot and AddScaled serve for that,
// but floats.Sum does not, since it rounds according to its slice's alignment in memory.
package optimise

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// Newton maximises a concave function by Newton's method, with a backtracking line search.
// H is minus the Hessian, in whatever form suits the function.
type Newton[H any] struct {
	Derivatives func(x []float64) (gradient []float64, hessian H, err error)
	// Step returns Newton's step, or nil to give up, and the share of it to try first.
	Step func(at *Iterate[H]) (step []float64, share float64)
	// Converged is asked once the step and its decrement are known.
	Converged func(at *Iterate[H]) bool
	// Admits lets the function refuse a move that the line search would make.
	Admits func(from, to H) bool
	// Trials is how many ever shorter moves a line search tries, before the method gives up.
	Trials int
}

// Iterate is the state of Newton's method.
type Iterate[H any] struct {
	X, Gradient []float64
	Hessian     H
	Steps       int       // those taken so far
	Share       float64   // how much of the last one the line search took, or 1 at the start
	Step        []float64 // the latest that was found
	// Decrement is the squared Newton decrement, Gradient·Step. For a log-likelihood that is
	// the squared length of the step in standard errors. Previous is that of the step before.
	Decrement, Previous float64
}

// Maximise returns the last iterate. If it has converged, its step is yet to be taken.
func (n Newton[H]) Maximise(start []float64) (at *Iterate[H], converged bool, err error) {
	const maxSteps = 200
	at = &Iterate[H]{X: start, Share: 1, Decrement: math.Inf(1)}
	at.Gradient, at.Hessian, err = n.Derivatives(start)
	for moved := err == nil; moved && at.Steps < maxSteps; at.Steps++ {
		step, share := n.Step(at)
		if step == nil {
			break
		}
		at.Step, at.Decrement, at.Previous = step, floats.Dot(at.Gradient, step), at.Decrement
		if math.IsNaN(at.Decrement) {
			break
		}
		if n.Converged(at) {
			return at, true, nil
		}
		moved, err = n.lineSearch(at, share)
	}
	return at, false, err
}

// lineSearch takes as much of the step as does not go far past the maximum along it. It goes
// by the slope, since under heavy weights rounding hides the change in a likelihood's value.
func (n Newton[H]) lineSearch(at *Iterate[H], share float64) (moved bool, err error) {
	for range n.Trials {
		x := Along(at.X, share, at.Step)
		gradient, hessian, err := n.Derivatives(x)
		if err != nil {
			return false, err
		}
		switch slope := floats.Dot(gradient, at.Step); {
		case slope >= -0.7*at.Decrement && n.Admits(at.Hessian, hessian):
			at.X, at.Gradient, at.Hessian, at.Share = x, gradient, hessian, share
			return true, nil
		case slope >= -3*at.Decrement:
			share /= 2
		default:
			share /= 3
		}
	}
	return false, nil
}

// Along returns x + t·direction.
func Along(x []float64, t float64, direction []float64) []float64 {
	return floats.AddScaledTo(make([]float64, len(x)), x, t, direction)
}

// MaxAbs returns the largest magnitude of any element.
func MaxAbs(x []float64) float64 { return floats.Norm(x, math.Inf(1)) }
