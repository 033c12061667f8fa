// Package dbm provides the deep Boltzmann machine with two hidden layers (Salakhutdinov and Hinton 2009):
//
//	E(x, h¹, h²) = −h¹ᵀ·W¹·x − h²ᵀ·W²·h¹ − bᵀ·x − c¹ᵀ·h¹ − c²ᵀ·h².
//
// In a DBN only the top pair of layers is undirected. Here all are, so h¹ hears from above as well as from below,
// and p(h¹ | x) no longer factorises. All units are binary. Matrices hold one example a row.
package dbm

import (
	"fmt"
	"math"
	"slices"

	"github.com/boltzlab/boltzlab/lib/internal/gibbs"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/rbm"
	"github.com/boltzlab/boltzlab/lib/store"
)

// DBM is a deep Boltzmann machine.
type DBM struct {
	W1, W2    *matrix.Matrix // upper × lower units
	B, C1, C2 []float32
	Origin    store.Origin
}

// Folded returns the same machine as an RBM. No edge joins x to h², so together they are one layer, whose
// rows are [x h²], and h¹ is the other. Its Gibbs chains and its Z are the DBM's.
func (m *DBM) Folded() *rbm.RBM {
	return &rbm.RBM{W: matrix.Join(m.W1, m.W2.Transpose()), B: slices.Concat(m.B, m.C2), C: m.C1}
}

// rounds of mean field are enough for a trained machine. With fewer the bound is still a bound, but looser.
const rounds = 10

// Infer approximates p(h¹, h² | x) by independent units, and returns their means. Each round of mean field,
//
//	μ² = σ(c² + W²·μ¹),   μ¹ = σ(c¹ + W¹·x + W²ᵀ·μ²),
//
// raises [DBM.LowerBound].
func (m *DBM) Infer(x *matrix.Matrix) (μ1, μ2 *matrix.Matrix) { return m.infer(x, rounds) }

func (m *DBM) infer(x *matrix.Matrix, rounds int) (μ1, μ2 *matrix.Matrix) {
	below := matrix.MulT(x, m.W1).Plus(matrix.Row(m.C1))
	μ2 = matrix.Row(m.C2).Sigmoid() // until it has heard from below
	μ1 = below.Plus(matrix.Mul(μ2, m.W2)).Sigmoid()
	for range rounds {
		μ2 = m.top(μ1).Sigmoid()
		μ1 = below.Plus(matrix.Mul(μ2, m.W2)).Sigmoid()
	}
	return μ1, μ2
}

// top returns the input of h².
func (m *DBM) top(h1 *matrix.Matrix) *matrix.Matrix {
	return matrix.MulT(h1, m.W2).Plus(matrix.Row(m.C2))
}

// Encode returns μ².
func (m *DBM) Encode(x *matrix.Matrix) *matrix.Matrix {
	_, μ2 := m.Infer(x)
	return μ2
}

// reconstruct returns the mean of x given μ¹. The top layer alone does not decide an image, so there is no Decode.
func (m *DBM) reconstruct(x *matrix.Matrix) *matrix.Matrix {
	μ1, _ := m.Infer(x)
	return m.bottom().Visible(μ1)
}

// bottom is the machine without its top layer.
func (m *DBM) bottom() *rbm.RBM { return &rbm.RBM{W: m.W1, B: m.B, C: m.C1} }

// LowerBound returns the mean-field bound on log p(x) for each row of x, in nats:
//
//	log p(x) ≥ −E(x, μ¹, μ²) + H(μ¹) + H(μ²) − log Z,
//
// where H is the entropy. logZ is that of [DBM.Folded]. Nothing is drawn: the seed is there so that
// the call is the same as for a DBN.
func (m *DBM) LowerBound(x *matrix.Matrix, logZ float64, _ uint64) ([]float64, error) {
	if _, err := m.bottom().LogLikelihood(x, 0); err != nil {
		return nil, err
	}
	// Given μ², the best μ¹ makes its two terms the folded RBM's free energy.
	μ2 := m.Encode(x)
	bound := m.Folded().FreeEnergy(matrix.Join(x, μ2))
	for r, free := range bound {
		bound[r] = -free + entropy(μ2.Row(r)) - logZ
	}
	return bound, nil
}

func entropy(means []float32) (nats float64) {
	for _, μ := range means {
		if p := float64(μ); p > 0 && p < 1 {
			nats -= p*math.Log(p) + (1-p)*math.Log1p(-p)
		}
	}
	return nats
}

// LogLikelihood returns log p(x) itself for each row of x, by summing over h¹, which may have 16 units at most.
func (m *DBM) LogLikelihood(x *matrix.Matrix, logZ float64) ([]float64, error) {
	if _, err := m.bottom().LogLikelihood(x, 0); err != nil {
		return nil, err
	}
	if m.W1.Rows > gibbs.MostListed {
		return nil, fmt.Errorf("the exact likelihood would sum over 2^%d states for each example: use LowerBound", m.W1.Rows)
	}
	h1 := matrix.States(m.W1.Rows)
	own, offset := matrix.MulT(h1, matrix.Row(m.C1)).Data, make([]float64, h1.Rows)
	for k, above := range m.top(h1).Softplus().RowSums() {
		offset[k] = float64(own[k]) + float64(above) - logZ
	}
	return gibbs.Mixture(x, matrix.Mul(h1, m.W1).Plus(matrix.Row(m.B)), offset), nil
}
