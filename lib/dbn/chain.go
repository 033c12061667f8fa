package dbn

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/boltzlab/boltzlab/lib/internal/gibbs"
	"github.com/boltzlab/boltzlab/lib/internal/kernel"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/rbm"
)

// A Chain is a batch of Markov chains, one a row. It runs Gibbs sampling in the top
// RBM. For each frame it samples the state down through the layers below, and ends
// with the mean E[x | h¹] instead of a sample, which would only add speckle.
type Chain struct {
	top    topChain
	steps  int
	key    kernel.Key
	frames int

	below  *DBN          // the layers under the top RBM,
	stairs *gibbs.Stairs // and the way down through them; nil at depth 1
	pixels *matrix.Matrix
	start  *matrix.Matrix

	model   *DBN
	clamped *clampedChain // which takes over, above depth 1, once pixels are held
}

// A topChain samples the top RBM. Next returns the means of its visible units, and X their states.
type topChain interface {
	Next() *matrix.Matrix
	X() *matrix.Matrix
}

// Gibbs starts one chain at the code of each row of pixels, with so many Gibbs steps between two frames;
// 0 means 1. It samples in the top RBM; m.Head(depth).Gibbs samples lower down.
func (m *DBN) Gibbs(start *matrix.Matrix, steps int, seed uint64) (*Chain, error) {
	if err := m.checkStart(start); err != nil {
		return nil, err
	}
	if steps < 0 {
		return nil, fmt.Errorf("the number of Gibbs steps a frame is %d: use 1 or more", steps)
	}
	start = m.Layers[0].DrawGaps(start, seed)
	c := &Chain{steps: cmp.Or(steps, 1), key: kernel.Key(seed).At(-1), below: m.Head(m.Depth() - 1), start: start.Clone(), model: m}
	var err error
	if c.top, err = m.Layers[m.Depth()-1].NewChain(c.below.Encode(start), seed); err != nil {
		return nil, err
	}
	if c.below.Depth() > 0 {
		c.stairs = gibbs.NewStairs(c.below.engines(), start.Rows)
	}
	return c, nil
}

func (m *DBN) checkStart(start *matrix.Matrix) error {
	if err := m.check(); err != nil {
		return err
	}
	if start == nil || start.Rows == 0 {
		return errors.New("there is no image to start from: give one row for each chain")
	}
	bottom := m.Layers[0]
	if start.Cols != bottom.Inputs() {
		return fmt.Errorf("the images have %d values, but the model takes %d: use data of the size it was trained on", start.Cols, bottom.Inputs())
	}
	for i, v := range start.Data {
		if x := float64(v); math.IsInf(x, 0) || bottom.Units == rbm.Binary && (x < 0 || x > 1) {
			return fmt.Errorf("starting image %d has the value %g at position %d: scale the pixels to lie from 0 to 1", i/start.Cols, v, i%start.Cols)
		}
	}
	return nil
}

// Clamp holds the pixels at their starting values wherever known is not 0. known has a row for each chain,
// or one for all. The chains then sample the other pixels from the network's exact conditional distribution.
// Above depth 1 a step draws the hidden units one at a time, and so takes several times as long.
func (c *Chain) Clamp(known *matrix.Matrix) {
	if c.stairs == nil {
		c.top.(*rbm.Chain).Clamp(known)
	} else {
		c.clamped = newClampedChain(c.model, c.start, known, uint64(c.key))
	}
}

// Next advances every chain by one frame and returns its pixels, which the next call overwrites.
func (c *Chain) Next() *matrix.Matrix {
	if c.clamped != nil {
		return c.clamped.next(c.steps)
	}
	for range c.steps {
		c.pixels = c.top.Next()
	}
	if c.stairs != nil {
		c.pixels = c.stairs.Down(c.top.X(), c.key.At(c.frames))
		c.frames++
	}
	return c.pixels
}

// X returns the states of the pixels whose means Next last returned: zeros and ones, or for Gaussian
// units the means with their noise. Statistics of the model, such as its energy, need these.
func (c *Chain) X() *matrix.Matrix {
	switch {
	case c.clamped != nil:
		return c.clamped.x
	case c.stairs == nil:
		return c.top.X()
	case c.pixels == nil:
		return c.start.Clone()
	}
	return c.below.Layers[0].Draw(c.pixels, matrix.NewRandom(uint64(c.key), c.frames))
}
