package rbm

import (
	"fmt"

	"github.com/boltzlab/boltzlab/lib/internal/gibbs"
	"github.com/boltzlab/boltzlab/lib/internal/kernel"
	"github.com/boltzlab/boltzlab/lib/matrix"
)

// A Chain is a batch of Gibbs chains, one a row. The matrices that its methods return are
// its own, and hold until that method is called again.
type Chain struct {
	model  *RBM
	engine *gibbs.Chain
	start  *matrix.Matrix
	clamp  *gibbs.Clamp // nil unless some pixels are held
	random *matrix.Random
}

// NewChain starts one chain at each row of start. Any gaps are drawn first, given the rest of their row.
func (m *RBM) NewChain(start *matrix.Matrix, seed uint64) (*Chain, error) {
	if err := m.accept(start); err != nil {
		return nil, err
	}
	start = m.DrawGaps(start, seed)
	c := &Chain{model: m, engine: gibbs.NewChain(m.engine(), start.Rows, kernel.Key(seed).At(chainDraws)), start: start.Clone(), random: matrix.NewRandom(seed, chainDraws)}
	c.set(start)
	return c, nil
}

// set moves each chain to a row of x.
func (c *Chain) set(x *matrix.Matrix) {
	if x.Rows != c.start.Rows {
		panic(fmt.Sprintf("%d chains cannot be moved to %d states", c.start.Rows, x.Rows))
	}
	c.engine.Set(c.model.standardized(x))
}

// Clamp holds the pixels at their starting values wherever known is not 0, so that the chains
// sample the other pixels given those. known has a row for each chain, or one for all.
func (c *Chain) Clamp(known *matrix.Matrix) {
	c.clamp = gibbs.NewClamp(c.model.engine(), known, c.start)
}

// Next makes one Gibbs step, h ~ p(h | x) and then x ~ p(x | h), and returns the mean of p(x | h).
func (c *Chain) Next() *matrix.Matrix {
	means := c.engine.Next()
	switch {
	case c.clamp == nil:
		return means
	case c.model.Whitening == nil:
		// Given h the pixels are independent, so it is exact to draw them all and put the known ones back.
		c.set(c.X())
		return c.clamp.Hold(means)
	}
	// A whitened unit moves every pixel, so the units must be drawn from their conditional given the known ones.
	means, z := c.clamp.Draw(c.H(), c.random)
	c.engine.Set(z)
	return means
}

// X returns the states of the pixels.
func (c *Chain) X() *matrix.Matrix {
	if c.clamp != nil {
		return c.clamp.Hold(c.engine.X())
	}
	return c.engine.X()
}

// H returns the states of the hidden units, from which X was drawn.
func (c *Chain) H() *matrix.Matrix { return c.engine.H() }
