// Package gibbs is the engine that samples RBMs: batches of chains on packed weights, with binary states
// kept as bits. Packages rbm and dbn say what it computes, and test it against enumeration.
package gibbs

import (
	"github.com/boltzlab/boltzlab/lib/internal/kernel"
	"github.com/boltzlab/boltzlab/lib/matrix"
)

// A layer is one RBM, packed for the kernels, with the states of a batch of chains.
type layer struct {
	model    Model
	units    *Units
	up, down *kernel.Weights
	b, c     []float32
	x, h     *kernel.Batch
}

// newLayer takes kernel.PackFixed to sample quickly, or kernel.Pack where probabilities are computed from the inputs.
func newLayer(m Model, chains int, pack func(kernel.Mat) *kernel.Weights) layer {
	w := kernel.Of(*m.W)
	return layer{m, NewUnits(m.Units), pack(w.T()), pack(w), kernel.NewBias(m.B), kernel.NewBias(m.C), kernel.NewBatch(chains, w.Cols), kernel.NewBatch(chains, w.Rows)}
}

// Set moves the chains to the rows of z, which are standardised visible units.
func (l *layer) Set(z *matrix.Matrix) { l.x.Set(kernel.Of(*z)) }

// A Chain is a batch of Gibbs chains. It takes standardised units, and returns units on the scale of the
// data, in matrices that hold until the same method is called again.
type Chain struct {
	layer
	key   kernel.Key
	steps int

	means, visible, hidden *matrix.Matrix
}

// NewChain makes room for n chains. Set starts them.
func NewChain(m Model, n int, key kernel.Key) *Chain {
	v := m.W.Cols
	return &Chain{layer: newLayer(m, n, kernel.PackFixed), key: key, means: matrix.New(n, v), visible: matrix.New(n, v), hidden: matrix.New(n, m.W.Rows)}
}

// Next makes one step, and returns the mean of p(x | h).
func (c *Chain) Next() *matrix.Matrix {
	key := c.key.At(c.steps)
	c.steps++
	c.up.Forward(c.h, c.x, kernel.Unit{Bias: c.c, Sigmoid: true, Draw: true, Key: key.At(0)})
	c.down.Forward(c.x, c.h, c.units.Fused(c.b, key.At(1)))
	c.units.Finish(c.x, kernel.Of(*c.means), key.At(1))
	return c.model.ToData(c.means)
}

// X returns the visible states.
func (c *Chain) X() *matrix.Matrix {
	c.x.State(kernel.Of(*c.visible))
	return c.model.ToData(c.visible)
}

// H returns the hidden states.
func (c *Chain) H() *matrix.Matrix {
	c.h.State(kernel.Of(*c.hidden))
	return c.hidden
}
