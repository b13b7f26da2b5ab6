package window

// A DistinctFolder is a Folder that takes each value once. A row counts if the last one
// with its value lies before the frame, so a step of the start changes that for one row.
type DistinctFolder[S any] struct {
	counted        Fold[S] // of the rows that count
	previous, next []int32 // the nearest rows with the same value, or -1
	frame          Span
	state          S

	tree      *tree[S]
	treeStart int // of the frames that it is right for
}

// NewDistinctFolder takes, for each row, the last before it that has the same value, or -1.
func NewDistinctFolder[S any](fold Fold[S], previous []int32) *DistinctFolder[S] {
	f := &DistinctFolder[S]{previous: previous, frame: Span{-1, -1}}
	f.counted = Fold[S]{Merge: fold.Merge, Add: func(state *S, from, to int) {
		for row := from; row < to; row++ {
			if int(previous[row]) < f.frame.From {
				fold.Add(state, row, row+1)
			}
		}
	}}
	return f
}

// Over is [Folder.Over].
func (f *DistinctFolder[S]) Over(frame Span) *S {
	old := f.frame
	if f.frame = frame; frame == old {
		return nil
	}
	if frame.From == old.From && frame.To > old.To {
		f.counted.Add(&f.state, old.To, frame.To)
		return &f.state
	}
	f.state = *new(S)
	if frame.From >= old.To && f.tree == nil || frame.To-frame.From <= 8*leafRows || f.counted.Merge == nil {
		f.counted.Add(&f.state, frame.From, frame.To)
		return &f.state
	}
	f.updateTree()
	f.tree.fold(f.counted, &f.state, frame.From, frame.To)
	return &f.state
}

func (f *DistinctFolder[S]) updateTree() {
	if f.tree == nil {
		f.tree, f.treeStart = newTree(f.counted, nil, len(f.previous)), f.frame.From
		f.next = make([]int32, len(f.previous))
		for row, before := range f.previous {
			if f.next[row] = -1; before >= 0 {
				f.next[before] = int32(row)
			}
		}
	}
	for _, row := range f.next[min(f.treeStart, f.frame.From):max(f.treeStart, f.frame.From)] {
		if row >= 0 {
			f.tree.update(f.counted, int(row))
		}
	}
	f.treeStart = f.frame.From
}
