package graphio

// idQueue holds the text ids of the latest rows, to look them up in a batch, whose
// cache misses overlap.
type idQueue struct {
	text   []byte // the ids, end to end
	hashes []uint32
	places []idPlace
	// found is told of each text id's node, and whether that is new.
	found func(n node, at idPlace, isNew bool)
}

type idPlace struct {
	length, line, row int
	source            bool
}

// queuedIDs is enough for the misses to overlap, and few enough to stay in the cache.
const queuedIDs = 128

// queueEnd returns the node of an end of the row that comes next. If the id is
// text it returns false, and 0 stands in the row until findQueued fills it in.
func (b *builder) queueEnd(id []byte, source bool) (node, bool) {
	n, numeric := b.ids.numeric(id)
	if q := &b.queue; !numeric {
		q.text, q.hashes = append(q.text, id...), append(q.hashes, hashOf(id))
		q.places = append(q.places, idPlace{len(id), b.in.line, b.rows.len(), source})
	}
	return n, numeric
}

// findQueuedIfDue is for the end of each row.
func (b *builder) findQueuedIfDue() error {
	if len(b.queue.places) < queuedIDs && len(b.queue.text) < bufferSize {
		return nil
	}
	return b.findQueued()
}

func (b *builder) findQueued() error {
	q := &b.queue
	b.ids.prefetch(q.hashes)
	text := q.text
	for i, p := range q.places {
		known := len(b.ids.texts)
		n, err := b.ids.internText(text[:p.length], q.hashes[i])
		if err != nil {
			return b.in.errorAt(p.line, "%v", err)
		}
		text = text[p.length:]
		q.found(n, p, len(b.ids.texts) > known)
		switch {
		case p.row == b.rows.len(): // the row has another fault
		case p.source:
			b.rows.keys[p.row] |= pack(n, 0)
		default:
			b.rows.keys[p.row] |= pack(0, n)
		}
	}
	q.text, q.hashes, q.places = q.text[:0], q.hashes[:0], q.places[:0]
	return nil
}
