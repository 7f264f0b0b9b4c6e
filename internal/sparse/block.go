package sparse

import (
	"github.com/graphspace/graphspace/internal/array"
	"github.com/graphspace/graphspace/internal/random"
)

// Width is the number of vectors in a Block. A row of one is then a cache line,
// so a sparse product waits on memory no more often for eight vectors than for one.
const Width = 8

// Block holds vectors side by side: element u of vector l is block[u][l].
type Block [][Width]float64

// NewBlock returns vectors of n zeros.
func NewBlock(n int) Block { return array.Make[[Width]float64](n) }

// Signs returns the lowest bits of a word as 1 and −1.
func Signs(word uint64) (signs [Width]float64) {
	for l := range signs {
		signs[l] = float64(int(word>>l&1)*2 - 1)
	}
	return signs
}

func randomBlock(n int, rng *random.Stream) Block {
	x := NewBlock(n)
	for u := range x {
		for l := range Width {
			x[u][l] = rng.Float64() - 0.5
		}
	}
	return x
}

// Dot returns the inner product of each vector of x with the same one of y.
func (x Block) Dot(y Block) [Width]float64 {
	var s0, s1, s2, s3, s4, s5, s6, s7 float64
	y = y[:len(x)]
	for u := range x {
		a, b := &x[u], &y[u]
		s0, s1, s2, s3 = s0+a[0]*b[0], s1+a[1]*b[1], s2+a[2]*b[2], s3+a[3]*b[3]
		s4, s5, s6, s7 = s4+a[4]*b[4], s5+a[5]*b[5], s6+a[6]*b[6], s7+a[7]*b[7]
	}
	return [Width]float64{s0, s1, s2, s3, s4, s5, s6, s7}
}

// Mix sets x to a·x + b·y, with a factor for each vector.
func (x Block) Mix(a, b [Width]float64, y Block) {
	y = y[:len(x)]
	for u := range x {
		p, q := &x[u], &y[u]
		p[0], p[1], p[2], p[3] = a[0]*p[0]+b[0]*q[0], a[1]*p[1]+b[1]*q[1], a[2]*p[2]+b[2]*q[2], a[3]*p[3]+b[3]*q[3]
		p[4], p[5], p[6], p[7] = a[4]*p[4]+b[4]*q[4], a[5]*p[5]+b[5]*q[5], a[6]*p[6]+b[6]*q[6], a[7]*p[7]+b[7]*q[7]
	}
}

// all returns the same factor for every vector.
func all(x float64) [Width]float64 { return [Width]float64{x, x, x, x, x, x, x, x} }
