// Package matrix provides row-major float32 matrices. Throughout boltzlab a row is one example.
//
// Sizes that do not fit are a mistake in the program, not in the data: they panic, with both sizes.
package matrix

import (
	"fmt"
	"slices"

	"github.com/boltzlab/boltzlab/lib/internal/kernel"
)

// Matrix holds element (r, c) at Data[r*Cols+c].
type Matrix struct {
	Rows, Cols int
	Data       []float32
}

// New returns a matrix of zeros.
func New(rows, cols int) *Matrix {
	if rows < 0 || cols < 0 {
		panic(fmt.Sprintf("a matrix cannot be %d×%d", rows, cols))
	}
	return &Matrix{rows, cols, make([]float32, rows*cols)}
}

// FromRows copies rows of equal length into a matrix.
func FromRows(rows [][]float32) *Matrix {
	if len(rows) == 0 {
		return New(0, 0)
	}
	m := New(len(rows), len(rows[0]))
	for r, row := range rows {
		if len(row) != m.Cols {
			panic(fmt.Sprintf("row %d has %d values, but row 0 has %d", r, len(row), m.Cols))
		}
		copy(m.Row(r), row)
	}
	return m
}

// At returns element (r, c).
func (m *Matrix) At(r, c int) float32 { return m.Row(r)[c] }

// Set changes element (r, c).
func (m *Matrix) Set(r, c int, value float32) { m.Row(r)[c] = value }

// Row returns row r, sharing m's memory.
func (m *Matrix) Row(r int) []float32 {
	if r < 0 || r >= m.Rows {
		m.noRows(r, r+1)
	}
	return m.Data[r*m.Cols : (r+1)*m.Cols : (r+1)*m.Cols]
}

// Slice returns the rows [from, to), sharing m's memory.
func (m *Matrix) Slice(from, to int) *Matrix {
	if from < 0 || to < from || to > m.Rows {
		m.noRows(from, to)
	}
	return &Matrix{to - from, m.Cols, m.Data[from*m.Cols : to*m.Cols : to*m.Cols]}
}

func (m *Matrix) noRows(from, to int) {
	panic(fmt.Sprintf("rows %d to %d were asked for, but there are %d, counted from 0", from, to-1, m.Rows))
}

// Take returns a copy of the given rows, in that order.
func (m *Matrix) Take(rows []int) *Matrix {
	out := New(len(rows), m.Cols)
	for i, r := range rows {
		copy(out.Row(i), m.Row(r))
	}
	return out
}

// Columns returns a copy of the given columns, in that order.
func (m *Matrix) Columns(cols []int) *Matrix {
	out := New(m.Rows, len(cols))
	for r := range m.Rows {
		from, to := m.Row(r), out.Row(r)
		for i, c := range cols {
			to[i] = from[c]
		}
	}
	return out
}

// Clone returns a copy.
func (m *Matrix) Clone() *Matrix { return &Matrix{m.Rows, m.Cols, slices.Clone(m.Data)} }

// Transpose returns a transposed copy.
func (m *Matrix) Transpose() *Matrix {
	out := New(m.Cols, m.Rows)
	kernel.Copy(kernel.Of(*out), kernel.Of(*m).T())
	return out
}

// ColumnMeans returns the mean row.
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

// Join returns the matrices side by side.
func Join(all ...*Matrix) *Matrix {
	if len(all) == 0 {
		return New(0, 0)
	}
	first, more := all[0], all[1:]
	cols := first.Cols
	for _, m := range more {
		if m.Rows != first.Rows {
			panic(fmt.Sprintf("cannot join %d rows to %d rows", m.Rows, first.Rows))
		}
		cols += m.Cols
	}
	out := New(first.Rows, cols)
	for r := range out.Rows {
		row := append(out.Row(r)[:0], first.Row(r)...)
		for _, m := range more {
			row = append(row, m.Row(r)...)
		}
	}
	return out
}

// Stack returns the matrices one below the other.
func Stack(all ...*Matrix) *Matrix {
	if len(all) == 0 {
		return New(0, 0)
	}
	rows, parts := 0, make([][]float32, len(all))
	for i, m := range all {
		if m.Cols != all[0].Cols {
			panic(fmt.Sprintf("cannot stack %d columns under %d columns", m.Cols, all[0].Cols))
		}
		rows, parts[i] = rows+m.Rows, m.Data
	}
	return &Matrix{rows, all[0].Cols, slices.Concat(parts...)}
}

// Mul returns a·b.
func Mul(a, b *Matrix) *Matrix { return product(a, kernel.Of(*b)) }

// MulT returns a·bᵀ.
func MulT(a, b *Matrix) *Matrix { return product(a, kernel.Of(*b).T()) }

func product(a *Matrix, b kernel.Mat) *Matrix {
	c := New(a.Rows, b.Cols)
	kernel.Gemm(kernel.Of(*c), 1, kernel.Of(*a), b, 0)
	return c
}
