// Package pairwise compares every row of one matrix with every row of another,
// a block at a time, so that the full table of distances is never held.
package pairwise

import (
	"github.com/boltzlab/boltzlab/lib/internal/kernel"
	"github.com/boltzlab/boltzlab/lib/matrix"
)

const (
	maxBlockRows   = 504     // enough rows to repay the packing of the centres
	maxBlockValues = 8 << 20 // 32 MB a block
)

// Closeness calls visit(i, s) once for each row x of points, with
//
//	s[j] = x·c_j − ‖c_j‖²/2 = (‖x‖² − ‖x − c_j‖²)/2
//
// for each row c_j of centres: the nearest centre has the largest s[j], and one
// matrix product gives a whole block. Calls for different i run concurrently.
// visit may overwrite s but must not keep it.
func Closeness(points, centres *matrix.Matrix, visit func(i int, s []float32)) {
	offset := make([]float32, centres.Rows)
	for j := range offset {
		offset[j] = float32(-SquaredNorm(centres.Row(j)) / 2)
	}
	Products(points, centres, func(i int, s []float32) {
		kernel.Axpy(s, 1, offset)
		visit(i, s)
	})
}

// Products is like Closeness with s[j] = x·c_j.
func Products(points, centres *matrix.Matrix, visit func(i int, s []float32)) {
	size := min(maxBlockRows, max(24, maxBlockValues/max(1, centres.Rows)), max(1, points.Rows))
	blocks := (points.Rows + size - 1) / size
	buffers := kernel.NewStock[matrix.Matrix]()
	kernel.Parallel(blocks, func(b int) {
		buffer := buffers.Get()
		defer buffers.Put(buffer)
		if buffer.Data == nil {
			*buffer = *matrix.New(size, centres.Rows)
		}
		block := points.Slice(b*size, min((b+1)*size, points.Rows))
		s := buffer.Slice(0, block.Rows)
		kernel.Gemm(kernel.Of(*s), 1, kernel.Of(*block), kernel.Of(*centres).T(), 0)
		for i := range block.Rows {
			visit(b*size+i, s.Row(i))
		}
	})
}

// SquaredNorm returns ‖x‖², summed in float64.
func SquaredNorm(x []float32) float64 {
	var sum float64
	for _, v := range x {
		sum += float64(v) * float64(v)
	}
	return sum
}

// Max returns the largest value of s, which must not be empty, and its first index.
func Max(s []float32) (value float32, at int) {
	value = s[0]
	for j, v := range s {
		if v > value {
			value, at = v, j
		}
	}
	return value, at
}
