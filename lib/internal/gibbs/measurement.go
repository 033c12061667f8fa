package gibbs

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/boltzlab/boltzlab/lib/internal/kernel"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/visible"
)

// A measurement is what one set of known pixels can tell about the units of a whitening that has dropped some axes.
//
// There x = mean + M·z, so the known pixels are linear measurements of the units z. The eigenvectors vᵢ of MᵀM, over
// the known pixels' rows of M, are the directions of z that they measure independently. What lies off the kept axes
// counts as noise of variance σ², so the direction with the eigenvalue λᵢ is known with the weight λᵢ/(λᵢ + σ²).
type measurement struct {
	Model
	pixels []int
	mv     *mat.Dense     // M·vᵢ in column i
	λ      []float64      // 0 for a direction that no known pixel sees
	v, w   *matrix.Matrix // the vᵢ as rows, and the RBM's weights along them
}

func measure(model Model, mask []float32) *measurement {
	m := &measurement{Model: model}
	for i, known := range mask {
		if known != 0 {
			m.pixels = append(m.pixels, i)
		}
	}
	if m.pixels == nil {
		return &measurement{Model: model, λ: []float64{0}, v: matrix.New(1, model.W.Cols), w: matrix.New(model.W.Rows, 1)}
	}
	transposed := model.Whitening.Axes.Columns(m.pixels).Times(matrix.Column(model.Whitening.Scale)).Gonum()
	var square mat.SymDense
	square.SymOuterK(1, transposed)
	var eigen mat.EigenSym
	eigen.Factorize(&square, true) // it fails only on NaN, which no model holds
	var v mat.Dense
	eigen.VectorsTo(&v)
	m.mv, m.λ, m.v = new(mat.Dense), eigen.Values(nil), matrix.FromGonum(v.T())
	m.mv.Mul(transposed.T(), &v)
	m.w = matrix.MulT(model.W, m.v)
	for i, strongest := 0, slices.Max(m.λ); i < len(m.λ); i++ {
		if m.λ[i] <= 1e-10*strongest {
			m.λ[i] = 0
		}
	}
	return m
}

// of returns the evidence in the known pixels of x.
func (m *measurement) of(x []float32) Evidence {
	e := Evidence{W: m.w, B: matrix.MulT(matrix.Row(m.B), m.v).Data, Units: visible.Of(visible.Gaussian, len(m.λ)), turn: m.v}
	e.Value, e.Weight = make([]float32, len(m.λ)), make([]float32, len(m.λ))
	if m.pixels == nil {
		return e
	}
	y := mat.NewVecDense(len(m.pixels), nil)
	for k, i := range m.pixels {
		y.SetVec(k, float64(x[i]-m.Whitening.Mean[i]))
	}
	unexplained, spare := mat.Dot(y, y), len(m.pixels)
	for i, λ := range m.λ {
		if λ > 0 {
			along := mat.Dot(m.mv.ColView(i), y) / λ
			e.Value[i], unexplained, spare = float32(along), unexplained-λ*along*along, spare-1
		}
	}
	noise := m.Whitening.Residual
	if noise == 0 && spare > 0 { // a whitening need not say; then the pixels that no z can explain show it
		noise = max(unexplained, 0) / float64(spare)
	}
	for i, λ := range m.λ {
		if λ > 0 {
			e.Weight[i] = float32(λ / (λ + noise))
		}
	}
	return e
}

// holdTurned is Hold for a measurement. Along each direction, the mean moves by the weight towards the measured
// value, and the variance falls by it.
func (e Evidence) holdTurned(mean, draw []float32) {
	for i, weight := range e.Weight {
		v := e.turn.Row(i)
		along := kernel.Dot(v, mean)
		shift, shrink := weight*(e.Value[i]-along), 1-float32(math.Sqrt(float64(1-weight)))
		kernel.Axpy(draw, shift-shrink*(kernel.Dot(v, draw)-along), v)
		kernel.Axpy(mean, shift, v)
	}
}
