package sampling_test

import (
	"math"
	"strings"
	"testing"

	"github.com/samber/lo"
	"gonum.org/v1/gonum/stat"

	"github.com/boltzlab/boltzlab/lib/cae"
	"github.com/boltzlab/boltzlab/lib/dbn"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/rbm"
	"github.com/boltzlab/boltzlab/lib/sampling"
	"github.com/boltzlab/boltzlab/lib/whiten"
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

// exactly returns p(x) for every state of a DBN, by enumeration.
func exactly(t *testing.T, m *dbn.DBN) []float64 {
	bottom := m.Layers[0]
	all := states(bottom.W.Cols)
	p := make([]float64, all.Rows)
	if m.Depth() == 1 {
		logZ, _ := bottom.ExactLogZ(t.Context())
		for x, free := range bottom.FreeEnergy(all) {
			p[x] = math.Exp(-free - logZ)
		}
		return p
	}
	means := bottom.Visible(states(bottom.W.Rows))
	for h, prior := range exactly(t, dbn.New(m.Layers[1:]...)) {
		for x := range p {
			term := prior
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

// Half of the chains hold x₁ = 1 and x₂ = 0, and the other half x₄ = 1.
func TestClampedStatesFollowTheExactConditional(t *testing.T) {
	const chains = 5000
	strong := func(m *rbm.RBM) *rbm.RBM { m.W = m.W.Scaled(2); return m }
	repeat := func(a, b []float32) *matrix.Matrix {
		return matrix.Stack(matrix.New(chains, 4).Plus(matrix.Row(a)), matrix.New(chains, 4).Plus(matrix.Row(b)))
	}
	known, start := repeat([]float32{1, 1, 0, 0}, []float32{0, 0, 0, 1}), repeat([]float32{1, 0, 0, 0}, []float32{0, 0, 0, 1})
	for depth := 1; depth <= 3; depth++ {
		m := dbn.New(strong(randomRBM(4, 3)), randomRBM(3, 5), randomRBM(5, 2)).Head(depth)
		chain, err := sampling.States{Sampler: sampling.Clamped{Sampler: sampling.Gibbs{Model: m, Steps: 80}, Known: known}}.Start(start, 1)
		if err != nil {
			t.Fatal(err)
		}
		numbers := chain.Next().Times(matrix.Row([]float32{1, 2, 4, 8})).RowSums()
		for half, fits := range []func(x int) bool{func(x int) bool { return x&3 == 1 }, func(x int) bool { return x&8 == 8 }} {
			p, counts := exactly(t, m), lo.CountValues(numbers[half*chains:][:chains])
			for x := range p {
				p[x] = lo.Ternary(fits(x), p[x], 0)
			}
			for x := range p {
				if got, want := float64(counts[float32(x)])/chains, p[x]/lo.Sum(p); math.Abs(got-want) > 4.5*math.Sqrt(want/chains) {
					t.Errorf("depth %d, mask %d: state %d has the share %.4f, want %.4f", depth, half, x, got, want)
				}
			}
		}
	}
}

// Over Gaussian units the pixels are a mixture of Gaussians, one for each h¹, so their conditional is known too.
func TestClampedGaussianPixelsHaveTheExactConditionalMoments(t *testing.T) {
	const chains = 10000
	data := matrix.Mul(matrix.NewRandom(1).Normal(200, 3), matrix.FromRows([][]float32{{3, 2.8, 1}, {0, 0.4, -0.5}, {0, 0, 0.3}}))
	for name, whitening := range map[string]whiten.Config{"standardised": {}, "whitened": {Components: 3}, "two axes": {Components: 2}} {
		bottom, err := rbm.New(data, rbm.Config{Hidden: 3, Units: rbm.Gaussian, Whiten: whitening})
		if err != nil {
			t.Fatal(err)
		}
		bottom.W = matrix.NewRandom(2).Normal(3, bottom.W.Cols).Scaled(0.7)
		for depth := 1; depth <= 2; depth++ {
			m, start := dbn.New(bottom, randomRBM(3, 2)).Head(depth), matrix.New(chains, 3).Plus(matrix.Row([]float32{2.5, 0, 0}))
			clamped := sampling.Clamped{Sampler: sampling.Gibbs{Model: m}, Known: matrix.Row([]float32{1, 0, 0})}
			x, err := sampling.Draw(t.Context(), clamped, start, 60, 1)
			if err != nil {
				t.Fatal(err)
			}
			for pixel := range 3 {
				mean, sd := stat.MeanStdDev(lo.Map(x.Columns([]int{pixel}).Data, func(v float32, _ int) float64 { return float64(v) }), nil)
				wantMean, wantSD := conditionalMoments(t, m, 2.5, pixel)
				if math.Abs(mean-wantMean) > 4.5*wantSD/math.Sqrt(chains) || math.Abs(sd-wantSD) > 0.04*wantSD {
					t.Errorf("%s, depth %d: pixel %d is %.3f ± %.3f, want %.3f ± %.3f", name, depth, pixel, mean, sd, wantMean, wantSD)
				}
			}
		}
	}
}

// conditionalMoments returns the mean and the standard deviation of a pixel, given the value of the first.
func conditionalMoments(t *testing.T, m *dbn.DBN, first float64, pixel int) (mean, sd float64) {
	if pixel == 0 {
		return first, 0
	}
	bottom := m.Layers[0]
	h, spread, noise := states(3), matrix.FromRows([][]float32{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}), 0.0
	if w := bottom.Whitening; w != nil {
		spread, noise = w.Axes.Times(matrix.Column(w.Scale)), w.Residual
	} else {
		spread = spread.Times(matrix.Row(bottom.Scale))
	}
	covariance, centres := matrix.TMul(spread, spread), bottom.Visible(h)
	own, shared := float64(covariance.At(0, 0))+noise, float64(covariance.At(0, pixel))
	prior := lo.Map(bottom.Energy(centres, h), func(energy float64, _ int) float64 { return math.Exp(-energy) }) // all peaks are equally wide
	if m.Depth() > 1 {
		prior = exactly(t, dbn.New(m.Layers[1:]...))
	}
	var weights, means []float64
	for k := range h.Rows {
		off := first - float64(centres.At(k, 0))
		weights, means = append(weights, prior[k]*math.Exp(-off*off/own/2)), append(means, float64(centres.At(k, pixel))+shared/own*off)
	}
	mean, between := stat.PopMeanVariance(means, weights)
	return mean, math.Sqrt(between + float64(covariance.At(pixel, pixel)) - shared*shared/own)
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
		"draws no states apart from ": sampling.States{Sampler: sampling.Jacobian{Model: &cae.CAE{Layers: []*cae.Layer{{W: r.W, B: r.B, C: r.C, Noise: 1}}}}},
	} {
		if _, err := sampler.Start(matrix.New(2, 3), 1); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
