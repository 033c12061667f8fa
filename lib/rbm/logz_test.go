package rbm

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/descent"
	"github.com/boltzlab/boltzlab/lib/internal/gibbs"
	"github.com/boltzlab/boltzlab/lib/internal/kernel"
	"github.com/boltzlab/boltzlab/lib/matrix"
)

// normalModel has standard normal parameters.
func normalModel(visible, hidden int, seed uint64) *RBM {
	m := &RBM{W: matrix.New(hidden, visible), B: make([]float32, visible), C: make([]float32, hidden)}
	for i, values := range [][]float32{m.W.Data, m.B, m.C} {
		kernel.Key(seed).At(i).Normal(values)
	}
	return m
}

// scaledGaussian has two Gaussian units on scales of their own.
func scaledGaussian() *RBM {
	m := normalModel(2, 4, 3)
	m.Units, m.Mean, m.Scale = Gaussian, []float32{0.5, -1}, []float32{0.25, 2}
	return m
}

// bitTable lists the states of n binary units.
func bitTable(n int) *matrix.Matrix {
	x := matrix.New(1<<n, n)
	for s := range x.Rows {
		for i := range n {
			x.Set(s, i, float32(s>>i&1))
		}
	}
	return x
}

func sure[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func anneal(t *testing.T, a descent.Trainer[LogZ], from int) LogZ {
	t.Helper()
	for s := from; s < a.Steps(); s++ {
		if err := a.Step(s); err != nil {
			t.Fatal(err)
		}
	}
	return a.Model()
}

func TestExactLogZSumsEveryJointState(t *testing.T) {
	for _, size := range [][2]int{{3, 6}, {6, 3}, {1, 1}, {9, 10}} {
		m, xs, hs := normalModel(size[0], size[1], 1), bitTable(size[0]), bitTable(size[1])
		var terms []float64
		for s := range xs.Rows {
			terms = append(terms, m.Energy(xs.Take(slices.Repeat([]int{s}, hs.Rows)), hs)...)
		}
		floats.Scale(-1, terms)
		if got, want := sure(m.ExactLogZ(t.Context())), floats.LogSumExp(terms); math.Abs(got-want) > 1e-4 {
			t.Errorf("%v units: log Z = %v, want %v", size, got, want)
		}
	}
}

func TestGaussianDensityIntegratesToOne(t *testing.T) {
	const n, step = 240, 0.1
	m, grid := scaledGaussian(), matrix.New(n*n, 2)
	for r := range grid.Rows {
		for i, at := range []int{r / n, r % n} {
			grid.Set(r, i, m.Mean[i]+m.Scale[i]*step*float32(at-n/2))
		}
	}
	logP := sure(m.LogLikelihood(grid, sure(m.ExactLogZ(t.Context()))))
	if mass := math.Exp(floats.LogSumExp(logP)) * step * step * float64(m.Scale[0]*m.Scale[1]); math.Abs(mass-1) > 1e-3 {
		t.Errorf("the density integrates to %v", mass)
	}
}

func TestSumSoftplusOnLongAndExtremeInputs(t *testing.T) {
	for _, scale := range []float32{0, 1, 300} {
		a, want := make([]float32, 2501), 0.0
		kernel.Key(1).Normal(a)
		kernel.Scale(a, scale)
		for _, v := range a {
			want += softplus(float64(v))
		}
		if got := gibbs.SumSoftplus(a); !(math.Abs(got-want) < 1e-3) {
			t.Errorf("scale %v: got %v, want %v", scale, got, want)
		}
	}
}

func TestAISMatchesExactOnTrainedModels(t *testing.T) {
	if testing.Short() {
		t.Skip("trains and anneals three models")
	}
	digits := sure(dataset.MNIST()).Test.Head(3000).Binarize(30).X
	for _, cfg := range []Config{
		{Hidden: 12, Epochs: 5, MeanBias: true},
		{Hidden: 12, Epochs: 5, Rate: 0.05}, // nearly all its mass is far from the data: the fitted base alone is 18 nats short
		{Hidden: 8, Epochs: 2, Units: Gaussian},
	} {
		trainer := sure(newTrainer(digits, cfg))
		for s := range trainer.Steps() {
			if err := trainer.Step(s); err != nil {
				t.Fatal(err)
			}
		}
		m := trainer.Model()
		want, got := sure(m.ExactLogZ(t.Context())), anneal(t, sure(m.NewAnnealer(digits, nil, AISConfig{Runs: 48, Temperatures: 4000})), 0)
		t.Logf("%+v: exact %.3f, AIS %v", cfg, want, got)
		if math.Abs(got.Value-want) > 0.2 {
			t.Errorf("AIS gives %v, want %v within 0.2", got, want)
		}
	}
}

// Few temperatures make any slip in the weights show as a bias.
func TestAISErrorMatchesTheSpreadOfItsEstimates(t *testing.T) {
	for _, m := range []*RBM{normalModel(8, 6, 2), scaledGaussian()} {
		exact := sure(m.ExactLogZ(t.Context()))
		var z []float64
		for seed := range uint64(60) {
			got := anneal(t, sure(m.NewAnnealer(bitTable(m.W.Cols).Slice(0, 3), nil, AISConfig{Runs: 100, Temperatures: 110, Seed: seed})), 0)
			z = append(z, (got.Value-exact)/got.StdErr)
		}
		if mean, sd := stat.MeanStdDev(z, nil); math.Abs(mean) > 0.45 || sd < 0.75 || sd > 1.3 {
			t.Errorf("units %v: errors in units of StdErr have mean %.2f and deviation %.2f, want 0 and 1", m.Units, mean, sd)
		}
	}
}

func TestAISResumesExactly(t *testing.T) {
	for _, m := range []*RBM{normalModel(7, 70, 2), scaledGaussian()} {
		start := func() descent.Trainer[LogZ] {
			return sure(m.NewAnnealer(bitTable(m.W.Cols), nil, AISConfig{Runs: 5, Temperatures: 250}))
		}
		broken, resumed := start(), start()
		if err := broken.Step(0); err != nil {
			t.Fatal(err)
		}
		for i, values := range broken.State() {
			copy(resumed.State()[i], values)
		}
		if got, want := anneal(t, resumed, 1), anneal(t, start(), 0); got != want {
			t.Errorf("resumed %v, unbroken %v", got, want)
		}
	}
}

func TestPseudoLikelihoodMatchesTheConditionals(t *testing.T) {
	m, x := normalModel(5, 7, 4), bitTable(5)
	free := m.FreeEnergy(x)
	for s, got := range sure(m.PseudoLikelihood(x)) {
		want := 0.0
		for i := range x.Cols {
			want += math.Log(math.Exp(-free[s]) / (math.Exp(-free[s]) + math.Exp(-free[s^1<<i])))
		}
		if math.Abs(got-want) > 1e-4 {
			t.Errorf("state %05b: got %v, want %v", s, got, want)
		}
	}
}

func TestScoresRefuseWhatTheyCannotDo(t *testing.T) {
	m, grey, broken := normalModel(2, 3, 1), &matrix.Matrix{Rows: 1, Cols: 2, Data: []float32{1, 0.5}}, normalModel(2, 3, 1)
	broken.C[0] = float32(math.NaN())
	failure := func(_ any, err error) error { return err }
	for want, err := range map[string]error{
		"2^26 states":     failure(normalModel(26, 30, 1).ExactLogZ(t.Context())),
		"grey value 0.5":  failure(m.LogLikelihood(grey, 0)),
		"binarise":        failure(m.PseudoLikelihood(grey)),
		"are Gaussian":    failure(scaledGaussian().PseudoLikelihood(grey)),
		"Runs: 1":         failure(m.NewAnnealer(grey, nil, AISConfig{Runs: 1})),
		"Temperatures: -": failure(m.NewAnnealer(grey, nil, AISConfig{Temperatures: -1})),
		"have 3 values":   failure(m.NewAnnealer(bitTable(3), nil, AISConfig{})),
		"not numbers":     sure(broken.NewAnnealer(grey, nil, AISConfig{})).Step(0),
		"Betas[0] is 0.9": failure(m.NewTempering(grey, Ladder{Betas: []float64{0.9}}, 0)),
		"Betas[2] is 0.7": failure(m.NewTempering(grey, Ladder{Betas: []float64{1, 0.5, 0.7}}, 0)),
		"ladder's Data":   failure(m.NewTempering(grey, Ladder{Data: bitTable(3)}, 0)),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := m.ExactLogZ(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("after an interrupt: %v", err)
	}
}

// From exact samples, the two directions err on opposite sides of log Z, and meet as the annealing slows.
func TestReverseAnnealingBracketsTheEnumeratedLogZ(t *testing.T) {
	m := normalModel(9, 10, 1)
	exact, chain := sure(m.ExactLogZ(t.Context())), sure(m.NewChain(matrix.New(2000, 9), 1))
	for range 300 {
		chain.Next()
	}
	above := func(temperatures int) float64 {
		return anneal(t, sure(m.NewAnnealer(bitTable(9), chain.X(), AISConfig{Runs: 2000, Temperatures: temperatures})), 0).Value - exact
	}
	if hurried, slow := above(3), above(300); hurried < 0.3 || math.Abs(slow) > 0.04 {
		t.Errorf("the reverse estimate is %.3f nats too high in 3 steps, and %.3f in 300", hurried, slow)
	}
}
