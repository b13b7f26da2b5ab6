package typed

import (
	"context"
	"errors"

	"github.com/rddc/rddc/runtime/exec"
	"github.com/rddc/rddc/runtime/fn"
	"github.com/rddc/rddc/runtime/rdd"
	"github.com/rddc/rddc/runtime/watch"
)

// Write runs a COPY or an INSERT.
func Write(ctx context.Context, s *rdd.Session, origin string, write func(*exec.Run) (rows int, err error)) (err error) {
	if err := CheckLocations(s.Engine()); err != nil {
		return err
	}
	run, logged, rows := s.Engine().NewRun(ctx), watch.LogQuery(ctx, s.Engine(), origin), 0
	defer func() {
		switch p := recover().(type) {
		case nil:
		case fn.Error: // a parameter does not fit its type
			err = p
		default:
			panic(p)
		}
		err = errors.Join(exec.Blame(origin, err), run.Close())
		logged(rows, err)
	}()
	rows, err = write(run)
	return err
}
