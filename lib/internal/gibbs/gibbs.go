// Package gibbs is the engine that samples RBMs: batches of chains on packed weights, with binary states
// kept as bits. Packages rbm and dbn say what it computes, and test it against enumeration.
package gibbs

import (
	"github.com/boltzlab/boltzlab/lib/internal/kernel"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/whiten"
)

// Model is an RBM's parameters, as rbm.RBM holds them.
type Model struct {
	W           *matrix.Matrix
	B, C        []float32
	Gaussian    bool
	Mean, Scale []float32
	Whitening   *whiten.Whitening // if not nil, Mean is 0 and Scale is its own, and they lead to the principal components
}

// Of describes an RBM.
func Of(w *matrix.Matrix, b, c []float32, gaussian bool, mean, scale []float32, whitening *whiten.Whitening) Model {
	if whitening != nil {
		mean, scale = make([]float32, w.Cols), whitening.Scale
	}
	return Model{w, b, c, gaussian, mean, scale, whitening}
}

// FromData returns the standardised visible units z, which are x itself for a model without scaling.
func (m Model) FromData(x *matrix.Matrix) *matrix.Matrix {
	switch {
	case m.Whitening != nil:
		return m.Whitening.Encode(x)
	case m.Mean != nil:
		return x.Minus(matrix.Row(m.Mean)).Over(matrix.Row(m.Scale))
	}
	return x
}

// ToData returns x for the standardised visible units z, which it may overwrite.
func (m Model) ToData(z *matrix.Matrix) *matrix.Matrix {
	if m.Whitening != nil {
		return m.Whitening.Decode(z)
	}
	for r := 0; r < z.Rows && m.Mean != nil; r++ {
		kernel.Mul(z.Row(r), m.Scale)
		kernel.Axpy(z.Row(r), 1, m.Mean)
	}
	return z
}

// Visible draws binary visible units. For Gaussian ones it leaves the mean, to which Jitter adds the noise.
func Visible(gaussian bool, bias []float32, key kernel.Key) kernel.Unit {
	return kernel.Unit{Bias: bias, Sigmoid: !gaussian, Draw: !gaussian, Key: key}
}

// Jitter adds noise of variance 1 to x. noise is scratch space for one row.
func Jitter(x *kernel.Batch, noise []float32, key kernel.Key) {
	for r := range x.Rows {
		key.At(r).Normal(noise)
		kernel.Axpy(x.Row(r), 1, noise)
	}
}

// A layer is one RBM, packed for the kernels, with the states of a batch of chains.
type layer struct {
	model    Model
	up, down *kernel.Weights
	b, c     []float32
	x, h     *kernel.Batch
}

func newLayer(m Model, chains int) layer {
	w := kernel.Of(*m.W)
	return layer{m, kernel.Pack(w.T()), kernel.Pack(w), kernel.NewBias(m.B), kernel.NewBias(m.C), kernel.NewBatch(chains, w.Cols), kernel.NewBatch(chains, w.Rows)}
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
	noise                  []float32
}

// NewChain makes room for n chains. Set starts them.
func NewChain(m Model, n int, key kernel.Key) *Chain {
	v := m.W.Cols
	return &Chain{layer: newLayer(m, n), key: key, means: matrix.New(n, v), visible: matrix.New(n, v), hidden: matrix.New(n, m.W.Rows), noise: make([]float32, v)}
}

// Next makes one step, and returns the mean of p(x | h).
func (c *Chain) Next() *matrix.Matrix {
	key := c.key.At(c.steps)
	c.steps++
	c.up.Forward(c.h, c.x, kernel.Unit{Bias: c.c, Sigmoid: true, Draw: true, Key: key.At(0)})
	c.down.Forward(c.x, c.h, Visible(c.model.Gaussian, c.b, key.At(1)))
	kernel.Copy(kernel.Of(*c.means), c.x.Mat)
	if c.model.Gaussian {
		Jitter(c.x, c.noise, key.At(1))
	}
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
