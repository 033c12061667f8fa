package dbn_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/boltzlab/boltzlab/lib/dbn"
	"github.com/boltzlab/boltzlab/lib/internal/kernel"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/rbm"
)

// listable is a network 2-3-4 with normal parameters, and the 8 states of its middle layer with their log p.
func listable(t *testing.T) (m *dbn.DBN, middle *matrix.Matrix, logP []float64, logZ float64) {
	t.Helper()
	m, middle = &dbn.DBN{}, matrix.New(8, 3)
	for n := 2; n <= 3; n++ {
		layer := &rbm.RBM{W: matrix.New(n+1, n), B: make([]float32, n), C: make([]float32, n+1)}
		for i, values := range [][]float32{layer.W.Data, layer.B, layer.C} {
			kernel.Key(n).At(i).Normal(values)
		}
		m.Layers = append(m.Layers, layer)
	}
	for i := range middle.Data {
		middle.Data[i] = float32(i / 3 >> (i % 3) & 1)
	}
	logZ, err := m.Layers[1].ExactLogZ(t.Context())
	if err == nil {
		logP, err = m.Layers[1].LogLikelihood(middle, logZ)
	}
	if err != nil {
		t.Fatal(err)
	}
	return m, middle, logP, logZ
}

func logBernoulli(states, p []float32) (sum float64) {
	for i, on := range states {
		sum += math.Log(float64(on*p[i] + (1-on)*(1-p[i])))
	}
	return sum
}

func TestLowerBoundMatchesEnumeration(t *testing.T) {
	const draws = 20000
	x := &matrix.Matrix{Rows: draws, Cols: 2, Data: slices.Repeat([]float32{1, 0}, draws)}
	for _, units := range []rbm.Units{rbm.Binary, rbm.Gaussian} {
		m, middle, logP, logZ := listable(t)
		bottom := m.Layers[0]
		if bottom.Units = units; units == rbm.Gaussian {
			bottom.Mean, bottom.Scale = []float32{0.5, 0.2}, []float32{0.5, 3}
		}
		means, q := bottom.Visible(middle), bottom.Hidden(x).Row(0)
		var want, likelihood float64
		for s := range middle.Rows {
			logJoint := logP[s]
			for i, scale := range bottom.Scale {
				z := float64((x.At(0, i) - means.At(s, i)) / scale)
				logJoint -= z*z/2 + math.Log(float64(scale)*math.Sqrt(2*math.Pi))
			}
			if units == rbm.Binary {
				logJoint += logBernoulli(x.Row(0), means.Row(s))
			}
			logQ := logBernoulli(middle.Row(s), q)
			want, likelihood = want+math.Exp(logQ)*(logJoint-logQ), likelihood+math.Exp(logJoint)
		}
		bounds, err := m.LowerBound(x, logZ, 1)
		if err != nil {
			t.Fatal(err)
		}
		if got, sd := stat.MeanStdDev(bounds, nil); math.Abs(got-want) > 4*sd/math.Sqrt(draws) || got > math.Log(likelihood) {
			t.Errorf("units %v: bound %.3f, want %.3f, below log p = %.3f", units, got, want, math.Log(likelihood))
		}
	}
}

func TestTemperedChainHasTheExactMeanPixels(t *testing.T) {
	const steps = 2000
	m, middle, logP, _ := listable(t)
	start := matrix.New(32, 2)
	chain, err := m.Tempered(start, rbm.Ladder{Betas: rbm.EvenBetas(3, 0), Data: start}, 2, 0)
	if err != nil {
		t.Fatal(err)
	}
	got, want, means := make([]float32, 2), make([]float32, 2), m.Layers[0].Visible(middle)
	for range steps {
		kernel.Axpy(got, 1.0/steps, chain.Next().ColumnMeans())
	}
	for s := range middle.Rows {
		kernel.Axpy(want, float32(math.Exp(logP[s])), means.Row(s))
	}
	if math.Abs(float64(got[0]-want[0]))+math.Abs(float64(got[1]-want[1])) > 0.01 {
		t.Errorf("mean pixels %v, want %v", got, want)
	}
	if rates := chain.SwapRates(); len(rates) != 2 || !(slices.Min(rates) > 0) {
		t.Errorf("the chain did not temper: swap rates %v", rates)
	}
}
