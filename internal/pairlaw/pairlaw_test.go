package pairlaw

import (
	"testing"

	"github.com/graphspace/graphspace/internal/random"
)

// The memo is far too small for its laws, which are both narrow and wide.
func TestMemoReturnsWhatItWouldCompute(t *testing.T) {
	law := func(number int64) random.Law { return random.PoissonLaw(float64(number*number) / 7) }
	memo, rng := NewMemo(2, law), random.For(1, random.Samples, 0)
	for range 20_000 {
		number, weight := int64(rng.Below(50)), 1+int64(rng.Below(400))
		if got, want := memo.ExpectedMin(number, weight), law(number).ExpectedMin(weight); got != want {
			t.Fatalf("law %d with weight %d gives %v, want %v", number, weight, got, want)
		}
	}
}

func TestSumKeepsSmallTerms(t *testing.T) {
	sum := Sum{Value: 1}
	for range 1 << 16 {
		sum.Add(0x1p-60)
	}
	if want := 1 + 0x1p-44; sum.Value != want {
		t.Errorf("the sum is %v, want %v", sum.Value, want)
	}
}
