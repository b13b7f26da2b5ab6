package table

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"sync"
)

// A SkipLog gathers the rows that readers have passed over. It counts each once, however
// often it is read. It is safe for concurrent use.
type SkipLog struct {
	mu      sync.Mutex
	pieces  map[pieceKey]*SkippedPiece
	rejects map[string]string // by table
	bytes   int

	id     uint64              // once it has been sent
	copies map[uint64]*SkipLog // of other processes' logs
}

type pieceKey struct {
	table, path string
	from        int64
}

// A SkippedPiece is what one reading of a part of a file passed over.
type SkippedPiece struct {
	Path      string
	From, To  int64 // To is where reading stopped
	First     bool  // in its file, and Lines counts those above it too
	Lines     int64
	Bad       int64
	Empty     int64    // rows of only delimiters, which may have stood for NULLs
	Nulls     int64    // such rows that were read as NULLs, and may have stood for nothing
	Rows      []BadRow // all, or only the first if the table has no rejects
	HeldBytes int
}

// A BadRow is a record that could not be read.
type BadRow struct {
	Path    string
	Line    int64 // from 1; in a SkippedPiece, counted from its start
	Problem string
	Text    string
}

// Skipped is what was passed over in one table.
type Skipped struct {
	Table      string
	Bad, Empty int64
	Nulls      int64    // rows of only delimiters that were not passed over
	Rows       []BadRow // the first bad row, or all if there are Rejects
	Rejects    string   // the file for them
}

type skipLogKey struct{}

// WithSkipLog returns a context, for Format.Open, whose readers write to the log.
func WithSkipLog(ctx context.Context, log *SkipLog) context.Context {
	return context.WithValue(ctx, skipLogKey{}, log)
}

// SkipLogOf returns the context's log, or else one that nobody reads.
func SkipLogOf(ctx context.Context) *SkipLog {
	if log, ok := ctx.Value(skipLogKey{}).(*SkipLog); ok {
		return log
	}
	return new(SkipLog)
}

// Add notes a reading of a piece, unless an earlier one went as far. It returns the bytes
// of rows that the log now holds.
func (l *SkipLog) Add(table, rejects string, p *SkippedPiece) int {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.pieces == nil {
		l.pieces, l.rejects = map[pieceKey]*SkippedPiece{}, map[string]string{}
	}
	key := pieceKey{table, p.Path, p.From}
	if old := l.pieces[key]; old == nil || old.To < p.To {
		l.bytes += p.HeldBytes - cmp.Or(old, new(SkippedPiece)).HeldBytes
		l.pieces[key], l.rejects[table] = p, rejects
	}
	return l.bytes
}

// Tables returns the sums of each table that has passed over a row or has Rejects. A piece
// is left out if its lines cannot be numbered: it was only read ahead of a LIMIT.
func (l *SkipLog) Tables() (all []Skipped) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.pieces) == 0 {
		return nil
	}
	var line, reached int64
	var previous pieceKey
	for _, key := range slices.SortedFunc(maps.Keys(l.pieces), func(a, b pieceKey) int {
		return cmp.Or(strings.Compare(a.table, b.table), strings.Compare(a.path, b.path), cmp.Compare(a.from, b.from))
	}) {
		if len(all) == 0 || all[len(all)-1].Table != key.table {
			all = append(all, Skipped{Table: key.table, Rejects: l.rejects[key.table]})
		}
		sum, p := &all[len(all)-1], l.pieces[key]
		if sum.Empty, sum.Nulls = sum.Empty+p.Empty, sum.Nulls+p.Nulls; p.First {
			line = 0
		} else if key.table != previous.table || key.path != previous.path || key.from != reached {
			continue
		}
		for _, row := range p.Rows {
			if row.Path, row.Line = p.Path, row.Line+line; sum.Rejects != "" || sum.Rows == nil {
				sum.Rows = append(sum.Rows, row)
			}
		}
		sum.Bad, line, reached, previous = sum.Bad+p.Bad, line+p.Lines, p.To, key
	}
	return slices.DeleteFunc(all, func(s Skipped) bool { return s.Bad+s.Empty+s.Nulls == 0 && s.Rejects == "" })
}
