package dbn

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/boltzlab/boltzlab/lib/internal/kernel"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/rbm"
)

// ChainConfig holds the settings of a Chain.
type ChainConfig struct {
	Steps int // Gibbs steps between two frames; 0 means 1
	Seed  uint64
}

// A Chain is a batch of Markov chains, one a row. It runs Gibbs sampling in the top
// RBM. For each frame it samples the state down through the layers below, and ends
// with the mean E[x | h¹] instead of a sample, which would only add speckle.
type Chain struct {
	top    topChain
	steps  int
	key    kernel.Key
	frames int

	// The way down; empty at depth 1.
	down   []descent
	state  *kernel.Batch // the top RBM's visible units
	bottom *rbm.RBM
	pixels *matrix.Matrix
}

// A topChain samples the top RBM. Next returns the means of its visible units, and X their states.
type topChain interface {
	Next() *matrix.Matrix
	X() *matrix.Matrix
}

// A descent takes one layer's hidden units to its visible units.
type descent struct {
	weights *kernel.Weights
	unit    kernel.Unit
	visible *kernel.Batch
}

// NewChain starts one chain at the code of each row of pixels. It samples in the
// top RBM; m.Head(depth).NewChain samples lower down.
func (m *DBN) NewChain(start *matrix.Matrix, cfg ChainConfig) (*Chain, error) {
	if err := m.checkStart(start); err != nil {
		return nil, err
	}
	if cfg.Steps < 0 {
		return nil, fmt.Errorf("the number of Gibbs steps a frame is %d: use 1 or more", cfg.Steps)
	}
	below := m.Head(m.Depth() - 1)
	code := below.Encode(start)
	top, err := m.Layers[m.Depth()-1].NewChain(code, cfg.Seed)
	if err != nil {
		return nil, err
	}
	c := &Chain{
		top: top, steps: cmp.Or(cfg.Steps, 1), key: kernel.Key(cfg.Seed).At(-1),
		state: kernel.NewBatch(code.Rows, code.Cols), bottom: m.Layers[0], pixels: matrix.New(start.Rows, start.Cols),
	}
	for i, layer := range slices.Backward(below.Layers) {
		c.down = append(c.down, descent{
			weights: kernel.Pack(kernel.Of(*layer.W)),
			unit:    kernel.Unit{Bias: kernel.NewBias(layer.B), Sigmoid: layer.Units == rbm.Binary, Draw: i > 0},
			visible: kernel.NewBatch(start.Rows, layer.W.Cols),
		})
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
	if start.Cols != bottom.W.Cols {
		return fmt.Errorf("the images have %d values, but the model takes %d: use data of the size it was trained on", start.Cols, bottom.W.Cols)
	}
	for i, v := range start.Data {
		if x := float64(v); math.IsNaN(x) || math.IsInf(x, 0) || bottom.Units == rbm.Binary && (x < 0 || x > 1) {
			return fmt.Errorf("starting image %d has the value %g at position %d: scale the pixels to lie from 0 to 1", i/start.Cols, v, i%start.Cols)
		}
	}
	return nil
}

// Next advances every chain by one frame and returns its pixels. It allocates
// nothing: the next call overwrites the result.
func (c *Chain) Next() *matrix.Matrix {
	var means *matrix.Matrix
	for range c.steps {
		means = c.top.Next()
	}
	if len(c.down) == 0 {
		return means
	}
	key, h := c.key.At(c.frames), c.state
	c.frames++
	h.Set(kernel.Of(*c.top.X()))
	for i, d := range c.down {
		d.unit.Key = key.At(i)
		d.weights.Forward(d.visible, h, d.unit)
		h = d.visible
	}
	kernel.Copy(kernel.Of(*c.pixels), h.Mat)
	for r := 0; c.bottom.Mean != nil && r < c.pixels.Rows; r++ { // back to the scale of the data
		kernel.Mul(c.pixels.Row(r), c.bottom.Scale)
		kernel.Axpy(c.pixels.Row(r), 1, c.bottom.Mean)
	}
	return c.pixels
}
