package hash

// Touch loads the home slot of each hash, in a loop without branches so that the
// cache misses overlap. The result means nothing, but keeps the loads alive.
//
//go:noinline
func (s *slots) Touch(hashes []uint64) (sum uint32) {
	for _, hash := range hashes {
		sum += s.table[s.Home(uint32(hash))].row
	}
	return sum
}
