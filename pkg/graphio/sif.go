package graphio

import (
	"bytes"
	"slices"
)

// sifSignature knows Cytoscape's usual kinds of interaction, in the first three rows.
var sifSignature = matches(`^((\S+ +(pp|pd) .+|[^\t\n]+\t(pp|pd|interacts with)\t.+)(\n|$)){3}`)

// sifRow knows a row with blanks in a file with tabs.
var sifRow = matches(`^\S+ +(pp|pd) `)

var interactionNames = anyOf(`(interaction|relation(ship)?|edge)(type)?|type`)

// sif reads Cytoscape's simple interaction format: a node, a kind of interaction and
// any number of targets on each line, or a node alone. The kinds are pooled, unless
// Options.Relation names one.
type sif struct {
	*builder
	kinds     []string
	kindAt    map[string]int32
	seen      map[interaction]bool
	repeats   int
	started   bool
	oneTarget bool // a header names the columns, so those after the third are not targets
}

type interaction struct {
	from, to node
	kind     int32
}

func readSIF(b *builder) error {
	s := &sif{builder: b, kindAt: map[string]int32{}, seen: map[interaction]bool{}}
	b.notef("Read SIF.")
	lines := splitter{in: b.in, separator: blanks}
	if bytes.IndexByte(b.in.head(), '\t') >= 0 {
		lines.separator = '\t'
	}
	if err := lines.each(s.readRow); err != nil {
		return err
	}
	for _, kind := range s.kinds {
		if !isNumber(kind) && b.isNode(kind) {
			return b.in.fileErrorf("%s is both a node and a kind of interaction; put the kind second on each line, or name another format with `format`", quote(kind))
		}
	}
	b.noteIf(s.repeats > 0, "Ignored "+count(s.repeats, "repeated interaction")+", as SIF asks.")
	b.noteIf(b.opts.Relation == "" && len(s.kinds) > 1, "The kinds of interaction are read together: "+quoteAll(s.kinds)+"; `relation` chooses one.")
	return nil
}

func (s *sif) readRow(cells [][]byte) error {
	first := !s.started
	s.started = true
	switch {
	case len(cells) == 2 || len(cells) == 1 && sifRow(cells[0]):
		return s.in.errorf("the row %s is not a node, a kind of interaction and its targets; complete it, with tabs throughout or none, or name another format with `format`", showRow(cells))
	case first && len(cells) > 2 && interactionNames.MatchString(normalName(string(cells[1]))):
		s.notef("Skipped the header %s.", showRow(cells))
		s.oneTarget = len(cells) > 3
		s.noteIf(s.oneTarget, "Its columns after the third are not used.")
		return nil
	case s.oneTarget:
		cells = cells[:min(len(cells), 3)]
	case len(cells) > 3 && isNumber(cells[len(cells)-1]) && (!isNumber(cells[2]) || bytes.ContainsRune(cells[len(cells)-1], '.')):
		return s.in.errorf("%s looks like a weight, but in SIF it would be a further target; remove it, or save the table as an edge list", quote(cells[len(cells)-1]))
	}
	from, err := s.listedNode(cells[0])
	if err != nil || len(cells) == 1 {
		return err
	}
	kind := s.kind(cells[1])
	for _, target := range slices.DeleteFunc(cells[2:], func(cell []byte) bool { return len(cell) == 0 }) {
		to, err := s.listedNode(target)
		if err != nil {
			return err
		}
		if s.opts.Relation != "" && !s.readsRelation(relation{name: s.kinds[kind]}) {
			continue
		}
		if s.seen[interaction{from, to, kind}] {
			s.repeats++
			continue
		}
		s.seen[interaction{from, to, kind}] = true
		if err := s.add(from, to, nil); err != nil {
			return err
		}
	}
	return nil
}

func (s *sif) kind(name []byte) int32 {
	at, known := s.kindAt[string(name)]
	if !known {
		at = int32(len(s.kinds))
		s.kinds, s.kindAt[string(name)] = append(s.kinds, string(name)), at
	}
	return at
}

// listedNode returns the node of an id, which stays in the network with edges or without.
func (b *builder) listedNode(id []byte) (node, error) {
	n, err := b.node(id)
	if err == nil {
		b.nodes.add(n)
	}
	return n, err
}
