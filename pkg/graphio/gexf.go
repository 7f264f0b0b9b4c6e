package graphio

import (
	"cmp"
	"strings"
)

// gexf reads Gephi's format. Drawing positions are left out.
type gexf struct {
	*xmlGraph
	class     string // of the open <attributes>
	declaring *xmlKey
	weightKey *xmlKey // the attribute titled weight, which overrides the one in an edge's tag
	tagWeight string

	dynamic   bool
	intervals []interval // of the current node or edge
	lifetimes map[node]lifetime
	outer     []lifetime // of the graph, and of the current edge's nodes
}

func readGEXF(b *builder) error {
	g := &gexf{xmlGraph: newXMLGraph(b, "GEXF"), lifetimes: map[node]lifetime{}, outer: []lifetime{{interval: always}}}
	g.weightIsNamed, g.timeEdge = true, g.addSpells
	if err := g.read("gexf", g); err != nil {
		return err
	}
	if b.temporal() && b.rows.len() > 0 && len(b.times.values) == 0 {
		return b.in.fileErrorf("%s, and none has one; give the edges a start and an end, or timestamps", b.opts.timesNeeded())
	}
	return nil
}

func (g *gexf) start(e element, _ string) error {
	switch e.Name.Local {
	case "graph":
		g.noteIf(e.get("mode") == "dynamic" && !g.temporal(), "The graph is dynamic; its times are ignored, and each edge counts once.")
		err := g.readIntervals(e)
		g.dynamic, g.outer[0] = e.get("mode") == "dynamic" || len(g.intervals) > 0, lifetimeOf(g.intervals)
		return cmp.Or(g.startGraph(cmp.Or(e.get("defaultedgetype"), "undirected")), err)
	case "attributes":
		g.class = e.get("class")
	case "attribute":
		g.declaring = g.declareKey(g.class, e.get("id"), cmp.Or(e.get("title"), e.get("id")))
		if g.class == "edge" && strings.EqualFold(g.declaring.name, string(weightRole)) {
			g.weightKey = g.declaring
		}
	case "node":
		if err := g.startNode(e); err != nil {
			return err
		}
		if label := e.get("label"); label != "" {
			g.attribute("label").set(g.node, label)
		}
		fallthrough
	case "spells", "slices": // which take the place of the times in the tag
		g.intervals = g.intervals[:0]
		fallthrough
	case "spell", "slice":
		return g.readIntervals(e)
	case "edge":
		g.tagWeight, g.intervals, g.outer = e.get("weight"), g.intervals[:0], g.outer[:1]
		if len(g.lifetimes) > 0 {
			for _, end := range []string{"source", "target"} {
				n, found := g.ids.find(cleanID(e.get(end)))
				if l, timed := g.lifetimes[n]; found && timed {
					g.outer = append(g.outer, l)
				}
			}
		}
		return cmp.Or(g.startEdge(e, e.get("type")), g.readIntervals(e))
	case "attvalue":
		return g.readValue(g.key(cmp.Or(e.get("for"), e.get("id"))), e.get("value"))
	}
	return nil
}

// readValue keeps the first of the values that an attribute takes over time.
func (g *gexf) readValue(k *xmlKey, value string) error {
	switch {
	case k.lastElement != g.elements || g.inside == "":
		g.set(k, value)
	case value == k.lastValue:
	case k.field != nil && k.field.rank > 0 && g.opts.Multi != No && !g.opts.AnyWeights:
		return g.in.errorf("the weight %s changes over time; export one moment, or pass `simple` to ignore weights", quote(k.name))
	case !k.changes:
		k.changes = true
		g.notef("The attribute %s changes over time; its first value is used.", quote(k.name))
	}
	return nil
}

func (g *gexf) end(name, parent, text string) error {
	switch {
	case name == "default" && parent == "attribute":
		g.setDefault(g.declaring, text)
		return nil
	case name != g.inside:
		return nil
	case name == "node" && len(g.intervals) > 0:
		g.lifetimes[g.node] = lifetimeOf(g.intervals)
	case name == "edge" && g.tagWeight != "" && g.weightField == nil:
		if g.weightKey == nil {
			g.weightKey = &xmlKey{domain: "edge", name: string(weightRole)}
		}
		g.set(g.weightKey, g.tagWeight)
	}
	return g.leave()
}
