package graphio

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/graphspace/graphspace/pkg/graph"
)

// builder gathers what a reader finds, as the file has it.
type builder struct {
	in    *input
	opts  Options
	ids   idTable
	queue idQueue
	notes []string

	rows      rows
	scratch   []int64 // memory that the sorts share
	weights   weightSummary
	distances rowDistances
	times     rowTimes
	zero      []byte // as a dense matrix last spelt it

	// What the file declares.
	directions   []directionRun
	multi, loops bool
	matrix       bool // rows are cells, so a symmetric pair of them is one edge
	halfMatrix   bool // each row stands for its mirror image too
	nodes        nodeSet
	statesNodes  bool            // a matrix or a header says which nodes there are, with edges or without
	timeline     *graph.Timeline // later, the one that is settled
	sides        *sides
	relations    map[relation]bool // those met, and whether each is read
	attributes   []*attribute
	attributeAt  map[string]*attribute
	ownNodes     *table // a node table that came in the same workbook or archive
	crs          string // the reference system of x and y
	// idsArePlaces says that writers number the nodes in turn, and keep what users call them as labels.
	idsArePlaces bool

	// columnsAreSides says that no list of nodes ties the ids of the two ends together.
	columnsAreSides bool
	// check, if set, sees the pairs once they are counted, and may refuse the file.
	check func(pairCounts) error
}

// directionRun declares the direction of the rows from start to the next run.
type directionRun struct {
	start    int
	directed bool
}

type attribute struct {
	name      string
	nodes     []node
	values    []string
	fromTable bool
	doubt     string // as in graph.Attribute
}

func newBuilder(in *input, opts Options) *builder {
	return &builder{in: in, opts: opts, attributeAt: map[string]*attribute{}, relations: map[relation]bool{}}
}

// node returns the node of an id on the current line.
func (b *builder) node(id []byte) (node, error) {
	n, err := b.ids.intern(id)
	if err != nil {
		return 0, b.in.errorf("%v", err)
	}
	return n, nil
}

// isNode reports whether the network so far has a node with this id.
func (b *builder) isNode(id string) bool {
	n, ok := b.ids.find(cleanID(id))
	return ok && b.nodes.has(n)
}

// declareDirection holds for the rows that follow.
func (b *builder) declareDirection(directed bool) { b.declareDirectionFrom(b.rows.len(), directed) }

func (b *builder) declareDirectionFrom(row int, directed bool) {
	runs := b.directions
	if last := len(runs) - 1; last >= 0 && runs[last].start == row {
		runs = runs[:last]
	}
	if len(runs) == 0 || runs[len(runs)-1].directed != directed {
		runs = append(runs, directionRun{row, directed})
	}
	b.directions = runs
}

// allowParallelEdges is for formats in which a repeated edge is a parallel one.
// A few repeats still pass for stray duplicates, unless the file gives each edge an id.
func (b *builder) allowParallelEdges(haveIDs bool) {
	b.check = func(c pairCounts) error {
		b.multi = b.multi || c.rows > c.arcs && (haveIDs || !isRare(c.rows-c.arcs, c.rows))
		return nil
	}
}

// add records a row with a weight as written; nil is none.
func (b *builder) add(from, to node, weight []byte) error {
	w := int64(1)
	if weight != nil {
		var err error
		if w, err = b.parseWeight(weight); err != nil {
			return err
		}
	}
	// Reserving one row early lets appendPerRow see the new capacity in time.
	if b.rows.len()+1 >= cap(b.rows.keys) {
		if err := b.reserveRows(); err != nil {
			return err
		}
	}
	b.rows.add(from, to, w)
	return nil
}

