//go:build !linux

package kernel

// Zeros returns n floats.
func Zeros(n int) []float32 { return make([]float32, n) }
