package cae

import (
	"fmt"

	"github.com/boltzlab/boltzlab/lib/internal/kernel"
	"github.com/boltzlab/boltzlab/lib/matrix"
)

// Jacobian is the derivative J = ∂f/∂x of a stack's whole encoder at each
// row of a batch. By the chain rule J = S_d W_d ⋯ S₁ W₁, where S is the
// diagonal matrix of a layer's slopes h(1−h), so a product with J costs one
// pass through the layers and J is never formed.
type Jacobian struct {
	layers []packedLayer
	codes  []*matrix.Matrix // each layer's h at the rows
}

// packedLayer is a layer with its weights laid out for many small products.
type packedLayer struct {
	*Layer
	toHidden, toVisible *kernel.Weights
}

// up returns W v for each row v.
func (l packedLayer) up(v *matrix.Matrix) *matrix.Matrix {
	return product(v, l.toHidden, l.W.Cols, l.W.Rows)
}

// down returns Wᵀu for each row u.
func (l packedLayer) down(u *matrix.Matrix) *matrix.Matrix {
	return product(u, l.toVisible, l.W.Rows, l.W.Cols)
}

func product(x *matrix.Matrix, w *kernel.Weights, in, out int) *matrix.Matrix {
	if x.Cols != in {
		panic(fmt.Sprintf("cae: rows of %d values where the layer takes %d", x.Cols, in))
	}
	y := matrix.New(x.Rows, out)
	w.Mul(kernel.Of(*y), kernel.Of(*x))
	return y
}

// Jacobian returns the encoder's derivative at each row of x.
func (m *CAE) Jacobian(x *matrix.Matrix) *Jacobian {
	j := &Jacobian{codes: make([]*matrix.Matrix, m.Depth())}
	for _, l := range m.Layers {
		w := kernel.Of(*l.W)
		j.layers = append(j.layers, packedLayer{l, kernel.Pack(w.T()), kernel.Pack(w)})
	}
	j.moveTo(x)
	return j
}

// moveTo takes the derivative at the rows of x instead, and returns f(x).
func (j *Jacobian) moveTo(x *matrix.Matrix) *matrix.Matrix {
	for i, l := range j.layers {
		x = activate(l.up(x), l.C)
		j.codes[i] = x
	}
	return x
}

// Mul returns J v, the change in the code when the pixels move along v.
// Row i of v meets the Jacobian at row i of the batch.
func (j *Jacobian) Mul(v *matrix.Matrix) *matrix.Matrix {
	v = v.Clone()
	for i, l := range j.layers {
		v = l.up(v)
		j.slope(v, i)
	}
	return v
}

// MulT returns Jᵀu, the direction in pixels that most changes the code along
// u. Row i of u meets the Jacobian at row i of the batch.
func (j *Jacobian) MulT(u *matrix.Matrix) *matrix.Matrix {
	u = u.Clone()
	for i := len(j.layers) - 1; i >= 0; i-- {
		j.slope(u, i)
		u = j.layers[i].down(u)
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
