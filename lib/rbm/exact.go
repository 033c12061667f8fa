package rbm

import (
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/boltzlab/boltzlab/lib/internal/gibbs"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/visible"
)

const mostListed = 25

// Enumerable reports whether the model is small enough for [RBM.ExactLogZ].
func (m *RBM) Enumerable() bool {
	return m.W.Rows <= mostListed || m.Units == Binary && m.W.Cols <= mostListed
}

// ExactLogZ returns log Z, where p(x) = exp(−F(x))/Z, by listing the states of the smaller binary layer and
// summing the other out. That layer may have 25 units at most, and each one doubles the time.
// For Gaussian units p is a density on the scale of the data.
func (m *RBM) ExactLogZ(ctx context.Context) (float64, error) {
	const block = 256
	w, listed, other, summed := m.W, m.C, m.B, m.Layer()
	if m.Units == Binary && m.W.Cols < m.W.Rows {
		w, listed, other, summed = m.W.Transpose(), m.B, m.C, visible.Of(visible.Binary, m.W.Rows)
	}
	if !m.Enumerable() {
		return 0, fmt.Errorf("an exact log Z would sum over 2^%d states: use a layer of at most %d binary units, or estimate it by annealed importance sampling", w.Rows, mostListed)
	}
	total, units := 1<<w.Rows, gibbs.NewUnits(summed)
	states := matrix.New(min(block, total), w.Rows)
	terms := make([]float64, states.Rows+1)
	logZ := math.Inf(-1)
	for first := 0; first < total; first += block {
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		for i := range states.Data {
			states.Data[i] = float32((first + i/w.Rows) >> (i % w.Rows) & 1)
		}
		input := matrix.Mul(states, w)
		input.Add(1, matrix.Row(other))
		for r, own := range matrix.MulT(states, matrix.Row(listed)).Data {
			terms[r] = float64(own) + units.LogSum(input.Row(r))
		}
		terms[states.Rows] = logZ
		logZ = floats.LogSumExp(terms)
	}
	return logZ + m.logConstant(), nil
}

// HiddenFreeEnergy returns −log Σₓ exp(−E(x, h)) for each row of h: the free energy with the visible units summed out.
func (m *RBM) HiddenFreeEnergy(h *matrix.Matrix) []float64 {
	mustHave(h, m.W.Rows, "hidden")
	free, units, constant := make([]float64, h.Rows), gibbs.NewUnits(m.Layer()), m.logConstant()
	input := matrix.Mul(h, m.W).Plus(matrix.Row(m.B))
	for r, own := range matrix.MulT(h, matrix.Row(m.C)).Data {
		free[r] = -float64(own) - units.LogSum(input.Row(r)) - constant
	}
	return free
}

// logConstant is the part of log Z that [visible.Layer.LogSum] leaves out for Gaussian units:
// the normal's own constant, the energy's ½‖b‖², and the change of scale from z to x.
func (m *RBM) logConstant() (sum float64) {
	for _, i := range m.Layer().Real() {
		sum += (math.Log(2*math.Pi) - float64(m.B[i])*float64(m.B[i])) / 2
	}
	scales := m.Scale
	if m.Whitening != nil {
		scales = m.Whitening.Scale
	}
	for _, s := range scales {
		sum += math.Log(float64(s))
	}
	return sum
}
