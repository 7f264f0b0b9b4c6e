package jobdir

import (
	"encoding/binary"
)

// The ids are no part of a job: graphs that differ only in them give the same values.
// So they have a file of their own, in which each follows its length.

func (d *Dir) idsKey() string { return d.Job.InputDigest + "/" + idsFile }

func (d *Dir) saveIDs(ids []string) error {
	var body []byte
	for _, id := range ids {
		body = append(binary.AppendUvarint(body, uint64(len(id))), id...)
	}
	return placement{}.put(d.file(idsFile), record{d.idsKey(), body}.write)
}

// IDs returns the nodes' ids as Ensure last stored them, which is nil if a node's id
// is its number. The error is Lost if the job was stored without them.
func (d *Dir) IDs() (ids []string, err error) {
	body, err := readBody(d.file(idsFile), d.idsKey())
	for len(body) > 0 {
		length, n := binary.Uvarint(body)
		if n <= 0 || length > uint64(len(body)-n) {
			return nil, unusable(d.file(idsFile), ErrDamaged)
		}
		ids, body = append(ids, string(body[n:n+int(length)])), body[n+int(length):]
	}
	return ids, err
}
