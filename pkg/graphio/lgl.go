package graphio

import "bytes"

// readLGL reads the Large Graph Layout format: a line "# node", and below it a
// line for each neighbour, with or without a weight.
func readLGL(b *builder) error {
	b.notef("Read LGL.")
	var from node
	for started := false; ; {
		line, err := b.in.readLine()
		if err != nil {
			return untilEOF(err)
		}
		cells, isHead := lglLine(line)
		switch {
		case isHead && len(cells) == 1:
			from, err = b.listedNode(cells[0])
			started = true
		case len(cells) == 0:
		case isHead || len(cells) > 2 || !started:
			return b.in.errorf("%s is neither \"# node\" nor a neighbour with its weight below one; correct it, or name another format with `format`", quote(line))
		default:
			var to node
			if to, err = b.node(cells[0]); err == nil {
				err = b.add(from, to, cellAt(cells, 1))
			}
		}
		if err != nil {
			return err
		}
	}
}

func lglLine(line []byte) (cells [][]byte, isHead bool) {
	line, isHead = bytes.CutPrefix(trimBlanks(line), []byte{'#'})
	return bytes.FieldsFunc(line, func(r rune) bool { return r == ' ' || r == '\t' || r == '\n' }), isHead
}

// looksLikeLGL tells LGL from an edge list with comments of one word: each of
// its rows is one cell, or some node with a "#" is a neighbour of another.
func looksLikeLGL(start []byte) bool {
	var head string
	heads, neighbours := map[string]bool{}, map[string]bool{}
	rows, weighted, loops := 0, 0, 0
	for line := range bytes.Lines(start) {
		switch cells, isHead := lglLine(line); {
		case len(cells) == 0:
		case isHead && len(cells) == 1:
			head = string(cells[0])
			heads[head] = true
		case isHead || head == "" || len(cells) > 2 || len(cells) == 2 && !isNumber(cells[1]) || bytes.ContainsAny(cells[0], separators):
			return false
		default:
			rows, weighted, neighbours[string(cells[0])] = rows+1, weighted+len(cells)-1, true
			if string(cells[0]) == head {
				loops++
			}
		}
	}
	// A list that is grouped by its sources would be all loops.
	for name := range heads {
		if neighbours[name] && 2*loops < rows && len(heads) > 1 {
			return true
		}
	}
	return rows > 0 && weighted == 0 && len(heads) > 1
}
