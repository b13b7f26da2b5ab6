package hash

import "github.com/rddc/rddc/runtime/key"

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

// This many buckets stay in a core's own cache.
const cachedBuckets = 1 << 15

// touchHomes is Touch for the buckets at which the searches for some keys start.
//
//go:noinline
func touchHomes(buckets []bucket, shift uint, keys []int64) (sum uint32) {
	if len(buckets) > cachedBuckets {
		for _, k := range keys {
			sum += buckets[key.Mix(0, k)>>(shift&63)].head
		}
	}
	return sum
}

//go:noinline
func touch(buckets []bucket, places []placed) (sum uint32) {
	for _, p := range places {
		sum += buckets[p.place].head
	}
	return sum
}
