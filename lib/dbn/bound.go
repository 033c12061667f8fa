package dbn

import (
	"fmt"
	"slices"

	"github.com/boltzlab/boltzlab/lib/internal/gibbs"
	"github.com/boltzlab/boltzlab/lib/internal/kernel"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/rbm"
)

// LowerBound estimates a lower bound on log p(x) for each row of x, in nats (Hinton and others 2006):
//
//	log p(x) ≥ E[log p(x, h¹, …, hᵈ⁻¹) − log q(h¹, …, hᵈ⁻¹ | x)],
//
// where q samples upwards through the RBMs. Each row gets one draw from q, so only a mean over many rows is
// a bound. logZ is the top RBM's. At depth 1 the result is the log-likelihood itself.
func (m *DBN) LowerBound(x *matrix.Matrix, logZ float64, seed uint64) ([]float64, error) {
	if err := m.check(); err != nil {
		return nil, err
	}
	// In one RBM p(x | h)/p(h | x) = p*(x)/p*(h), so each layer swaps the prior on h of the one below for its own.
	bound, err := m.Layers[0].LogLikelihood(x, logZ)
	if err != nil {
		return nil, err
	}
	for i, layer := range m.Layers[1:] {
		x = m.Layers[i].DrawGaps(x, seed)
		h := m.Layers[i].Hidden(x)
		for r := range h.Rows {
			kernel.Key(seed).At(i).At(r).Bernoulli(h.Row(r), h.Row(r))
		}
		below := m.Layers[i].HiddenFreeEnergy(h)
		for r, above := range layer.FreeEnergy(h) {
			bound[r] += below[r] - above
		}
		x = h
	}
	return bound, nil
}

// LogLikelihood returns log p(x) itself for each row of x, in nats, by summing over the states of the lower hidden
// layers. Those may have 16 units each at most, over binary visible units. logZ is the top RBM's.
func (m *DBN) LogLikelihood(x *matrix.Matrix, logZ float64) ([]float64, error) {
	if err := m.check(); err != nil {
		return nil, err
	}
	bottom := m.Layers[0]
	if own, err := bottom.LogLikelihood(x, logZ); err != nil || m.Depth() == 1 {
		return own, err
	}
	if bottom.Units != rbm.Binary || matrix.HasGap(x.Data) || bottom.W.Rows > gibbs.MostListed {
		return nil, fmt.Errorf("the exact likelihood needs binary units, no gaps, and at most %d in each lower hidden layer: use LowerBound", gibbs.MostListed)
	}
	// p(x) = Σₕ p(h)·p(x | h), where log p(x | h) = xᵀ·a − Σ log(1 + eᵃ) for a = b + Wᵀ·h.
	h := matrix.States(bottom.W.Rows)
	prior, err := New(m.Layers[1:]...).LogLikelihood(h, logZ)
	if err != nil {
		return nil, err
	}
	a := matrix.Mul(h, bottom.W).Plus(matrix.Row(bottom.B))
	for k, sum := range a.Softplus().RowSums() {
		prior[k] -= float64(sum)
	}
	return gibbs.Mixture(x, a, prior), nil
}

// Unroll returns the network with one more layer: its top RBM, upside down. That RBM's distribution over its visible
// units is the prior that it replaces, so p(x) is unchanged and the bound is tight. Any training of the new layer
// that raises the bound then raises the likelihood (Hinton and others 2006). It panics over Gaussian units.
func (m *DBN) Unroll() *DBN {
	top := m.Layers[m.Depth()-1]
	if top.Units != rbm.Binary {
		panic("an RBM with Gaussian units cannot be turned upside down: train the next layer from random weights")
	}
	above := upsideDown(top)
	above.Origin = top.Origin
	return New(append(slices.Clone(m.Layers), above)...)
}

func upsideDown(m *rbm.RBM) *rbm.RBM {
	return &rbm.RBM{W: m.W.Transpose(), B: slices.Clone(m.C), C: slices.Clone(m.B)}
}
