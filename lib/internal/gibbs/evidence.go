package gibbs

import (
	"math"
	"slices"

	"github.com/boltzlab/boltzlab/lib/internal/kernel"
	"github.com/boltzlab/boltzlab/lib/matrix"
)

// Evidence is what the known values of one layer say about the binary layer h above it. With the input
// u = B + Wᵀ·h, the logarithm of their probability is, up to a constant,
//
//	Σᵢ weightᵢ·(valueᵢ·uᵢ − log(1 + exp uᵢ))   for binary units,
//	−½ Σᵢ weightᵢ·(valueᵢ − uᵢ)²               for Gaussian ones.
//
// A unit whose value is not known has the weight 0, which sums it out.
type Evidence struct {
	W             *matrix.Matrix
	B             []float32
	Gaussian      bool
	Value, Weight []float32
}

// logP returns that logarithm. It overwrites scratch.
func (e Evidence) logP(u, scratch []float32) float32 {
	if e.Gaussian {
		copy(scratch, u)
		kernel.Axpy(scratch, -1, e.Value)
		kernel.Mul(scratch, scratch)
		return -kernel.Dot(scratch, e.Weight) / 2
	}
	kernel.Softplus(scratch, u)
	return kernel.Dot(u, e.Value) - kernel.Dot(scratch, e.Weight) // a free unit's Value is 0
}

// Sweep draws each unit of h in turn, given the others, the evidence from below, and its input from above.
// The units must be drawn one at a time, because they are rival explanations of the evidence and so depend on
// each other. uniform holds a random number for each.
func (e Evidence) Sweep(h, fromAbove, uniform []float32) {
	u, flipped, scratch := slices.Clone(e.B), make([]float32, len(e.B)), make([]float32, len(e.B))
	for j, on := range h {
		if on != 0 {
			kernel.Axpy(u, 1, e.W.Row(j))
		}
	}
	now := e.logP(u, scratch)
	for j := range h {
		change := 1 - 2*h[j]
		copy(flipped, u)
		kernel.Axpy(flipped, change, e.W.Row(j))
		next := e.logP(flipped, scratch)
		if gain := float64(next - now + change*fromAbove[j]); float64(uniform[j]) < 1/(1+math.Exp(-gain)) {
			h[j], now, u, flipped = 1-h[j], next, flipped, u
		}
	}
}
