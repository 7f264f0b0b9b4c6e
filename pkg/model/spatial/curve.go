package spatial

import "math"

// fading is how the rate of a pair changes with its distance.
type fading struct {
	at func(distance float64) float64
	// steps has a distance from each of its steps, in rising order. Without any, it is monotonic.
	steps []float64
}

// extremes bounds it over a range of distances.
func (f fading) extremes(near, far float64) (least, most float64) {
	a, b := f.at(near), f.at(far)
	least, most = min(a, b), max(a, b)
	for _, d := range f.steps[binOf(f.steps, near):binOf(f.steps, far)] {
		least, most = min(least, f.at(d)), max(most, f.at(d))
	}
	return least, most
}

// A curve's pieces are told apart by a key's exponent and first bits.
const (
	pieceShift   = 52 - 8
	curveOctaves = 40
	curveError   = 1e-8 // relative, at worst; it is mostly a thousand times less
	// manyNodes is from how many nodes a curve's table repays its making.
	manyNodes = 500
)

// curve is a function of distance, evaluated from a key. A table of cubics spares
// the root, the arcsine and the power, which would be most of the cost of a pair.
type curve struct {
	exact  func(key float64) float64
	first  uint64
	pieces [][4]float64 // NaN where a cubic would not do
}

func newCurve(g *geometry, of func(distance float64) float64) *curve {
	c := &curve{exact: func(key float64) float64 { return of(g.distance(key)) }}
	if g.frame.Nodes < manyNodes {
		return c
	}
	end := math.Float64bits(g.farthest())>>pieceShift + 1
	c.first = end - min(end, curveOctaves<<(52-pieceShift))
	c.pieces = make([][4]float64, end-c.first)
	for i := range c.pieces {
		c.pieces[i] = c.fit((c.first + uint64(i)) << pieceShift)
	}
	return c
}

// fit interpolates at Chebyshev's points, and checks where the error is largest.
func (c *curve) fit(start uint64) [4]float64 {
	const width = 1 << pieceShift
	at := func(t float64) float64 { return c.exact(math.Float64frombits(start + uint64(t))) }
	t := [4]float64{math.Floor(0.03806 * width), math.Floor(0.30866 * width), math.Floor(0.69134 * width), math.Floor(0.96194 * width)}
	var p [4]float64
	for i := range p {
		p[i] = at(t[i])
	}
	for order := 1; order < 4; order++ { // Newton's divided differences
		for i := 3; i >= order; i-- {
			p[i] = (p[i] - p[i-1]) / (t[i] - t[i-order])
		}
	}
	for i := 2; i >= 0; i-- { // and from them the coefficients of the powers
		for j := i; j < 3; j++ {
			p[j] -= t[i] * p[j+1]
		}
	}
	for _, t := range [...]float64{0, width / 2, width - 1} {
		if want := at(t); !(math.Abs(cubic(&p, t)-want) <= curveError*math.Abs(want)) {
			return [4]float64{math.NaN()}
		}
	}
	return p
}

func cubic(p *[4]float64, t float64) float64 { return p[0] + t*(p[1]+t*(p[2]+t*p[3])) }

// at returns the curve's value at one key.
func (c *curve) at(key float64) float64 {
	bits := math.Float64bits(key)
	if at := bits>>pieceShift - c.first; at < uint64(len(c.pieces)) {
		if y := cubic(&c.pieces[at], float64(int64(bits&(1<<pieceShift-1)))); !math.IsNaN(y) {
			return y
		}
	}
	return c.exact(key)
}

// fill sets dst to the curve's values at the keys, which may be dst itself.
func (c *curve) fill(dst, keys []float64) {
	dst = dst[:len(keys)]
	first, pieces := c.first, c.pieces
	for i := 0; i < len(keys); i++ {
		// The inner loop has no call, so that it keeps everything in registers.
		for ; i < len(keys); i++ {
			bits := math.Float64bits(keys[i])
			at := bits>>pieceShift - first
			if at >= uint64(len(pieces)) {
				break
			}
			y := cubic(&pieces[at], float64(int64(bits&(1<<pieceShift-1))))
			if math.IsNaN(y) {
				break
			}
			dst[i] = y
		}
		if i < len(keys) {
			dst[i] = c.exact(keys[i])
		}
	}
}
