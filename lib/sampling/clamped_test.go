package sampling_test

import (
	"math"
	"strings"
	"testing"

	"github.com/boltzlab/boltzlab/lib/cae"
	"github.com/boltzlab/boltzlab/lib/dbn"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/rbm"
	"github.com/boltzlab/boltzlab/lib/sampling"
)

func randomRBM(visible, hidden int) *rbm.RBM {
	r := matrix.NewRandom(uint64(visible))
	return &rbm.RBM{W: r.Normal(hidden, visible), B: r.Normal(1, visible).Data, C: r.Normal(1, hidden).Data}
}

func states(n int) *matrix.Matrix {
	all := matrix.New(1<<n, n)
	for i := range all.Data {
		all.Data[i] = float32(i / n >> (i % n) & 1)
	}
	return all
}

// exactly returns p(x) for every state of a DBN of depth 1 or 2, by enumeration.
func exactly(t *testing.T, m *dbn.DBN) []float64 {
	top := m.Layers[m.Depth()-1]
	logZ, _ := top.ExactLogZ(t.Context())
	prior, _ := top.LogLikelihood(states(top.W.Cols), logZ)
	all := states(m.Layers[0].W.Cols)
	p := make([]float64, all.Rows)
	for x := range p {
		if m.Depth() == 1 {
			p[x] = math.Exp(prior[x])
			continue
		}
		means := m.Layers[0].Visible(states(top.W.Cols))
		for h, logP := range prior {
			term := math.Exp(logP)
			for i, on := range means.Row(h) {
				term *= math.Abs(float64(1 - all.At(x, i) - on))
			}
			p[x] += term
		}
	}
	return p
}

func TestStatesFollowTheModelsDistribution(t *testing.T) {
	const chains = 20000
	for depth := 1; depth <= 2; depth++ {
		m := dbn.New(randomRBM(3, 4), randomRBM(4, 2)).Head(depth)
		chain, err := sampling.States{Sampler: sampling.Gibbs{Model: m, Steps: 40}}.Start(matrix.New(chains, 3), 1)
		if err != nil {
			t.Fatal(err)
		}
		counts := map[float32]float64{}
		for _, number := range chain.Next().Times(matrix.Row([]float32{1, 2, 4})).RowSums() {
			counts[number]++
		}
		for x, want := range exactly(t, m) {
			if got := counts[float32(x)] / chains; math.Abs(got-want) > 4.5*math.Sqrt(want/chains) {
				t.Errorf("depth %d: state %d has the share %.4f, want %.4f", depth, x, got, want)
			}
		}
	}
}

func TestADeepClampedChainHearsItsHeldPixels(t *testing.T) {
	x := matrix.FromRows([][]float32{{1, 1, 1, 1, 0, 0, 0, 0}, {0, 0, 0, 0, 1, 1, 1, 1}})
	layer := rbm.Config{Hidden: 6, Epochs: 300, Rate: 0.1}
	m, err := dbn.Train(x, layer, layer)
	if err != nil {
		t.Fatal(err)
	}
	known := matrix.Row([]float32{1, 1, 1, 0, 1, 1, 1, 0})
	chain, err := sampling.States{Sampler: sampling.Clamped{Sampler: sampling.Gibbs{Model: m}, Known: known}}.Start(matrix.Where(known, x, x.OneMinus()), 1)
	if err != nil {
		t.Fatal(err)
	}
	for c, frames := range sampling.Run(chain, 3000) {
		for i, mean := range frames.ColumnMeans() {
			if off := math.Abs(float64(mean - x.At(c, i))); off > 0.2*float64(1-known.Data[i]) {
				t.Errorf("chain %d: pixel %d has the mean %.2f, want %g", c, i, mean, x.At(c, i))
			}
		}
	}
}

func TestWhatCannotBeClampedOrDrawnIsNamed(t *testing.T) {
	r, known := randomRBM(3, 2), matrix.New(1, 3)
	for want, sampler := range map[string]sampling.Sampler{
		"needs a Sampler, and Known":  sampling.Clamped{Sampler: sampling.Frozen{}},
		"Known is 1×2":                sampling.Clamped{Sampler: sampling.Gibbs{Model: dbn.New(r)}, Known: matrix.New(1, 2)},
		"Tempered cannot be clamped":  sampling.Clamped{Sampler: sampling.Tempered{Model: dbn.New(r)}, Known: known},
		"Frozen cannot be clamped":    sampling.Clamped{Sampler: sampling.Frozen{}, Known: known},
		"draws no states apart from ": sampling.States{Sampler: sampling.Jacobian{Model: &cae.CAE{Layers: []*cae.Layer{{W: r.W, B: r.B, C: r.C}}}}},
	} {
		if _, err := sampler.Start(matrix.New(2, 3), 1); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
