package growth

import (
	"math"
	"testing"
)

// Under Barabási and Albert's rule, a share 2k(k + 1) / d(d + 1)(d + 2) of the nodes has degree d.
func TestWaringIsTheKnownLawOfDegrees(t *testing.T) {
	for _, k := range []float64{1, 3} {
		for d := k; d < 20; d++ {
			if got, want := math.Exp(logWaring(d-k, k, k)), 2*k*(k+1)/(d*(d+1)*(d+2)); math.Abs(got-want) > 1e-12 {
				t.Errorf("with %g edges a node, degree %g has the share %g, want %g", k, d, got, want)
			}
		}
	}
}
