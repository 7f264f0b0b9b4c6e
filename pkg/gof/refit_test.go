package gof

import (
	"math"
	"slices"
	"testing"

	"github.com/graphspace/graphspace/internal/random"
	"github.com/graphspace/graphspace/internal/shard"
)

// Each graph lies below its own fit by the same law, though the observed one's value
// is far from the samples'. A plain test would always reject.
func TestRefittedValuesGiveUniformRanks(t *testing.T) {
	const graphs, trials = 20, 4000
	rng, rejected := random.For(1, random.Samples, 0), 0
	for range trials {
		values, gaps := make([]float64, graphs), make([]shard.Gap, graphs)
		for i := range gaps {
			spread := 1 + rng.Float64()
			values[i], gaps[i] = rng.Float64(), shard.Gap{Excess: spread * (rng.Float64() - 9), Spread: spread}
		}
		values[0] = -100
		moved := refitted(values, 1e-12, gaps, make([]bool, graphs))
		if moved[0] != -100 {
			t.Fatalf("the observed value became %g", moved[0])
		}
		if r := newRanking(moved, 1e-12, Both); rank(r.scores, r.scores[0]) <= 0.05 {
			rejected++
		}
	}
	if math.Abs(float64(rejected)-0.05*trials) > 4*math.Sqrt(0.05*0.95*trials) {
		t.Errorf("%d of %d were rejected at 0.05", rejected, trials)
	}
}

func TestRefitsWithoutSpreadOrFit(t *testing.T) {
	values := []float64{5, 1, 2, 3}
	if moved := refitted(values, 1e-12, make([]shard.Gap, 4), make([]bool, 4)); !slices.Equal(moved, []float64{5, 5, 5, 5}) {
		t.Errorf("a statistic that every fit fixes became %v, and should be constant", moved)
	}
	gaps := []shard.Gap{{Spread: 1}, {}, {Excess: 0.5, Spread: 1}, {Excess: math.NaN()}}
	moved := refitted(values, 1e-12, gaps, []bool{false, true, false, false})
	if math.Abs(moved[1]-4) > 1e-12 || math.Abs(moved[2]-5.5) > 1e-12 || !math.IsNaN(moved[3]) {
		t.Errorf("got %v; want 4 for the sample without a fit, which lies one spread under the others, then 5.5 and NaN", moved)
	}
}
