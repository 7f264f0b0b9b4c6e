package kmeans

import "math"

// Point is a direction, of length 1 or 0. Its coordinates come in eights so that the loops
// over them are unrolled, and spare ones are 0.
type Point []Vector

// Vector is eight coordinates.
type Vector [8]float32

// Add adds weight times y.
func (x *Vector) Add(y *Vector, weight float32) {
	x[0] += weight * y[0]
	x[1] += weight * y[1]
	x[2] += weight * y[2]
	x[3] += weight * y[3]
	x[4] += weight * y[4]
	x[5] += weight * y[5]
	x[6] += weight * y[6]
	x[7] += weight * y[7]
}

// Dot returns the inner product.
func (x *Vector) Dot(y *Vector) float32 {
	return (x[0]*y[0] + x[1]*y[1]) + (x[2]*y[2] + x[3]*y[3]) + (x[4]*y[4] + x[5]*y[5]) + (x[6]*y[6] + x[7]*y[7])
}

// Normalise scales to unit length, unless the length is about 0. It returns the factor that it applied.
func (x *Vector) Normalise() float32 {
	square := x.Dot(x)
	if square < 1e-12 {
		return 0
	}
	factor := 1 / float32(math.Sqrt(float64(square)))
	for i := range x {
		x[i] *= factor
	}
	return factor
}

func (x Point) add(y Point, weight float32) {
	for i := range x {
		x[i].Add(&y[i], weight)
	}
}

func (x Point) dot(y Point) (sum float32) {
	for i := range x {
		sum += x[i].Dot(&y[i])
	}
	return sum
}

func (x Point) normalise() {
	if square := x.dot(x); square > 0 {
		factor := 1 / float32(math.Sqrt(float64(square)))
		for i := range x {
			for j := range x[i] {
				x[i][j] *= factor
			}
		}
	}
}

// Nearest returns the centre whose direction is nearest to x, with its cosine and that of the next.
func (x Point) Nearest(centres []Point) (best uint32, first, second float32) {
	first, second = -2, -2
	for r, centre := range centres {
		var cosine float32
		for i := range x {
			a, b := &x[i], &centre[i] // Dot is too long to be inlined
			cosine += (a[0]*b[0] + a[1]*b[1]) + (a[2]*b[2] + a[3]*b[3]) + (a[4]*b[4] + a[5]*b[5]) + (a[6]*b[6] + a[7]*b[7])
		}
		if cosine > first {
			best, first, second = uint32(r), cosine, first
		} else if cosine > second {
			second = cosine
		}
	}
	return best, first, second
}

// squaredDistance is that of two directions whose angle has the given cosine.
func squaredDistance(cosine float32) float64 { return max(2-2*float64(cosine), 0) }
