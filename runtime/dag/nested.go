package dag

// Run computes all partitions of an RDD that the task has made, in a job of its own, so
// that nothing of its lineage outlives the call. The task gives up its worker meanwhile.
// On a failure it calls [Abort].
func (t *Task) Run(r *RDD) (outputs []any) {
	inner := t.job.scheduler.newJob(t.Context())
	inner.checks.Store(t.job.ownChecks()) // so they are made once, however many such jobs there are
	Abort(t.await(func() error {
		return inner.withPlan(r, func(j *Job) error {
			return j.stream(r, resultWave, func(output any) bool {
				outputs = append(outputs, output)
				return true
			})
		})
	}))
	return outputs
}
