package graphio

import (
	"bufio"
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/graphspace/graphspace/pkg/graph"
)

// The writers ignore the errors of a bufio.Writer, which keeps them for Flush.

// checkWritable refuses a network that would not read back as it is.
func checkWritable(net *graph.Network) error {
	if t := net.Timeline; t != nil {
		if err := cmp.Or(checkTimeline(t), net.Graph.CheckStack(t.Snapshots)); err != nil {
			return err
		}
	}
	n := net.Nodes()
	if net.IDs != nil && len(net.IDs) != n || net.Sides != nil && len(net.Sides) != n ||
		slices.ContainsFunc(net.Attributes, func(a graph.Attribute) bool { return len(a.Values) != n }) {
		return graph.Invalidf("the ids, sides and attributes must have one value for each of the %d nodes", n)
	}
	if slices.ContainsFunc(net.Sides, func(side uint8) bool { return side > 1 }) {
		return graph.Invalidf("a node's side must be 0 or 1")
	}
	for _, id := range net.IDs {
		if err := checkID(id); err != nil {
			return graph.Invalidf("%w", err)
		}
		if clean := cleanID(id); clean != id {
			return graph.Invalidf("the id %+q would be read back as %+q; write it so", id, clean)
		}
	}
	return nil
}

// idAppender returns a function that appends a node's id, escaped.
func idAppender(net *graph.Network, escape func(string) string) func([]byte, uint32) []byte {
	if net.IDs == nil {
		return func(line []byte, u uint32) []byte { return strconv.AppendUint(line, uint64(u), 10) }
	}
	ids := make([]string, len(net.IDs))
	for u, id := range net.IDs {
		ids[u] = escape(id)
	}
	return func(line []byte, u uint32) []byte { return append(line, ids[u]...) }
}

// writeRows writes a line for each pair, with its weight if the graph has any.
func writeRows(w *bufio.Writer, g *graph.Graph, separator byte, appendID func([]byte, uint32) []byte, swap bool, end string) {
	for e := range g.All() {
		if swap {
			e.From, e.To = e.To, e.From
		}
		line := appendID(append(appendID(w.AvailableBuffer(), e.From), separator), e.To)
		if len(g.Weights) > 0 {
			line = strconv.AppendInt(append(line, separator), e.Weight, 10)
		}
		_, _ = w.Write(append(line, end...))
	}
}

func writeEdgeList(w *bufio.Writer, net *graph.Network) error {
	var times []string
	if net.Timeline != nil {
		var err error
		if times, err = writtenTimes(net.Timeline); err != nil {
			return err
		}
	}
	appendID := idAppender(net, func(id string) string {
		if isComment([]byte(id)) || strings.Contains(id, `"`) || spacedNumbers([]byte(id)) {
			return `"` + strings.ReplaceAll(id, `"`, `""`) + `"`
		}
		return id
	})
	writeHeader(w, net, "#")
	if times == nil {
		writeRows(w, net.Graph, '\t', appendID, false, "\n")
	}
	for t, at := range times {
		writeRows(w, net.Graph.Snapshot(t, len(times)), '\t', appendID, false, "\t"+at+"\n")
	}
	return nil
}

// writeNCOL writes the rows alone, for readers that know no comments.
func writeNCOL(w *bufio.Writer, net *graph.Network) error {
	for _, id := range net.IDs {
		if strings.ContainsAny(id, ` ",;|`) || isComment([]byte(id)) {
			return graph.Invalidf("the format ncol cannot hold the id %s; pass `format` graphml", quote(id))
		}
	}
	writeRows(w, net.Graph, ' ', idAppender(net, func(id string) string { return id }), false, "\n")
	return nil
}

func writeMatrixMarket(w *bufio.Writer, net *graph.Network) error {
	g := net.Graph
	if g.Nodes() >= numberLimit {
		return graph.Invalidf("the format mtx is limited to %d nodes, and there are %d; give `format` %s", numberLimit-1, g.Nodes(), edgeListFormat)
	}
	field, symmetry := "pattern", "symmetric"
	if len(g.Weights) > 0 {
		field = "integer"
	}
	if g.Space.Directed {
		symmetry = "general"
	}
	fmt.Fprintf(w, "%%%%MatrixMarket matrix coordinate %s %s\n", field, symmetry)
	writeHeader(w, net, "%")
	fmt.Fprintf(w, "%d %d %d\n", g.Nodes(), g.Nodes(), g.Pairs())
	// A symmetric matrix is stored by its lower triangle.
	writeRows(w, g, ' ', func(line []byte, u uint32) []byte { return strconv.AppendUint(line, uint64(u)+1, 10) }, !g.Space.Directed, "\n")
	return nil
}
