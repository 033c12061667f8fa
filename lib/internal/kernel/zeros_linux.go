package kernel

import "golang.org/x/sys/unix"

// Zeros returns n floats. A large run asks for huge pages, since faulting in a data set 4 kB at a time
// takes longer than unpacking it.
func Zeros(n int) []float32 {
	x := make([]float32, n)
	if n >= 1<<19 {
		_ = unix.Madvise(Bytes(x), unix.MADV_HUGEPAGE) // only a hint
	}
	return x
}
