package rbm

import (
	"github.com/boltzlab/boltzlab/lib/internal/kernel"
	"github.com/boltzlab/boltzlab/lib/matrix"
)

// A Chain is a batch of Gibbs chains, one a row. The matrices that its methods return are
// its own, and hold until that method is called again.
type Chain struct {
	model    *RBM
	up, down *kernel.Weights
	b, c     []float32
	x, h     *kernel.Batch
	key      kernel.Key
	steps    int

	means, visible, hidden *matrix.Matrix
	noise                  []float32
}

// NewChain starts one chain at each row of start.
func (m *RBM) NewChain(start *matrix.Matrix, seed uint64) (*Chain, error) {
	if _, err := m.accept(start); err != nil {
		return nil, err
	}
	n, w := start.Rows, kernel.Of(*m.W)
	c := &Chain{
		model: m, up: kernel.Pack(w.T()), down: kernel.Pack(w), b: kernel.NewBias(m.B), c: kernel.NewBias(m.C),
		x: kernel.NewBatch(n, w.Cols), h: kernel.NewBatch(n, w.Rows), key: kernel.Key(seed).At(chainDraws),
		means: matrix.New(n, w.Cols), visible: matrix.New(n, w.Cols), hidden: matrix.New(n, w.Rows), noise: make([]float32, w.Cols),
	}
	c.x.Set(kernel.Of(*m.standardized(start)))
	return c, nil
}

// Next makes one Gibbs step, h ~ p(h | x) and then x ~ p(x | h), and returns the mean of p(x | h).
func (c *Chain) Next() *matrix.Matrix {
	key := c.key.At(c.steps)
	c.steps++
	c.up.Forward(c.h, c.x, kernel.Unit{Bias: c.c, Sigmoid: true, Draw: true, Key: key.At(0)})
	c.down.Forward(c.x, c.h, c.model.Units.visible(c.b, key.At(1)))
	kernel.Copy(kernel.Of(*c.means), c.x.Mat)
	c.model.toData(c.means)
	if c.model.Units == Gaussian {
		jitter(c.x, c.noise, key.At(1))
	}
	return c.means
}

// X returns the states of the visible units.
func (c *Chain) X() *matrix.Matrix {
	c.x.State(kernel.Of(*c.visible))
	c.model.toData(c.visible)
	return c.visible
}

// H returns the states of the hidden units, from which X was drawn.
func (c *Chain) H() *matrix.Matrix {
	c.h.State(kernel.Of(*c.hidden))
	return c.hidden
}
