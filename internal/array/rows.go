package array

// Rows lays items out in compressed rows, by a counting sort. Count each item, call
// Allot, and then Place each item. Within a row, items keep the order of their placing.
type Rows []uint32

// NewRows returns so many empty rows, in the given memory if they fit. It may be nil.
func NewRows(memory []uint32, rows int) Rows { return Zeroed(memory, rows+2) }

// Count notes that the row will get one more item.
func (r Rows) Count(row uint32) { r[row+2]++ }

// Allot ends the counting, and returns the number of items.
func (r Rows) Allot() int {
	var total uint32
	for i, count := range r {
		total += count
		r[i] = total
	}
	return int(total)
}

// Place returns the position of the row's next item.
func (r Rows) Place(row uint32) uint32 {
	r[row+1]++
	return r[row+1] - 1
}

// Starts returns the offsets, once every item is placed: row i is starts[i]:starts[i+1].
func (r Rows) Starts() (starts []uint32) { return r[:len(r)-1] }

// Group sorts the indices of labels by their label, which is below count. Those with
// label i are members[starts[i]:starts[i+1]], in ascending order.
func Group(labels []uint32, count int) (starts, members []uint32) {
	rows := NewRows(nil, count)
	for _, label := range labels {
		rows.Count(label)
	}
	members = Make[uint32](rows.Allot())
	for i, label := range labels {
		members[rows.Place(label)] = uint32(i)
	}
	return rows.Starts(), members
}
