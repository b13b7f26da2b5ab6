//go:build !(goexperiment.simd && amd64)

package kernel

func matchSpaces(block *[TextBlock]byte, n int) (spaces, high uint64) {
	return matchSpacesPortable(block, n)
}
