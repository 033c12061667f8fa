package matrix

import "github.com/boltzlab/boltzlab/lib/internal/kernel"

// Mul returns a·b.
func Mul(a, b *Matrix) *Matrix { return product(kernel.Of(*a), kernel.Of(*b)) }

// MulT returns a·bᵀ.
func MulT(a, b *Matrix) *Matrix { return product(kernel.Of(*a), kernel.Of(*b).T()) }

// TMul returns aᵀ·b, which is the sum of the outer products of their rows.
func TMul(a, b *Matrix) *Matrix { return product(kernel.Of(*a).T(), kernel.Of(*b)) }

func product(a, b kernel.Mat) *Matrix {
	c := New(a.Rows, b.Cols)
	kernel.Gemm(kernel.Of(*c), 1, a, b, 0)
	return c
}

// AddOuter adds scale·aᵀ·b to m, in place.
func (m *Matrix) AddOuter(scale float32, a, b *Matrix) {
	kernel.Gemm(kernel.Of(*m), scale, kernel.Of(*a).T(), kernel.Of(*b), 1)
}

// ColumnSums returns the sum of the rows.
func (m *Matrix) ColumnSums() []float32 {
	sums := make([]float32, m.Cols)
	kernel.ColumnSums(sums, kernel.Of(*m))
	return sums
}

// ColumnMeans returns the mean row. It adds in float64, so it suits a whole data set.
func (m *Matrix) ColumnMeans() []float32 {
	sums := make([]float64, m.Cols)
	for r := range m.Rows {
		for c, v := range m.Row(r) {
			sums[c] += float64(v)
		}
	}
	means := make([]float32, m.Cols)
	for c, sum := range sums {
		means[c] = float32(sum / float64(m.Rows))
	}
	return means
}

// RowSums returns the sum of each row.
func (m *Matrix) RowSums() []float32 {
	sums, ones := make([]float32, m.Rows), Fill(1, m.Cols, 1).Data
	for r := range sums {
		sums[r] = kernel.Dot(m.Row(r), ones)
	}
	return sums
}

// Sum returns the sum of all elements.
func (m *Matrix) Sum() (sum float64) {
	for _, v := range m.RowSums() {
		sum += float64(v)
	}
	return sum
}

// Mean returns the mean of all the values.
func (m *Matrix) Mean() float64 { return m.Sum() / float64(len(m.Data)) }
