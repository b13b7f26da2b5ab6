// Package report gives a job the flag --report, which writes one page that shows what it
// did. "rddc run" and "rddc build" link it. A program that the go command builds imports it
// for its effect:
//
//	import _ "github.com/rddc/rddc/runtime/job/report"
//
// The page has no script and loads nothing. All names and values in it are text.
package report

import (
	"errors"
	"os"

	"github.com/rddc/rddc/runtime/job"
	"github.com/rddc/rddc/runtime/watch"
)

func init() { job.Provide(job.Report, writeAtEnd) }

// writeAtEnd creates the file at once, so that a long job does not learn of a bad path last.
func writeAtEnd(flags *job.Flags, recorder *watch.Recorder) (stop func() error, err error) {
	file, err := os.Create(flags.Report)
	if err != nil {
		return nil, err
	}
	return func() error {
		_, err := file.Write(Page(recorder))
		return errors.Join(err, file.Close())
	}, nil
}

// Page returns the HTML for what a recorder of [watch.Tasks] has seen so far.
func Page(recorder *watch.Recorder) []byte {
	var m markup
	recorder.View(m.page)
	return m.Bytes()
}
