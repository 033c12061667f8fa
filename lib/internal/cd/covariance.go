package cd

import (
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/boltzlab/boltzlab/lib/internal/gibbs"
	"github.com/boltzlab/boltzlab/lib/internal/kernel"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/whiten"
)

// A covariance learns how a table's real columns vary about the mean that the hidden units give them.
//
// The Gaussian units are the row z = (x − mean)·A, so log p(x) = log p(z) + log |det A|. Z does not depend on A, and so
// its gradient has no negative phase. With u the units' input from h, the natural gradient (Amari 1998) is
//
//	ΔA = A·(I + mean of zᵀ·(u − z)).
//
// Without a whitening A is diagonal, and is held as one row.
type covariance struct {
	places     []int // of the Gaussian units
	mean, blur *matrix.Matrix
	a          *matrix.Matrix
	full       bool
}

// covarianceRate is the share of the learning rate that A gets.
const covarianceRate = 0.1

// newCovariance starts from the model's own scaling. blur is the deviation of the noise that each column gets.
func newCovariance(m gibbs.Model, blur []float32) *covariance {
	c := &covariance{places: m.Units.Real(), blur: matrix.Row(blur), full: m.Whitening != nil}
	if c.full {
		c.mean, c.a = matrix.Row(m.Whitening.Mean), m.Whitening.Axes.Over(matrix.Column(m.Whitening.Scale)).Transpose()
	} else {
		c.mean, c.a = matrix.Row(m.Mean).Columns(c.places), matrix.Fill(1, len(c.places), 1).Over(matrix.Row(m.Scale).Columns(c.places))
	}
	return c
}

// of copies the Gaussian units out of a batch.
func (c *covariance) of(b *kernel.Batch) *matrix.Matrix {
	return (&matrix.Matrix{Rows: b.Rows, Cols: b.Stride, Data: b.Data[:b.Rows*b.Stride]}).Columns(c.places)
}

// encode replaces the real values in x by z. A gap stays one if A is diagonal, and else counts as the mean.
func (c *covariance) encode(x *kernel.Batch, key kernel.Key) {
	noise := matrix.New(x.Rows, len(c.places))
	key.Normal(noise.Data)
	z := c.of(x).Minus(c.mean).Plus(noise.Times(c.blur))
	if c.full {
		z = matrix.Mul(matrix.Where(z.Known(), z, matrix.New(z.Rows, z.Cols)), c.a)
	} else {
		z = z.Times(c.a)
	}
	(&matrix.Matrix{Rows: x.Rows, Cols: x.Stride, Data: x.Data}).SetColumns(c.places, z)
}

// release frees the directions of z that the gaps of an example leave open.
func (c *covariance) release(e *gibbs.Evidence, example []float32) {
	for k, i := range c.places {
		if c.full && matrix.IsGap(example[i]) {
			direction := matrix.New(1, len(example))
			direction.SetColumns(c.places, c.a.Slice(k, k+1))
			e.Release(direction.Data)
		}
	}
}

// ascend takes a step, from the units' states and their inputs.
func (c *covariance) ascend(states, inputs *kernel.Batch, rate float32) {
	z := c.of(states)
	pull, step := c.of(inputs).Minus(z).Scaled(1/float32(z.Rows)), c.a.Clone()
	if c.full {
		step.AddOuter(1, matrix.MulT(z, c.a), pull)
	} else {
		step.Add(1, c.a.Times(matrix.Row(z.Times(pull).ColumnSums())))
	}
	c.a.Add(covarianceRate*rate, step)
}

// paste gives m the scaling that A stands for. A full one is V·S·Uᵀ, by its singular values: a whitening and then a
// rotation. The units' noise is alike in all directions, so the rotation can go into W and b, which paste changes.
func (c *covariance) paste(m gibbs.Model) gibbs.Model {
	if !c.full {
		m.Scale = slices.Clone(m.Scale)
		matrix.Row(m.Scale).SetColumns(c.places, matrix.Fill(1, len(c.places), 1).Over(c.a))
		return m
	}
	var svd mat.SVD
	var u, v mat.Dense
	svd.Factorize(c.a.Gonum(), mat.SVDFull) // it fails only on NaN, which has ended the training by now
	svd.UTo(&v)
	svd.VTo(&u)
	m.Whitening = &whiten.Whitening{Mean: c.mean.Data, Axes: matrix.FromGonum(v.T())}
	for _, s := range svd.Values(nil) {
		m.Whitening.Scale = append(m.Whitening.Scale, float32(1/s))
	}
	for _, weights := range []*matrix.Matrix{m.W, matrix.Row(m.B)} {
		weights.SetColumns(c.places, matrix.Mul(weights.Columns(c.places), matrix.FromGonum(&u)))
	}
	return m
}
