package graphio

import (
	"bytes"
	"cmp"
	"errors"
	"html"
	"io"
	"slices"
	"unicode/utf8"
)

// gml reads the Graph Modelling Language: keys, each with a word, a string or a
// list in brackets. Nodes are known by id; a label is an attribute.
type gml struct {
	*markup
	text     []byte // the unread part of the input's buffer
	token    []byte
	key      []byte
	directed bool
	// own has the direction that each edge gives itself. The graph's key may follow the edges.
	own []Choice
	// The node or edge being read.
	id, source, target []byte
	values             [][2]string
}

// The kinds of token, beside the two brackets.
const (
	gmlWord   = 'w'
	gmlString = '"'
	gmlEnd    = 0
)

func readGML(b *builder) error {
	g := &gml{markup: newMarkup(b, "GML"), text: b.in.head()}
	b.in.line, b.idsArePlaces = 1, true
	graphs := 0
	err := g.list(0, func(isList bool) error {
		if !isList || !g.keyIs("graph") {
			return g.skip(isList, 1)
		}
		graphs++
		if graphs > 1 {
			return g.in.errorf("a second graph starts here; keep one in each file")
		}
		return g.list(1, g.graphEntry)
	})
	if err != nil {
		return err
	}
	if graphs == 0 {
		return g.in.fileErrorf("there is no \"graph [\", so this is not GML; name its format with `format`")
	}
	b.directions = []directionRun{{directed: g.directed}}
	for row, own := range g.own {
		b.declareDirectionFrom(row, cmp.Or(own, choose(g.directed)) == Yes)
	}
	return g.finish()
}

func (g *gml) keyIs(name string) bool {
	return len(g.key) == len(name) && (string(g.key) == name || bytes.EqualFold(g.key, []byte(name)))
}

func (g *gml) graphEntry(isList bool) (err error) {
	switch {
	case isList && g.keyIs("edge"):
		return g.readEdge()
	case isList && g.keyIs("node"):
		return g.readNode()
	case !isList && g.keyIs("directed"):
		g.directed, err = g.truth()
	case !isList && g.keyIs("multigraph"):
		g.multi, err = g.truth()
	case !isList && g.keyIs("crs"):
		g.crs = string(g.token)
	default:
		return g.skip(isList, 2)
	}
	return err
}

func (g *gml) truth() (bool, error) {
	choice := directionOf(g.token)
	if choice == Auto {
		return false, g.in.errorf("%s is %s; write 0 or 1", g.key, quote(g.token))
	}
	return choice == Yes, nil
}

func (g *gml) readNode() error {
	g.id, g.values = g.id[:0], g.values[:0]
	err := g.list(2, func(isList bool) error {
		switch {
		case isList:
			return g.skip(true, 3)
		case g.keyIs("id"):
			return g.setOnce(&g.id)
		case len(g.values) == maxCells:
			return g.in.errorf("a node is over the limit of %d keys; look for a bracket that is not closed", maxCells)
		}
		g.values = append(g.values, [2]string{string(g.key), g.ids.arena.copy(g.token)})
		return nil
	})
	if err != nil {
		return err
	}
	n, err := g.declareNode(g.id)
	if err != nil {
		return err
	}
	for _, v := range g.values {
		g.attribute(v[0]).set(n, v[1])
	}
	return nil
}

func (g *gml) readEdge() error {
	g.source, g.target = g.source[:0], g.target[:0]
	own := Auto
	err := g.list(2, func(isList bool) error {
		switch {
		case isList:
			return g.skip(true, 3)
		case g.keyIs("source"):
			return g.setOnce(&g.source)
		case g.keyIs("target"):
			return g.setOnce(&g.target)
		case g.keyIs("directed"):
			directed, err := g.truth()
			own = choose(directed)
			return err
		case g.keyIs("id"):
			g.edgeIDs = true
			return nil
		}
		g.setField(g.field(g.key), g.token)
		return nil
	})
	if err != nil {
		return err
	}
	if err := g.setEnds(g.source, g.target); err != nil {
		return err
	}
	g.own = appendPerRow(&g.rows, g.own, own)
	return g.endEdge()
}

