package window

// A Fold says how to aggregate rows into a state, whose zero value stands for none.
type Fold[S any] struct {
	// Add takes in the rows from one place to before another.
	Add func(state *S, from, to int)

	// Merge takes in a state of later rows. It is nil if states cannot be copied, and a
	// frame whose start has moved is then aggregated afresh.
	Merge func(state, later *S)
}

// A Folder aggregates the frame of each row in turn. Nothing is ever subtracted from a
// state, so floats do not drift, and any aggregate will do.
type Folder[S any] struct {
	sliders [3]slider[S] // one for each piece of a frame
	sum     S
}

// NewFolder returns a folder for the rows of a cursor.
func NewFolder[S any](c *Cursor, fold Fold[S]) *Folder[S] {
	f := new(Folder[S])
	r := &ranger[S]{Fold: fold, shared: memo(c, func() *tree[S] { return newTree(fold, c.sheet.memory, c.sheet.Len()) })}
	if !c.sliced {
		r.patience = 2 * c.sheet.Len()
	}
	for i := range f.sliders {
		f.sliders[i] = slider[S]{ranger: r, frame: Span{-1, -1}, middle: -1}
	}
	return f
}

// Over returns the state of a frame, which lasts until the next call, or nil if the frame
// is that of the last call.
func (f *Folder[S]) Over(frame Span) *S {
	if s := &f.sliders[0]; frame != s.frame {
		return s.move(frame)
	}
	return nil
}

// OverPieces is Over for a frame with a gap.
func (f *Folder[S]) OverPieces(pieces Pieces) *S {
	f.sum = *new(S)
	for i, piece := range pieces {
		switch s := &f.sliders[i]; {
		case piece.From == piece.To:
		case s.Merge == nil:
			s.Add(&f.sum, piece.From, piece.To)
		default:
			s.Merge(&f.sum, s.move(piece))
		}
	}
	return &f.sum
}

// A ranger aggregates any range of rows. Once it has added too many one by one, it turns to a tree.
type ranger[S any] struct {
	Fold[S]
	patience int
	shared   func() *tree[S]
}

func (r *ranger[S]) fold(state *S, from, to int) {
	if to-from > 4*leafRows && r.Merge != nil {
		if r.patience -= to - from; r.patience < 0 {
			r.shared().fold(r.Fold, state, from, to)
			return
		}
	}
	r.Add(state, from, to)
}

// A slider follows a frame as a queue made of two stacks, at a constant cost for each
// row that comes or goes. The front holds a state for each start, up to the middle.
type slider[S any] struct {
	*ranger[S]
	frame   Span
	front   []S // front[i] has the rows from first+i to the middle
	first   int
	middle  int
	back    S // from the middle to the frame's end
	both    S
	forward int // moves since the frame last went back
}

const (
	shortFrame = 6 // rows that are quicker to add again
	maxFront   = 1 << 12
)

func (s *slider[S]) move(frame Span) *S {
	old := s.frame
	s.frame = frame
	if s.forward++; frame.From < old.From || frame.To < old.To {
		s.forward = 0
	}
	switch at := frame.From - s.first; {
	case s.forward > 0 && frame.From == s.middle:
		s.fold(&s.back, old.To, frame.To)
		return &s.back
	case s.forward > 0 && at < len(s.front):
		s.fold(&s.back, old.To, frame.To)
		s.both = s.front[at]
		s.Merge(&s.both, &s.back)
		return &s.both
	case s.forward > 0 && s.Merge != nil && frame.From < old.To && frame.To-frame.From > shortFrame:
		return s.turnOver()
	}
	s.front, s.first, s.middle, s.back = s.front[:0], frame.From, frame.From, *new(S)
	s.fold(&s.back, frame.From, frame.To)
	return &s.back
}

// turnOver moves all rows to the front. A frame that keeps going back would waste their
// states, so it gets only as many as it has earned.
func (s *slider[S]) turnOver() *S {
	n := min(s.frame.To-s.frame.From, s.forward+1, maxFront)
	s.front = append(s.front[:0], make([]S, n)...)
	s.first, s.middle, s.back = s.frame.From, s.frame.To, *new(S)
	s.fold(&s.front[n-1], s.first+n-1, s.middle)
	for i := n - 2; i >= 0; i-- {
		s.Add(&s.front[i], s.first+i, s.first+i+1)
		s.Merge(&s.front[i], &s.front[i+1])
	}
	s.both = s.front[0]
	return &s.both
}
