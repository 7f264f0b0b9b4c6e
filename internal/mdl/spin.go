package mdl

import (
	"math"
	"slices"
)

// spin is a node's direction. Nodes that belong together come to point the same way.
type spin [8]float32

func (x *spin) add(y *spin, weight float32) {
	x[0] += weight * y[0]
	x[1] += weight * y[1]
	x[2] += weight * y[2]
	x[3] += weight * y[3]
	x[4] += weight * y[4]
	x[5] += weight * y[5]
	x[6] += weight * y[6]
	x[7] += weight * y[7]
}

func (x *spin) dot(y *spin) float32 {
	return (x[0]*y[0] + x[1]*y[1]) + (x[2]*y[2] + x[3]*y[3]) + (x[4]*y[4] + x[5]*y[5]) + (x[6]*y[6] + x[7]*y[7])
}

// normalise returns the factor that it applied.
func (x *spin) normalise() float32 {
	square := x.dot(x)
	if square < 1e-12 {
		return 0
	}
	factor := 1 / float32(math.Sqrt(float64(square)))
	for i := range x {
		x[i] *= factor
	}
	return factor
}

func (x *spin) nearest(centres []spin) (best int) {
	most := float32(math.Inf(-1))
	for i := range centres {
		if dot := x.dot(&centres[i]); dot > most {
			best, most = i, dot
		}
	}
	return best
}

// A code is a spin of unit length in eight bytes, so that those of a large graph
// fit the cache. Its complement is the opposite spin.
type code uint64

const codeScale = 127.5

func (x *spin) encode() (c code) {
	for i, value := range x {
		c |= code(uint8(value*codeScale+128)) << (8 * i)
	}
	return c
}

// fetchCodes returns the spins at the ends of the arcs, negated where an arc has the flip bit.
func fetchCodes(dst, codes []code, arcs []uint32, shift, flip uint32) []code {
	dst = slices.Grow(dst[:0], len(arcs))[:len(arcs)]
	for i, arc := range arcs {
		dst[i] = codes[arc>>(shift&1)] ^ -code(arc&flip)
	}
	return dst
}

// sumCodes adds up spins, four components at once, in lanes of 16 bits.
func sumCodes(codes []code) (sum spin) {
	const lanes = 0x00ff_00ff_00ff_00ff
	for chunk := range slices.Chunk(codes, 256) {
		var even, odd code
		for _, c := range chunk {
			even, odd = even+c&lanes, odd+c>>8&lanes
		}
		count := float32(len(chunk))
		for i := 0; i < len(sum); i, even, odd = i+2, even>>16, odd>>16 {
			sum[i] += float32(uint16(even))*(1/codeScale) - count
			sum[i+1] += float32(uint16(odd))*(1/codeScale) - count
		}
	}
	return sum
}
