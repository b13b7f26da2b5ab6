package exec

// SetMeetingSizes lets small tables stand for large ones.
func SetMeetingSizes(few, broadcast, share int) (restore func()) {
	before := [...]int{fewRows, broadcastRows, shareRows}
	fewRows, broadcastRows, shareRows = few, broadcast, share
	return func() { fewRows, broadcastRows, shareRows = before[0], before[1], before[2] }
}
