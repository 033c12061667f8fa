// Package rbm provides restricted Boltzmann machines and their training, whole or in partitions.
//
// The symbols are those of Mitchell, Tosun and Sheppard: visible units x with biases b, binary hidden
// units h with biases c, weights W, and p(x, h) = exp(−E(x, h))/Z. Matrices hold one example a row.
//
// Gaussian visible units have variance 1 on the scale z = (x − Mean)/Scale, or else are the whitened
// data. Every method takes and returns x on the scale of the data. For a table, each column can have units of
// its own kind, and a cell may be a gap: see package visible, [NewMixed] and [RBM.Fill].
//
// Read this file for the model and cd.go for its training. A [Trainer] makes the same updates several times faster.
package rbm

import (
	"fmt"
	"math"

	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/store"
	"github.com/boltzlab/boltzlab/lib/visible"
	"github.com/boltzlab/boltzlab/lib/whiten"
)

// RBM is a restricted Boltzmann machine.
type RBM struct {
	W           *matrix.Matrix // hidden × visible
	B, C        []float32      // visible and hidden biases
	Units       Units          // of the visible layer
	Groups      visible.Layer  // for Mixed units, which are of which kind
	Mean, Scale []float32      // for Gaussian units; nil means 0 and 1
	// Whitening, for Gaussian units, stands in place of Mean and Scale. There is then one visible unit for
	// each of its axes, and p is a density along those alone.
	Whitening *whiten.Whitening

	Baseline *store.Baseline // for a model of a table, the plain one that it has to beat: see [RBM.Plain]

	Curve  []float32 // the reconstruction error on up to 500 training examples after each epoch
	Origin store.Origin
}

// Inputs returns the number of values in an example.
func (m *RBM) Inputs() int {
	if m.Whitening != nil && m.Units != Mixed {
		return len(m.Whitening.Mean)
	}
	return m.W.Cols
}

// Layer returns the kind of each visible unit.
func (m *RBM) Layer() visible.Layer { return m.Units.layer(m.Groups, m.W.Cols) }

// Hidden returns p(h = 1 | x) = σ(c + W·x). For a row with gaps it is the mean of that over the gaps.
func (m *RBM) Hidden(x *matrix.Matrix) *matrix.Matrix {
	h := m.input(m.standardized(x)).Sigmoid()
	m.eachWithGaps(x, func(r int, g gaps) { copy(h.Row(r), g.hidden()) })
	return h
}

// Visible returns the mean of x given h: σ(b + Wᵀ·h) for binary units, b + Wᵀ·h for Gaussian ones, and the
// softmax of it for a category.
func (m *RBM) Visible(h *matrix.Matrix) *matrix.Matrix {
	mustHave(h, m.W.Rows, "hidden")
	a := matrix.Mul(h, m.W).Plus(matrix.Row(m.B))
	return m.engine().ToData(m.Layer().Means(a))
}

// Draw returns states of the visible units that have the given means, such as those of Visible.
func (m *RBM) Draw(means *matrix.Matrix, r *matrix.Random) *matrix.Matrix {
	return m.engine().ToData(m.Layer().Draw(m.standardized(means), r))
}

// Encode is Hidden, under the name that the experiments on representations call.
func (m *RBM) Encode(x *matrix.Matrix) *matrix.Matrix { return m.Hidden(x) }

// Decode is Visible, likewise.
func (m *RBM) Decode(h *matrix.Matrix) *matrix.Matrix { return m.Visible(h) }

// Energy returns E(x, h) = −hᵀ·W·x − bᵀ·x − cᵀ·h for each pair of rows.
// For Gaussian units ½‖z − b‖² stands in place of −bᵀ·x, and z in place of x.
func (m *RBM) Energy(x, h *matrix.Matrix) []float64 {
	mustHave(h, m.W.Rows, "hidden")
	if h.Rows != x.Rows {
		panic(fmt.Sprintf("%d visible states cannot be paired with %d hidden states", x.Rows, h.Rows))
	}
	return m.energy(x, func(r, j int, a float64) float64 { return a * float64(h.At(r, j)) })
}

// FreeEnergy returns F(x) = −log Σₕ exp(−E(x, h)) = −bᵀ·x − Σⱼ log(1 + exp(cⱼ + Wⱼ·x)), so that p(x) = exp(−F(x))/Z.
// For a row with gaps the sum runs over those too, so that p is the probability of the known cells.
func (m *RBM) FreeEnergy(x *matrix.Matrix) []float64 {
	free := m.energy(x, func(_, _ int, a float64) float64 { return softplus(a) })
	m.eachWithGaps(x, func(r int, g gaps) { free[r] = g.freeEnergy() })
	return free
}

// energy subtracts a term for each hidden unit j, with input a, from the energy of the visible units alone.
func (m *RBM) energy(x *matrix.Matrix, term func(r, j int, a float64) float64) []float64 {
	z := m.standardized(x)
	a := m.input(z)
	e, layer := make([]float64, x.Rows), m.Layer()
	for r := range e {
		row := z.Row(r)
		for _, g := range layer {
			gaussian := g.Kind == visible.Gaussian
			for i := g.From; i < g.To; i++ {
				if v, b := float64(row[i]), float64(m.B[i]); gaussian {
					e[r] += (v - b) * (v - b) / 2
				} else {
					e[r] -= b * v
				}
			}
		}
		for j, v := range a.Row(r) {
			e[r] -= term(r, j, float64(v))
		}
	}
	return e
}

// softplus returns log(1 + eᵃ) without overflow.
func softplus(a float64) float64 { return max(a, 0) + math.Log1p(math.Exp(-math.Abs(a))) }

// input returns c + W·z.
func (m *RBM) input(z *matrix.Matrix) *matrix.Matrix {
	a := matrix.MulT(z, m.W)
	a.Add(1, matrix.Row(m.C))
	return a
}

// standardized returns z, which is x itself for a model without scaling.
func (m *RBM) standardized(x *matrix.Matrix) *matrix.Matrix {
	mustHave(x, m.Inputs(), "visible")
	return m.engine().FromData(x)
}

func mustHave(states *matrix.Matrix, units int, layer string) {
	if states.Cols != units {
		panic(fmt.Sprintf("rows of %d values do not fit an RBM with %d %s units", states.Cols, units, layer))
	}
}
