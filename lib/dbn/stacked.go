package dbn

import (
	"cmp"
	"fmt"

	"github.com/boltzlab/boltzlab/lib/internal/gibbs"
	"github.com/boltzlab/boltzlab/lib/internal/kernel"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/rbm"
)

type stackedChain struct {
	engine        *gibbs.Stack
	chains, steps int
}

// Stacked starts one chain at each row of pixels, with so many rounds between two frames; 0 means 1.
// A round costs about two Gibbs steps in each RBM.
//
// The chains sample the lowest RBM, exactly, with the help of those above it
// (Desjardins and others 2014; Fernandez-de-Cossio-Diaz and others 2024). Every RBM runs its own Gibbs chain.
// One RBM's hidden state h and the next one's visible state v have the same size, and swap with probability
//
//	min(1, exp[F₁(h) + F₂(v) − F₁(v) − F₂(h)]),
//
// where F₁ is the lower RBM's free energy over its hidden units and F₂ the upper one's over its visible units.
// So the upper RBMs play the part of tempering's hot replicas. However bad they are, they cost only time.
func (m *DBN) Stacked(start *matrix.Matrix, steps int, seed uint64) (rbm.Tempering, error) {
	if err := m.checkStart(start); err != nil {
		return nil, err
	}
	if steps < 0 {
		return nil, fmt.Errorf("the number of rounds a frame is %d: use 1 or more", steps)
	}
	start = m.Layers[0].DrawGaps(start, seed)
	states := make([]*matrix.Matrix, m.Depth())
	for l := range states {
		states[l] = m.Head(l).Encode(start)
	}
	layers := m.engines()
	states[0] = layers[0].FromData(start)
	return &stackedChain{gibbs.NewStack(layers, states, kernel.Key(seed).At(-2)), start.Rows, cmp.Or(steps, 1)}, nil
}

func (m *DBN) engines() (layers []gibbs.Model) {
	for _, l := range m.Layers {
		layers = append(layers, gibbs.Model{W: l.W, B: l.B, C: l.C, Units: l.Layer(), Mean: l.Mean, Scale: l.Scale, Whitening: l.Whitening})
	}
	return layers
}

func (c *stackedChain) Next() *matrix.Matrix {
	for range c.steps - 1 {
		c.engine.Next()
	}
	return c.engine.Next()
}

func (c *stackedChain) X() *matrix.Matrix { return c.engine.X() }

func (c *stackedChain) SwapRates() []float64 {
	rates := make([]float64, len(c.engine.Swapped))
	for l, swapped := range c.engine.Swapped {
		rates[l] = float64(swapped) / float64(c.engine.Rounds*c.chains)
	}
	return rates
}

func (c *stackedChain) Arrivals() int { return c.engine.Arrivals }
