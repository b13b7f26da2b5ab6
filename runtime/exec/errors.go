package exec

import (
	"errors"
	"fmt"
	"syscall"

	"github.com/rddc/rddc/runtime/dag"
	"github.com/rddc/rddc/runtime/fn"
	"github.com/rddc/rddc/runtime/hash"
)

// Classify marks the failures of a file system that may pass.
func Classify(err error) error {
	if errno, ok := errors.AsType[syscall.Errno](err); ok && (errno == syscall.EIO || errno == syscall.ESTALE || errno.Temporary()) {
		return dag.Transient(err)
	}
	return err
}

// catch turns a panic that the query or its data caused back into an error. Generated
// loops have no error results, which would slow every row.
func catch(err *error) {
	switch p := recover().(type) {
	case nil:
	case fn.Error:
		*err = p
	case hash.FullError:
		*err = p
	default:
		panic(p)
	}
}

// Blame says which query an error came from, unless it names a place in the data.
func Blame(origin string, err error) error {
	if err == nil {
		return nil
	}
	if errors.As(err, new(fn.Error)) || errors.As(err, new(hash.FullError)) || errors.As(err, new(*dag.PanicError)) {
		return fmt.Errorf("%s: %w", origin, err)
	}
	return err
}
