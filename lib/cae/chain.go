package cae

import (
	"errors"
	"fmt"
	"math"

	"github.com/boltzlab/boltzlab/lib/internal/kernel"
	"github.com/boltzlab/boltzlab/lib/matrix"
)

// ChainConfig holds the settings of a [Chain].
type ChainConfig struct {
	// Noise is the standard deviation of ε; 0 means [DefaultNoise]. With too
	// little the chain settles on one image, with too much it scribbles.
	Noise float64
	Seed  uint64
}

// DefaultNoise is the noise that suits the layers of [PaperConfig] on MNIST at the
// given depth: the least of those tried at which no digit took over 35% of the
// frames. Other data and other settings need their own.
func DefaultNoise(depth int) float64 {
	if depth <= 1 {
		return 0.85
	}
	return 3.5
}

// Chain is a batch of Markov chains, one a row. A step is
//
//	x ← g(f(x) + J Jᵀ ε)     ε ~ N(0, Noise² I)
//
// with f, g and J those of the whole stack. J Jᵀ keeps only the part of the
// noise that lies along the data's manifold, and decoding pulls the result
// back on to it.
type Chain struct {
	jacobian *Jacobian
	x        *matrix.Matrix
	noise    float32
	key      kernel.Key
	step     int
}

// NewChain starts one chain at each row of pixels. The noise enters at the
// top layer; m.Head(depth).NewChain samples lower down.
func (m *CAE) NewChain(start *matrix.Matrix, cfg ChainConfig) (*Chain, error) {
	if m.Depth() == 0 {
		return nil, errors.New("cae: there is no chain at depth 0, the raw pixels: choose depth 1 or more")
	}
	if !(cfg.Noise >= 0 && cfg.Noise <= math.MaxFloat32) {
		return nil, fmt.Errorf("cae: Noise is %g: give a positive standard deviation, such as %g", cfg.Noise, DefaultNoise(m.Depth()))
	}
	if err := checkUnit(start); err != nil {
		return nil, err
	}
	if want := m.Layers[0].W.Cols; start.Cols != want {
		return nil, fmt.Errorf("cae: the start has %d pixels and the model %d: start from data like those it was trained on", start.Cols, want)
	}
	if cfg.Noise == 0 {
		cfg.Noise = DefaultNoise(m.Depth())
	}
	return &Chain{jacobian: m.Jacobian(start), x: start.Clone(), noise: float32(cfg.Noise), key: kernel.Key(cfg.Seed)}, nil
}

// Next advances every chain one step and returns their pixels in a new matrix.
func (c *Chain) Next() *matrix.Matrix {
	j := c.jacobian
	h := j.moveTo(c.x)
	epsilon := matrix.New(h.Rows, h.Cols)
	for row := range h.Rows {
		c.key.At(c.step).At(row).Normal(epsilon.Row(row))
	}
	c.step++

	x := j.Mul(j.MulT(epsilon))
	kernel.Axpby(x.Data, 1, h.Data, c.noise)
	for i := len(j.layers) - 1; i >= 0; i-- {
		x = activate(j.layers[i].down(x), j.layers[i].B)
	}
	c.x = x
	return x.Clone()
}
