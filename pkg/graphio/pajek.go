package graphio

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
)

// pajek reads Pajek's networks, and projects with one network. Nodes are known
// by number; a label is an attribute, and places in a drawing are left out.
type pajek struct {
	*builder
	size, firstSide node
	sizeLine        int // 0 before *Vertices
	described       nodeSet
	// row reads a line of the current section.
	row     func(cells [][]byte) error
	section string
	// The direction and relation of the section's lines, and each relation's name by its number.
	directed bool
	relation string
	names    map[string]string
	titles   int
	// Values still to come in a matrix, partition or vector.
	missing int64
}

const pajekStart = "start the file with \"*Vertices\" and their number, or name another format with `format`"

func readPajek(b *builder) error {
	p := &pajek{builder: b, names: map[string]string{}}
	b.notef("Read Pajek.")
	b.idsArePlaces = true
	s := splitter{in: b.in, separator: blanks, escapes: true}
	if err := s.each(p.readRow); err != nil {
		return err
	}
	return p.finish()
}

func (p *pajek) readRow(cells [][]byte) error {
	switch {
	case bytes.HasPrefix(cells[0], []byte{'*'}):
		return p.startSection(cells)
	case p.row != nil:
		return p.row(cells)
	case p.titles == titleRows || isNumber(cells[0]) && isNumber(cellAt(cells, 1)):
		return p.in.errorf("%s is outside any section; %s", showRow(cells), pajekStart)
	}
	p.titles++
	p.notef("Skipped the title %s.", showRow(cells))
	return nil
}

func (p *pajek) startSection(cells [][]byte) error {
	name, previous := strings.ToLower(string(cells[0])), p.section
	p.section = name
	if name == "*vertices" && (previous == "*partition" || previous == "*vector") {
		return nil
	}
	if err := p.endSection(); err != nil {
		return err
	}
	switch {
	case p.sizeLine == 0 && name == "*network":
		return nil
	case p.sizeLine == 0 && name == "*vertices":
		p.row = p.readVertex
		return p.readSizes(cells[1:])
	case p.sizeLine == 0:
		return p.in.errorf("%s comes before \"*Vertices\"; %s", quote(cells[0]), pajekStart)
	}
	switch name {
	case "*arcs", "*edges":
		p.startLines(name == "*arcs", cells[1:])
		p.row = p.readLine
	case "*arcslist", "*edgeslist":
		p.startLines(name == "*arcslist", cells[1:])
		p.row = p.readList
	case "*matrix":
		p.nameRelation(cells[1:])
		p.startMatrix()
	case "*partition", "*vector":
		attribute := cmp.Or(string(bytes.Join(cells[1:], []byte{' '})), name[1:])
		p.readValues(int64(p.size), func(i int64, cell []byte) error {
			p.attribute(attribute).set(node(i)+1, p.ids.arena.copy(cell))
			return nil
		})
	case "*network", "*vertices":
		return p.in.errorf("a second network starts here; keep one in each file")
	default:
		return p.in.errorf("the section %s is not read; remove it", quote(cells[0]))
	}
	return nil
}

// nameRelation reads what may follow the keyword of a section, as in :2 "likes".
func (p *pajek) nameRelation(cells [][]byte) {
	p.relation = unnamedRelation.number
	if text, ok := bytes.CutPrefix(bytes.Join(cells, []byte{' '}), []byte{':'}); ok {
		number, name, _ := strings.Cut(strings.TrimSpace(string(text)), " ")
		p.relation, p.names[number] = number, cmp.Or(p.names[number], name)
	}
}

func (p *pajek) startLines(directed bool, cells [][]byte) {
	p.nameRelation(cells)
	p.directed = directed
	if p.rows.len() == 0 && !p.matrix {
		p.declareDirection(directed) // for a network without edges
	}
}

// reads reports whether the lines of a relation are to be read.
func (p *pajek) reads(number string) bool {
	return p.readsRelation(relation{p.names[number], number})
}

// startLine returns the cells of a line without the number of a relation, as in
// "2: 1 3", or nil if its relation is not read.
func (p *pajek) startLine(cells [][]byte) [][]byte {
	relation := p.relation
	if number, own := bytes.CutSuffix(cells[0], []byte{':'}); own && len(cells) > 1 {
		relation, cells = string(number), cells[1:]
	}
	if !p.reads(relation) {
		return nil
	}
	p.declareDirection(p.directed)
	return cells
}

func (p *pajek) endSection() error {
	if p.missing != 0 {
		return p.in.errorf("the section that ends here has the wrong number of values, by %d; give it one for each node, or pair of nodes", max(p.missing, -p.missing))
	}
	return nil
}

