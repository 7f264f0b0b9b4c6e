package graphio

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"
)

var dlSignature = matches(`(?i)^dl[\s,]+(n[rcm]?|format)(\s*=|\s+\w+[\s,]+(n[rcm]?|format|labels|data)\b)`)

// dl reads UCINET's data language: a header of keywords, and then matrices or lists.
type dl struct {
	*builder
	rest       []byte // of the current line
	axes       [2]*dlAxis
	matrices   int
	titles     []string
	layout     dlLayout
	noDiagonal bool
	folded     bool // two spellings of a label were met
}

// dlAxis is the rows or the columns.
type dlAxis struct {
	size     int
	labels   []string
	embedded bool           // the data has labels
	index    map[string]int // by the label in upper case, as UCINET has it
}

type dlLayout struct {
	lower, upper bool // the halves that a matrix has; a list has neither
	neighbours   bool // each line of a list has any number of targets, and no weight
	twoSides     bool
}

func (l dlLayout) isMatrix() bool { return l.lower || l.upper }

var dlLayouts = map[string]dlLayout{
	"fullmatrix": {lower: true, upper: true}, "fm": {lower: true, upper: true},
	"lowerhalf": {lower: true}, "lh": {lower: true},
	"upperhalf": {upper: true}, "uh": {upper: true},
	"edgelist1": {}, "el1": {}, "edgelist": {},
	"edgelist2": {twoSides: true}, "el2": {twoSides: true},
	"nodelist1": {neighbours: true}, "nl1": {neighbours: true}, "nodelist": {neighbours: true},
	"nodelist2": {neighbours: true, twoSides: true}, "nl2": {neighbours: true, twoSides: true},
}

// What ends a word, and what ends a keyword.
const (
	dlSeparators = " \t,="
	dlKeywordEnd = dlSeparators + ":"
)

func readDL(b *builder) error {
	d := &dl{builder: b, axes: [2]*dlAxis{{}, {}}, matrices: 1, layout: dlLayouts["fullmatrix"]}
	b.notef("Read UCINET DL.")
	if err := d.readHeader(); err != nil {
		return err
	}
	rows, columns := d.axes[0], d.axes[1]
	switch square := rows.size == columns.size; {
	case rows.size == 0 || columns.size == 0:
		return b.in.errorf("the header gives no size; add N, or NR and NC")
	case !square && (d.noDiagonal || d.layout.lower != d.layout.upper || !d.layout.isMatrix() && !d.layout.twoSides):
		return b.in.errorf("NR and NC differ, and this format needs one set of nodes; correct them, or the format")
	}
	if err := b.in.checkSizes(b.in.line, rows.size, columns.size, d.layout.twoSides || rows.size != columns.size); err != nil {
		return err
	}
	if d.titles == nil {
		d.titles = ordinals(d.matrices)
	}
	wanted, err := b.choosePart("matrices", d.titles)
	if err != nil {
		return err
	}
	if d.layout.isMatrix() {
		return d.readMatrices(wanted)
	}
	return d.readLists(wanted)
}

// wordInLine returns the next word, which may be in quotes, or nil at the end of the line.
func (d *dl) wordInLine(ends string) []byte {
	text := bytes.TrimLeft(d.rest, ends)
	if len(text) == 0 {
		return nil
	}
	if word, rest, closed := bytes.Cut(text[1:], text[:1]); closed && text[0] == '"' {
		d.rest = rest
		return word
	}
	end := bytes.IndexAny(text, ends)
	if end < 0 {
		end = len(text)
	}
	d.rest = text[end:]
	return text[:end]
}

// word is wordInLine across lines. It returns nil at the end of the file.
func (d *dl) word(ends string) ([]byte, error) {
	for {
		word := d.wordInLine(ends)
		if word != nil {
			return word, nil
		}
		var err error
		if d.rest, err = d.in.readLine(); err != nil {
			return nil, untilEOF(err)
		}
	}
}

// neededWord is word where the file may not end.
func (d *dl) neededWord(ends string) ([]byte, error) {
	word, err := d.word(ends)
	if word == nil && err == nil {
		err = d.in.errorf("the file ends before all that its header calls for; check N and \"DATA:\", or fetch the file again if it was cut short")
	}
	return word, err
}

func (d *dl) keyword() (string, error) {
	word, err := d.neededWord(dlKeywordEnd)
	return strings.ToLower(string(word)), err
}

// colon reports whether a colon is next, and passes it.
func (d *dl) colon() (found bool) {
	d.rest, found = bytes.CutPrefix(trimBlanks(d.rest), []byte{':'})
	return found
}

func (d *dl) readHeader() error {
	axes, ofMatrices := d.axes[:], false // what the next "labels" are those of
	for {
		word, err := d.keyword()
		if err != nil {
			return err
		}
		layout, isLayout := dlLayouts[word]
		switch word {
		case "dl", "format", "diagonal", "present":
		case "absent":
			d.noDiagonal = true
		case "n":
			err = d.readSize(&d.axes[0].size)
			d.axes[1].size = d.axes[0].size
		case "nr":
			err = d.readSize(&d.axes[0].size)
		case "nc":
			err = d.readSize(&d.axes[1].size)
		case "nm":
			if err = d.readSize(&d.matrices); err == nil && d.matrices > maxParts {
				err = d.in.errorf("%d matrices is over the limit of %d; correct the number", d.matrices, maxParts)
			}
		case "row":
			axes = d.axes[:1]
		case "column", "col":
			axes = d.axes[1:]
		case "matrix", "level":
			ofMatrices = true
		case "labels":
			err = d.readLabels(axes, ofMatrices)
			axes, ofMatrices = d.axes[:], false
		case "data":
			d.colon()
			return nil
		default:
			if !isLayout {
				return d.in.errorf("%s is no keyword of DL that is read; check the number of labels above, or export a full matrix or an edge list", quote(word))
			}
			d.layout = layout
		}
		if err != nil {
			return err
		}
	}
}

