package rbm

import "github.com/boltzlab/boltzlab/lib/matrix"

// Contrast makes one update by contrastive divergence, from the batch x0 with k Gibbs steps at the rate α.
// For one row and k = 1 it is Algorithm 1 of Mitchell, Tosun and Sheppard, whose line numbers are on the right.
//
// The gradient of the log-likelihood is a mean over the data minus the same mean over the model:
//
//	∂ log p(x)/∂W = E[h·xᵀ | data] − E[h·xᵀ | model].
//
// The second is out of reach, so a short Gibbs chain stands in for it. CD starts that chain at the data:
// pass nil for chains. Persistent CD (Tieleman 2008) goes on from where the last update left it: pass a
// matrix of hidden states, one chain a row and zeros at first, which Contrast moves on.
func (m *RBM) Contrast(x0, chains *matrix.Matrix, k int, α float32, r *matrix.Random) {
	// Positive phase.
	h0 := m.Hidden(x0)   // 4
	h := r.Bernoulli(h0) // 5

	// Negative phase.
	if chains != nil {
		h = chains
	}
	x1, h1 := x0, h0
	for range k {
		x1 = m.Draw(m.Visible(h), r) // 6
		h1 = m.Hidden(x1)            // 7
		h = r.Bernoulli(h1)
	}
	if chains != nil {
		copy(chains.Data, h.Data)
	}

	m.reinforce(+α, x0, h0) // the data become more likely,
	m.reinforce(-α, x1, h1) // and the model's own samples less
}

// reinforce lowers the energy of the pairs of rows (x, h), by a step of α along the mean of −∂E/∂θ.
func (m *RBM) reinforce(α float32, x, h *matrix.Matrix) {
	x, α = m.standardized(x), α/float32(x.Rows)
	matrix.Row(m.B).Add(α, matrix.Row(x.ColumnSums())) // 8
	matrix.Row(m.C).Add(α, matrix.Row(h.ColumnSums())) // 9
	m.W.AddOuter(α, h, x)                              // 10
}
