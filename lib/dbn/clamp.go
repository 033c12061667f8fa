package dbn

import (
	"slices"

	"github.com/boltzlab/boltzlab/lib/internal/gibbs"
	"github.com/boltzlab/boltzlab/lib/internal/kernel"
	"github.com/boltzlab/boltzlab/lib/matrix"
)

// A clampedChain samples the layers of a deep network given some of its pixels, by Gibbs sampling in all of them.
// The top layer is drawn as in any RBM. For each layer below it,
//
//	p(hˡ | all the others) ∝ p(hˡ | hˡ⁺¹) · p(hˡ⁻¹ | hˡ),
//
// where for the lowest the second factor is the probability of the known pixels alone. So what is known reaches
// the top at every step, and the chain has the network's own conditional distribution.
type clampedChain struct {
	model  *DBN
	clamp  *gibbs.Clamp
	hidden []*matrix.Matrix // the states of h¹ … hᵈ⁻¹
	random *matrix.Random
	x      *matrix.Matrix
}

func newClampedChain(m *DBN, start, known *matrix.Matrix, seed uint64) *clampedChain {
	c := &clampedChain{model: m, clamp: gibbs.NewClamp(m.engines()[0], known, start), random: matrix.NewRandom(seed), x: start.Clone()}
	for depth := 1; depth < m.Depth(); depth++ {
		c.hidden = append(c.hidden, c.random.Bernoulli(m.Head(depth).Encode(start)))
	}
	return c
}

// next makes so many steps, and returns the means of the pixels.
func (c *clampedChain) next(steps int) *matrix.Matrix {
	for range steps {
		c.step()
	}
	means, z := c.clamp.Draw(c.hidden[0], c.random)
	c.x = c.clamp.Pixels(z)
	return means
}

func (c *clampedChain) step() {
	layers, top := c.model.Layers, len(c.hidden)
	above := c.random.Bernoulli(layers[top].Hidden(c.hidden[top-1]))
	for l, h := range slices.Backward(c.hidden) {
		fromAbove := matrix.Mul(above, layers[l+1].W).Plus(matrix.Row(layers[l+1].B))
		uniform, allKnown := c.random.Uniform(h.Rows, h.Cols), matrix.Fill(1, layers[l].W.Cols, 1).Data
		kernel.Parallel(h.Rows, func(chain int) {
			fromBelow := c.clamp.Evidence[chain]
			if l > 0 {
				fromBelow = gibbs.Evidence{W: layers[l].W, B: layers[l].B, Units: layers[l].Layer(), Value: c.hidden[l-1].Row(chain), Weight: allKnown}
			}
			fromBelow.Sweep(h.Row(chain), fromAbove.Row(chain), uniform.Row(chain))
		})
		above = h
	}
}
