// Package rbm provides restricted Boltzmann machines and their training, whole or in partitions.
//
// The symbols are those of Mitchell, Tosun and Sheppard: visible units x with biases b, binary hidden
// units h with biases c, weights W, and p(x, h) = exp(−E(x, h))/Z. Matrices hold one example a row.
//
// Gaussian visible units have variance 1 on the scale z = (x − Mean)/Scale. Every method takes and
// returns x on the scale of the data.
package rbm

import (
	"fmt"
	"math"

	"github.com/boltzlab/boltzlab/lib/internal/kernel"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/store"
)

// RBM is a restricted Boltzmann machine.
type RBM struct {
	W           *matrix.Matrix // hidden × visible
	B, C        []float32      // visible and hidden biases
	Units       Units          // of the visible layer
	Mean, Scale []float32      // for Gaussian units; nil means 0 and 1

	Curve  []float32 // the reconstruction error on up to 500 training examples after each epoch
	Origin store.Origin
}

// Hidden returns p(h = 1 | x) = σ(c + W·x).
func (m *RBM) Hidden(x *matrix.Matrix) *matrix.Matrix {
	h := m.input(m.standardized(x))
	kernel.Sigmoid(h.Data)
	return h
}

// Visible returns the mean of x given h: σ(b + Wᵀ·h), or b + Wᵀ·h for Gaussian units.
func (m *RBM) Visible(h *matrix.Matrix) *matrix.Matrix {
	mustHave(h, m.W.Rows, "hidden")
	x := matrix.Mul(h, m.W)
	kernel.AddRow(kernel.Of(*x), m.B)
	if m.Units == Binary {
		kernel.Sigmoid(x.Data)
	}
	m.toData(x)
	return x
}

// Energy returns E(x, h) = −hᵀ·W·x − bᵀ·x − cᵀ·h for each pair of rows.
// For Gaussian units ½‖z − b‖² stands in place of −bᵀ·x, and z in place of x.
func (m *RBM) Energy(x, h *matrix.Matrix) []float64 {
	mustHave(h, m.W.Rows, "hidden")
	if h.Rows != x.Rows {
		panic(fmt.Sprintf("%d visible states cannot be paired with %d hidden states", x.Rows, h.Rows))
	}
	return m.energy(x, func(r, j int, a float64) float64 { return a * float64(h.At(r, j)) })
}

// FreeEnergy returns F(x) = −log Σₕ exp(−E(x, h)) = −bᵀ·x − Σⱼ log(1 + exp(cⱼ + Wⱼ·x)), so that p(x) = exp(−F(x))/Z.
func (m *RBM) FreeEnergy(x *matrix.Matrix) []float64 {
	return m.energy(x, func(_, _ int, a float64) float64 { return softplus(a) })
}

// energy subtracts a term for each hidden unit j, with input a, from the energy of the visible units alone.
func (m *RBM) energy(x *matrix.Matrix, term func(r, j int, a float64) float64) []float64 {
	z := m.standardized(x)
	a := m.input(z)
	e := make([]float64, x.Rows)
	for r := range e {
		for i, v := range z.Row(r) {
			if v, b := float64(v), float64(m.B[i]); m.Units == Gaussian {
				e[r] += (v - b) * (v - b) / 2
			} else {
				e[r] -= b * v
			}
		}
		for j, v := range a.Row(r) {
			e[r] -= term(r, j, float64(v))
		}
	}
	return e
}

// softplus returns log(1 + eᵃ) without overflow.
func softplus(a float64) float64 { return max(a, 0) + math.Log1p(math.Exp(-math.Abs(a))) }

// input returns c + W·z.
func (m *RBM) input(z *matrix.Matrix) *matrix.Matrix {
	a := matrix.MulT(z, m.W)
	kernel.AddRow(kernel.Of(*a), m.C)
	return a
}

// standardized returns z, which is x itself for a model without scaling.
func (m *RBM) standardized(x *matrix.Matrix) *matrix.Matrix {
	mustHave(x, m.W.Cols, "visible")
	if m.Mean == nil {
		return x
	}
	z := x.Clone()
	for r := range z.Rows {
		row := z.Row(r)
		for i, v := range row {
			row[i] = (v - m.Mean[i]) / m.Scale[i]
		}
	}
	return z
}

// toData turns z back into x, in place.
func (m *RBM) toData(z *matrix.Matrix) {
	for r := 0; r < z.Rows && m.Mean != nil; r++ {
		kernel.Mul(z.Row(r), m.Scale)
		kernel.Axpy(z.Row(r), 1, m.Mean)
	}
}

func mustHave(states *matrix.Matrix, units int, layer string) {
	if states.Cols != units {
		panic(fmt.Sprintf("rows of %d values do not fit an RBM with %d %s units", states.Cols, units, layer))
	}
}
