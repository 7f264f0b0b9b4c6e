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
	if err := walkXML(b.in, "gexf", g); err != nil {
		return err
	}
	return g.finish()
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
			g.setAttribute(g.node, "label", label)
		}
	case "edge":
		if weight := e.get("weight"); weight != "" {
			g.setField([]byte(weightRole), []byte(weight))
		}
		if g.temporal() {
			for _, name := range []string{"timestamp", "start", "end"} {
				if at := e.get(name); at != "" && (name != "end" || at != e.get("start")) {
					g.setField([]byte(name), []byte(at))
				}
			}
		}
		return g.startEdge(e, e.get("type"))
	case "attvalue":
		id := cmp.Or(e.get("for"), e.get("id"))
		if k := g.keys[g.inside+id]; k != nil && k.lastElement == g.element {
			return g.changingValue(k)
		}
		g.setValue(id, []byte(e.get("value")))
	}
	return nil
}

// changingValue meets a second value of one attribute, as dynamic graphs have.
func (g *gexf) changingValue(k *xmlKey) error {
	if r, _ := roleOf(k.name); r == weightRole && k.domain == "edge" && g.opts.Multi != No && !g.opts.AnyWeights {
		return g.in.errorf("the weight %s changes over time; export one moment, or pass --simple to ignore weights", quote(k.name))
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
