package graphio

import (
	"bufio"
	"cmp"
	"encoding/xml"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/graphspace/graphspace/pkg/graph"
)

type graphML struct {
	*xmlGraph
	declaring []*xmlKey         // what the open <key> declares
	dataKey   string            // of the open <data>
	names     map[string]string // of the keys, by their ids
}

func readGraphML(b *builder) error {
	g := &graphML{xmlGraph: newXMLGraph(b, "GraphML"), names: map[string]string{}}
	return g.read("graphml", g)
}

func (g *graphML) start(e element, parent string) error {
	switch name := e.Name.Local; {
	case name == "data":
		g.dataKey = e.get("key")
	case e.Name.Space != "" && parent != "graph" && parent != "graphml": // an editor's own markup
	case name == "edge":
		return g.startEdge(e, e.get("directed"))
	case name == "node":
		return g.startNode(e)
	case name == "graph":
		return g.startGraph(e.get("edgedefault"))
	case name == "key":
		g.startKey(e)
	case name == "hyperedge":
		return g.in.errorf("hyperedges are not read; write each as a node with an edge to each member")
	}
	return nil
}

func (g *graphML) startKey(e element) {
	id, name := e.get("id"), e.get("attr.name")
	g.names[id] = name
	// yEd's keys hold drawings, and get no name.
	if e.get("yfiles.type") == "" {
		name = cmp.Or(name, id)
	}
	g.declaring = g.declaring[:0]
	for _, domain := range []string{"node", "edge"} {
		if given := cmp.Or(e.get("for"), "all"); given == domain || given == "all" {
			g.declaring = append(g.declaring, g.declareKey(domain, id, name))
		}
	}
}

func (g *graphML) end(name, parent, text string) error {
	switch {
	case name == "data" && parent == g.inside:
		g.set(g.key(g.dataKey), text)
	case name == "data" && parent == "graph" && strings.EqualFold(g.names[g.dataKey], "crs"):
		g.crs = strings.TrimSpace(text)
	case name == "data" && parent == "graph" && g.names[g.dataKey] == spaceKey:
		// The direction is GraphML's own to declare.
		space, err := g.parseSpace(g.in.line, strings.TrimSpace(text))
		g.multi, g.loops = space.Multi, space.Loops
		return err
	case name == g.inside:
		return g.leave()
	case name == "default" && parent == "key":
		for _, k := range g.declaring {
			g.setDefault(k, text)
		}
	}
	return nil
}

func escapeXML(text string) string {
	var escaped strings.Builder
	_ = xml.EscapeText(&escaped, []byte(text)) // a Builder cannot fail
	return escaped.String()
}

// writeGraphML keeps the space in an attribute of the graph, and the sides in
// the one that networkx uses.
func writeGraphML(w *bufio.Writer, net *graph.Network) error {
	const key = "  <key id=\"%s\" for=\"%s\" attr.name=\"%s\" attr.type=\"%s\"/>\n"
	g, attributes := net.Graph, net.Attributes
	fmt.Fprint(w, xml.Header, "<graphml xmlns=\"http://graphml.graphdrawing.org/xmlns\">\n")
	fmt.Fprintf(w, key, "space", "graph", spaceKey, "string")
	if len(g.Weights) > 0 {
		fmt.Fprintf(w, key, "weight", "edge", "weight", "long")
	}
	if net.Sides != nil {
		fmt.Fprintf(w, key, "side", "node", sideAttribute, "int")
		attributes = slices.DeleteFunc(slices.Clone(attributes), func(a graph.Attribute) bool { return strings.EqualFold(a.Name, sideAttribute) })
	}
	for i, a := range attributes {
		fmt.Fprintf(w, key, "a"+strconv.Itoa(i), "node", escapeXML(a.Name), "string")
	}
	direction := "undirected"
	if g.Space.Directed {
		direction = "directed"
	}
	fmt.Fprintf(w, "  <graph edgedefault=\"%s\">\n    <data key=\"space\">%v</data>\n", direction, g.Space)

	appendID := idAppender(net, escapeXML)
	for u := range uint32(g.Nodes()) {
		line := append(appendID(append(w.AvailableBuffer(), `    <node id="`...), u), `">`...)
		if net.Sides != nil {
			line = fmt.Appendf(line, `<data key="side">%d</data>`, net.Sides[u])
		}
		for i, a := range attributes {
			if a.Values[u] != "" {
				line = fmt.Appendf(line, `<data key="a%d">%s</data>`, i, escapeXML(a.Values[u]))
			}
		}
		_, _ = w.Write(append(line, "</node>\n"...))
	}
	for e := range g.All() {
		line := appendID(append(w.AvailableBuffer(), `    <edge source="`...), e.From)
		line = appendID(append(line, `" target="`...), e.To)
		if len(g.Weights) > 0 {
			line = append(strconv.AppendInt(append(line, `"><data key="weight">`...), e.Weight, 10), "</data></edge>\n"...)
		} else {
			line = append(line, "\"/>\n"...)
		}
		_, _ = w.Write(line)
	}
	fmt.Fprint(w, "  </graph>\n</graphml>\n")
	return nil
}
