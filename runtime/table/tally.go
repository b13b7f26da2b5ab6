package table

import (
	"cmp"
	"context"
	"maps"
	"math/rand/v2"

	"github.com/rddc/rddc/runtime/internal/travel"
)

// A skipReport is what the copy of a SkipLog in another process holds. See package travel.
type skipReport struct {
	pieces  map[pieceKey]*SkippedPiece
	rejects map[string]string
}

// Pack implements travel.Traveller. All tasks of a worker share one copy of each log.
func (l *SkipLog) Pack() (travel.Luggage, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.id = cmp.Or(l.id, rand.Uint64())
	return sentLog{l.id}, nil
}

type sentLog struct {
	ID uint64 `travel:"unhashed"`
}

func (s sentLog) Unpack(ctx context.Context) (any, error) {
	l := SkipLogOf(ctx)
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.copies == nil {
		l.copies = map[uint64]*SkipLog{}
	}
	l.copies[s.ID] = cmp.Or(l.copies[s.ID], &SkipLog{id: s.ID})
	return l.copies[s.ID], nil
}

// Report implements travel.Tally.
func (l *SkipLog) Report() any {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.pieces) == 0 {
		return nil
	}
	return skipReport{maps.Clone(l.pieces), maps.Clone(l.rejects)}
}

// Merge implements travel.Tally.
func (l *SkipLog) Merge(report any) {
	r := report.(skipReport)
	for key, piece := range r.pieces {
		l.Add(key.table, r.rejects[key.table], piece)
	}
}
