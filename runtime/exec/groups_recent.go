package exec

// recent finds pending rows by a weak hash of their keys, so that a stage with few groups adds
// to them in place. It has one row for each hash, and the stage compares the keys.
//
// It is never cleared. Each pending row that a key could match has set that key's slot, so what
// earlier rows and tasks have left there changes nothing.
type recent struct {
	// Recalls is true until too few rows have been found.
	Recalls bool

	asked int // since the pending rows were last taken
	slots [1 << recentBits]uint16
}

const recentBits = 13

// Recall returns the pending row, up to the last, that may have some keys, or else 0.
func (r *recent) Recall(hash uint64, last uint32) uint32 {
	r.asked++
	if row := uint32(r.slots[hash>>(64-recentBits)]); row <= last {
		return row
	}
	return 0
}

// Note records a new pending row.
func (r *recent) Note(hash uint64, row uint32) { r.slots[hash>>(64-recentBits)] = uint16(row) }

// review is called when the pending rows are full. With more than one miss in three, the
// mispredicted branches cost more than the hits save.
func (r *recent) review() { r.Recalls, r.asked = r.asked >= 3*LastPending, 0 }
