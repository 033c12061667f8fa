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
//
// For photographs, the first layer can work on whitened pixels z instead. Those are not
// confined to [0, 1], so its decoder has no sigmoid and its loss is the squared error.
//
// Read this file for the model, gradient.go for its training and chain.go for its sampler.
package cae

import (
	"fmt"

	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/store"
	"github.com/boltzlab/boltzlab/lib/whiten"
)

// Layer is one auto-encoder.
type Layer struct {
	W    *matrix.Matrix // hidden × visible
	B, C []float32      // visible and hidden biases
	// Whitening is nil but in a first layer that works on whitened pixels. Encode and Decode apply and undo it.
	Whitening *whiten.Whitening

	// Noise is that of the chain of the stack that ends in this layer, or 0 if none has been found: see [CAE.FindNoise].
	Noise float64

	// The loss's two terms for an example, averaged over each epoch of
	// training. A model file keeps only the first.
	CrossEntropy []float32 // in nats, summed over the inputs; with whitening, half the squared error
	Sensitivity  []float32 // ‖J‖², the squared Frobenius norm
}

// inputs returns the number of values in an example.
func (l *Layer) inputs() int {
	if l.Whitening != nil {
		return len(l.Whitening.Mean)
	}
	return l.W.Cols
}

// Encode returns f(x) = σ(W x + c) for each row.
func (l *Layer) Encode(x *matrix.Matrix) *matrix.Matrix { return l.up(l.visible(x)) }

// Decode returns g(h) = σ(Wᵀh + b) for each row.
func (l *Layer) Decode(h *matrix.Matrix) *matrix.Matrix {
	return l.pixels(l.output(matrix.Mul(h, l.W)))
}

// visible returns what the weights see of x, and pixels undoes that.
func (l *Layer) visible(x *matrix.Matrix) *matrix.Matrix {
	if l.Whitening != nil {
		return l.Whitening.Encode(x)
	}
	return x
}

func (l *Layer) pixels(v *matrix.Matrix) *matrix.Matrix {
	if l.Whitening != nil {
		return l.Whitening.Decode(v)
	}
	return v
}

func (l *Layer) up(v *matrix.Matrix) *matrix.Matrix { return activate(matrix.MulT(v, l.W), l.C) }

// output turns Wᵀh into the reconstruction of the visible units.
func (l *Layer) output(a *matrix.Matrix) *matrix.Matrix {
	if l.Whitening != nil {
		return a.Plus(matrix.Row(l.B))
	}
	return activate(a, l.B)
}

// activate returns σ(a + bias).
func activate(a *matrix.Matrix, bias []float32) *matrix.Matrix {
	return a.Plus(matrix.Row(bias)).Sigmoid()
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

// checkData reports the first value of x that a sigmoid could not produce or, for a whitened layer, that is no number.
func checkData(x *matrix.Matrix, whitened bool) error {
	if x == nil || x.Rows == 0 || x.Cols == 0 {
		return fmt.Errorf("cae: the data are empty: give at least one row")
	}
	for i, v := range x.Data {
		switch {
		case v >= 0 && v <= 1:
		case !whitened:
			return fmt.Errorf("cae: row %d, column %d is %g, outside [0, 1]: scale the data first (divide 8-bit pixels by 255)", i/x.Cols, i%x.Cols, v)
		case v-v != 0:
			return fmt.Errorf("cae: row %d, column %d is %g: remove that example or fill the value in", i/x.Cols, i%x.Cols, v)
		}
	}
	return nil
}
