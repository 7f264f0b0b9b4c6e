package graphio

import (
	"bufio"

	"github.com/graphspace/graphspace/pkg/graph"
)

func readMatrix(b *builder) error                { return b.in.fileErrorf("this format is not read") }
func readMatrixMarket(b *builder) error          { return readMatrix(b) }
func readGraphML(b *builder) error               { return readMatrix(b) }
func readGEXF(b *builder) error                  { return readMatrix(b) }
func readPajek(b *builder) error                 { return readMatrix(b) }
func readMatrixTable(b *builder, _ *table) error { return readMatrix(b) }
func looksLikeMatrix(*table, bool) (bool, error) { return false, nil }
func writeGraphML(*bufio.Writer, *graph.Network) error {
	return graph.Invalidf("this format is not written")
}
