package exec

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/rddc/rddc/runtime/table"
	"github.com/rddc/rddc/runtime/value"
)

// reportSkipped says which rows the run's readers passed over, and writes them aside.
func (r *Run) reportSkipped() (err error) {
	for _, skipped := range r.skipped.Tables() {
		if r.ObserveSkipped != nil {
			r.ObserveSkipped(skipped)
		} else {
			PrintSkipped(skipped)
		}
		if skipped.Rejects != "" {
			if writeErr := r.writeRejects(skipped); writeErr != nil {
				err = errors.Join(err, fmt.Errorf("writing the rejects of table %s: %w", skipped.Table, writeErr))
			}
		}
	}
	return err
}

// PrintSkipped writes a line to standard error for each kind of row that was passed over.
func PrintSkipped(s table.Skipped) {
	if s.Bad > 0 {
		fmt.Fprintf(os.Stderr, "table %s: bad rows skipped: %d; the first is %s:%d: %s\n", s.Table, s.Bad, s.Rows[0].Path, s.Rows[0].Line, s.Rows[0].Problem)
	}
	if s.Empty > 0 {
		fmt.Fprintf(os.Stderr, "table %s: rows of only delimiters skipped: %d; if they stand for NULLs, set the option keep_empty_rows\n", s.Table, s.Empty)
	}
	if s.Nulls > 0 {
		fmt.Fprintf(os.Stderr, "table %s: rows of only delimiters read as NULLs: %d; set the option keep_empty_rows to 'false' to skip them, or to 'true'\n", s.Table, s.Nulls)
	}
}

func (r *Run) writeRejects(s table.Skipped) error {
	system, err := r.Storage.ForWriting(context.WithoutCancel(r.ctx), s.Rejects)
	if err != nil {
		return err
	}
	file, err := system.Create(s.Rejects)
	if err != nil {
		return err
	}
	w := bufio.NewWriter(file) // keeps its first error for Flush
	quoted := func(s string) []byte { return value.AppendJSONString(nil, s) }
	for _, row := range s.Rows {
		_, _ = fmt.Fprintf(w, "{\"file\":%s,\"line\":%d,\"error\":%s,\"record\":%s}\n", quoted(row.Path), row.Line, quoted(row.Problem), quoted(row.Text))
	}
	if err = errors.Join(w.Flush(), file.Close()); err == nil {
		err = file.Commit()
	}
	return errors.Join(err, file.Abort())
}
