package graphio

import (
	"encoding/binary"
	"math/bits"
)

const maxPlainCells = 8

// plainRows reads rows of small integers straight from the input's buffer. It
// leaves any other line, and so every error, to the general reader.
type plainRows struct {
	separator              byte
	width                  int
	source, target, weight int // columns; weight may be -1
	lowest                 node
	highest                [2]node // of a source and of a target
}

// scan reads up to the first line that is not plain, or to the end of the buffer.
func (p *plainRows) scan(b *builder) error {
	// Room for the longest plain row saves a check on each cell.
	const margin = (maxPlainCells + 1) * (numberDigits + 2)
	text, _ := b.in.Peek(b.in.Buffered()) // what is buffered cannot fail
	separator, other := p.separator, p.separator
	if separator == blanks {
		other = '\t'
	}
	var values [maxPlainCells]node
	done, rows := 0, b.rows.len()
	for last := p.width - 1; done+margin < len(text); {
		at, column := done, 0
		for ; ; column++ {
			value, digits := leadingNumber(binary.LittleEndian.Uint64(text[at:]))
			values[column%maxPlainCells] = value
			at += digits
			if digits == 0 || digits > 1 && text[at-digits] == '0' {
				column = -1
				break
			}
			if column == last || text[at] != separator && text[at] != other {
				break
			}
			at++
		}
		if text[at] == ' ' {
			at++
		}
		from, to, weight := values[p.source%maxPlainCells], values[p.target%maxPlainCells], node(1)
		if column != last || text[at] != '\n' || min(from, to) < p.lowest || from > p.highest[0] || to > p.highest[1] {
			break
		}
		if p.weight >= 0 {
			weight = values[p.weight%maxPlainCells]
		}
		if b.rows.len() == cap(b.rows.keys) {
			if err := b.reserve(1); err != nil {
				return err
			}
		}
		b.rows.add(from, to, int64(weight))
		done = at + 1
	}
	b.in.line += b.rows.len() - rows
	_, err := b.in.Discard(done)
	return err
}

// leadingNumber returns the value of the digits with which eight bytes start,
// and how many they are. It works on all eight at once, because a loop over
// the digits would mispredict its end.
func leadingNumber(word uint64) (value node, digits int) {
	const each = 0x0101010101010101
	word ^= '0' * each
	digits = bits.TrailingZeros64((word+(0x80-10)*each|word)&(0x80*each)) / 8
	word <<= uint(64-8*digits) & 63
	word = word * (10<<8 + 1) >> 8 & 0x00ff00ff00ff00ff
	word = word * (100<<16 + 1) >> 16 & 0x0000ffff0000ffff
	return node(word * (10000<<32 + 1) >> 32), digits
}
