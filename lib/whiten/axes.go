package whiten

import (
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/boltzlab/boltzlab/lib/internal/kernel"
	"github.com/boltzlab/boltzlab/lib/matrix"
)

// principalAxes returns up to k leading eigenvectors of the covariance C of x, as rows, and their eigenvalues.
//
// gonum would take a minute to decompose C for 48×48 pixels, and for large images C does not fit in memory.
// So it gets a small problem: multiplying random vectors by C a few times turns them towards the leading
// eigenvectors, and C is decomposed within their span (Halko, Martinsson and Tropp 2011).
func principalAxes(x *matrix.Matrix, mean []float32, k int) (*matrix.Matrix, []float64) {
	const rounds, spare = 4, 20
	timesC := func(q *matrix.Matrix) *matrix.Matrix {
		product := matrix.New(q.Rows, q.Cols)
		eachCentred(x, mean, func(_ int, block *matrix.Matrix) { product.AddOuter(1/float32(x.Rows), matrix.MulT(block, q), block) })
		return product
	}
	k = min(k, x.Rows, x.Cols)
	q := matrix.NewRandom(1).Normal(min(k+k/4+spare, x.Cols), x.Cols)
	for range rounds {
		q = orthonormal(timesC(q))
	}
	var eigen mat.EigenSym
	if q.Rows == 0 || !eigen.Factorize(mat.NewSymDense(q.Rows, matrix.MulT(timesC(q), q).Gonum().RawMatrix().Data), true) {
		return nil, nil
	}
	var vectors mat.Dense
	eigen.VectorsTo(&vectors)
	values := eigen.Values(nil) // in rising order
	var kept []int
	var variances []float64
	const faintest = 1e-6 // of the strongest; below that an axis is rounding, which whitening would blow up
	for i := q.Rows - 1; i >= 0 && len(kept) < k && values[i] > faintest*values[q.Rows-1]; i-- {
		kept, variances = append(kept, i), append(variances, values[i])
	}
	return matrix.TMul(matrix.FromGonum(&vectors).Columns(kept), q), variances
}

// orthonormal applies Gram and Schmidt's process to the rows of q, and drops those that the earlier ones span.
func orthonormal(q *matrix.Matrix) *matrix.Matrix {
	norm := func(v []float32) float64 { return math.Sqrt(float64(kernel.Dot(v, v))) }
	n := 0
	for r := range q.Rows {
		v := q.Row(n)
		copy(v, q.Row(r))
		if largest := kernel.MaxAbs(v); largest > 0 {
			kernel.Scale(v, 1/largest) // so that no square overflows or vanishes
		}
		var before float64
		for range 2 { // once leaves too much rounding
			before = norm(v)
			for j := range n {
				kernel.Axpy(v, -kernel.Dot(v, q.Row(j)), q.Row(j))
			}
		}
		if after := norm(v); after > before/2 && after > 1e-15 {
			kernel.Scale(v, float32(1/after))
			n++
		}
	}
	return q.Slice(0, n)
}
