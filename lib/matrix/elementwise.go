package matrix

import (
	"fmt"
	"slices"

	"github.com/boltzlab/boltzlab/lib/internal/kernel"
)

// Fill returns a matrix whose elements all have one value.
func Fill(rows, cols int, value float32) *Matrix {
	m := New(rows, cols)
	fill(m.Data, value)
	return m
}

func fill(x []float32, value float32) {
	for n := copy(x, []float32{value}); n < len(x); {
		n += copy(x[n:], x[:n])
	}
}

// Add adds scale·b to m, in place.
func (m *Matrix) Add(scale float32, b *Matrix) {
	m.with(b, func(y, x []float32) { kernel.Axpy(y, scale, x) })
}

// Plus returns m + b.
func (m *Matrix) Plus(b *Matrix) *Matrix {
	sum := m.Clone()
	sum.Add(1, b)
	return sum
}

// Minus returns m − b.
func (m *Matrix) Minus(b *Matrix) *Matrix {
	difference := m.Clone()
	difference.Add(-1, b)
	return difference
}

// Times returns m ⊙ b, the product element by element.
func (m *Matrix) Times(b *Matrix) *Matrix { return m.Clone().with(b, kernel.Mul) }

// Over returns m divided by b, element by element.
func (m *Matrix) Over(b *Matrix) *Matrix {
	return m.Clone().with(b, func(y, x []float32) {
		for i, v := range x {
			y[i] /= v
		}
	})
}

// Where returns a where the mask is not 0, and b elsewhere. It has the size of b.
func Where(mask, a, b *Matrix) *Matrix {
	out, take := b.Clone(), func(y, x []float32) { copy(y, x) }
	mask, a = New(b.Rows, b.Cols).with(mask, take), New(b.Rows, b.Cols).with(a, take)
	for i, chosen := range mask.Data {
		if chosen != 0 {
			out.Data[i] = a.Data[i]
		}
	}
	return out
}

// with changes m by an operation on equally long slices of m and of b, whose single row or column it repeats.
func (m *Matrix) with(b *Matrix, do func(y, x []float32)) *Matrix {
	switch {
	case b.Rows == m.Rows && b.Cols == m.Cols:
		do(m.Data, b.Data)
	case b.Rows == 1 && b.Cols == m.Cols:
		row := slices.Clone(b.Data) // it may be one of m's own
		for r := range m.Rows {
			do(m.Row(r), row)
		}
	case b.Cols == 1 && (b.Rows == m.Rows || b.Rows == 1):
		row := make([]float32, m.Cols)
		for r := range m.Rows {
			fill(row, b.Data[r%b.Rows])
			do(m.Row(r), row)
		}
	default:
		panic(fmt.Sprintf("a %d×%d matrix does not fit a %d×%d one: it needs the same size, or a single row or column of it", b.Rows, b.Cols, m.Rows, m.Cols))
	}
	return m
}

// Scaled returns a·m.
func (m *Matrix) Scaled(a float32) *Matrix { return m.mapped(func(x []float32) { kernel.Scale(x, a) }) }

// OneMinus returns 1 − m.
func (m *Matrix) OneMinus() *Matrix {
	out := Fill(m.Rows, m.Cols, 1)
	out.Add(-1, m)
	return out
}

// Sigmoid returns σ(a) = 1/(1 + e⁻ᵃ) for each element a.
func (m *Matrix) Sigmoid() *Matrix { return m.mapped(kernel.Sigmoid) }

// Exp returns eᵃ for each element a, kept between 2⁻¹²⁵ and 2¹²⁵.
func (m *Matrix) Exp() *Matrix { return m.mapped(kernel.Exp) }

// Softplus returns log(1 + eᵃ) for each element a. It does not overflow.
func (m *Matrix) Softplus() *Matrix {
	out := New(m.Rows, m.Cols)
	kernel.Softplus(out.Data, m.Data)
	return out
}

// Map returns f(a) for each element a. It is several times slower than the named operations.
func (m *Matrix) Map(f func(a float32) float32) *Matrix {
	return m.mapped(func(x []float32) {
		for i, a := range x {
			x[i] = f(a)
		}
	})
}

func (m *Matrix) mapped(change func(x []float32)) *Matrix {
	out := m.Clone()
	change(out.Data)
	return out
}
