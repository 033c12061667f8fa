package cae

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/boltzlab/boltzlab/lib/internal/kernel"
	"github.com/boltzlab/boltzlab/lib/matrix"
)

// DefaultNoise is the standard deviation of ε that was chosen by hand for the two layers of [PaperConfig] on MNIST.
// It suits no other data and no other depth. A trained model has its own: see [CAE.Noise].
func DefaultNoise(depth int) float64 {
	if depth <= 1 {
		return 0.85
	}
	return 3.5
}

// Chain is a batch of Markov chains, one a row. A step is
//
//	x ← g(f(x) + J Jᵀ ε)     ε ~ N(0, noise² I)
//
// with f, g and J those of the whole stack. J Jᵀ keeps only the part of the
// noise that lies along the data's manifold, and decoding pulls the result
// back on to it. A whitened stack takes these steps among the whitened pixels.
type Chain struct {
	jacobian     *Jacobian
	x            *matrix.Matrix
	start, known *matrix.Matrix
	noise        float32
	key          kernel.Key
	step         int
}

// Walk starts one chain at each row of pixels. The noise is the standard deviation of ε, and 0 means
// the model's own. It enters at the top layer; m.Head(depth).Walk samples lower down.
func (m *CAE) Walk(start *matrix.Matrix, noise float64, seed uint64) (*Chain, error) {
	if m.Depth() == 0 {
		return nil, errors.New("cae: there is no chain at depth 0, the raw pixels: choose depth 1 or more")
	}
	if !(noise >= 0 && noise <= math.MaxFloat32) {
		return nil, fmt.Errorf("cae: Noise is %g: give a positive standard deviation, or 0 for the model's own", noise)
	}
	if err := checkData(start, m.Layers[0].Whitening != nil); err != nil {
		return nil, err
	}
	if want := m.Layers[0].inputs(); start.Cols != want {
		return nil, fmt.Errorf("cae: the start has %d pixels and the model %d: start from data like those it was trained on", start.Cols, want)
	}
	if noise = cmp.Or(noise, m.Noise()); noise == 0 {
		return nil, errors.New("cae: no noise has been found for this model's chain: get one from MatchNoise, with the model's data, and give it as the sampler's Noise")
	}
	return &Chain{jacobian: m.Jacobian(start), x: m.Layers[0].visible(start.Clone()), start: start.Clone(), noise: float32(noise), key: kernel.Key(seed)}, nil
}

// Clamp holds the pixels at their starting values wherever known is not 0, so that the chains fill in
// the others. known has a row for each chain, or one for all.
func (c *Chain) Clamp(known *matrix.Matrix) { c.known = known }

// Next advances every chain one step and returns their pixels in a new matrix.
func (c *Chain) Next() *matrix.Matrix {
	j := c.jacobian
	h := j.moveTo(c.x)
	epsilon := matrix.New(h.Rows, h.Cols)
	for row := range h.Rows {
		c.key.At(c.step).At(row).Normal(epsilon.Row(row))
	}
	c.step++

	x := h.Plus(j.mul(j.mulT(epsilon)).Scaled(c.noise))
	for i := len(j.layers) - 1; i >= 0; i-- {
		x = j.layers[i].output(j.weights[i].Down(x))
	}
	c.x, x = x, j.layers[0].pixels(x)
	if c.known != nil {
		x = matrix.Where(c.known, c.start, x)
		c.x = j.layers[0].visible(x)
	}
	return x.Clone()
}
