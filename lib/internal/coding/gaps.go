package coding

import (
	"slices"

	"github.com/boltzlab/boltzlab/lib/matrix"
)

// bridgeGaps puts an ordinary value of its column in each gap, so that the rules for ranges and scales need not
// know of gaps. The function that it returns opens them again.
func bridgeGaps(x *matrix.Matrix) (reopen func()) {
	var gaps []int
	for i, v := range x.Data {
		if matrix.IsGap(v) {
			gaps = append(gaps, i)
		}
	}
	ordinary := make([]float32, x.Cols)
	for j := 0; j < x.Cols && gaps != nil; j++ {
		var first []float32
		for r := 0; r < x.Rows && len(first) < 9; r++ {
			if v := x.At(r, j); !matrix.IsGap(v) {
				first = append(first, v)
			}
		}
		if slices.Sort(first); first != nil {
			ordinary[j] = first[(len(first)-1)/2]
		}
	}
	for _, i := range gaps {
		x.Data[i] = ordinary[i%x.Cols]
	}
	return func() {
		for _, i := range gaps {
			x.Data[i] = matrix.Gap()
		}
	}
}
