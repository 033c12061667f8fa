// Package dbn provides deep belief networks: stacks of RBMs, each trained on the
// hidden units of the one below (Hinton, Osindero and Teh 2006).
//
// The top RBM holds the distribution, and the layers below only translate its
// states into pixels. With h⁰ = x, a network of depth d defines
//
//	p(x, h¹, …, hᵈ) = p(hᵈ⁻¹, hᵈ) · p(hᵈ⁻² | hᵈ⁻¹) ⋯ p(x | h¹).
//
// Only the lowest RBM may have Gaussian units. Matrices hold one example a row.
// [Train] builds a network.
package dbn

import (
	"errors"
	"fmt"
	"slices"

	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/rbm"
)

// DBN is a deep belief network.
type DBN struct {
	Layers []*rbm.RBM // lowest first
}

// New stacks RBMs, lowest first. One RBM is a network of depth 1.
func New(layers ...*rbm.RBM) *DBN { return &DBN{Layers: layers} }

// Depth is the number of layers.
func (m *DBN) Depth() int { return len(m.Layers) }

// Head returns the network of the lowest depth layers, which it shares with m.
// At depth 0 the code is the pixels. It panics if m has fewer layers.
func (m *DBN) Head(depth int) *DBN {
	if depth < 0 || depth > m.Depth() {
		panic(fmt.Sprintf("this DBN has no depth %d: choose from 0 to %d", depth, m.Depth()))
	}
	return &DBN{Layers: m.Layers[:depth:depth]}
}

// Encode passes each row of pixels up through the layers, as probabilities: h ← σ(c + W·h).
func (m *DBN) Encode(x *matrix.Matrix) *matrix.Matrix {
	if m.Depth() == 0 {
		return x.Clone()
	}
	for _, layer := range m.Layers {
		x = layer.Hidden(x)
	}
	return x
}

// Decode passes each row of top-layer values down to the pixels, as means. Nothing is sampled.
func (m *DBN) Decode(h *matrix.Matrix) *matrix.Matrix {
	if m.Depth() == 0 {
		return h.Clone()
	}
	for _, layer := range slices.Backward(m.Layers) {
		h = layer.Visible(h)
	}
	return h
}

// check makes sure that layers put together by hand form a network.
func (m *DBN) check() error {
	if m == nil || m.Depth() == 0 {
		return errors.New("the DBN has no layers: use a depth of 1 or more")
	}
	for i, layer := range m.Layers[1:] {
		if below := m.Layers[i].W.Rows; layer.W.Cols != below {
			return fmt.Errorf("layer %d takes %d inputs, but the layer below gives %d: train each layer on the one below", i+2, layer.W.Cols, below)
		}
		if layer.Units != rbm.Binary {
			return gaussianAbove(i + 2)
		}
	}
	return nil
}

func gaussianAbove(layer int) error {
	return fmt.Errorf("layer %d has Gaussian units, but its inputs are binary hidden units: use rbm.Binary above layer 1", layer)
}
