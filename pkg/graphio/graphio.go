// Package graphio reads and writes network files.
//
// Every reader feeds one builder, which settles the graph's space from the
// options, then the file's declarations, then the data. What it assumes goes
// into the network's notes, and what it cannot settle is an error that matches
// [graph.ErrInvalid] and names the way out. docs/formats.md has the rules.
package graphio

import (
	"bufio"
	"cmp"
	"io"
	"os"
	"strings"

	"github.com/graphspace/graphspace/pkg/graph"
)

// Choice is a yes or no that may be left to the file.
type Choice int

// The choices.
const (
	Auto Choice = iota
	Yes
	No
)

func choose(yes bool) Choice {
	if yes {
		return Yes
	}
	return No
}

// BlocksAttribute names the attribute that holds the blocks of Options.Blocks.
const BlocksAttribute = "blocks"

// Options says how to read a network. The zero value leaves it all to the file.
type Options struct {
	// Format is one of Formats, or "" to tell it from the content and the name.
	Format string
	// Columns gives the role of each column of an edge list: source, target,
	// weight, time, distance or "-". Columns after the last are ignored.
	Columns []string
	// Margins says what a table has around its cells: any of header, labels (of
	// the rows), totals and a triangle's diagonal, or none. If it is empty, the table must show them.
	Margins []string
	// Directed, Multi and Loops narrow or widen the space.
	Directed, Multi, Loops Choice
	// Expected, if not nil, is the space of a model that the network is to be
	// tested against. It settles only what the flags and the file leave in doubt.
	Expected *graph.Space
	// Timeline, if not nil, is that of such a model. It cuts the edges into
	// snapshots unless Window or the file's header says otherwise.
	Timeline *graph.Timeline
	// Window, if not 0, cuts time-stamped edges into snapshots of this length,
	// in the times' own units or, for dates, in seconds.
	Window float64
	// WindowInSeconds says that Window was given with a unit, as in 1h.
	WindowInSeconds bool
	// Spatial says that a model may read the distance column. A fault in it is
	// then an error; otherwise its pair gets no distance, with a note.
	Spatial bool
	// Bipartite says whether the nodes have two sides.
	Bipartite Choice
	// Nodes is the path of a node table.
	Nodes string
	// Blocks is the path of a table of nodes and their blocks.
	Blocks string
	// Relation is the name or number of the one to read, of a file that has
	// several relations, or "all".
	Relation string
	// Coordinates says what the attributes x and y are: "plane" or "degrees". If it is "",
	// they are a plane unless the file gives degrees or looks like a drawing.
	Coordinates string
	// NoIsolates drops the nodes that have no edge.
	NoIsolates bool
	// AnyWeights accepts weights that are not counts, and then ignores them.
	AnyWeights bool
	// Stdin is read when a path is "-". If it is nil, os.Stdin is.
	Stdin io.Reader
}

// ReadFile reads the network in a file, or in standard input if path is "-".
//
// The result is canonical: nodes are in the order of their ids, integers first,
// and the graph is sorted. IDs is nil if the ids are 0 to n−1.
func ReadFile(path string, opts Options) (*graph.Network, error) {
	in, err := opts.open(path)
	if err != nil {
		return nil, err
	}
	return read(in, opts)
}

// Read is ReadFile for a stream. The name stands in errors, and its extension
// hints at the format.
func Read(r io.Reader, name string, opts Options) (*graph.Network, error) {
	in, err := newInput(r, name)
	if err != nil {
		return nil, err
	}
	return read(in, opts)
}

func read(in *input, opts Options) (*graph.Network, error) {
	defer in.close()
	b := newBuilder(in, opts)
	if err := b.readInput(); err != nil {
		return nil, err
	}
	return b.network()
}

// Write writes the network in one of WriteFormats; "" is an edge list. Read
// gives back its graph, space, ids, sides and timeline, and from GraphML its attributes.
func Write(w io.Writer, net *graph.Network, format string) error {
	f := formatNamed(cmp.Or(format, edgeListFormat))
	if f.write == nil {
		return graph.Invalidf("cannot write the format %q; give `format` one of %s", format, strings.Join(WriteFormats(), ", "))
	}
	if net.Timeline != nil && f.name != edgeListFormat {
		return graph.Invalidf("snapshots cannot be written in the format %s; give `format` %s", f.name, edgeListFormat)
	}
	if err := checkWritable(net); err != nil {
		return err
	}
	out := bufio.NewWriterSize(w, bufferSize)
	if err := f.write(out, net); err != nil {
		return err
	}
	return out.Flush()
}

// open returns the text of the file at path.
func (o *Options) open(path string) (*input, error) {
	if path == "-" {
		return newInput(cmp.Or[io.Reader](o.Stdin, os.Stdin), "standard input")
	}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return nil, graph.Invalidf("%s is a directory; name a file in it", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, graph.Invalidf("%w; check the path", err)
	}
	in, err := newInput(file, path)
	if err != nil {
		_ = file.Close()
		return nil, err
	}
	in.opened = file
	return in, nil
}
