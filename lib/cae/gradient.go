package cae

import "github.com/boltzlab/boltzlab/lib/matrix"

// Loss returns the two terms of the loss, summed over the rows of x. With h = f(x), the decoder's input
// z = Wᵀh + b and the sigmoid's slope s = h(1 − h), an example's loss is
//
//	−Σᵢ [xᵢ log σ(zᵢ) + (1 − xᵢ) log(1 − σ(zᵢ))] + λ‖J‖²  =  Σᵢ [log(1 + exp zᵢ) − xᵢzᵢ] + λ Σⱼ sⱼ²‖Wⱼ‖²,
//
// because row j of the Jacobian J = ∂h/∂x is sⱼWⱼ (Rifai et al. 2011). In a whitened layer x is the
// whitened image, and the first term is ½‖z − x‖², whose derivative has the same form.
func (l *Layer) Loss(x *matrix.Matrix) (crossEntropy, sensitivity float64) {
	x = l.visible(x)
	h := l.up(x)
	z := matrix.Mul(h, l.W).Plus(matrix.Row(l.B))
	s := h.Times(h.OneMinus())
	sensitivity = s.Times(s).Times(l.norms()).Sum()
	if d := z.Minus(x); l.Whitening != nil {
		return d.Times(d).Sum() / 2, sensitivity
	}
	return z.Softplus().Minus(x.Times(z)).Sum(), sensitivity
}

// Gradient returns the derivatives of crossEntropy + λ·sensitivity with respect to W, b and c.
// δz and δa are the derivatives at the inputs of the decoder's and the encoder's sigmoids.
func (l *Layer) Gradient(x *matrix.Matrix, λ float32) (dW *matrix.Matrix, db, dc []float32) {
	x = l.visible(x)
	h := l.up(x)
	s := h.Times(h.OneMinus())

	// The cross-entropy, backwards: through the decoder, and then the encoder.
	δz := l.output(matrix.Mul(h, l.W)).Minus(x)
	δa := matrix.MulT(δz, l.W).Times(s)

	// The penalty depends on a through s, and ds/da = s(1 − 2h).
	s2 := s.Times(s)
	δa.Add(2*λ, s2.Times(h.Scaled(2).OneMinus()).Times(l.norms()))

	// W is used three times, so its gradient has three terms.
	dW = matrix.TMul(δa, x)                                // in the encoder
	dW.AddOuter(1, h, δz)                                  // in the decoder
	dW.Add(2*λ, l.W.Times(matrix.Column(s2.ColumnSums()))) // in ‖Wⱼ‖²
	return dW, δz.ColumnSums(), δa.ColumnSums()
}

// norms returns ‖Wⱼ‖² for each hidden unit j, as a row.
func (l *Layer) norms() *matrix.Matrix { return matrix.Row(l.W.Times(l.W).RowSums()) }
