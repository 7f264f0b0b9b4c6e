package graphio

import (
	"cmp"
	"strings"
)

// allRelations is the value of Options.Relation that reads them together.
const allRelations = "all"

// relation is one of the kinds of edge that a file keeps apart. It may lack its name or its number.
type relation struct{ name, number string }

// unnamedRelation holds the edges for which a file names none.
var unnamedRelation = relation{number: "0"}

// readsRelation reports whether the edges of a relation are to be read. With
// none chosen those of the first are, and checkRelations refuses a second.
func (b *builder) readsRelation(r relation) bool {
	reads, known := b.relations[r]
	if !known {
		wanted := b.opts.Relation
		reads = len(b.relations) == 0
		if wanted != "" {
			reads = wanted == allRelations || wanted == r.number || strings.EqualFold(wanted, r.name)
		}
		b.relations[r] = reads
	}
	return reads
}

// checkRelations refuses a choice of relation that is missing, unknown or of no use.
func (b *builder) checkRelations() error {
	var names, read []string
	for r, reads := range b.relations {
		name := quote(cmp.Or(r.name, r.number))
		names = append(names, name)
		if reads {
			read = append(read, name)
		}
	}
	_, unnamed := b.relations[unnamedRelation]
	switch wanted := b.opts.Relation; {
	case wanted == "" && len(names) > 1:
		return b.in.fileErrorf("the file has %d relations: %s; choose one with `relation`, or pass `relation` %s to read them together", len(names), list(names), allRelations)
	case wanted == "":
	case len(names) == 0 || len(names) == 1 && unnamed:
		return b.in.fileErrorf("`relation` chooses among a file's relations, and this one names none; leave the flag out")
	case len(read) == 0:
		return b.in.fileErrorf("no edge is in the relation %s; give `relation` one of %s", quote(wanted), list(names))
	default:
		b.notef("Read %d of the file's %s, as `relation` asks: %s.", len(read), count(len(names), "relation"), list(read))
	}
	return nil
}
