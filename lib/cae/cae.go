// Package cae implements the contractive auto-encoder (Rifai et al. 2011),
// stacks of them, and the Markov chain that samples from a stack (Rifai et
// al. 2012).
//
// A layer has tied weights W, one row a hidden unit, and sigmoids both ways:
//
//	f(x) = σ(W x + c)     g(h) = σ(Wᵀh + b)
//
// It learns to reconstruct its input while the Jacobian J = ∂f/∂x stays
// small, so that the code responds only to the directions in which the data
// really vary. Matrices hold one example a row, with values in [0, 1].
package cae

import (
	"fmt"

	"github.com/boltzlab/boltzlab/lib/internal/kernel"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/store"
)

// Layer is one auto-encoder.
type Layer struct {
	W    *matrix.Matrix // hidden × visible
	B, C []float32      // visible and hidden biases

	// The loss's two terms for an example, averaged over each epoch of
	// training. A model file keeps only the first.
	CrossEntropy []float32 // in nats, summed over the inputs
	Sensitivity  []float32 // ‖J‖², the squared Frobenius norm
}

// Encode returns f(x) = σ(W x + c) for each row.
func (l *Layer) Encode(x *matrix.Matrix) *matrix.Matrix {
	return activate(matrix.MulT(x, l.W), l.C)
}

// Decode returns g(h) = σ(Wᵀh + b) for each row.
func (l *Layer) Decode(h *matrix.Matrix) *matrix.Matrix {
	return activate(matrix.Mul(h, l.W), l.B)
}

// activate turns a into σ(a + bias) and returns it.
func activate(a *matrix.Matrix, bias []float32) *matrix.Matrix {
	kernel.AddRow(kernel.Of(*a), bias)
	kernel.Sigmoid(a.Data)
	return a
}

// CAE is a stack of layers, each trained on the codes of the one below.
type CAE struct {
	Layers []*Layer     // lowest first
	Origin store.Origin // how the stack was made
}

// Depth is the number of layers.
func (m *CAE) Depth() int { return len(m.Layers) }

// Head returns the stack of the lowest depth layers, which it shares with m.
// At depth 0 the code is the pixels. It panics if m has fewer layers.
func (m *CAE) Head(depth int) *CAE {
	if depth < 0 || depth > m.Depth() {
		panic(fmt.Sprintf("cae: there is no depth %d in a stack of %d layers: choose 0 to %d", depth, m.Depth(), m.Depth()))
	}
	lower := *m
	lower.Layers = m.Layers[:depth:depth]
	return &lower
}

// Encode returns the top layer's code for each row of pixels.
func (m *CAE) Encode(x *matrix.Matrix) *matrix.Matrix {
	if m.Depth() == 0 {
		return x.Clone()
	}
	for _, l := range m.Layers {
		x = l.Encode(x)
	}
	return x
}

// Decode returns the pixels for each row of top-layer codes.
func (m *CAE) Decode(h *matrix.Matrix) *matrix.Matrix {
	if m.Depth() == 0 {
		return h.Clone()
	}
	for i := m.Depth() - 1; i >= 0; i-- {
		h = m.Layers[i].Decode(h)
	}
	return h
}

// checkUnit reports the first value of x that a sigmoid could not produce.
func checkUnit(x *matrix.Matrix) error {
	if x == nil || x.Rows == 0 || x.Cols == 0 {
		return fmt.Errorf("cae: the data are empty: give at least one row")
	}
	for i, v := range x.Data {
		if !(v >= 0 && v <= 1) {
			return fmt.Errorf("cae: row %d, column %d is %g, outside [0, 1]: scale the data first (divide 8-bit pixels by 255)", i/x.Cols, i%x.Cols, v)
		}
	}
	return nil
}
