// Package kernel holds the loops that use vector instructions.
//
// Each kernel has a portable version, which is its definition and which other
// machines run. With GOEXPERIMENT=simd on amd64, a vector version is chosen by
// the CPU at run time. Vectors are loaded and stored through pointer casts,
// because Go 1.26 and 1.27 name those operations differently.
//
// One SSE instruction among AVX ones can cost as much as a whole window of rows, and
// Go emits some: for ShiftAllRight, to copy a zero vector, and to clear memory. So
// shifts take vectors of counts, and a kernel ends with ClearAVXUpperBits. The
// compiler may move past that call any work that no store or branch needs before it.
package kernel
