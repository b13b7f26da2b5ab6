package window

import "math"

// Bars tell which rows cannot be among the first few of their groups, by the lowest ranks
// that each group has had. Group 0 stands for any row, and admits all.
type Bars struct {
	places int
	lowest []int64 // of each group, from the highest
}

// MaxPlaces is the most rows of a group for which Bars are worth their upkeep.
const MaxPlaces = 32

// NewBars returns the bars for a number of first places.
func NewBars(places int) *Bars {
	b := &Bars{places: places}
	b.NewGroup()
	return b
}

// NewGroup returns the number of a group that has had no rows.
func (b *Bars) NewGroup() uint32 {
	for range b.places {
		b.lowest = append(b.lowest, math.MaxInt64)
	}
	return uint32(len(b.lowest)/b.places - 1)
}

// Admit reports whether a row of some rank may be among the first of its group.
func (b *Bars) Admit(group uint32, rank int64) bool {
	return rank <= b.lowest[int(group)*b.places] && (group == 0 || b.lower(group, rank))
}

func (b *Bars) lower(group uint32, rank int64) bool {
	lowest, i := b.lowest[int(group)*b.places:][:b.places], 1
	for ; i < len(lowest) && lowest[i] > rank; i++ {
		lowest[i-1] = lowest[i]
	}
	lowest[i-1] = rank
	return true
}
