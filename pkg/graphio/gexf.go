package graphio

import "cmp"

// gexf reads Gephi's format. Drawing positions and spells are left out.
type gexf struct {
	*xmlGraph
	class     string // of the open <attributes>
	declaring *xmlKey
}

func readGEXF(b *builder) error {
	g := &gexf{xmlGraph: newXMLGraph(b, "GEXF")}
	return g.read("gexf", g)
}

func (g *gexf) start(e element, _ string) error {
	switch e.Name.Local {
	case "graph":
		g.noteIf(e.get("mode") == "dynamic" && !g.temporal(), "The graph is dynamic; its times are ignored, and each edge counts once.")
		return g.startGraph(cmp.Or(e.get("defaultedgetype"), "undirected"))
	case "attributes":
		g.class = e.get("class")
	case "attribute":
		g.declaring = g.declareKey(g.class, e.get("id"), cmp.Or(e.get("title"), e.get("id")))
	case "node":
		if err := g.startNode(e); err != nil {
			return err
		}
		if label := e.get("label"); label != "" {
			g.attribute("label").set(g.node, label)
		}
	case "edge":
		g.takeField(e, string(weightRole))
		if g.temporal() {
			g.takeField(e, "timestamp")
			g.takeField(e, "start")
			if e.get("end") != e.get("start") {
				g.takeField(e, "end")
			}
		}
		return g.startEdge(e, e.get("type"))
	case "attvalue":
		k := g.key(cmp.Or(e.get("for"), e.get("id")))
		if k.lastElement == g.elements && g.inside != "" {
			return g.changingValue(k)
		}
		g.set(k, e.get("value"))
	}
	return nil
}

// takeField gives the edge a value from its tag, if that has it.
func (g *gexf) takeField(e element, name string) {
	if value := e.get(name); value != "" {
		g.setField(g.field([]byte(name)), []byte(value))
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

func (g *gexf) end(name, parent, text string) error {
	switch {
	case name == g.inside:
		return g.leave()
	case name == "default" && parent == "attribute":
		g.setDefault(g.declaring, text)
	}
	return nil
}
