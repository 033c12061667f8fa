package dbm

import (
	"cmp"
	"fmt"

	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/rbm"
)

// A Chain is a batch of Gibbs chains, one a row. A step draws h¹, and then x and h² together.
type Chain struct {
	model  *DBM
	folded *rbm.Chain
	steps  int
}

// Gibbs starts one chain at each row of pixels, with so many Gibbs steps between two frames; 0 means 1.
func (m *DBM) Gibbs(start *matrix.Matrix, steps int, seed uint64) (*Chain, error) {
	if steps < 0 {
		return nil, fmt.Errorf("the number of Gibbs steps a frame is %d: use 1 or more", steps)
	}
	if _, err := m.bottom().NewChain(start, seed); err != nil { // in the words that suit pixels
		return nil, err
	}
	folded, err := m.Folded().NewChain(matrix.Join(start, m.Encode(start)), seed)
	return &Chain{m, folded, cmp.Or(steps, 1)}, err
}

// Clamp holds the pixels at their starting values wherever known is not 0, so that the chains sample
// the others exactly. known has a row for each chain, or one for all.
func (c *Chain) Clamp(known *matrix.Matrix) {
	c.folded.Clamp(matrix.Join(known, matrix.New(known.Rows, c.model.W2.Rows)))
}

// Next advances every chain by one frame, and returns the means of its pixels.
func (c *Chain) Next() *matrix.Matrix {
	for range c.steps - 1 {
		c.folded.Next()
	}
	x, _ := c.model.unfold(c.folded.Next())
	return x
}

// X returns the states of those pixels.
func (c *Chain) X() *matrix.Matrix {
	x, _ := c.model.unfold(c.folded.X())
	return x
}

// unfold parts rows of [x h²].
func (m *DBM) unfold(rows *matrix.Matrix) (x, h2 *matrix.Matrix) {
	x, h2 = matrix.New(rows.Rows, m.W1.Cols), matrix.New(rows.Rows, m.W2.Rows)
	for r := range rows.Rows {
		copy(x.Row(r), rows.Row(r))
		copy(h2.Row(r), rows.Row(r)[x.Cols:])
	}
	return x, h2
}
