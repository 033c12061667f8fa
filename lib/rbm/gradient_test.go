package rbm

import (
	"math"
	"slices"
	"testing"

	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/whiten"
)

func parameters(m *RBM) []*float32 {
	var all []*float32
	for _, values := range [][]float32{m.W.Data, m.B, m.C} {
		for i := range values {
			all = append(all, &values[i])
		}
	}
	return all
}

// With a long chain, CD's update is the gradient of the log-likelihood. This fails if the chain restarts at each step.
func TestLongChainsFollowTheExactGradient(t *testing.T) {
	m := smallModel(5, 4, 3, 1.2)
	patterns := []int{0b0011, 0b1100, 0b0111}
	logLikelihood := func() (mean float64) {
		p, _ := jointTable(m)
		for _, x := range patterns {
			mean += math.Log(total(p[x])) / 3
		}
		return mean
	}
	x := everyState(4).Take(slices.Repeat(patterns, 10000))
	for _, chains := range []int{0, 25000} {
		cfg := Config{Epochs: 1, Batch: x.Rows, Rate: 1, Steps: 40, Chains: chains}
		after := parameters(finish(t, ok(NewLevelTrainer(m, x, Level{}, cfg)), 0))
		for i, theta := range parameters(m) {
			const step = 0.01
			at := *theta
			*theta = at + step
			above := logLikelihood()
			*theta = at - step
			below := logLikelihood()
			*theta = at
			within(t, "update", *after[i]-at, (above-below)/(2*step), 0.012)
		}
	}
}

// oneBatchAStep returns a trainer whose every step is one update.
func oneBatchAStep(m *RBM, x *matrix.Matrix, cfg Config) *trainer {
	t := ok(NewLevelTrainer(m, x, Level{}, cfg)).(*trainer)
	t.engine.Length = 1
	return t
}

func TestTheEngineIsContrastDrawForDraw(t *testing.T) {
	const visible, hidden = 150, 140 // more than one word of bits, and more than one panel
	for name, cfg := range map[string]Config{
		"CD-1": {}, "CD-3": {Steps: 3}, "PCD": {Chains: 7, Steps: 2}, "one example": {Batch: 1},
		"grey": {}, "Gaussian": {Units: Gaussian}, "Gaussian PCD": {Units: Gaussian, Chains: 3},
		"whitened": {Units: Gaussian, Whiten: whiten.Config{Components: 9}, HiddenBias: -1, Chains: 3},
	} {
		x := binaryData(23, visible)
		if name == "grey" || cfg.Units == Gaussian {
			x = greyData(23, visible)
		}
		cfg.Hidden, cfg.Epochs, cfg.Seed = hidden, 2, 3
		cfg = ok(cfg.WithDefaults())
		trainer, readable := oneBatchAStep(ok(New(x, cfg)), x, cfg), ok(New(x, cfg))
		var chains *matrix.Matrix
		if cfg.Chains > 0 {
			chains = matrix.New(cfg.Chains, hidden)
		}
		for update := range trainer.Steps() {
			rows, key := trainer.engine.Batch(update, 0)
			readable.Contrast(x.Take(rows), chains, cfg.Steps, float32(cfg.Rate), matrix.NewRandom(uint64(key)))
		}
		want := parameters(readable)
		for i, got := range parameters(finish(t, trainer, 0)) {
			within(t, name, *got, float64(*want[i]), 2e-6) // one different draw would move some by 0.0001 or more
		}
	}
}

// The engine's options go beyond Algorithm 1, so its draws are put through the textbook's formulas.
func TestUpdatesFollowTheirFormulas(t *testing.T) {
	const visible, hidden, rate = 21, 19, 0.1
	for variant := range 16 {
		cfg := Config{Epochs: 1, Batch: 3, Rate: rate, Decay: 0.1, Centred: variant&1 != 0, Momentum: float64(variant&2) / 4, Chains: variant & 4}
		x := greyData(5, visible)
		if variant&8 != 0 {
			x = binaryData(5, visible)
		}
		m := smallModel(6, visible, hidden, 0.3)
		trainer, chains := oneBatchAStep(m, x, cfg), matrix.New(cfg.Chains, hidden)
		mu, lambda := make([]float32, visible), matrix.New(1, hidden)
		if cfg.Centred {
			mu, lambda = x.ColumnMeans(), matrix.Fill(1, hidden, 0.5)
		}
		velocity := make([]float64, len(parameters(m)))
		for step := range 2 { // a full batch and a short one
			rows, key := trainer.engine.Batch(step, 0)
			x0, r := x.Take(rows), matrix.NewRandom(uint64(key))
			h := r.Bernoulli(m.Hidden(x0))
			if cfg.Chains > 0 {
				h = chains
			}
			x1 := r.Bernoulli(m.Visible(h))
			if chains = r.Bernoulli(m.Hidden(x1)); cfg.Centred {
				lambda = lambda.Scaled(0.99).Plus(matrix.Row(m.Hidden(x0).ColumnMeans()).Scaled(0.01))
			}
			gradient := centredGradient(m, x0, x1, mu, lambda.Data, cfg.Decay)
			ok(0, trainer.Step(step))
			next, before := trainer.Model(), parameters(m)
			for i, got := range parameters(next) {
				velocity[i] = cfg.Momentum*velocity[i] + rate*gradient[i]
				within(t, "parameter", *got, float64(*before[i])+velocity[i], 2e-5)
			}
			m = next
		}
	}
}

// centredGradient returns the gradient of W, b and c in a row. With zero offsets it is the plain one.
func centredGradient(m *RBM, data, model *matrix.Matrix, mu, lambda []float32, decay float64) []float64 {
	v, n := len(m.B), len(m.C)
	w, b, c := make([]float64, n*v), make([]float64, v), make([]float64, n)
	for sign, x := range map[float64]*matrix.Matrix{1: data, -1: model} {
		h, weight := m.Hidden(x), sign/float64(x.Rows)
		for r := range x.Rows {
			for k := range w {
				w[k] += weight * float64((h.At(r, k/v)-lambda[k/v])*(x.At(r, k%v)-mu[k%v]))
			}
			for i := range b {
				b[i] += weight * float64(x.At(r, i))
			}
			for j := range c {
				c[j] += weight * float64(h.At(r, j))
			}
		}
	}
	for k := range w {
		w[k] -= decay * float64(m.W.Data[k])
		b[k%v] -= w[k] * float64(lambda[k/v])
		c[k/v] -= w[k] * float64(mu[k%v])
	}
	return slices.Concat(w, b, c)
}

func TestRateSchedules(t *testing.T) {
	for done, want := range map[float64]float64{0.25: 1, 0.5: 1, 5.0 / 6: 0.01, 1: 0.001} {
		within(t, "geometric factor", ConstantThenGeometric.factor(done), want, 1e-9)
	}
	for schedule, want := range map[Schedule][3]float64{Constant: {1, 1, 1}, Linear: {1, 0.5, 0.25}, ConstantThenLinear: {1, 1, 0.5}} {
		if got := [3]float64{schedule.factor(0), schedule.factor(0.5), schedule.factor(0.75)}; got != want {
			t.Errorf("schedule %d gives %v, want %v", schedule, got, want)
		}
	}
}
