package spatial

import (
	"context"
	"math"

	"github.com/graphspace/graphspace/pkg/random"
)

// bias is that of the deterrence's one term, to first order (Cordeiro and McCullagh 1991):
// −½ Σ leverage · skewness · influence, over the pairs. It does not fade as nodes are added,
// since each brings a factor of its own. The influence is the term's column of the covariance.
//
// A pair's leverage is its curvature times the variance of its log-rate. That comes from a few
// solutions for random residuals, in place of an inverse of the whole information.
func (r *regression) bias(ctx context.Context, at *summit, influence []float64) (bias float64) {
	probes := min(max(20_000/r.ends, 4), 16)
	change := func(direction []float64, b bend) float64 {
		return direction[b.from] + direction[b.to] + direction[r.ends]*float64(b.x)
	}
	for i := range probes {
		rng, residuals := random.For(0, random.Fitting, i), make([]float64, len(influence))
		for b := range at.pass.allBends() {
			residual := math.Copysign(math.Sqrt(float64(b.weight)), rng.Float64()-0.5)
			residuals[b.from] += residual
			residuals[b.to] += residual
			residuals[r.ends] += residual * float64(b.x)
		}
		noise := r.solve(ctx, at.pass, residuals, nil, 1e-4)
		for b := range at.pass.allBends() {
			mean := r.link.mean(math.Exp(change(at.values, b)))
			curvature, skewness := mean, 1.0
			if r.link.simple() {
				curvature, skewness = mean*(1-mean), 1-2*mean
			}
			// A bend that stands for several pairs steadies its own ends more than one of them would.
			excess := max(float64(b.weight)-curvature, 0) * (1/at.pass.diagonal[b.from] + 1/at.pass.diagonal[b.to])
			if shift := change(noise, b); b.weight > 0 {
				bias -= float64(b.weight) * shift * shift * (1 + excess) * skewness * change(influence, b) / 2
			}
		}
	}
	return bias / float64(probes)
}
