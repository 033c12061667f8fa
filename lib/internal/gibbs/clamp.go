package gibbs

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/boltzlab/boltzlab/lib/internal/kernel"
	"github.com/boltzlab/boltzlab/lib/matrix"
)

// A Clamp holds some of the pixels under an RBM at known values, for each of a batch of chains.
//
// Without whitening each pixel is a visible unit. With it, x = mean + M·z, so the known pixels are linear
// measurements of the units z. The eigenvectors vᵢ of MᵀM, over the known pixels' rows of M, are the directions
// of z that they measure independently. What lies off the kept axes counts as noise of variance σ², so the
// direction with the eigenvalue λᵢ is known with the weight λᵢ/(λᵢ + σ²). If no axis was dropped, that is 1.
type Clamp struct {
	model       Model
	known, held *matrix.Matrix
	Evidence    []Evidence       // for each chain
	directions  []*matrix.Matrix // for each chain of a whitened model, the vᵢ as rows
}

// NewClamp holds the pixels of x wherever known is not 0. known has a row for each chain, or one for all.
func NewClamp(m Model, known, x *matrix.Matrix) *Clamp {
	c := &Clamp{model: m, known: known, held: x}
	weights := matrix.Where(known, matrix.Fill(1, 1, 1), matrix.New(x.Rows, x.Cols))
	if m.Whitening == nil {
		values := m.FromData(x).Times(weights)
		for r := range x.Rows {
			c.Evidence = append(c.Evidence, Evidence{m.W, m.B, m.Gaussian, values.Row(r), weights.Row(r)})
		}
		return c
	}
	measured := map[string]*measurement{} // by mask, since each takes an eigendecomposition
	for r := range x.Rows {
		mask := string(kernel.Bytes(weights.Row(r)))
		if measured[mask] == nil {
			measured[mask] = measure(m, weights.Row(r))
		}
		c.Evidence, c.directions = append(c.Evidence, measured[mask].of(x.Row(r))), append(c.directions, measured[mask].v)
	}
	return c
}

// A measurement is what one set of known pixels can tell about whitened units.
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
	e := Evidence{W: m.w, B: matrix.MulT(matrix.Row(m.B), m.v).Data, Gaussian: true, Value: make([]float32, len(m.λ)), Weight: make([]float32, len(m.λ))}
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

// Draw returns the means of the pixels given the hidden states h and the known pixels, and a draw of the
// standardised visible units, which [Clamp.Pixels] turns into pixels.
func (c *Clamp) Draw(h *matrix.Matrix, r *matrix.Random) (means, z *matrix.Matrix) {
	mean := matrix.Mul(h, c.model.W).Plus(matrix.Row(c.model.B))
	if !c.model.Gaussian {
		mean = mean.Sigmoid()
		return c.Pixels(mean), r.Bernoulli(mean)
	}
	noise := r.Normal(mean.Rows, mean.Cols)
	for chain, v := range c.directions {
		// Along each direction, the mean moves by the weight towards the measured value, and the variance falls by it.
		e, μ, ε := c.Evidence[chain], mean.Slice(chain, chain+1), noise.Slice(chain, chain+1)
		weight := matrix.Row(e.Weight)
		shrink := weight.Map(func(w float32) float32 { return 1 - float32(math.Sqrt(float64(1-w))) })
		μ.Add(1, matrix.Mul(matrix.Row(e.Value).Minus(matrix.MulT(μ, v)).Times(weight), v))
		ε.Add(-1, matrix.Mul(matrix.MulT(ε, v).Times(shrink), v))
	}
	return c.Pixels(mean), mean.Plus(noise)
}

// Pixels returns the pixels for the standardised visible units z, with the known ones at their values.
func (c *Clamp) Pixels(z *matrix.Matrix) *matrix.Matrix { return c.Hold(c.model.ToData(z.Clone())) }

// Hold returns x with the known pixels at their values.
func (c *Clamp) Hold(x *matrix.Matrix) *matrix.Matrix { return matrix.Where(c.known, c.held, x) }
