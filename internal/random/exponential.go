package random

import "math"

// The ziggurat of Marsaglia and Tsang: 256 layers of equal area under exp(−x).
// The standard library's keeps 32 bits, too few to skip among 10^12 pairs.
const tailStart = 7.69711747013104972

type layer struct {
	scale  float64 // the layer's width over 2^53
	inside uint64  // positions below this lie wholly under the curve
}

var layers, layerFloors = ziggurat()

func ziggurat() (layers [256]layer, floors [257]float64) {
	area := (tailStart + 1) * math.Exp(-tailStart)
	width, next := tailStart+1, tailStart
	for i := range layers {
		layers[i] = layer{width * 0x1p-53, uint64(next / width * 0x1p53)}
		floors[i+1] = math.Exp(-next)
		width, next = next, -math.Log(floors[i+1]+area/next)
		if i == len(layers)-2 {
			next = 0
		}
	}
	return layers, floors
}

// quickExponential turns a word into an exponential draw 98% of the time. If it
// cannot, finishExponential must.
func quickExponential(word uint64) (x float64, ok bool) {
	l := &layers[uint8(word)]
	return float64(int64(word>>11)) * l.scale, word>>11 < l.inside
}

// Exponential returns a draw with mean 1.
func (s *Stream) Exponential() float64 {
	word := s.Uint64()
	x, ok := quickExponential(word)
	if !ok {
		*s, x = s.finishExponential(word)
	}
	return x
}

// Normal returns a draw with mean 0 and variance 1.
func (s *Stream) Normal() float64 { return math.Sqrt2 * math.Erfinv(2*s.Float64()-1) }

func (s Stream) finishExponential(word uint64) (Stream, float64) {
	for offset := 0.0; ; word = s.Uint64() {
		x, ok := quickExponential(word)
		i := int(uint8(word))
		switch {
		case ok:
			return s, offset + x
		case i == 0:
			offset += tailStart
		case layerFloors[i]+s.Float64()*(layerFloors[i+1]-layerFloors[i]) < math.Exp(-x):
			return s, offset + x
		}
	}
}

// gapScale turns an exponential draw into the number of failures before a
// success of probability p: the floor of their product.
func gapScale(p float64) float64 { return -1 / math.Log1p(-p) }
