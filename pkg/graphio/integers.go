package graphio

import (
	"encoding/binary"
	"math/bits"

	"github.com/graphspace/graphspace/pkg/graph"
)

// integerRows reads rows of two small integers, or three with a weight such as 3 or
// 3.0, straight from the input's buffer. It leaves any other line, and so every
// error, to the general reader.
type integerRows struct {
	separator byte
	weighted  bool
	lowest    node
	highest   [2]node // of a source and of a target
}

// integerRowWindow is longer than any such row, which saves a check on each cell.
const integerRowWindow = 64

// scan reads up to the first other line, or until the buffer or the rows'
// capacity runs out.
func (p *integerRows) scan(b *builder) {
	r := &b.rows
	text, _ := b.in.Peek(b.in.Buffered()) // what is buffered cannot fail
	had := r.len()
	capacity := min(cap(r.keys), graph.MaxPairs)
	var weights []int64
	if p.weighted {
		r.startWeights()
	}
	if r.weights != nil {
		weights = r.weights[had:capacity]
	}
	used, rows := p.parse(text, r.keys[had:capacity], weights)
	r.keys = r.keys[:had+rows]
	if weights != nil {
		r.weights = r.weights[:had+rows]
	}
	b.in.line += rows
	_, _ = b.in.Discard(used)
}

func (p *integerRows) parse(text []byte, keys, weights []int64) (used, rows int) {
	var separates [256]bool
	separates[p.separator], separates['\t'] = true, p.separator == blanks || p.separator == '\t'
	for ; rows < len(keys) && used+integerRowWindow <= len(text); rows++ {
		line := (*[integerRowWindow]byte)(text[used : used+integerRowWindow])
		first := binary.LittleEndian.Uint64(line[:])
		end := digitsIn(first)
		second := binary.LittleEndian.Uint64(line[end&15+1:])
		digits := digitsIn(second)
		from, to := numberIn(first, end), numberIn(second, digits)
		// A number with no digits or a leading zero is below the least of its length.
		if from < leastOf[end&15] || to < leastOf[digits&15] || !separates[line[end&15]] ||
			min(from, to) < p.lowest || from > p.highest[0] || to > p.highest[1] {
			break
		}
		end += 1 + digits
		weight := node(1)
		if p.weighted {
			third := binary.LittleEndian.Uint64(line[end&31+1:])
			digits = digitsIn(third)
			if digits == 0 || !separates[line[end&31]] {
				break
			}
			weight, end = numberIn(third, digits), end+1+digits
			if line[end&31] == '.' && line[end&31+1] == '0' {
				end += 2
			}
		}
		if line[end&31] != '\n' {
			if line[end&31] != ' ' || line[end&31+1] != '\n' {
				break
			}
			used++
		}
		keys[rows] = pack(from, to)
		if weights != nil {
			weights[rows] = int64(weight)
		}
		used += end + 1
	}
	return used, rows
}

var leastOf = [16]node{numberLimit, 0, 10, 100, 1e3, 1e4, 1e5, 1e6, 1e7}

// The two functions below work on eight bytes at once, because a loop over the
// digits would mispredict its end.
const eachByte = 0x0101010101010101

// digitsIn returns how many digits eight bytes start with.
func digitsIn(word uint64) int {
	word ^= '0' * eachByte
	return bits.TrailingZeros64(((word+(0x80-10)*eachByte)|word)&(0x80*eachByte)) / 8
}

// numberIn returns the value of those digits, and 0 for none.
func numberIn(word uint64, digits int) node {
	word = word & (0x0f * eachByte) * alignDigits[digits&15]
	word = (word * (10<<8 + 1) >> 8) & 0x00ff00ff00ff00ff
	word = (word * (100<<16 + 1) >> 16) & 0x0000ffff0000ffff
	return node(word * (10000<<32 + 1) >> 32)
}

// alignDigits shifts the last digit to the top byte.
var alignDigits = [16]uint64{0, 1 << 56, 1 << 48, 1 << 40, 1 << 32, 1 << 24, 1 << 16, 1 << 8, 1}
