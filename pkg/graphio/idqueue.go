package graphio

// idQueue holds back the text ids of an edge list's latest rows, to look them up together.
type idQueue struct {
	text   []byte // the ids, end to end
	hashes []uint32
	places []idPlace

	firstLine int // of the first text id
	// lastNew is the line of the last row whose source was a new text id, and that id.
	lastNew struct {
		line int
		id   string
	}
}

type idPlace struct {
	length, line, row int
	source            bool
}

// queuedIDs is enough to keep the memory busy, and few enough to stay in the cache.
const queuedIDs = 128

// end returns the node of an end of the row that comes next, or 0 until flush fills it in.
func (q *idQueue) end(b *builder, id []byte, source bool) node {
	n, ok := b.ids.plain(id)
	if !ok {
		q.text, q.hashes = append(q.text, id...), append(q.hashes, hashOf(id))
		q.places = append(q.places, idPlace{len(id), b.in.line, b.rows.len(), source})
	}
	return n
}

func (q *idQueue) full() bool { return len(q.places) >= queuedIDs || len(q.text) >= bufferSize }

func (q *idQueue) flush(b *builder) error {
	b.ids.fetch(q.hashes)
	text := q.text
	for i, p := range q.places {
		known := len(b.ids.texts)
		n, err := b.ids.internText(text[:p.length], q.hashes[i])
		if err != nil {
			return b.in.errorAt(p.line, "%v", err)
		}
		text = text[p.length:]
		if known == 0 {
			q.firstLine = p.line
		}
		if p.source && len(b.ids.texts) > known {
			q.lastNew.line, q.lastNew.id = p.line, b.ids.text(n)
		}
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
