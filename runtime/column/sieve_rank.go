package column

import (
	"encoding/binary"
	"math"

	"github.com/rddc/rddc/runtime/key"
)

// rankPlan drops most plain strings that are outside the set by eight of their bytes, and
// tests the rest. It reports false if those bytes can drop none.
func (t *textTest) rankPlan(c *Cursor, v *Vector) (plan, bool) {
	set, skipped := t.set, 0 // what all strings of the batch start with tells none apart
	if v.Bounded {
		set = set.between(v.Low, v.High)
		for skipped < min(len(v.Low), len(v.High)) && v.Low[skipped] == v.High[skipped] {
			skipped++
		}
	}
	ranks := rangeTest{set: ranksOf(set, skipped)}
	if len(ranks.set.edges) == 0 {
		return plan{}, false
	}
	byRank := ranks.planFetched(c, ranks.set, math.MinInt64, func() []int64 { return fetchRanks(c, &v.Strings, uint32(skipped)) })
	return plan{cost: byRank.cost + 4, narrow: func() {
		if byRank.narrow(); c.count > 0 {
			t.testEach(c, v)
		}
	}}, true
}

// ranksOf returns the key.StringRank of each string of the set, past some leading bytes
// that all its edges share.
func ranksOf(set ranges[string], skipped int) ranges[int64] {
	var parts []ranges[int64]
	inside, current := set.startsIn, anyInt
	for _, edge := range set.edges {
		if rank := key.StringRank(edge[skipped:]); inside {
			parts = append(parts, current.AtMost(rank))
		} else {
			current = anyInt.AtLeast(rank)
		}
		inside = !inside
	}
	if inside {
		parts = append(parts, current)
	}
	return anyInt.Within(parts...).between(math.MinInt64, math.MaxInt64)
}

// fetchRanks returns the key.StringRank of each selected string, past some leading bytes.
func fetchRanks(c *Cursor, s *Strings, skipped uint32) []int64 {
	data, starts, ends := s.Data, s.Starts[c.start:c.end], s.Ends[c.start:c.end]
	ranks := c.keys[:c.count]
	for i, row := range c.rows() {
		start, end := starts[row]+skipped, ends[row]
		if start > end || int(start)+8 > len(data) { // a NULL may be shorter than what is skipped
			ranks[i] = key.StringRank(string(data[min(start, end):end]))
			continue
		}
		beyond := uint64(math.MaxUint64) >> (8 * min(end-start, 8))
		ranks[i] = int64(binary.BigEndian.Uint64(data[start:start+8])&^beyond) ^ math.MinInt64
	}
	return ranks
}
