package remote

import (
	"errors"
	"fmt"

	"github.com/zeebo/xxh3"

	"github.com/rddc/rddc/runtime/cluster/internal/scratch"
)

// Once is exec.Engine's. A driver that rejoins a run must not append the same rows again, nor
// change a table twice, so each commit is noted in scratch before and after.
func (d *Driver) Once(location string, write func(committing func() error) error) error {
	sum := xxh3.HashString128(location)
	d.mu.Lock()
	d.repeats[sum]++
	name := fmt.Sprintf("wrote_%x_%d", sum.Bytes(), d.repeats[sum])
	d.mu.Unlock()
	begun, done := scratch.Copy{Name: name, Attempt: "begun"}, scratch.Copy{Name: name, Attempt: "done"}
	switch marks, err := d.Store.Copies(name + "."); {
	case err != nil:
		return err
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
