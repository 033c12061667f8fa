package cae

import (
	"math"

	"github.com/boltzlab/boltzlab/lib/internal/contractive"
	"github.com/boltzlab/boltzlab/lib/matrix"
)

// Tangents returns, for each row of x, a random direction of length 1 in which the data may vary there: a stroke
// thickens or shifts, and the digit stays what it was (Rifai et al. 2011, "The Manifold Tangent Classifier").
//
// Those directions are the leading right singular vectors of the encoder's Jacobian J. Jᵀ J Jᵀ ε, for Gaussian ε,
// mixes them all in proportion to the cubes of their singular values, so it needs no decomposition.
func (m *CAE) Tangents(x *matrix.Matrix, r *matrix.Random) *matrix.Matrix {
	j, codes := m.jacobian(x, func(w *matrix.Matrix) contractive.Linear { return contractive.Rounded{W: w} }), x.Cols
	if m.Depth() > 0 {
		codes = m.Layers[m.Depth()-1].W.Rows
	}
	u := j.MulT(j.Mul(j.MulT(r.Normal(x.Rows, codes))))
	length := matrix.Column(u.Times(u).RowSums()).Map(func(squares float32) float32 {
		return max(float32(math.Sqrt(float64(squares))), 1e-30) // where J is 0 there is no direction
	})
	return u.Over(length)
}
