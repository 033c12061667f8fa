// Package matrix provides row-major float32 matrices, with the operations that a model is written in.
// Throughout boltzlab a row is one example.
//
// An operation returns a new matrix and leaves its operands alone, unless its name starts with Add or Set.
// Elementwise operations repeat an operand that has a single row or column, as NumPy does:
//
//	h := matrix.MulT(x, w).Plus(matrix.Row(c)).Sigmoid() // σ(W·x + c) for each row x
//
// Sizes that do not fit are a mistake in the program, not in the data: they panic, with both sizes.
package matrix

import (
	"fmt"
	"slices"

	"github.com/samber/lo"

	"github.com/boltzlab/boltzlab/lib/internal/kernel"
	"github.com/boltzlab/boltzlab/lib/internal/mapped"
	"github.com/boltzlab/boltzlab/lib/internal/memory"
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
	return &Matrix{rows, cols, kernel.Zeros(rows * cols)}
}

// Fits returns an error if a matrix of that size would not fit in the memory that this machine can spare.
func Fits(rows, cols int) error { return memory.Check(4 * float64(rows) * float64(cols)) }

// States returns every state of n binary units, up to 20: row k holds the binary digits of k.
func States(n int) *Matrix {
	if n < 0 || n > 20 {
		panic(fmt.Sprintf("cannot list the states of %d units: give at most 20", n))
	}
	states := New(1<<n, n)
	for i := range states.Data {
		states.Data[i] = float32(i / n >> (n - 1 - i%n) & 1)
	}
	return states
}

// FromRows copies rows of equal length into a matrix.
func FromRows(rows [][]float32) *Matrix {
	m := New(len(rows), len(lo.FirstOrEmpty(rows)))
	for r, row := range rows {
		if len(row) != m.Cols {
			panic(fmt.Sprintf("row %d has %d values, but row 0 has %d", r, len(row), m.Cols))
		}
		copy(m.Row(r), row)
	}
	return m
}

// Row views v as a matrix of one row, sharing its memory.
func Row(v []float32) *Matrix { return &Matrix{1, len(v), v} }

// Column views v as a matrix of one column, sharing its memory.
func Column(v []float32) *Matrix { return &Matrix{len(v), 1, v} }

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

// SetColumns is the reverse of Columns: it copies the columns of values into the given columns of m.
func (m *Matrix) SetColumns(cols []int, values *Matrix) {
	for r := range m.Rows {
		from, to := values.Row(r), m.Row(r)
		for i, c := range cols {
			to[c] = from[i]
		}
	}
}

// Clone returns a copy.
func (m *Matrix) Clone() *Matrix {
	data := kernel.Zeros(len(m.Data))
	copy(data, m.Data)
	return &Matrix{m.Rows, m.Cols, data}
}

// Every returns the rows n − 1, 2n − 1, …: of a chain's frames, those after n steps, 2n steps and so on.
func (m *Matrix) Every(n int) *Matrix {
	if n < 1 {
		panic(fmt.Sprintf("cannot take one row in every %d: give 1 or more", n))
	}
	return m.Take(lo.RangeWithSteps(n-1, m.Rows, n))
}

// Evenly returns at most n rows at equal gaps, ending with the last: a fair sample even of a sorted file.
func (m *Matrix) Evenly(n int) *Matrix {
	n = min(m.Rows, n)
	rows := mapped.Fact(m.Data, fmt.Sprintf("%d rows of %d", n, m.Cols), func() []byte { // they lie all over a large set
		return kernel.Bytes(m.Take(lo.Times(n, func(i int) int { return (i+1)*m.Rows/n - 1 })).Data)
	})
	return &Matrix{Rows: n, Cols: m.Cols, Data: kernel.Floats(rows)}
}

// Transpose returns a transposed copy.
func (m *Matrix) Transpose() *Matrix {
	out := New(m.Cols, m.Rows)
	kernel.Copy(kernel.Of(*out), kernel.Of(*m).T())
	return out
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
