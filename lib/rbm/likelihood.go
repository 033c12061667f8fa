package rbm

import (
	"errors"
	"fmt"
	"slices"

	"github.com/boltzlab/boltzlab/lib/internal/gibbs"
	"github.com/boltzlab/boltzlab/lib/matrix"
)

// LogLikelihood returns log p(x) = −F(x) − log Z for each row of x, in nats.
// Binary units give probabilities only to zeros and ones, so grey values are refused.
func (m *RBM) LogLikelihood(x *matrix.Matrix, logZ float64) ([]float64, error) {
	if err := m.acceptStates(x); err != nil {
		return nil, err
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
	if m.Units == Gaussian {
		return nil, errors.New("pseudo-likelihood flips binary units, and this model's are Gaussian: use the log-likelihood instead")
	}
	if err := m.acceptStates(x); err != nil {
		return nil, err
	}
	sums := make([]float64, x.Rows)
	gibbs.Flips(m.engine(), x, m.input(x), func(r, _ int, rise float64) { sums[r] -= softplus(rise) })
	return sums, nil
}

// acceptStates makes sure that every row of x is a state that the visible units can be in.
func (m *RBM) acceptStates(x *matrix.Matrix) error {
	if err := m.accept(x); err != nil || m.Units == Gaussian {
		return err
	}
	if i := slices.IndexFunc(x.Data, func(v float32) bool { return v != 0 && v != 1 }); i >= 0 {
		return fmt.Errorf("example %d has the grey value %g at position %d, to which binary units give no probability: binarise the data first", i/x.Cols, x.Data[i], i%x.Cols)
	}
	return nil
}
