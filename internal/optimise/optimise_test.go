package optimise_test

import (
	"context"
	"errors"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/graphspace/graphspace/internal/optimise"
)

// poisson is the likelihood of a count, by the logarithm of its mean.
func poisson(count float64) optimise.Newton[float64] {
	type iterate = optimise.Iterate[float64]
	return optimise.Newton[float64]{
		Derivatives: func(x []float64) ([]float64, float64, error) {
			return []float64{count - math.Exp(x[0])}, math.Exp(x[0]), nil
		},
		Step:      func(at *iterate) ([]float64, float64) { return []float64{at.Gradient[0] / at.Hessian}, 1 },
		Converged: func(at *iterate) bool { return at.Decrement < 1e-18 },
		Admits:    func(_, _ float64) bool { return true },
		Trials:    60,
	}
}

func TestNewtonFindsTheMaximumFromAfar(t *testing.T) {
	for _, start := range []float64{-25, 0, 40} { // from the first, a whole step overflows
		at, converged, err := poisson(1000).Maximise([]float64{start})
		if err != nil || !converged || math.Abs(at.X[0]-math.Log(1000)) > 1e-10 {
			t.Errorf("from %g it ends at %v; converged: %v, error: %v", start, at.X, converged, err)
		}
	}
}

func TestNewtonGivesUp(t *testing.T) {
	failure := errors.New("no derivatives")
	for name, c := range map[string]struct {
		edit func(*optimise.Newton[float64])
		want error
	}{
		"no move is admitted": {edit: func(n *optimise.Newton[float64]) { n.Admits = func(_, _ float64) bool { return false } }},
		"there is no step": {edit: func(n *optimise.Newton[float64]) {
			n.Step = func(*optimise.Iterate[float64]) ([]float64, float64) { return nil, 0 }
		}},
		"the step is not a number": {edit: func(n *optimise.Newton[float64]) { *n = poisson(math.NaN()) }},
		"the function fails": {func(n *optimise.Newton[float64]) {
			n.Derivatives = func([]float64) ([]float64, float64, error) { return nil, 0, failure }
		}, failure},
	} {
		n := poisson(5)
		c.edit(&n)
		if at, converged, err := n.Maximise([]float64{0}); converged || at.X[0] != 0 || !errors.Is(err, c.want) {
			t.Errorf("%s: it ends at %v; converged: %v, error: %v", name, at.X, converged, err)
		}
	}
}

func TestConjugateGradients(t *testing.T) {
	const n = 50
	// The second difference of i(n+1−i)/2 is −1.
	system := optimise.System[optimise.Vector]{Tolerance: 1e-24, MaxSteps: n, Precondition: func(dst, x optimise.Vector) { copy(dst, x) }}
	system.Multiply = func(dst, x optimise.Vector) {
		floats.ScaleTo(dst, 2, x)
		floats.Sub(dst[1:], x[:n-1])
		floats.Sub(dst[:n-1], x[1:])
	}
	ones := slices.Repeat(optimise.Vector{1}, n)
	x, err := optimise.ConjugateGradients(t.Context(), system, ones)
	for i, got := range x {
		if want := float64((i+1)*(n-i)) / 2; err != nil || math.Abs(got-want) > 1e-9 {
			t.Fatalf("element %d is %v, want %v: %v", i, got, want, err)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := optimise.ConjugateGradients(ctx, system, ones); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled solve gave the error %v", err)
	}
	short, impatient, singular := system, system, system
	short.MaxSteps, impatient.GiveUpEarly, singular.Multiply = 5, true, func(dst, _ optimise.Vector) { clear(dst) }
	for name, s := range map[string]optimise.System[optimise.Vector]{"short": short, "impatient": impatient, "singular": singular} {
		if _, err := optimise.ConjugateGradients(t.Context(), s, ones); !errors.Is(err, optimise.ErrStalled) {
			t.Errorf("the %s solve gave the error %v", name, err)
		}
	}
}

// The fits rely on this to be the same from run to run, and a new version of gonum could break it.
func TestGonumRoundsAlikeAtEveryAlignment(t *testing.T) {
	for n := 1; n < 40; n++ {
		var want []float64
		for offset := range 8 {
			memory := make([]float64, offset+n*(n+3))[offset:]
			for i := range memory {
				memory[i] = math.Tan(float64(i + 1))
			}
			x, y, m := mat.NewVecDense(n, memory[:n]), mat.NewVecDense(n, memory[n:2*n]), mat.NewDense(n, n, memory[3*n:])
			product := mat.NewVecDense(n, memory[2*n:3*n])
			product.MulVec(m, x)
			y.MulVec(m.T(), product)
			floats.AddScaled(memory[:n], 0.3, memory[n:2*n])
			got := append([]float64{floats.Dot(memory[:n], memory[n:2*n]), floats.Norm(memory[:n], 2), mat.Inner(x, mat.NewSymDense(n, memory[3*n:]), x)}, memory...)
			if offset == 0 {
				want = got
			}
			if !slices.Equal(got, want) {
				t.Fatalf("vectors of %d elements round differently at offset %d", n, offset)
			}
		}
	}
}
