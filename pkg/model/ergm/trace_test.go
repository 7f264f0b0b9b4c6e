package ergm

import (
	"math"
	"slices"
	"testing"
)

// A frozen chain would otherwise seem never to mix, and get the longest legs.
func TestAConstantHasNoAutocorrelation(t *testing.T) {
	frozen := [][][]float64{slices.Repeat([][]float64{{1572.9}}, 100)}
	if got := autocorrelationTime(frozen, 0, math.Nextafter(1572.9, 0)); got != 1 {
		t.Errorf("the autocorrelation time is %g, want 1", got)
	}
}
