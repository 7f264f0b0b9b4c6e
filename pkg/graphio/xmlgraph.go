package graphio

import "strings"

// xmlGraph is the part that GraphML and GEXF have in common: one graph of node
// and edge elements, with attributes that are declared beforehand.
type xmlGraph struct {
	*markup
	graphs   int
	directed Choice // unless an edge says otherwise
	node     node
	inside   string // "node" or "edge" within one
	keys     map[xmlKeyID]*xmlKey
	defaults []*xmlKey
	elements int // the nodes and edges so far
}

type xmlKeyID struct{ domain, id string }

type xmlKey struct {
	domain, name string
	fallback     string
	field        *edgeField // once an edge has it
	changes      bool       // some element has several values
	lastElement  int        // the last to have a value of its own
	lastValue    string
}

func newXMLGraph(b *builder, title string) *xmlGraph {
	return &xmlGraph{markup: newMarkup(b, title), keys: map[xmlKeyID]*xmlKey{}}
}

// read walks the document and checks the graph that it held.
func (x *xmlGraph) read(root string, h xmlHandler) error {
	if err := walkXML(x.in, root, h); err != nil {
		return err
	}
	return x.finish()
}

func (x *xmlGraph) startGraph(direction string) error {
	x.graphs++
	if x.graphs > 1 {
		return x.in.errorf("a second or nested graph starts here; keep one flat graph in each file")
	}
	x.directed = directionOf(direction)
	if x.directed != Auto {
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
	x.elements++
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
	x.edgeIDs = x.edgeIDs || e.get("id") != ""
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
	x.keys[xmlKeyID{domain, id}] = k
	return k
}

func (x *xmlGraph) setDefault(k *xmlKey, value string) {
	k.fallback, x.defaults = value, append(x.defaults, k)
}

// key returns an attribute of the current node or edge. One that was not declared is its own name.
func (x *xmlGraph) key(id string) *xmlKey {
	if k := x.keys[xmlKeyID{x.inside, id}]; k != nil {
		return k
	}
	return x.declareKey(x.inside, id, id)
}

// set gives the current node or edge a value.
func (x *xmlGraph) set(k *xmlKey, value string) {
	k.lastElement, k.lastValue = x.elements, value
	switch {
	case k.name == "":
	case x.inside == "node":
		x.attribute(k.name).set(x.node, value)
	case x.inside == "edge":
		if k.field == nil {
			k.field = x.field([]byte(k.name))
		}
		x.setField(k.field, []byte(strings.TrimSpace(value)))
	}
}

// leave ends the current node or edge.
func (x *xmlGraph) leave() error {
	if int64(x.elements)*int64(len(x.defaults)) > x.in.impliedLimit() {
		return x.in.errorf("%d attributes with a default is over the limit for a file of this size; remove those that are not needed", len(x.defaults))
	}
	for _, k := range x.defaults {
		if k.domain == x.inside && k.lastElement != x.elements {
			x.set(k, k.fallback)
		}
	}
	kind := x.inside
	x.inside = ""
	if kind == "edge" {
		return x.endEdge()
	}
	return nil
}
