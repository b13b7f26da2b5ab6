package exec

// WriteOnce calls write, unless an earlier driver of the same run on a cluster has. That is
// to call committing just before it changes the location.
func (r *Run) WriteOnce(location string, write func(committing func() error) error) error {
	r.mu.Lock()
	resuming := r.resuming > 0
	r.mu.Unlock()
	if r.Once == nil || resuming {
		return write(func() error { return nil })
	}
	return r.Once(location, write)
}

// Resuming marks work that goes on from a checkpoint of its own, until end is called. Its
// writes are not those that an earlier driver began with, so WriteOnce leaves them alone.
func (r *Run) Resuming() (end func()) {
	add := func(n int) {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.resuming += n
	}
	add(1)
	return func() { add(-1) }
}
