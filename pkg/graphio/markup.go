package graphio

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// markup holds what GML, GraphML and GEXF share: nodes that are declared, and
// edges with named values of which one may be the weight.
type markup struct {
	*builder
	undeclared map[node]int // the first line of each end that has no node yet
	fields     map[string]*edgeField
	// weightIsNamed says that the format keeps the name "weight" for it, so no other is one.
	weightIsNamed bool
	timeEdge      func() error // gives the current edge its times

	// The edge being read.
	from, to    node
	weightField *edgeField
	weight      []byte       // never nil, which would be no weight
	tied        *edgeField   // another field whose name has the same rank
	timeFields  []*edgeField // those whose names have the best rank as a time
	time        []byte

	usedWeight *edgeField
	usedTime   *edgeField
	unweighted int
	edgeIDs    bool // some edge has an id
}

type edgeField struct {
	name     string
	rank     int // lower for a surer name of a weight; 0 for a name of something else
	timeRank int // likewise for a time, if times are needed
}

func newMarkup(b *builder, title string) *markup {
	b.notef("Read %s.", title)
	m := &markup{builder: b, undeclared: map[node]int{}, fields: map[string]*edgeField{}, weight: []byte{}}
	m.timeEdge = m.addTimeField
	b.queue.found = func(n node, at idPlace, _ bool) { m.noteEnd(n, at.line) }
	return m
}

func (m *markup) declareNode(id []byte) (node, error) {
	n, err := m.node(id)
	if err != nil {
		return 0, err
	}
	if m.nodes.has(n) {
		return 0, m.in.errorf("a second node has the id %s; give each node its own", quote(id))
	}
	m.nodes.add(n)
	return n, nil
}

// setEnds gives the current edge its ends.
func (m *markup) setEnds(source, target []byte) error {
	if len(source) == 0 || len(target) == 0 {
		return m.in.errorf("an edge lacks its source or target; complete or remove it")
	}
	var numeric bool
	m.from, numeric = m.queueEnd(source, true)
	if numeric {
		m.noteEnd(m.from, m.in.line)
	}
	m.to, numeric = m.queueEnd(target, false)
	if numeric {
		m.noteEnd(m.to, m.in.line)
	}
	return nil
}

func (m *markup) noteEnd(n node, line int) {
	if !m.nodes.has(n) && m.undeclared[n] == 0 {
		m.undeclared[n] = line
	}
}

// field returns the edges' attribute of this name, which may be new.
func (m *markup) field(name []byte) *edgeField {
	f := m.fields[string(name)]
	if f == nil {
		f = &edgeField{name: string(name)}
		if r, rank := roleOf(f.name); r == weightRole && (!m.weightIsNamed || strings.EqualFold(f.name, string(r))) {
			f.rank = rank
		}
		if m.temporal() {
			f.timeRank = timeRank(f.name)
		}
		m.fields[f.name] = f
	}
	return f
}

// setField gives the current edge a value.
func (m *markup) setField(f *edgeField, value []byte) {
	switch best := m.timeFields; {
	case f.timeRank == 0:
	case len(best) == 0 || f.timeRank < best[0].timeRank:
		m.timeFields, m.time = append(m.timeFields[:0], f), append(m.time[:0], value...)
	case f.timeRank == best[0].timeRank:
		m.timeFields = append(m.timeFields, f)
	}
	if f.rank == 0 || f.rank >= sureRanks && !isNumber(value) {
		return
	}
	switch best := m.weightField; {
	case best == nil || best == f || f.rank < best.rank:
		m.weightField, m.weight, m.tied = f, append(m.weight[:0], value...), nil
	case f.rank == best.rank:
		m.tied = f
	}
}

// endEdge records the current edge.
func (m *markup) endEdge() error {
	if m.temporal() {
		if err := m.timeEdge(); err != nil {
			return err
		}
	}
	f, tied := m.weightField, m.tied
	m.weightField, m.tied = nil, nil
	if f == nil {
		m.unweighted++
		return cmp.Or(m.add(m.from, m.to, nil), m.findQueuedIfDue())
	}
	if m.usedWeight != nil && m.usedWeight != f {
		tied = m.usedWeight
	}
	if tied != nil && m.opts.Multi != No {
		return m.in.errorf("both %s and %s could be the weight; call it \"weight\" on every edge, or pass `simple` to ignore weights",
			quote(tied.name), quote(f.name))
	}
	m.usedWeight = f
	return cmp.Or(m.add(m.from, m.to, m.weight), m.findQueuedIfDue())
}

func (m *markup) addTimeField() error {
	found := m.timeFields
	m.timeFields = found[:0]
	switch {
	case len(found) == 0:
		return m.in.errorf("%s, and this one has none; give it an attribute named time", m.opts.timesNeeded())
	case len(found) > 1 || m.usedTime != nil && m.usedTime != found[0]:
		return m.in.errorf("both %s and %s could be the time; give each edge one moment, under the same name", quote(cmp.Or(m.usedTime, found[len(found)-1]).name), quote(found[0].name))
	}
	m.usedTime = found[0]
	return m.addTime(m.time)
}

// finish refuses ends that are no node, unless the file lists no nodes at all.
func (m *markup) finish() error {
	if err := m.findQueued(); err != nil {
		return err
	}
	missing, line := node(0), 0
	for n, at := range m.undeclared {
		if !m.nodes.has(n) && (line == 0 || at < line || at == line && n < missing) {
			missing, line = n, at
		}
	}
	if line > 0 && m.nodes.len() > 0 {
		return m.in.errorAt(line, "an edge ends at %s, which is no node's id; add the node, or correct the edge", quote(m.ids.text(missing)))
	}
	m.allowParallelEdges(m.edgeIDs)
	if f := m.usedWeight; f != nil {
		m.notef("The weight is the edge attribute %s.", quote(f.name))
		m.noteIf(m.unweighted > 0, "Edges without it count 1.")
		delete(m.fields, f.name)
	}
	if f := m.usedTime; f != nil {
		m.notef("The time is the edge attribute %s.", quote(f.name))
		delete(m.fields, f.name)
	}
	if names := slices.Collect(maps.Keys(m.fields)); len(names) > 0 {
		for i, name := range names {
			names[i] = quote(strings.ToLower(name))
		}
		m.notef("Edge attributes not used: %s.", list(names))
	}
	return nil
}