func (d *dl) readSize(size *int) error {
	word, err := d.keyword()
	n := parseSizes([][]byte{[]byte(word)})[0]
	if err == nil && (n < 1 || *size > 1) {
		return d.in.errorf("%s is not a size, or the size is given twice; write it once, like N=34", quote(word))
	}
	*size = int(n)
	return cmp.Or(err, d.in.checkNumbered(n))
}

func (d *dl) readLabels(axes []*dlAxis, ofMatrices bool) error {
	if !d.colon() && bytes.HasPrefix(bytes.ToLower(bytes.TrimLeft(d.rest, dlSeparators)), []byte("embedded")) {
		d.wordInLine(dlKeywordEnd)
		for _, axis := range axes {
			axis.embedded = true
		}
		return nil
	}
	size := axes[0].size
	if ofMatrices {
		size = d.matrices
	}
	var labels []string
	for len(labels) < size {
		word, err := d.neededWord(dlSeparators)
		if err != nil {
			return err
		}
		if bytes.EqualFold(word, []byte("data:")) {
			return d.in.errorf("there are %s, and the header calls for %d; correct one of them", count(len(labels), "label"), size)
		}
		labels = append(labels, string(word))
	}
	if ofMatrices {
		d.titles = labels
		return nil
	}
	for _, axis := range axes {
		axis.labels = slices.Clip(labels)
	}
	return nil
}

// place returns the row or column that a word of the data stands for, from 0.
func (d *dl) place(axis *dlAxis, word []byte) (int, error) {
	if !axis.embedded {
		n, err := d.numbered(word, node(axis.size))
		return int(n) - 1, err
	}
	if axis.index == nil {
		axis.index = map[string]int{}
		for i, label := range axis.labels {
			axis.index[strings.ToUpper(label)] = i
		}
	}
	key := strings.ToUpper(string(word))
	at, known := axis.index[key]
	switch {
	case !known && len(axis.labels) >= axis.size:
		return 0, d.in.errorf("%s is one label more than the header's %d; correct it, or the number", quote(word), axis.size)
	case !known:
		at = len(axis.labels)
		axis.index[key], axis.labels = at, append(axis.labels, string(word))
	case axis.labels[at] != string(word) && !d.folded:
		d.folded = true
		d.notef("DL ignores case, so %s and %s are one node.", quote(axis.labels[at]), quote(word))
	}
	return at, nil
}

// readLists reads edge lists or node lists, with a line "!" or "|" between two.
func (d *dl) readLists(wanted int) error {
	if !d.layout.twoSides {
		d.axes[0].embedded = d.axes[0].embedded || d.axes[1].embedded
		if d.axes[0].labels == nil {
			d.axes[0].labels = d.axes[1].labels
		}
		d.axes[1] = d.axes[0]
	}
	for list := 0; ; {
		word, err := d.word(dlSeparators)
		switch {
		case err != nil:
		case word == nil && list < d.matrices-1:
			_, err = d.neededWord(dlSeparators)
		case word == nil:
			return d.nameListed()
		case string(word) == "!" || string(word) == "|":
			list++
		case list >= d.matrices:
			err = d.in.errorf("a further list starts here; correct NM")
		default:
			err = d.readListLine(word, list == wanted)
		}
		if err != nil {
			return err
		}
	}
}

func (d *dl) readListLine(source []byte, wanted bool) error {
	from, err := d.place(d.axes[0], source)
	for err == nil {
		target := d.wordInLine(dlSeparators)
		if target == nil {
			break
		}
		var weight []byte
		if !d.layout.neighbours {
			weight = d.wordInLine(dlSeparators)
			if d.wordInLine(dlSeparators) != nil {
				return d.in.errorf("the line has more than two nodes and a weight; quote labels that hold blanks, or correct the format")
			}
		}
		var to int
		if to, err = d.place(d.axes[1], target); err == nil && wanted {
			err = d.add(node(from+1), node(to+1), weight)
		}
	}
	return err
}

// nameListed replaces the numbers in the rows by the nodes of their labels.
func (d *dl) nameListed() error {
	var ends [2][]node
	for side, axis := range d.axes {
		if lacking := axis.size - len(axis.labels); axis.embedded && lacking > 0 {
			if err := d.in.checkDeclared(1, int64(axis.size), true); err != nil {
				return err
			}
			d.notef("The header counts %s that the data does not name; they are isolated.", count(lacking, "node"))
			for len(axis.labels) < axis.size {
				axis.labels = append(axis.labels, fmt.Sprintf("unnamed %d.%d", side+1, len(axis.labels)+1))
			}
		}
		for _, label := range axis.labels {
			n, err := d.node([]byte(label))
			if err != nil {
				return err
			}
			ends[side] = append(ends[side], n)
		}
		ends[side] = orNumbers(ends[side], axis.size)
		d.nodes = setOf(ends[side])
		if d.nodes.len() != axis.size {
			return d.in.fileErrorf("two nodes have the same label; give each its own")
		}
	}
	d.statesNodes = true
	d.rows.rename(func(i node) node { return ends[0][i-1] }, func(j node) node { return ends[1][j-1] })
	if d.layout.twoSides {
		d.declareSides(asDeclared, ends)
	}
	return nil
}
