package sampling

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/boltzlab/boltzlab/lib/internal/pairwise"
	"github.com/boltzlab/boltzlab/lib/matrix"
)

// Neighbours returns, for each of the given rows of x, the indices of its k
// nearest other rows by Euclidean distance, nearest first: the k-th nearest
// neighbour of rows[i] is result[i][k-1]. Ties go to the lower index. For
// neighbours in a layer's own space, pass the encoded images.
func Neighbours(x *matrix.Matrix, rows []int, k int) ([][]int, error) {
	if k < 1 || k >= x.Rows {
		return nil, fmt.Errorf("neighbour %d does not exist among %d images: k must be from 1 to %d", k, x.Rows, x.Rows-1)
	}
	for _, row := range rows {
		if row < 0 || row >= x.Rows {
			return nil, fmt.Errorf("image %d does not exist: rows run from 0 to %d", row, x.Rows-1)
		}
	}
	nearest := make([][]int, len(rows))
	pairwise.Closeness(x.Take(rows), x, func(i int, s []float32) {
		nearest[i] = largest(s, k, rows[i])
	})
	return nearest, nil
}

// largest returns the indices of the k largest values of s but s[skip], largest
// first. It sorts only candidates that beat the k-th best so far.
func largest(s []float32, k, skip int) []int {
	best := make([]int, 0, 2*k)
	trim := func() {
		slices.SortFunc(best, func(a, b int) int { return cmp.Or(cmp.Compare(s[b], s[a]), a-b) })
		best = best[:k]
	}
	full := false
	for j, v := range s {
		if j == skip || (full && v <= s[best[k-1]]) {
			continue
		}
		if best = append(best, j); len(best) == 2*k {
			trim()
			full = true
		}
	}
	trim()
	return best
}
