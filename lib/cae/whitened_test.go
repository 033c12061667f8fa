package cae

import (
	"slices"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/mat"

	"github.com/boltzlab/boltzlab/lib/whiten"
)

// whitenedStack returns a stack that sees 4 axes of 7 values.
func whitenedStack(t *testing.T) (*CAE, *whiten.Whitening) {
	w, err := whiten.Fit(uniform(30, 7, -1, 2, 1), whiten.Config{Components: 4, Power: 0.3})
	if err != nil {
		t.Fatal(err)
	}
	m := randomStack(4, 6, 3)
	m.Layers[0].Whitening = w
	return m, w
}

func naiveWhiten(w *whiten.Whitening, x []float64) []float64 {
	z := make([]float64, w.Axes.Rows)
	for i := range z {
		for j, v := range x {
			z[i] += float64(w.Axes.At(i, j)) * (v - float64(w.Mean[j])) / float64(w.Scale[i])
		}
	}
	return z
}

func TestAWhitenedLayersGradientMatchesFiniteDifferences(t *testing.T) {
	const lambda = 1.7
	m, whitening := whitenedStack(t)
	x, l := uniform(5, 7, -1, 2, 2), m.Layers[0]
	want := fd.Gradient(nil, func(p []float64) (loss float64) {
		w, b, c := mat.NewDense(6, 4, p[:24]), p[24:28], p[28:]
		f := func(z []float64) []float64 { return naiveLayer(w, c, z) }
		for row := range x.Rows {
			z := naiveWhiten(whitening, wide(x.Row(row)))
			for i := range z {
				d := b[i] + mat.Dot(w.ColView(i), mat.NewVecDense(6, f(z))) - z[i]
				loss += d * d / 2
			}
			norm := mat.Norm(numericJacobian(f, z), 2)
			loss += lambda * norm * norm
		}
		return loss
	}, wide(slices.Concat(l.W.Data, l.B, l.C)), &fd.Settings{Formula: fd.Central, Step: 1e-4})
	dW, db, dc := l.Gradient(x, lambda)
	near(t, "gradient", slices.Concat(dW.Data, db, dc), want, 1e-4)
}

func TestAWhitenedStacksJacobianIsWithRespectToPixels(t *testing.T) {
	m, whitening := whitenedStack(t)
	x, v, u := uniform(1, 7, -1, 2, 2), uniform(1, 7, -1, 1, 3), uniform(1, 3, -1, 1, 4)
	j := numericJacobian(func(x []float64) []float64 { return naiveEncode(m, naiveWhiten(whitening, x)) }, wide(x.Data))
	near(t, "J v", m.Jacobian(x).Mul(v).Data, times(j, v.Data), 1e-5)
	near(t, "Jᵀu", m.Jacobian(x).MulT(u).Data, times(j.T(), u.Data), 1e-5)
}

func TestAWhitenedChainWithoutNoiseReconstructs(t *testing.T) {
	m, _ := whitenedStack(t)
	x := uniform(2, 7, -1, 2, 2)
	chain := newChain(t, m, x, 1e-9, 0)
	for range 3 {
		x = m.Decode(m.Encode(x))
		near(t, "frame", chain.Next().Data, wide(x.Data), 1e-4)
	}
}
