package graphio

import "strconv"

// Matrix Market and Pajek declare how many nodes there are, and know them by
// their numbers from 1.

// parseSizes gives −1 for a cell that is no integer.
func parseSizes(cells [][]byte) []int64 {
	sizes := make([]int64, len(cells))
	for i, cell := range cells {
		var err error
		if sizes[i], err = strconv.ParseInt(string(cell), 10, 64); err != nil {
			sizes[i] = -1
		}
	}
	return sizes
}

// checkNumbered refuses a number of nodes on the current line that no file may have.
func (in *input) checkNumbered(nodes int64) error {
	if nodes >= numberLimit {
		return in.errorf("%d nodes is over this format's limit of %d; correct the number, or use an edge list", nodes, numberLimit-1)
	}
	return nil
}

func (b *builder) declareNumbers(n int) {
	b.statesNodes = b.statesNodes || n > 0
	for u := range node(n) {
		b.nodes.add(u + 1)
	}
}

// numbered returns the node with a number from 1 to highest.
func (b *builder) numbered(cell []byte, highest node) (node, error) {
	n, ok := smallNumber(cell)
	if !ok || n < 1 || n > highest {
		return 0, b.in.errorf("%s is not the number of a node, from 1 to %d; correct it, or the number of nodes", quote(cell), highest)
	}
	return n, nil
}

// addNumbered adds a row of two numbers and perhaps a weight.
func (b *builder) addNumbered(cells [][]byte, highest [2]node) error {
	from, err := b.numbered(cells[0], highest[0])
	if err != nil {
		return err
	}
	to, err := b.numbered(cells[1], highest[1])
	if err != nil {
		return err
	}
	return b.add(from, to, cellAt(cells, 2))
}

// numberedRows returns the fast reader of such rows.
func numberedRows(weighted bool, highest [2]node) *integerRows {
	return &integerRows{separator: blanks, weighted: weighted, lowest: 1, highest: highest}
}
