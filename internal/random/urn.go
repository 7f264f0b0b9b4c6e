package random

import (
	"math/bits"
	"slices"
)

// Lot is a number of items that bear the same label.
type Lot struct {
	Label uint32
	Count int64
}

// Urn draws items without replacement: the multivariate hypergeometric law. A
// draw costs by the labels that it takes, not by the items or the other labels.
// The zero value is empty.
type Urn struct {
	labels []uint32
	sums   []int64 // a binary tree: node i counts the items under 2i and 2i+1
}

// Fill replaces the urn's contents.
func (u *Urn) Fill(lots []Lot) {
	leaves := 1 << bits.Len(uint(max(len(lots), 1)-1))
	u.sums = slices.Grow(u.sums[:0], 2*leaves)[:2*leaves]
	u.labels = u.labels[:0]
	for i, lot := range lots {
		u.labels = append(u.labels, lot.Label)
		u.sums[leaves+i] = lot.Count
	}
	clear(u.sums[leaves+len(lots):])
	for i := leaves - 1; i > 0; i-- {
		u.sums[i] = u.sums[2*i] + u.sums[2*i+1]
	}
}

// Draw takes k items out, which the urn must hold, and appends them to dst.
func (u *Urn) Draw(dst []Lot, k int64, s *Stream) []Lot { return u.drawUnder(dst, 1, k, s) }

func (u *Urn) drawUnder(dst []Lot, node int, k int64, s *Stream) []Lot {
	for leaves := len(u.sums) / 2; k > 0; {
		total := u.sums[node]
		u.sums[node] -= k
		if node >= leaves {
			return append(dst, Lot{u.labels[node-leaves], k})
		}
		node *= 2
		if left := s.Hypergeometric(total, u.sums[node], k); left < k {
			dst = u.drawUnder(dst, node, left, s)
			node, k = node+1, k-left
		}
	}
	return dst
}
