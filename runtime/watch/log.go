package watch

import (
	"context"
	"log/slog"
	"strings"
	"time"

	"github.com/rddc/rddc/runtime/dag"
	"github.com/rddc/rddc/runtime/exec"
	"github.com/rddc/rddc/runtime/table"
)

// Log has an engine that is not yet in use tell its Logger, if it has one, what it does.
// What it would have said on standard error goes there too.
func Log(engine *exec.Engine) {
	log := engine.Logger
	if log == nil {
		return
	}
	listen(engine, listener{
		started: func(dag.Attempt) {},
		ended:   func(a dag.Attempt) { logAttempt(log, a) },
		decided: func(rdd, decision string) { log.Info("decided", "stage", rdd, "decision", decision) },
	})
	engine.Cache.Notice = notices{log}
	if engine.ObserveSkipped == nil {
		engine.ObserveSkipped = func(s table.Skipped) { log.Warn("rows skipped", "table", s.Table, "bad", s.Bad, "empty", s.Empty) }
	}
}

func logAttempt(log *slog.Logger, a dag.Attempt) {
	level, message := slog.LevelDebug, "task ended"
	attrs := []slog.Attr{slog.String("stage", a.Name), slog.Int("partition", a.Partition), slog.Int("attempt", a.Number), slog.Duration("took", a.Duration)}
	switch {
	case cancelled(a):
		message = "task cancelled"
	case a.Err != nil:
		level, message, attrs = slog.LevelWarn, "task failed", append(attrs, slog.Any("error", a.Err))
	case a.Second:
		level, message = slog.LevelInfo, "second attempt at a straggler ended"
	}
	log.LogAttrs(context.Background(), level, message, attrs...)
}

// notices logs each line of a cachedir.Dir's Noticef.
type notices struct{ log *slog.Logger }

func (n notices) Write(line []byte) (int, error) {
	n.log.Info(strings.TrimSpace(strings.TrimPrefix(string(line), "rddc: ")))
	return len(line), nil
}

// LogQuery logs the start of a query, and returns the function that logs its end.
func LogQuery(ctx context.Context, engine *exec.Engine, origin string) (end func(rows int, err error)) {
	if engine.Logger == nil {
		return func(int, error) {}
	}
	log, start := engine.Logger.With("query", origin), time.Now()
	log.DebugContext(ctx, "query started")
	return func(rows int, err error) {
		if err != nil {
			log.ErrorContext(ctx, "query failed", "took", time.Since(start), "error", err)
		} else {
			log.InfoContext(ctx, "query ended", "took", time.Since(start), "rows", rows)
		}
	}
}
