package rbm

import (
	"math"
	"slices"
	"testing"

	"github.com/boltzlab/boltzlab/lib/matrix"
)

// twoModes has 8 visible and 8 hidden units that all want to agree. All on is e times as likely as all off.
func twoModes() *RBM {
	const n, w = 8, 1.25
	return &RBM{
		W: &matrix.Matrix{Rows: n, Cols: n, Data: slices.Repeat([]float32{w}, n*n)},
		B: slices.Repeat([]float32{-n*w/2 + 1.0/n}, n), C: slices.Repeat([]float32{-n * w / 2}, n),
	}
}

// distance runs the chains and returns the total variation distance of their states from the model's distribution.
func distance(t *testing.T, m *RBM, chain interface {
	Next() *matrix.Matrix
	X() *matrix.Matrix
},
) (sum float64) {
	const burnIn, steps = 200, 2000
	shares := make([]float64, 1<<m.W.Cols)
	for step := range burnIn + steps {
		chain.Next()
		x := chain.X()
		for r := 0; r < x.Rows && step >= burnIn; r++ {
			state := 0
			for i, v := range x.Row(r) {
				state |= int(v) << i
			}
			shares[state] += 1 / float64(steps*x.Rows)
		}
	}
	for state, logP := range sure(m.LogLikelihood(bitTable(m.W.Cols), sure(m.ExactLogZ(t.Context())))) {
		sum += math.Abs(shares[state]-math.Exp(logP)) / 2
	}
	return sum
}

func TestTemperingFindsBothModesWhereGibbsFails(t *testing.T) {
	m, allOff := twoModes(), matrix.New(32, 8)
	if d := distance(t, m, sure(m.NewChain(allOff, 1))); d < 0.6 {
		t.Errorf("Gibbs sampling is only %.3f from the exact distribution: the test model is too easy", d)
	}
	lopsided := bitTable(8).Slice(0, 200) // the base must not show at β = 1
	for _, ladder := range []Ladder{{}, {Betas: EvenBetas(6, 0.1), Data: lopsided.Slice(100, 200)}, {Data: lopsided}} {
		chain := sure(m.NewTempering(allOff, ladder, 1))
		d := distance(t, m, chain)
		t.Logf("distance %.4f, swap rates %.2f, %d arrivals", d, chain.SwapRates(), chain.Arrivals())
		if d > 0.02 {
			t.Errorf("tempering is %.3f from the exact distribution", d)
		}
	}
}

func TestSwapRateMatchesEnumeration(t *testing.T) {
	const beta = 0.3
	cold, hot, states := normalModel(4, 3, 5), normalModel(4, 3, 5), bitTable(4)
	for _, values := range [][]float32{hot.W.Data, hot.B, hot.C} {
		for i := range values {
			values[i] *= beta
		}
	}
	p := sure(cold.LogLikelihood(states, sure(cold.ExactLogZ(t.Context()))))
	q := sure(hot.LogLikelihood(states, sure(hot.ExactLogZ(t.Context()))))
	want := 0.0
	for a := range p {
		for b := range q {
			want += math.Exp(min(p[a]+q[b], p[b]+q[a]))
		}
	}
	chain := sure(cold.NewTempering(matrix.New(50, 4), Ladder{Betas: []float64{1, beta}}, 1))
	for range 2000 {
		chain.Next()
	}
	got := chain.SwapRates()[0]
	if math.Abs(got-want) > 0.01 {
		t.Errorf("swap rate %.3f, want %.3f", got, want)
	}
	// With two replicas, every swap brings one from the hottest β. Only a swap in the very first step is not counted.
	if swaps := int(math.Round(got * 50 * 1000)); chain.Arrivals() > swaps || chain.Arrivals() < swaps-50 {
		t.Errorf("%d arrivals from %d swaps", chain.Arrivals(), swaps)
	}
	if n := testing.AllocsPerRun(10, func() { chain.Next() }); n > 0 {
		t.Errorf("a step allocates %v times", n)
	}
}

func TestGaussianTemperingHasTheExactMean(t *testing.T) {
	m, hs := scaledGaussian(), bitTable(4)
	// Given h the units are normal with variance 1, so p(h) is in proportion to exp(−E) at their mean.
	means, total, want := m.Visible(hs), 0.0, make([]float64, 2)
	for s, e := range m.Energy(means, hs) {
		total += math.Exp(-e)
		for i := range want {
			want[i] += math.Exp(-e) * float64(means.At(s, i))
		}
	}
	const steps = 2000
	chain, got := sure(m.NewTempering(matrix.New(32, 2), Ladder{Betas: EvenBetas(4, 0), Data: bitTable(2)}, 1)), make([]float64, 2)
	for range steps {
		chain.Next()
		for i, v := range chain.X().ColumnMeans() {
			got[i] += float64(v) / steps
		}
	}
	for i := range want {
		if math.Abs(got[i]-want[i]/total) > 0.04*float64(m.Scale[i]) {
			t.Errorf("unit %d has the mean %.3f, want %.3f", i, got[i], want[i]/total)
		}
	}
}

func TestRespacingEvensOutTheSwapRates(t *testing.T) {
	// The barrier is 0.8 + 0.1 + 0.1 = 1, so there are two gaps, and the middle rung is ⅝ of the way down the first.
	got := Ladder{Betas: []float64{1, 0.6, 0.3, 0}}.Respaced([]float64{0.2, 0.9, 0.90001}).Betas
	if len(got) != 3 || got[0] != 1 || math.Abs(got[1]-0.75) > 1e-4 || got[2] != 0 {
		t.Errorf("βs %v, want 1, 0.75 and 0", got)
	}
}
