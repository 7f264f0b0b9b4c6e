package graphio

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/graphspace/graphspace/pkg/graph"
)

// These bounds keep a refusal quick and short.
const (
	trialCells = 1_000_000
	maxTrials  = 16
	maxAdvice  = 5
)

// trials reads a table again under the options of its readings, so that a refusal
// advises only what works. It goes by rows held in memory, since a pipe cannot be read twice.
type trials struct {
	in   *input
	opts Options
	// table is the one being read, and start a copy of it as it was at first.
	table *table
	start table
	more  []record // the rows held beyond the sample
	whole bool     // no row is left out
	read  func(*builder) error

	tried    []string // the options
	outcomes []outcome
	failure  error // of the first reading, unless it or a rival worked
}

// outcome is what a reading gives.
type outcome struct {
	reading
	net            *graph.Network
	weightsIgnored bool
}

func newTrials(b *builder, t *table) *trials {
	s := &trials{in: b.in, opts: b.opts, table: t, start: *t, whole: t.whole}
	s.read = s.readHeld
	return s
}

func (s *trials) readHeld(b *builder) error {
	t, more := s.start, s.more
	t.inTrial, t.scan, t.loaded = true, nil, nil
	t.splitter = splitter{in: b.in, separator: t.separator, rows: func() ([][]byte, error) {
		if len(more) == 0 {
			return nil, io.EOF
		}
		cells := t.load(more[0])
		more = more[1:]
		return cells, nil
	}}
	return readTable(b, &t)
}

// hold keeps more rows, unless they have gone by.
func (s *trials) hold() {
	t := s.table
	if s.whole || t.resumed {
		return
	}
	t.resume()
	for cells := 0; cells < trialCells; {
		r, err := t.nextRecord()
		if err != nil {
			s.whole = errors.Is(err, io.EOF)
			return
		}
		s.more, cells = append(s.more, r), cells+len(r.cells)
	}
	s.start.partial = true
}

// spaceOption finds the first option that a refusal offers for the space.
var spaceOption = regexp.MustCompile(" `(simple|multi|directed|undirected)`")

// run tries a reading. If the space is then in doubt, the reading gains the option that is advised for that.
func (s *trials) run(r reading) (outcome, error) {
	opts, _ := r.options(s.opts)
	// A node table may be a pipe too, and under `bipartite` it may give the sides.
	if opts.Nodes != "" && r.layout != nil {
		opts.Bipartite = No
	}
	opts.Nodes, opts.Blocks = "", ""
	in := *s.in
	b := newBuilder(&in, opts)
	o, err := outcome{reading: r}, s.read(b)
	if err == nil {
		o.net, err = b.network()
	}
	if err == nil {
		o.weightsIgnored = opts.Multi == No || b.weights.nonCounts > 0
		return o, nil
	}
	switch option := strings.Trim(spaceOption.FindString(err.Error()), " `"); {
	case opts.Multi == Auto && (option == "simple" || option == "multi"):
		r.multi = choose(option == "multi")
	case opts.Directed == Auto && strings.HasSuffix(option, "directed"):
		r.directed = choose(option == "directed")
	default:
		return o, err
	}
	return s.run(r)
}

func (o outcome) same(other outcome) bool {
	a, b := o.net, other.net
	return o.multi == other.multi && o.directed == other.directed &&
		reflect.DeepEqual(a.Graph, b.Graph) && slices.Equal(a.IDs, b.IDs) && slices.Equal(a.Sides, b.Sides)
}

// agree reports whether readings that differ in their weights give one network.
// The first rows can show that only if the weights are ignored anyway.
func (s *trials) agree(readings []reading) bool {
	first, err := s.run(readings[0])
	if err != nil || !s.whole && !first.weightsIgnored {
		return false
	}
	return !slices.ContainsFunc(readings[1:], func(r reading) bool {
		o, err := s.run(r)
		return err != nil || !o.same(first)
	})
}

// try keeps the outcomes of readings that give new networks. One that ends in doubt gives way to its rivals.
func (s *trials) try(readings []reading) {
	for _, r := range readings {
		_, options := r.options(s.opts)
		if slices.Contains(s.tried, options) || len(s.tried) == maxTrials || len(s.outcomes) == maxAdvice {
			continue
		}
		s.tried = append(s.tried, options)
		o, err := s.run(r)
		if d, ok := errors.AsType[*doubt](err); ok {
			s.try(d.rivals(r))
		}
		if err != nil && s.outcomes == nil {
			s.failure = cmp.Or(s.failure, err)
		} else if err == nil && !slices.ContainsFunc(s.outcomes, o.same) {
			s.outcomes = append(s.outcomes, o)
		}
	}
}

// refuseAll is for a table that no one reading fits.
func (s *trials) refuseAll(cause error, readings []reading) error {
	if s.start.inTrial {
		return cause
	}
	s.hold()
	s.try(readings)
	if s.failure != nil {
		cause = fmt.Errorf("%w, and the likeliest reading fails (%w)", cause, s.failure)
	} else if s.outcomes == nil && s.opts.Window == 0 {
		cause = fmt.Errorf("%w; give an edge list a header with source and target, and a matrix only numbers, with their names above them and in its first column", cause)
	}
	return s.advise(cause)
}

// refuse is for a reading that has come into doubt.
func (s *trials) refuse(d *doubt, of reading, readings []reading) error {
	switch {
	case s.start.inTrial:
		return d
	case d.retry != nil:
		s.read, s.whole, readings = d.retry, true, nil
	case d.row != nil && s.table.resumed:
		s.more = append(s.more, *d.row)
	default:
		s.hold()
	}
	s.try(slices.Concat(d.rivals(of), readings))
	return s.advise(d.error)
}

// advise adds to the cause of a refusal the readings that work, with what each gives.
func (s *trials) advise(cause error) error {
	if len(s.outcomes) == 0 {
		return cause
	}
	advice := "pass the options of the reading that you mean"
	if len(s.outcomes) == 1 {
		advice = "pass these options if this is what you mean"
	}
	if !s.whole {
		advice += fmt.Sprintf(" (tried on %d of the rows)", len(s.start.sample)+len(s.more))
	}
	advice += ":"
	for _, o := range s.outcomes {
		advice += "\n  " + o.String()
	}
	return fmt.Errorf("%w; %s", cause, advice)
}

func (o outcome) String() string {
	_, options := o.options(Options{})
	g, kind := o.net.Graph, "undirected"
	switch {
	case o.net.Sides != nil:
		kind = "bipartite"
	case g.Space.Directed:
		kind = "directed"
	}
	return fmt.Sprintf("%s gives %s and %s of total weight %d, %s", options, count(o.net.Nodes(), "node"), count(g.Pairs(), "edge"), g.Edges(), kind)
}
