package graph

import (
	"bufio"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
)

// Digest returns the SHA-256 of a sorted graph's edges, in hexadecimal.
func (g *Graph) Digest() string {
	sum := sha256.New()
	w := bufio.NewWriter(sum)
	for e := range g.All() {
		row := binary.LittleEndian.AppendUint64(w.AvailableBuffer(), uint64(PairOf(e.From, e.To)))
		_, _ = w.Write(binary.AppendVarint(row, e.Weight)) // a hash takes anything
	}
	_ = w.Flush()
	return hex.EncodeToString(sum.Sum(nil))
}
