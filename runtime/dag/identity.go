package dag

// An Identity is what all branches of one job have in common, for a Remote to tell jobs apart.
type Identity shared

// Identity returns that of the job.
func (j *Job) Identity() *Identity { return (*Identity)(j.shared) }