// reserveRows estimates the rows of the whole file and allocates them at once,
// because growing by steps would triple the memory.
func (b *builder) reserveRows() error {
	have := b.rows.len()
	if have >= graph.MaxPairs {
		return b.in.errorf("the file is over the limit of %d rows; merge repeated rows into weights", graph.MaxPairs)
	}
	want := 4 * have
	if have > 1<<20 {
		want = have + have/2
	}
	if share := b.in.shareRead(); share > 0 && have >= 1<<12 {
		want = min(max(int(1.03*float64(have)/share), have+have/8), 64*have)
	}
	b.rows.grow(min(max(want, 256), graph.MaxPairs+1))
	return nil
}

func (b *builder) attribute(name string) *attribute {
	a := b.attributeAt[name]
	if a == nil {
		a = &attribute{name: name}
		b.attributeAt[name] = a
		b.attributes = append(b.attributes, a)
	}
	return a
}

func (a *attribute) set(n node, value string) {
	value = strings.TrimSpace(value)
	if value != "" {
		a.nodes, a.values = append(a.nodes, n), append(a.values, value)
	}
}

// validText escapes the bytes of a label that are not UTF-8, which keeps
// different labels different.
func validText(text string) string {
	if utf8.ValidString(text) {
		return cleanID(text)
	}
	quoted := strconv.Quote(text)
	return quoted[1 : len(quoted)-1]
}

// network turns what was gathered into a canonical network.
func (b *builder) network() (*graph.Network, error) {
	b.nodes.addEnds(b.rows.keys)
	for _, step := range []func() error{b.checkRelations, b.readNodeTable, b.settleSides, b.readBlocks, b.sideIsolates, b.settleCoordinates} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	switch n := b.nodes.len(); {
	case n == 0:
		return nil, b.in.fileErrorf("there are no nodes and no edges; add rows such as \"a b\", or give the nodes with `nodes`")
	case n > graph.MaxNodes:
		return nil, b.in.fileErrorf("%d nodes is over the limit of %d; test a part of the network", n, graph.MaxNodes)
	}
	order := b.ids.number(&b.nodes)
	net := &graph.Network{IDs: order.ids(&b.ids)}
	var err error
	if net.Sides, err = b.numberSides(order); err != nil {
		return nil, err
	}
	if net.Attributes, err = b.numberAttributes(order); err != nil {
		return nil, err
	}
	order.renumber(&b.rows)
	b.distances.findPairs(&b.rows)
	if b.temporal() {
		if err := b.stack(len(order.nodes)); err != nil {
			return nil, err
		}
	} else if b.times.spells != nil {
		b.keepLastingRows()
	}
	if net.Graph, err = b.graph(order); err != nil {
		return nil, err
	}
	net.Timeline, net.Bare = b.timeline, !b.statesNodes && b.timeline == nil && net.Graph.Isolated() == 0
	if err := b.settleDistances(net); err != nil {
		return nil, err
	}
	if b.opts.NoIsolates {
		if net, err = b.dropIsolates(net); err != nil {
			return nil, err
		}
	}
	if b.timeline != nil {
		b.noteAbsences(net.Graph, net.Nodes())
	}
	b.noteOddIDs(order)
	net.Notes = b.notes
	return net, nil
}

func (b *builder) numberAttributes(order *numbering) ([]graph.Attribute, error) {
	given := 0
	for _, a := range b.attributes {
		given += len(a.nodes)
	}
	if empty := len(b.attributes)*len(order.nodes) - given; empty > baseImplied+10*given+b.rows.len() {
		return nil, b.in.fileErrorf("%d attributes on %d nodes leave %d cells empty, which is over the limit; remove the rare attributes",
			len(b.attributes), len(order.nodes), empty)
	}
	var attributes []graph.Attribute
	for _, a := range b.attributes {
		values := make([]string, len(order.nodes))
		for i, n := range a.nodes {
			values[order.of(n)] = validText(a.values[i])
		}
		attributes = append(attributes, graph.Attribute{Name: validText(a.name), Values: values, Doubt: a.doubt})
	}
	slices.SortStableFunc(attributes, func(x, y graph.Attribute) int { return strings.Compare(x.Name, y.Name) })
	return attributes, nil
}