func (p *pajek) readSizes(cells [][]byte) error {
	var sizes [2]int64
	copy(sizes[:], parseSizes(cells))
	if len(cells) == 0 || sizes[1] < 0 || sizes[1] > sizes[0] {
		return p.in.errorf("%s is not a number of nodes; write it like \"*Vertices 34\"", showRow(cells))
	}
	p.size, p.firstSide, p.sizeLine = node(sizes[0]), node(sizes[1]), p.in.line
	return p.in.checkNumbered(sizes[0])
}

func (p *pajek) readVertex(cells [][]byte) error {
	n, err := p.numbered(cells[0], p.size)
	if err != nil {
		return err
	}
	if p.described.has(n) {
		return p.in.errorf("node %d has a second line; remove it, or put \"*Edges\" or \"*Arcs\" above the edges", n)
	}
	p.described.add(n)
	if len(cells) > 1 {
		p.attribute("label").set(n, p.ids.arena.copy(cells[1]))
	}
	return nil
}

// drawingWords may follow the ends of a line that has no weight.
var drawingWords = anyOf(`(?i)w|c|p|s|a|ap|l|lp|lr|lphi|lc|la|fos|font|h[12]|[ak][12]|\[.*`)

func (p *pajek) readLine(cells [][]byte) error {
	width, highest := len(cells), [2]node{p.size, p.size}
	cells = p.startLine(cells)
	if cells == nil {
		return nil
	}
	ownRelation := len(cells) < width
	if len(cells) < 2 {
		return p.in.errorf("the line %s lacks its second node; complete or remove it", showRow(cells))
	}
	if len(cells) > 2 && len(cells[2]) > 0 && cells[2][0] > '9' && drawingWords.Match(cells[2]) {
		cells = cells[:2]
	}
	err := p.addNumbered(cells, highest)
	if err == nil && width <= 3 && !ownRelation {
		numberedRows(width == 3, highest).scan(p.builder)
	}
	return err
}

// readList reads a node and its neighbours. A minus sign gives a line the value −1.
func (p *pajek) readList(cells [][]byte) error {
	cells = p.startLine(cells)
	if cells == nil {
		return nil
	}
	source := bytes.TrimPrefix(cells[0], []byte{'-'})
	for _, cell := range cells[1:] {
		var weight []byte
		target, negative := bytes.CutPrefix(cell, []byte{'-'})
		if negative {
			weight = []byte("-1")
		}
		if err := p.addNumbered([][]byte{source, target, weight}, [2]node{p.size, p.size}); err != nil {
			return err
		}
	}
	return nil
}

// startMatrix reads cells by rows. With two sides, the first has the rows and
// the second the columns.
func (p *pajek) startMatrix() {
	rows, columns := int64(cmp.Or(p.firstSide, p.size)), int64(p.size-p.firstSide)
	if !p.reads(p.relation) {
		p.readValues(rows*columns, func(int64, []byte) error { return nil })
		return
	}
	p.matrix = p.firstSide == 0 && p.rows.len() == 0
	if p.matrix {
		p.directions = nil
	} else {
		p.declareDirection(p.firstSide == 0)
	}
	p.readValues(rows*columns, func(i int64, cell []byte) error {
		return p.addCell(node(i/columns)+1, p.firstSide+node(i%columns)+1, cell)
	})
}

func (p *pajek) readValues(n int64, use func(i int64, cell []byte) error) {
	p.missing = n
	p.row = func(cells [][]byte) error {
		for _, cell := range cells {
			p.missing--
			if p.missing < 0 {
				return p.endSection()
			}
			if err := use(n-p.missing-1, cell); err != nil {
				return err
			}
		}
		return nil
	}
}

func (p *pajek) finish() error {
	if p.sizeLine == 0 {
		return p.in.fileErrorf("there are no nodes; %s", pajekStart)
	}
	if err := p.endSection(); err != nil {
		return err
	}
	if err := p.in.checkDeclared(p.sizeLine, int64(p.size), false); err != nil {
		return err
	}
	// The cells of a matrix that stands beside other sections are arcs.
	if len(p.directions) > 0 && p.directions[0].start > 0 {
		p.matrix, p.directions = false, slices.Insert(p.directions, 0, directionRun{directed: true})
		p.directions = slices.CompactFunc(p.directions, func(a, b directionRun) bool { return a.directed == b.directed })
	}
	p.allowParallelEdges(false)
	p.declareNumbers(int(p.size))
	if p.firstSide > 0 && p.firstSide < p.size {
		nodes := orNumbers(nil, int(p.size))
		p.declareSides(asDeclared, [2][]node{nodes[:p.firstSide], nodes[p.firstSide:]})
	}
	return nil
}
