package rbm

import (
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/boltzlab/boltzlab/lib/internal/gibbs"
	"github.com/boltzlab/boltzlab/lib/matrix"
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
	w, listed, other := m.W, m.C, m.B
	if m.Units == Binary && m.W.Cols < m.W.Rows {
		w, listed, other = m.W.Transpose(), m.B, m.C
	}
	if !m.Enumerable() {
		return 0, fmt.Errorf("an exact log Z would sum over 2^%d states: use a layer of at most %d binary units, or estimate it by annealed importance sampling", w.Rows, mostListed)
	}
	total := 1 << w.Rows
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
			terms[r] = float64(own) + m.Units.logSum(input.Row(r))
		}
		terms[states.Rows] = logZ
		logZ = floats.LogSumExp(terms)
	}
	return logZ + m.logConstant(), nil
}

// logSum sums out a layer of independent units with inputs a, which it may overwrite: log Σₓ exp(aᵀ·x)
// for binary units, and for Gaussian ones log ∫ exp(aᵀ·z) N(z; 0, I) dz = ½‖a‖².
func (u Units) logSum(a []float32) (sum float64) {
	if u == Binary {
		return gibbs.SumSoftplus(a)
	}
	for _, v := range a {
		sum += float64(v) * float64(v) / 2
	}
	return sum
}

// logConstant is the part of a Gaussian model's log Z that logSum leaves out:
// the normal's own constant, the energy's ½‖b‖², and the change of scale from z to x.
func (m *RBM) logConstant() float64 {
	if m.Units == Binary {
		return 0
	}
	sum := float64(len(m.B))*math.Log(2*math.Pi)/2 - Gaussian.logSum(m.B)
	for _, s := range m.engine().Scale {
		sum += math.Log(float64(s))
	}
	return sum
}
