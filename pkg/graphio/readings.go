package graphio

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/graphspace/graphspace/pkg/graph"
)

// A table is settled in one way. Its first rows give the readings that it may have.
// If one alone fits them, the table is read so, in one pass. If none or several do, or
// if the whole table casts doubt on the one, it is refused with the readings that were tried.

const (
	matrixFormat    = "matrix"
	adjacencyFormat = "adjlist"
)

// margins is what a table has beside the cells that give its edges.
type margins struct {
	header, labels, totals bool
	diagonal               bool // of a triangle whose rows do not show whether they have it
}

var marginWords = [...]string{"header", "labels", "totals", "diagonal"}

func (m *margins) fields() [len(marginWords)]*bool {
	return [...]*bool{&m.header, &m.labels, &m.totals, &m.diagonal}
}

func (m margins) words() (words []string) {
	for i, has := range m.fields() {
		if *has {
			words = append(words, marginWords[i])
		}
	}
	if words == nil {
		return []string{"none"}
	}
	return words
}

// givenMargins reads the words of Options.Margins, and returns nil if there are none.
func givenMargins(words []string) (m *margins, err error) {
	for _, word := range words {
		m, word = cmp.Or(m, new(margins)), strings.ToLower(strings.TrimSpace(word))
		if i := slices.Index(marginWords[:], word); i >= 0 {
			*m.fields()[i] = true
		} else if word != "none" {
			return nil, graph.Invalidf("`margins` has %q; give any of %s, or none", word, strings.Join(marginWords[:], ", "))
		}
	}
	return m, nil
}

// reading is one way to read a table.
type reading struct {
	format  string // "" for a matrix that came as numbers
	margins margins
	layout  *layout // of an edge list
	// statesMargins says that the other options would not lead to these margins.
	statesMargins              bool
	bipartite, directed, multi Choice
	// fits says that the first rows leave no doubt about this reading, taken by itself.
	fits bool
}

// options returns the options that ask for the reading, on top of some others, and their spelling.
func (r reading) options(opts Options) (Options, string) {
	var words []string
	if r.layout != nil {
		opts.Columns, words = r.layout.words(), []string{r.layout.option()}
	} else if r.format != "" {
		opts.Format, words = r.format, []string{"`format` " + r.format}
	}
	if r.statesMargins {
		opts.Margins = r.margins.words()
		words = append(words, "`margins` "+strings.Join(opts.Margins, ","))
	}
	set := func(option *Choice, to Choice, yes, no string) {
		if to != Auto {
			*option, words = to, append(words, map[Choice]string{Yes: yes, No: no}[to])
		}
	}
	set(&opts.Bipartite, r.bipartite, "`bipartite`", "`no-bipartite`")
	set(&opts.Directed, r.directed, "`directed`", "`undirected`")
	set(&opts.Multi, r.multi, "`multi`", "`simple`")
	return opts, strings.Join(words, " ")
}

// likelihood is what the first rows say of a reading other than the plain edge list.
type likelihood int

const (
	impossible likelihood = iota
	unlikely              // it is offered after the edge lists
	rival                 // it is offered before them, and none of them fits
	sure
)

type change func(*reading)

func withHeader(r *reading) { r.margins.header, r.statesMargins = true, true }

// doubt is a refusal that another reading may avoid. Its message gives only the cause.
type doubt struct {
	error
	// changes each turn the reading in doubt into a rival, to be tried first.
	changes []change
	row     *record // the one at fault, if any
	// retry, if not nil, reads all of the table again, by the options of a new builder.
	retry func(*builder) error
}

func (d *doubt) Unwrap() error { return d.error }

func (d *doubt) rivals(of reading) []reading {
	rivals := slices.Repeat([]reading{of}, len(d.changes))
	for i, change := range d.changes {
		change(&rivals[i])
	}
	return rivals
}

// candidates holds the readings that a table may have, best first.
type candidates struct {
	*builder
	table    *table
	given    *margins
	own      header // as Write gives it
	konect   *konect
	readings []reading
	cause    error // why the first reading may be wrong
}

func readEdgeList(b *builder) error {
	t, err := newTable(b.in, b.temporal())
	if err != nil {
		return err
	}
	return readTable(b, t)
}

// readCells reads a table whose rows come as cells, by the rules for one in text.
func readCells(b *builder, rows rowSource) error { return readHintedCells(b, rows, cellHints{}) }