func (g *gml) setOnce(value *[]byte) error {
	if len(*value) > 0 {
		return g.in.errorf("%s is given twice; remove one", g.key)
	}
	*value = append(*value, g.token...)
	return nil
}

func (g *gml) skip(isList bool, depth int) error {
	switch {
	case !isList:
		return nil
	case depth > maxDepth:
		return g.in.errorf("lists are nested over the limit of %d deep; look for brackets that are not closed", maxDepth)
	}
	return g.list(depth, func(isList bool) error { return g.skip(isList, depth+1) })
}

// list calls entry with g.key and g.token set for each key up to the closing
// bracket. If the value is a list, entry must read it.
func (g *gml) list(depth int, entry func(isList bool) error) error {
	for {
		kind, err := g.next()
		switch {
		case err != nil:
			return err
		case kind == ']' && depth > 0 || kind == gmlEnd && depth == 0:
			return nil
		case kind == gmlEnd:
			return g.in.errorf("the file ends within a list; add the missing \"]\", or fetch the file again if it was cut short")
		case kind != gmlWord || !isGMLKey(g.token):
			return g.in.errorf("%s stands where a GML key should; mend the quotes or brackets, or name another format with `format`", quote(g.token))
		}
		g.key = append(g.key[:0], g.token...)
		if kind, err = g.next(); err != nil {
			return err
		}
		if kind == ']' || kind == gmlEnd {
			return g.in.errorf("the key %s has no value; give it one, or fetch the file again if it was cut short", quote(g.key))
		}
		if err := entry(kind == '['); err != nil {
			return err
		}
	}
}

func isGMLKey(word []byte) bool {
	return word[0] >= 'A' && !slices.ContainsFunc(word, func(c byte) bool { return c >= utf8.RuneSelf })
}

// fill reads on when the buffer is used up, and reports whether there is more.
func (g *gml) fill() (bool, error) {
	_, _ = g.in.Discard(g.in.Buffered()) // what is buffered cannot fail
	var err error
	if g.text, err = g.in.Peek(bufferSize); err != nil && !errors.Is(err, io.EOF) {
		return false, g.in.readError(err)
	}
	return len(g.text) > 0, nil
}

// next reads a token into g.token and returns its kind.
func (g *gml) next() (kind byte, err error) {
	g.in.startToken()
	for {
		if len(g.text) == 0 {
			if more, err := g.fill(); !more {
				return gmlEnd, err
			}
		}
		switch c := g.text[0]; c {
		case '\n':
			g.in.line++
			g.text = g.text[1:]
		case ' ', '\t':
			g.text = g.text[1:]
		case '[', ']':
			g.token, g.text = append(g.token[:0], c), g.text[1:]
			return c, nil
		case '"':
			return gmlString, g.readString()
		case '#':
			if err := g.readUntil(&gmlLineEnd); err != nil {
				return gmlEnd, err
			}
		default:
			return gmlWord, g.readUntil(&gmlWordEnd)
		}
	}
}

var (
	gmlWordEnd   = [256]bool{' ': true, '\t': true, '\n': true, '[': true, ']': true, '"': true}
	gmlLineEnd   = [256]bool{'\n': true}
	gmlStringEnd = [256]bool{'"': true}
)

func (g *gml) readUntil(ends *[256]bool) error {
	for g.token = g.token[:0]; ; {
		i := 0
		for i < len(g.text) && !ends[g.text[i]] {
			i++
		}
		g.token, g.text = append(g.token, g.text[:i]...), g.text[i:]
		if len(g.text) > 0 {
			return nil
		}
		if more, err := g.fill(); !more {
			return err
		}
	}
}

func (g *gml) readString() error {
	g.text = g.text[1:]
	if err := g.readUntil(&gmlStringEnd); err != nil {
		return err
	}
	if len(g.text) == 0 {
		return g.in.errorf("a string is not closed; add the missing quote")
	}
	g.text = g.text[1:]
	g.in.line += bytes.Count(g.token, []byte{'\n'})
	if bytes.IndexByte(g.token, ';') >= 0 {
		g.token = append(g.token[:0], html.UnescapeString(string(g.token))...)
	}
	return nil
}
