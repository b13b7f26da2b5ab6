//go:build !(goexperiment.simd && amd64)

package kernel

func hasVectorSnappy() bool { return false }

func (*Snappy) expandVector(int) bool { return true }
