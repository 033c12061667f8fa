package rbm

import (
	"errors"

	"github.com/boltzlab/boltzlab/lib/internal/gibbs"
	"github.com/boltzlab/boltzlab/lib/matrix"
)

// LogLikelihood returns log p(x) = −F(x) − log Z for each row of x, in nats.
// Binary units give probabilities only to zeros and ones, so grey values are refused.
func (m *RBM) LogLikelihood(x *matrix.Matrix, logZ float64) ([]float64, error) {
	if err := m.acceptStates(x); err != nil {
		return nil, err
	}
	if m.engine().DropsAxes() && matrix.HasGap(x.Data) {
		return nil, errors.New("a whitened model has a density only along its axes, so it has none for a row with gaps: fill them first")
	}
	logP := m.FreeEnergy(x)
	for r, f := range logP {
		logP[r] = -f - logZ
	}
	return logP, nil
}

// PseudoLikelihood returns Σᵢ log p(xᵢ | all other values of x) for each row of x, in nats (Besag 1975).
// Each term is log σ(F(x with unit i flipped) − F(x)), in which Z cancels. Every unit is flipped, so the
// result has no sampling noise. It cannot see how the model divides its mass between distant modes.
func (m *RBM) PseudoLikelihood(x *matrix.Matrix) ([]float64, error) {
	if m.Units != Binary || matrix.HasGap(x.Data) {
		return nil, errors.New("pseudo-likelihood flips binary units, and here some are Gaussian, categorical or unknown: use the log-likelihood instead")
	}
	if err := m.acceptStates(x); err != nil {
		return nil, err
	}
	sums := make([]float64, x.Rows)
	gibbs.Flips(m.engine(), x, m.input(x), func(r, _ int, rise float64) { sums[r] -= softplus(rise) })
	return sums, nil
}
