package graphio

import (
	"encoding/xml"
	"errors"
	"io"
	"strings"

	"golang.org/x/text/encoding/htmlindex"
)

// element is a start tag.
type element xml.StartElement

// get returns "" for an attribute that is not there.
func (e element) get(name string) string {
	for _, a := range e.Attr {
		if a.Name.Local == name && a.Name.Space == "" {
			return a.Value
		}
	}
	return ""
}

// xmlHandler is told of each element's start, and of its end and its text.
type xmlHandler interface {
	start(e element, parent string) error
	end(name, parent string, text []byte) error
}

// walkXML streams a document with the given root. The text of an element that
// holds others is that of its last child on.
func walkXML(in *input, root string, h xmlHandler) error {
	d := xml.NewDecoder(in.Reader)
	d.CharsetReader = func(label string, r io.Reader) (io.Reader, error) {
		if strings.HasPrefix(strings.ToLower(label), "utf") {
			return r, nil // the byte-order mark has settled it
		}
		encoding, err := htmlindex.Get(label)
		if err != nil {
			return nil, err
		}
		return encoding.NewDecoder().Reader(r), nil
	}
	open := []string{""}
	var text []byte
	for {
		// RawToken is faster than Token, which differs in resolving name spaces and matching tags.
		token, err := d.RawToken()
		in.line, _ = d.InputPos()
		parent := open[len(open)-1]
		switch token := token.(type) {
		case nil:
			return xmlEnd(in, parent, err)
		case xml.CharData:
			text = append(text, token...)
			continue
		case xml.StartElement:
			if parent == "" && token.Name.Local != root {
				return in.errorf("the document is <%s>, not <%s>; name its format with --format", token.Name.Local, root)
			}
			if open = append(open, token.Name.Local); len(open) > maxDepth {
				return in.errorf("elements are nested over the limit of %d deep; look for tags that are not closed", maxDepth)
			}
			err = h.start(element(token), parent)
		case xml.EndElement:
			if token.Name.Local != parent || len(open) == 1 {
				return in.errorf("</%s> closes <%s>; mend the tags", token.Name.Local, parent)
			}
			open = open[:len(open)-1]
			err = h.end(parent, open[len(open)-1], text)
		default:
			continue
		}
		if err != nil {
			return err
		}
		text = text[:0]
		in.startToken()
	}
}

// xmlEnd explains the error with which the tokens ended, if it is one.
func xmlEnd(in *input, open string, err error) error {
	switch syntax, broken := errors.AsType[*xml.SyntaxError](err); {
	case errors.Is(err, io.EOF) && open == "":
		return nil
	case errors.Is(err, io.EOF):
		return in.errorf("the file ends within <%s>; close it, or fetch the file again if it was cut short", open)
	case broken:
		return in.errorf("broken XML (%s); mend it, or export the file again", syntax.Msg)
	case errors.Is(err, in.text.err):
		return in.readError(err)
	}
	return in.errorf("%v; save the file as XML 1.0 in UTF-8", err)
}

// xmlGraph is the part that GraphML and GEXF have in common: one graph of node
// and edge elements, with attributes that are declared beforehand.
type xmlGraph struct {
	*markup
	graphs   int
	directed Choice // unless an edge says otherwise
	node     node
	inside   string             // "node" or "edge" within one
	keys     map[string]*xmlKey // by what they are for and their id
	defaults []*xmlKey
	element  int // counts nodes and edges
}

type xmlKey struct {
	domain, name string
	fallback     string
	changes      bool // some element has several values
	lastElement  int  // the last to have a value of its own
}

func newXMLGraph(b *builder, title string) *xmlGraph {
	return &xmlGraph{markup: newMarkup(b, title), keys: map[string]*xmlKey{}}
}

func (x *xmlGraph) startGraph(direction string) error {
	if x.graphs++; x.graphs > 1 {
		return x.in.errorf("a second or nested graph starts here; keep one flat graph in each file")
	}
	if x.directed = directionOf(direction); x.directed != Auto {
		x.declareDirection(x.directed == Yes)
	} else if direction != "" && direction != "mixed" {
		return x.in.errorf("the graph's direction is %s; write \"directed\" or \"undirected\"", quote(direction))
	}
	return nil
}

func (x *xmlGraph) enter(kind string) error {
	if x.inside != "" {
		return x.in.errorf("<%s> is nested in <%s>; flatten the graph", kind, x.inside)
	}
	x.inside = kind
	x.element++
	return nil
}

func (x *xmlGraph) startNode(e element) (err error) {
	if err = x.enter("node"); err == nil {
		x.node, err = x.declareNode([]byte(e.get("id")))
	}
	return err
}

func (x *xmlGraph) startEdge(e element, direction string) error {
	if err := x.enter("edge"); err != nil {
		return err
	}
	directed := x.directed
	if direction != "" {
		directed = directionOf(direction)
	}
	switch {
	case directed == Auto && (direction != "" || x.directions != nil), directed != Auto && x.directions == nil && x.rows.len() > 0:
		return x.in.errorf("an edge's direction is unclear (%s); declare the graph directed or undirected, and correct the edge", quote(direction))
	case directed != Auto:
		x.declareDirection(directed == Yes)
	}
	return x.setEnds([]byte(e.get("source")), []byte(e.get("target")))
}

// declareKey declares an attribute of nodes or edges, as domain says.
func (x *xmlGraph) declareKey(domain, id, name string) *xmlKey {
	k := &xmlKey{domain: domain, name: name}
	x.keys[domain+id] = k
	return k
}

func (x *xmlGraph) setDefault(k *xmlKey, value []byte) {
	k.fallback, x.defaults = string(value), append(x.defaults, k)
}

// setValue gives the current node or edge a value. A key that was not declared
// is its own name.
func (x *xmlGraph) setValue(id string, value []byte) {
	k := x.keys[x.inside+id]
	if k == nil {
		k = x.declareKey(x.inside, id, id)
	}
	x.set(k, value)
}

func (x *xmlGraph) set(k *xmlKey, value []byte) {
	k.lastElement = x.element
	switch {
	case k.name == "":
	case x.inside == "node":
		x.setAttribute(x.node, k.name, string(value))
	case x.inside == "edge":
		x.setField([]byte(k.name), []byte(strings.TrimSpace(string(value))))
	}
}

// leave ends the current node or edge.
func (x *xmlGraph) leave() error {
	if int64(x.element)*int64(len(x.defaults)) > x.in.allowance() {
		return x.in.errorf("%d attributes with a default is over the limit for a file of this size; remove those that are not needed", len(x.defaults))
	}
	for _, k := range x.defaults {
		if k.domain == x.inside && k.lastElement != x.element {
			x.set(k, []byte(k.fallback))
		}
	}
	kind := x.inside
	if x.inside = ""; kind == "edge" {
		return x.endEdge()
	}
	return nil
}
