package graphio

import (
	"bytes"
	"cmp"
)

// gexf reads Gephi's format. Drawing positions and spells are left out.
type gexf struct {
	*xmlGraph
	class     string // of the open <attributes>
	declaring *xmlKey
}

func readGEXF(b *builder) error {
	g := &gexf{xmlGraph: newXMLGraph(b, "GEXF")}
	if err := walkXML(b.in, "gexf", g); err != nil {
		return err
	}
	return g.finish()
}

func (g *gexf) start(e *element, _ string) error {
	text := func(name string) string { return string(e.get(name)) }
	switch e.name {
	case "graph":
		g.noteIf(text("mode") == "dynamic" && !g.temporal(), "The graph is dynamic; its times are ignored, and each edge counts once.")
		return g.startGraph([]byte(cmp.Or(text("defaultedgetype"), "undirected")))
	case "attributes":
		g.class = text("class")
	case "attribute":
		g.declaring = g.declareKey(g.class, text("id"), cmp.Or(text("title"), text("id")))
	case "node":
		if err := g.startNode(e); err != nil {
			return err
		}
		if label := e.get("label"); len(label) > 0 {
			g.setAttribute(g.node, "label", label)
		}
	case "edge":
		g.takeField(e, string(weightRole))
		if g.temporal() {
			g.takeField(e, "timestamp")
			g.takeField(e, "start")
			if !bytes.Equal(e.get("end"), e.get("start")) {
				g.takeField(e, "end")
			}
		}
		return g.startEdge(e, e.get("type"))
	case "attvalue":
		id := e.get("for")
		if len(id) == 0 {
			id = e.get("id")
		}
		k := g.key(id)
		if k.lastElement == g.element && g.inside != "" {
			return g.changingValue(k)
		}
		g.set(k, e.get("value"))
	}
	return nil
}

// takeField gives the edge a value from its tag, if that has it.
func (g *gexf) takeField(e *element, name string) {
	if value := e.get(name); len(value) > 0 {
		g.setField(g.field([]byte(name)), value)
	}
}

// changingValue meets a second value of one attribute, as dynamic graphs have.
func (g *gexf) changingValue(k *xmlKey) error {
	if r, _ := roleOf(k.name); r == weightRole && k.domain == "edge" && g.opts.Multi != No && !g.opts.AnyWeights {
		return g.in.errorf("the weight %s changes over time; export one moment, or pass `simple` to ignore weights", quote(k.name))
	}
	if !k.changes {
		k.changes = true
		g.notef("The attribute %s changes over time; its first value is used.", quote(k.name))
	}
	return nil
}

func (g *gexf) end(name, parent string, text []byte) error {
	switch {
	case name == g.inside:
		return g.leave()
	case name == "default" && parent == "attribute":
		g.setDefault(g.declaring, text)
	}
	return nil
}
