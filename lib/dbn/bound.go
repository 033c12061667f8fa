package dbn

import (
	"math"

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
		h := m.Layers[i].Hidden(x)
		for r := range h.Rows {
			kernel.Key(seed).At(i).At(r).Bernoulli(h.Row(r), h.Row(r))
		}
		below := hiddenFreeEnergy(m.Layers[i], h)
		for r, above := range layer.FreeEnergy(h) {
			bound[r] += below[r] - above
		}
		x = h
	}
	return bound, nil
}

// hiddenFreeEnergy returns −log p*(h), with the visible units summed or integrated out.
func hiddenFreeEnergy(m *rbm.RBM, h *matrix.Matrix) []float64 {
	if m.Units == rbm.Binary {
		upsideDown := rbm.RBM{W: m.W.Transpose(), B: m.C, C: m.B}
		return upsideDown.FreeEnergy(h)
	}
	// A Gaussian's integral is its peak times its width.
	logWidth := float64(m.W.Cols) * math.Log(2*math.Pi) / 2
	for _, scale := range m.Scale {
		logWidth += math.Log(float64(scale))
	}
	free := m.Energy(m.Visible(h), h)
	for r := range free {
		free[r] -= logWidth
	}
	return free
}
