package remote

import (
	"errors"
	"fmt"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/rddc/rddc/runtime/cluster/internal/scratch"
)

const commitPrefix = "wrote_"

// Once is exec.Engine's. A driver that rejoins a run must not append the same rows again, nor
// change a table twice, so each commit is marked in scratch before and after. The attempt of
// a mark says which command made it.
func (d *Driver) Once(location string, write func(committing func() error) error) error {
	sum := xxh3.HashString128(location)
	d.mu.Lock()
	d.repeats[sum]++
	name := fmt.Sprintf("%s%x_%d-", commitPrefix, sum.Bytes(), d.repeats[sum])
	d.mu.Unlock()
	command := fmt.Sprintf("%016x", xxh3.HashString(d.Binary+strings.Join(d.Arguments, "\x00")))
	begun, done := scratch.Copy{Name: name + "begun", Attempt: command}, scratch.Copy{Name: name + "done", Attempt: command}
	switch marks, err := d.Store.Copies(name); {
	case err != nil:
		return err
	case len(marks) > 0 && marks[0].Attempt != command:
		return fmt.Errorf("this run has written %s with another binary or other arguments; to write it again, give a new --run-id", location)
	case len(marks) == 2:
		d.Log.Warn("the run has written this already", "location", location)
		return nil
	case len(marks) == 1:
		return fmt.Errorf("the last driver of this run ended while it committed %s; see whether that has the new rows, and start what is left as a new run", location)
	}
	if err := write(func() error { return d.Store.Mark(begun) }); err != nil {
		return errors.Join(err, d.Store.Remove(begun))
	}
	return d.Store.Mark(done)
}
