package dag

// Run computes all partitions of an RDD that the task has made, in a job of its own, so
// that nothing of its lineage outlives the call. The task gives up its worker meanwhile.
// On a failure it calls [Abort].
func (t *Task) Run(r *RDD) (outputs []any) {
	Abort(t.await(func() error {
		return t.job.scheduler.Stream(t.Context(), r, func(output any) bool {
			outputs = append(outputs, output)
			return true
		})
	}))
	return outputs
}
