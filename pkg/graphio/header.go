package graphio

import (
	"bufio"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/graphspace/graphspace/pkg/graph"
)

// The comments in which written files state their space and nodes:
//
//	# graphspace: undirected simple graph without loops
//	# nodes: 0..49 52 "Lyon"
//
// A bipartite network has "side 0:" and "side 1:" lines instead of "nodes:". A
// temporal one has a line such as "# snapshots: 33 of 3600 from 31220" in
// between, which ends in " as dates" if the numbers are seconds since 1970.
const (
	timeKey  = "snapshots"
	asDates  = " as dates"
	spaceKey = "graphspace"
	nodesKey = "nodes"
)

var sideKeys = [2]string{"side 0", "side 1"}

// header holds the comments of a written file, from the one with the space on.
type header []record

func splitComment(c record) (key, value string) {
	key, value, _ = strings.Cut(strings.TrimLeft(c.cells[0], "#% "), ":")
	return key, strings.TrimSpace(value)
}

func listsNodes(c record) bool {
	key, list := splitComment(c)
	return list != "" && (key == nodesKey || slices.Contains(sideKeys[:], key))
}

// parseHeader declares the space, and returns nil if the comments state none.
func parseHeader(b *builder, comments []record) (header, error) {
	for i, c := range comments {
		if key, value := splitComment(c); key == spaceKey {
			space, err := b.parseSpace(c.line, value)
			b.declareDirection(space.Directed)
			b.multi, b.loops = space.Multi, space.Loops
			b.ids.counted = header(comments[i:]).counted()
			return comments[i:], err
		}
	}
	return nil, nil
}

func (b *builder) parseSpace(line int, words string) (graph.Space, error) {
	for _, space := range graph.Spaces() {
		if space.String() == words {
			return space, nil
		}
	}
	return graph.Space{}, b.in.errorAt(line, "%s is not a space; write it like %q, or remove the line", quote(words), graph.Space{})
}

// declareTimeline reads the line after the space, if it is about snapshots.
func (h header) declareTimeline(b *builder) error {
	if len(h) < 2 {
		return nil
	}
	key, value := splitComment(h[1])
	if key != timeKey {
		return nil
	}
	t := new(graph.Timeline)
	numbers, dates := strings.CutSuffix(value, asDates)
	_, err := fmt.Sscanf(numbers+"\n", "%d of %g from %g\n", &t.Snapshots, &t.Window, &t.Start)
	t.Dates = dates
	if err != nil || checkTimeline(t) != nil {
		return b.in.errorAt(h[1].line, "%s is not a timeline; write it like \"24 of 3600 from 0\", with at most %d snapshots", quote(value), maxSnapshots)
	}
	b.timeline = t
	return nil
}

// counted returns n if the header lists the nodes 0 to n−1 in order and no others.
// Those need no ids, so a file may have as many as a model file may.
func (h header) counted() node {
	var n int64
	for _, c := range h {
		if !listsNodes(c) {
			continue
		}
		_, list := splitComment(c)
		for word := range strings.FieldsSeq(list) {
			first, last, ok := parseRange(word)
			if !ok || first != n || last >= graph.MaxNodes {
				return 0
			}
			n = last + 1
		}
	}
	return node(n)
}

// parseRange reads 0..49, or a lone number.
func parseRange(word string) (first, last int64, ok bool) {
	low, high, isRange := strings.Cut(word, "..")
	if first, ok = wholeNumber(low); !ok || !isRange {
		return first, first, ok
	}
	last, ok = wholeNumber(high)
	return first, last, ok && first <= last
}

// declareNodes calls each, unless that is nil, with the nodes in the header's order.
// It follows the rows, when the size of the file is known.
func (h header) declareNodes(b *builder, each func(node)) error {
	b.statesNodes = b.statesNodes || slices.ContainsFunc(h, listsNodes)
	var listed int64
	for _, c := range h {
		if !listsNodes(c) {
			continue
		}
		key, list := splitComment(c)
		side := slices.Index(sideKeys[:], key)
		declare := func(n node) error {
			if b.nodes.has(n) {
				return b.in.errorf("node %s is listed twice; remove one", quote(b.ids.text(n)))
			}
			b.nodes.add(n)
			if side >= 0 {
				b.declareSide(n, side)
			}
			listed++
			if each != nil {
				each(n)
			}
			return nil
		}
		for b.in.line = c.line; list != ""; list = strings.TrimSpace(list) {
			var err error
			if list, err = b.declareListed(list, listed, declare); err != nil {
				return err
			}
		}
	}
	return nil
}

// declareListed reads one id or range from the start of a list, after so many nodes.
func (b *builder) declareListed(list string, listed int64, declare func(node) error) (rest string, err error) {
	id, rest, _ := strings.Cut(list, " ")
	if quoted, err := strconv.QuotedPrefix(list); err == nil {
		id, _ = strconv.Unquote(quoted) // QuotedPrefix has checked it
		rest = list[len(quoted):]
	} else if strings.Contains(id, "..") {
		first, last, ok := parseRange(id)
		if !ok {
			return "", b.in.errorf("%s is not a range of nodes; write it like 0..49", quote(id))
		}
		var err error
		if b.ids.counted == 0 {
			err = b.in.checkDeclared(b.in.line, listed+last-first+1, last >= numberLimit)
		}
		for u := first; u <= last && err == nil; u++ {
			err = declare(b.ids.ofNumber(u))
		}
		return rest, err
	}
	n, err := b.node([]byte(id))
	if err != nil {
		return "", err
	}
	return rest, declare(n)
}

// writeHeader states the space and the nodes in comments that start with mark.
func writeHeader(w *bufio.Writer, net *graph.Network, mark string) {
	const lineLength = 100
	line := mark + " " + spaceKey + ": " + net.Graph.Space.String()
	if t := net.Timeline; t != nil {
		line += fmt.Sprintf("\n%s %s: %d of %s from %s", mark, timeKey, t.Snapshots, showNumber(t.Window), showNumber(t.Start))
		if t.Dates {
			line += asDates
		}
	}
	key := func(u int) string {
		if net.Sides == nil {
			return nodesKey
		}
		return sideKeys[net.Sides[u]]
	}
	// The reader takes only so many ids from ranges, and beyond that each is written out.
	follows := func(u int, number node) bool {
		if net.IDs == nil {
			return true
		}
		id, ok := smallNumber(net.IDs[u])
		return ok && id == number && u < baseImplied
	}
	for u, n := 0, net.Nodes(); u < n; {
		if u == 0 || key(u) != key(u-1) || len(line) > lineLength {
			_, _ = w.WriteString(line + "\n") // the writer keeps its error for Flush
			line = mark + " " + key(u) + ":"
		}
		first, isNumber := smallNumber(net.ID(u))
		isNumber = isNumber || net.IDs == nil
		end := u + 1
		for isNumber && end < n && (net.Sides == nil || net.Sides[end] == net.Sides[u]) && follows(end, first+node(end-u)) {
			end++
		}
		switch {
		case !isNumber:
			line += " " + strconv.Quote(net.ID(u))
		case end == u+1:
			line += " " + net.ID(u)
		default:
			line += " " + net.ID(u) + ".." + net.ID(end-1)
		}
		u = end
	}
	_, _ = w.WriteString(line + "\n")
}
