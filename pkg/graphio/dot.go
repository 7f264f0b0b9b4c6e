package graphio

import (
	"bytes"
	"io"
	"maps"
	"slices"
	"strings"

	"gonum.org/v1/gonum/graph/formats/dot"
	"gonum.org/v1/gonum/graph/formats/dot/ast"
)

var dotSignature = matches(`(?i)^((//.*|/\*(?s:.*?)\*/)\s*)*(strict\s+)?(di)?graph(\s+("[^"\n]*"|[^\s"{]+))?\s*\{\s*([^\s'}]|$)`)

// dotGraph reads Graphviz's DOT. Subgraphs only group its statements.
type dotGraph struct {
	*markup
	*ast.Graph
	edges  []dotEdge
	edgeAt map[[2]node]int // in a strict graph, where a pair has one edge
	work   int64           // the nodes, edges and values that the statements have implied
}

type dotEdge struct {
	from, to node
	values   []*ast.Attr // of two with one key, the later holds
}

// dotScope holds the defaults of a subgraph.
type dotScope struct {
	node, edge []*ast.Attr
	depth      int
}

func readDOT(b *builder) error {
	text, err := io.ReadAll(b.in)
	switch {
	case len(text) > maxDOT || bytes.Count(text, []byte{'{'}) > maxCells:
		return b.in.fileErrorf("DOT is over the limit of %d MiB or %d subgraphs; save the network as an edge list", maxDOT>>20, maxCells)
	case err != nil:
		return b.in.readError(err)
	}
	file, err := dot.ParseBytes(text)
	if err != nil {
		return b.in.fileErrorf("cannot read this as DOT (%.200s); correct it, or name another format with `format`", strings.Join(strings.Fields(err.Error()), " "))
	}
	d := &dotGraph{markup: newMarkup(b, "DOT"), edgeAt: map[[2]node]int{}}
	if len(file.Graphs) > 1 {
		return b.in.fileErrorf("the file has %d graphs; keep one in each file", len(file.Graphs))
	}
	d.Graph, b.in.unit = file.Graphs[0], "statement"
	if _, err := d.readStatements(d.Stmts, dotScope{}); err != nil {
		return err
	}
	b.in.unit = "edge"
	b.declareDirection(d.Directed)
	for i, e := range d.edges {
		b.in.line = i + 1
		if err := d.addEdge(e); err != nil {
			return err
		}
	}
	return d.finish()
}

// readStatements returns the nodes that the statements name.
func (d *dotGraph) readStatements(statements []ast.Stmt, scope dotScope) (nodes []node, err error) {
	scope.depth++
	if scope.depth > maxDepth {
		return nil, d.in.errorf("subgraphs are nested over the limit of %d deep; flatten them", maxDepth)
	}
	scope.node, scope.edge = slices.Clip(scope.node), slices.Clip(scope.edge)
	for _, statement := range statements {
		d.in.line++
		var named []node
		switch s := statement.(type) {
		case *ast.AttrStmt:
			switch s.Kind {
			case ast.NodeKind:
				scope.node = append(scope.node, s.Attrs...)
			case ast.EdgeKind:
				scope.edge = append(scope.edge, s.Attrs...)
			}
		case *ast.NodeStmt:
			if named, err = d.readVertex(s.Node, scope); err == nil {
				err = d.setValues(named[0], s.Attrs)
			}
		case *ast.EdgeStmt:
			named, err = d.readEdges(s, scope)
		case *ast.Subgraph:
			named, err = d.readVertex(s, scope)
		}
		if err != nil {
			return nil, err
		}
		if scope.depth > 1 {
			nodes = append(nodes, named...)
		}
	}
	slices.Sort(nodes)
	return slices.Compact(nodes), nil
}

// readVertex returns the nodes at one end of an edge. A node takes the defaults that hold where it is first named.
func (d *dotGraph) readVertex(v ast.Vertex, scope dotScope) ([]node, error) {
	single, ok := v.(*ast.Node)
	if !ok {
		return d.readStatements(v.(*ast.Subgraph).Stmts, scope)
	}
	n, err := d.node([]byte(dotText(single.ID)))
	if err != nil || d.nodes.has(n) {
		return []node{n}, err
	}
	d.nodes.add(n)
	return []node{n}, d.setValues(n, scope.node)
}

func (d *dotGraph) setValues(n node, values []*ast.Attr) error {
	for _, a := range values {
		if value := dotText(a.Val); value != `\N` { // Graphviz's default label, the id
			d.attribute(dotText(a.Key)).set(n, value)
		}
	}
	return d.imply(len(values))
}

// readEdges reads a chain such as a -- {b c} -- d.
func (d *dotGraph) readEdges(s *ast.EdgeStmt, scope dotScope) ([]node, error) {
	sources, err := d.readVertex(s.From, scope)
	named, values := sources, slices.Concat(scope.edge, s.Attrs)
	for link := s.To; link != nil && err == nil; link = link.To {
		var targets []node
		if targets, err = d.readVertex(link.Vertex, scope); err != nil {
			break
		}
		if err = d.imply(max(len(sources)*len(targets), 1) * (1 + len(values))); err != nil {
			break
		}
		for _, from := range sources {
			for _, to := range targets {
				d.keepEdge(dotEdge{from, to, values}, s.Attrs)
			}
		}
		sources, named = targets, append(named, targets...)
	}
	return named, err
}

func (d *dotGraph) keepEdge(e dotEdge, own []*ast.Attr) {
	if d.Strict {
		pair := [2]node{e.from, e.to}
		if !d.Directed {
			slices.Sort(pair[:])
		}
		if at, ok := d.edgeAt[pair]; ok {
			d.edges[at].values = latest(slices.Concat(d.edges[at].values, own))
			d.work += int64(len(d.edges[at].values))
			return
		}
		d.edgeAt[pair] = len(d.edges)
	}
	d.edges = append(d.edges, e)
}

func (d *dotGraph) imply(work int) error {
	d.work += int64(work)
	if d.work > d.in.impliedLimit() {
		return d.in.errorf("the edges and default values that the file implies are over the limit for its size; list each edge, or remove the defaults")
	}
	return nil
}

func (d *dotGraph) addEdge(e dotEdge) error {
	directed := d.Directed
	for _, a := range latest(e.values) {
		key, value := dotText(a.Key), dotText(a.Val)
		switch {
		case key != "dir":
			d.setField(d.field([]byte(key)), []byte(value))
		case value == "back":
			e.from, e.to, directed = e.to, e.from, true
		default:
			directed = value == "forward"
		}
	}
	d.declareDirection(directed)
	d.from, d.to = e.from, e.to
	return d.endEdge()
}

// latest keeps the last value of each key, and none that is empty.
func latest(values []*ast.Attr) []*ast.Attr {
	byKey := map[string]*ast.Attr{}
	for _, a := range values {
		byKey[dotText(a.Key)] = a
	}
	maps.DeleteFunc(byKey, func(_ string, a *ast.Attr) bool { return a.Val == `""` })
	return slices.SortedFunc(maps.Values(byKey), func(a, b *ast.Attr) int { return strings.Compare(a.Key, b.Key) })
}

var dotEscapes = strings.NewReplacer(`\\`, `\\`, `\"`, `"`, "\\\n", "")

// dotText removes the quotes or angle brackets, which are no part of an id.
func dotText(id string) string {
	if len(id) < 2 || id[0] != '"' && id[0] != '<' {
		return id
	}
	return dotEscapes.Replace(id[1 : len(id)-1])
}
