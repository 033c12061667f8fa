package cae

import (
	"fmt"

	"github.com/boltzlab/boltzlab/lib/internal/contractive"
	"github.com/boltzlab/boltzlab/lib/internal/kernel"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/whiten"
)

// Jacobian is the derivative J = ∂f/∂x of a stack's whole encoder at each
// row of a batch. By the chain rule J = S_d W_d ⋯ S₁ W₁, where S is the
// diagonal matrix of a layer's slopes h(1−h), so a product with J costs one
// pass through the layers and J is never formed.
type Jacobian struct {
	whitening *whiten.Whitening // of the first layer, if any
	layers    []*Layer
	weights   []contractive.Linear
	codes     []*matrix.Matrix // each layer's h at the rows
}

// Jacobian returns the encoder's derivative at each row of x.
func (m *CAE) Jacobian(x *matrix.Matrix) *Jacobian {
	return m.jacobian(x, func(w *matrix.Matrix) contractive.Linear { return contractive.Pack(w) })
}

func (m *CAE) jacobian(x *matrix.Matrix, prepare func(w *matrix.Matrix) contractive.Linear) *Jacobian {
	j := &Jacobian{layers: m.Layers, codes: make([]*matrix.Matrix, m.Depth())}
	for _, l := range m.Layers {
		j.weights = append(j.weights, prepare(l.W))
	}
	if m.Depth() > 0 {
		j.whitening = m.Layers[0].Whitening
		j.moveTo(m.Layers[0].visible(x))
	}
	return j
}

// moveTo takes the derivative at the visible units x instead, and returns their code.
func (j *Jacobian) moveTo(x *matrix.Matrix) *matrix.Matrix {
	for i, l := range j.layers {
		x = activate(j.weights[i].Up(x), l.C)
		j.codes[i] = x
	}
	return x
}

// Mul returns J v, the change in the code when the pixels move along v.
// Row i of v meets the Jacobian at row i of the batch.
func (j *Jacobian) Mul(v *matrix.Matrix) *matrix.Matrix {
	if w := j.whitening; w != nil {
		return j.mul(matrix.MulT(v, w.Axes).Over(matrix.Row(w.Scale)))
	}
	return j.mul(v.Clone())
}

// mul and mulT leave out any whitening: they take the derivative with respect to the visible units.
func (j *Jacobian) mul(v *matrix.Matrix) *matrix.Matrix {
	for i, w := range j.weights {
		v = w.Up(v)
		j.slope(v, i)
	}
	return v
}

// MulT returns Jᵀu, the direction in pixels that most changes the code along
// u. Row i of u meets the Jacobian at row i of the batch.
func (j *Jacobian) MulT(u *matrix.Matrix) *matrix.Matrix {
	if j.whitening != nil {
		return j.whitening.Pixels(j.mulT(u))
	}
	return j.mulT(u)
}

func (j *Jacobian) mulT(u *matrix.Matrix) *matrix.Matrix {
	u = u.Clone()
	for i := len(j.layers) - 1; i >= 0; i-- {
		j.slope(u, i)
		u = j.weights[i].Down(u)
	}
	return u
}

// slope multiplies d by the slopes of layer i.
func (j *Jacobian) slope(d *matrix.Matrix, i int) {
	h := j.codes[i]
	if d.Rows != h.Rows || d.Cols != h.Cols {
		panic(fmt.Sprintf("cae: %d×%d directions for a Jacobian taken at %d×%d codes", d.Rows, d.Cols, h.Rows, h.Cols))
	}
	kernel.SigmoidGrad(d.Data, h.Data)
}
