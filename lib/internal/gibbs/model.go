package gibbs

import (
	"github.com/boltzlab/boltzlab/lib/internal/kernel"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/visible"
	"github.com/boltzlab/boltzlab/lib/whiten"
)

// Model is an RBM's parameters, as rbm.RBM holds them.
type Model struct {
	W           *matrix.Matrix
	B, C        []float32
	Units       visible.Layer
	Mean, Scale []float32
	Whitening   *whiten.Whitening // of the Gaussian units, in place of Mean and Scale
}

// DropsAxes reports whether the model is whitened to fewer units than an example has values.
func (m Model) DropsAxes() bool {
	return m.Whitening != nil && m.Whitening.Axes.Rows < m.Whitening.Axes.Cols
}

// FromData returns the standardised visible units z, which are x itself for a model without scaling.
func (m Model) FromData(x *matrix.Matrix) *matrix.Matrix {
	switch {
	case m.Whitening != nil && m.Units.All(visible.Gaussian):
		return m.Whitening.Encode(x)
	case m.Whitening != nil:
		return m.changeReal(x.Clone(), m.Whitening.Encode)
	case m.Mean != nil:
		return x.Minus(matrix.Row(m.Mean)).Over(matrix.Row(m.Scale))
	}
	return x
}

// ToData returns x for the standardised visible units z, which it may overwrite.
func (m Model) ToData(z *matrix.Matrix) *matrix.Matrix {
	switch {
	case m.Whitening != nil && m.Units.All(visible.Gaussian):
		return m.Whitening.Decode(z)
	case m.Whitening != nil:
		return m.changeReal(z, m.Whitening.Decode)
	}
	for r := 0; r < z.Rows && m.Mean != nil; r++ {
		kernel.Mul(z.Row(r), m.Scale)
		kernel.Axpy(z.Row(r), 1, m.Mean)
	}
	return z
}

// changeReal applies f to the columns of the Gaussian units, in place.
func (m Model) changeReal(x *matrix.Matrix, f func(*matrix.Matrix) *matrix.Matrix) *matrix.Matrix {
	reals := m.Units.Real()
	x.SetColumns(reals, f(x.Columns(reals)))
	return x
}
