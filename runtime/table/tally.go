package table

import (
	"context"
	"maps"

	"github.com/rddc/rddc/runtime/internal/travel"
)

// A skipReport is what the copy of a SkipLog in another process holds. See package travel.
type skipReport struct {
	pieces  map[pieceKey]*SkippedPiece
	rejects map[string]string
}

// Pack implements travel.Traveller. All readers of a worker share one log.
func (l *SkipLog) Pack() (travel.Luggage, error) { return ownLog{}, nil }

type ownLog struct{}

func (ownLog) Unpack(ctx context.Context) (any, error) { return SkipLogOf(ctx), nil }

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
