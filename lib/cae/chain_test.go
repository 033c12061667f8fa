package cae

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/boltzlab/boltzlab/lib/matrix"
)

func newChain(t *testing.T, m *CAE, start *matrix.Matrix, noise float64, seed uint64) *Chain {
	t.Helper()
	c, err := m.Walk(start, noise, seed)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// With little noise a step is Gaussian, with mean g(f(x)) and covariance
// σ² A Aᵀ, where A = (∂g/∂h) J Jᵀ.
func TestStepHasTheMeanAndCovarianceOfTheFormula(t *testing.T) {
	const sigma, chains = 0.05, 20000
	x := uniform(1, 4, 0, 1, 1)
	for depth := 1; depth <= 3; depth++ {
		m := randomStack(4, 5, 6, 3).Head(depth)
		decode := func(h []float64) []float64 {
			for _, l := range slices.Backward(m.Layers) {
				h = naiveLayer(l.W.Gonum().T(), wide(l.B), h)
			}
			return h
		}
		h, j := naiveEncode(m, wide(x.Data)), stackJacobian(m, x.Data)
		var a, want mat.Dense
		a.Product(numericJacobian(decode, h), j, j.T())
		want.Mul(&a, a.T())
		want.Scale(sigma*sigma, &want)

		next := newChain(t, m, x.Take(make([]int, chains)), sigma, 1).Next()
		near(t, "mean", next.ColumnMeans(), decode(h), 1e-3)
		var got mat.SymDense
		stat.CovarianceMatrix(&got, next.Gonum(), nil)
		var difference mat.Dense
		difference.Sub(&got, &want)
		if off := mat.Norm(&difference, 2) / mat.Norm(&want, 2); !(off < 0.04) {
			t.Errorf("depth %d: the covariance is off by %.1f%%", depth, 100*off)
		}
	}
}

func TestChainContinuesFromItsOwnPixels(t *testing.T) {
	m, x := randomStack(6, 5, 4), uniform(3, 6, 0, 1, 1)
	c := newChain(t, m, x, 1e-9, 0)
	for range 3 {
		x = m.Decode(m.Encode(x))
		got := c.Next()
		near(t, "state", got.Data, wide(x.Data), 1e-5)
		clear(got.Data) // the caller's copy, not the chain's state
	}
}

func TestChainDependsOnItsSeedAndNotOnItsCompany(t *testing.T) {
	m, x := randomStack(6, 5, 4), uniform(7, 6, 0, 1, 1)
	alone := newChain(t, m, x.Slice(0, 1), 3.5, 1).Next()
	near(t, "first chain", newChain(t, m, x, 3.5, 1).Next().Row(0), wide(alone.Data), 1e-5)
	if slices.Equal(newChain(t, m, x.Slice(0, 1), 3.5, 2).Next().Data, alone.Data) {
		t.Error("two seeds gave the same step")
	}
}

func TestBadChainsAreRefused(t *testing.T) {
	m, x := randomStack(6, 5), uniform(2, 6, 0, 1, 1)
	_, err := m.Head(0).Walk(x, 0, 0)
	wantError(t, err, "depth 0")
	_, err = m.Walk(x, math.NaN(), 0)
	wantError(t, err, "Noise is NaN")
	_, err = m.Walk(matrix.New(1, 4), 0, 0)
	wantError(t, err, "4 pixels and the model 6")
}

func TestAClampedChainGoesOnFromItsHeldPixels(t *testing.T) {
	m, start, known := randomStack(6, 5, 4), uniform(3, 6, 0, 1, 1), matrix.Row([]float32{1, 0, 0, 1, 0, 0})
	c, x := newChain(t, m, start, 1e-9, 0), start
	c.Clamp(known)
	for range 3 {
		x = m.Decode(m.Encode(x)).Times(known.OneMinus()).Plus(start.Times(known))
		near(t, "state", c.Next().Data, wide(x.Data), 1e-5)
	}
}