func readHintedCells(b *builder, rows rowSource, hints cellHints) error {
	t, err := newCellTable(b.in, rows, b.temporal())
	if err != nil {
		return err
	}
	t.cellHints = hints
	return readTable(b, t)
}

func readTable(b *builder, t *table) error {
	tried := newTrials(b, t)
	c := &candidates{builder: b, table: t}
	if err := c.find(); err != nil {
		return err
	}
	fitting := slices.DeleteFunc(slices.Clone(c.readings), func(r reading) bool { return !r.fits })
	if len(fitting) == 0 || len(fitting) > 1 && !tried.agree(fitting) {
		return tried.refuseAll(c.cause, c.readings)
	}
	refuse := func(err error) error {
		if d, ok := errors.AsType[*doubt](err); ok {
			return tried.refuse(d, fitting[0], c.readings)
		}
		return err
	}
	err := cmp.Or(c.read(fitting[0]), b.checkThousands())
	if check := b.check; check != nil {
		b.check = func(counts pairCounts) error { return refuse(check(counts)) }
	}
	return refuse(err)
}

func (c *candidates) read(r reading) error {
	switch r.format {
	case matrixFormat:
		return readMatrix(c.builder, c.table, r)
	case adjacencyFormat:
		return readAdjacencyList(c.builder, c.table, r)
	}
	return c.readList(r)
}

// find forms the readings that the options, the comments and the first rows allow.
func (c *candidates) find() (err error) {
	t, format := c.table, strings.ToLower(c.opts.Format)
	if c.given, err = givenMargins(c.opts.Margins); err != nil {
		return err
	}
	if format == "" && len(c.opts.Columns) == 0 && plainExtension(c.in.name) == "."+adjacencyFormat {
		format = adjacencyFormat
	}
	switch {
	case t.timed && (format == adjacencyFormat || format == matrixFormat):
		return c.lacksTimes("this is read as " + format)
	case format == adjacencyFormat:
		c.readings = []reading{c.adjacencyReading(true)}
		return nil
	case format == matrixFormat:
		t.dropTitles(c.builder)
		if len(t.sample) == 0 {
			return c.in.fileErrorf("the matrix has no rows; give it one for each node")
		}
		c.addMatrices(true)
		return nil
	}
	if c.own, err = parseHeader(c.builder, t.comments); err != nil {
		return err
	}
	if err := c.own.declareTimeline(c.builder); err != nil {
		return err
	}
	c.konect = parseKONECT(t.comments)
	mayHaveHeader := c.own == nil && t.header != No && (c.given == nil || c.given.header)
	named := mayHaveHeader && t.findHeader(c.builder, t.namesEnds)
	mustBeList := named || c.own != nil || c.konect != nil || len(c.opts.Columns) > 0 || format == edgeListFormat || format == "ncol"
	adjacency := impossible
	if !mustBeList && !t.timed {
		adjacency = t.adjacencyLikelihood()
	}
	if adjacency >= rival {
		c.readings = append(c.readings, c.adjacencyReading(adjacency == sure))
		c.doubtf("the rows may each list a node and its neighbours")
	}
	if adjacency == sure {
		return nil
	}
	if !named && mayHaveHeader && t.header == Auto {
		t.dropTitles(c.builder)
	}
	var rest []reading
	if !mustBeList {
		rest = c.addMatrices(false)
	}
	switch isMatrix := slices.ContainsFunc(c.readings, func(r reading) bool { return r.fits }); {
	case isMatrix && t.timed:
		return c.lacksTimes("this looks like a matrix")
	case isMatrix:
		return nil
	case t.timed: // only an edge list has times
		c.readings, c.cause, rest = nil, nil, nil
	}
	if err := c.addLists(named); err != nil {
		return err
	}
	// The many choices of columns must leave room in the advice for a matrix.
	best := min(len(rest), 1)
	c.readings = append(slices.Insert(c.readings, min(len(c.readings), maxAdvice-1), rest[:best]...), rest[best:]...)
	if adjacency == unlikely {
		c.readings = append(c.readings, c.adjacencyReading(false))
	}
	return nil
}

func (c *candidates) lacksTimes(why string) error {
	return c.in.fileErrorf("%s, and %s; save the network as an edge list with a time column", c.opts.timesNeeded(), why)
}

// doubtf gives the cause of a refusal, unless an earlier reading has given one.
func (c *candidates) doubtf(format string, args ...any) {
	if c.cause == nil {
		c.cause = c.in.errorAt(c.table.firstRow().line, format, args...)
	}
}
