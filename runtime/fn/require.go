package fn

// Require returns true, or fails unless a NOT NULL column is given a value.
func Require(present bool, column string) bool {
	if !present {
		Failf("column %q is NOT NULL, but is given NULL", column)
	}
	return true
}
