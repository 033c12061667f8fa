package classify

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/boltzlab/boltzlab/lib/descent"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/store"
	"github.com/boltzlab/boltzlab/lib/whiten"
)

type stack struct{ *store.Model }

func (s stack) Stored() *store.Model { return s.Model }

// gaussianStack has the sizes 4-6-5 and standardises its input.
func gaussianStack() stack {
	return stack{&store.Model{
		Mean: []float32{2, 1, 3, 2}, Scale: []float32{0.5, 1, 2, 0.25},
		Layers: []store.Layer{
			{Weight: descent.Glorot(6, 4, 1), HiddenBias: descent.Glorot(1, 6, 2).Data},
			{Weight: descent.Glorot(5, 6, 3), HiddenBias: descent.Glorot(1, 5, 4).Data},
		},
	}}
}

func flatten(m *MLP) (params []float64) {
	for l, w := range m.W {
		params = slices.Concat(params, wide(w.Data), wide(m.B[l]))
	}
	return params
}

// naiveLogProbabilities runs a network shaped like m, with the given
// parameters, in float64. Hidden unit j of layer l is multiplied by mask(l, j).
func naiveLogProbabilities(m *MLP, params []float64, x []float32, mask func(l, j int) float64) []float64 {
	h := wide(x)
	floats.Sub(h, wide(m.Mean))
	floats.Div(h, wide(m.Scale))
	for l, w := range m.W {
		a := slices.Clone(params[len(w.Data):][:w.Rows])
		for j := range a {
			a[j] += floats.Dot(params[j*w.Cols:][:w.Cols], h)
			if l < len(m.W)-1 {
				a[j] = mask(l, j) / (1 + math.Exp(-a[j]))
			}
		}
		h, params = a, params[len(w.Data)+w.Rows:]
	}
	floats.AddConst(-floats.LogSumExp(h), h)
	return h
}

// rotating is a stack whose tangent at x is x itself, with its values moved round and shrunk.
type rotating struct{ stack }

func (rotating) Tangents(x *matrix.Matrix, _ *matrix.Random) *matrix.Matrix {
	return x.Columns([]int{1, 2, 3, 0}).Scaled(0.2)
}

func TestMLPGradientMatchesFiniteDifferences(t *testing.T) {
	x, labels := blobs(23, 4)
	for step, cfg := range []MLPConfig{{Batch: 12}, {Batch: 12, Dropout: 0.3, Smoothing: 0.2}, {Batch: 8, Dropout: 0.3, Smoothing: 0.2, Tangent: 40}} { // steps 1 and 2 are short batches
		tr := must(NewMLPTrainer(x, labels, rotating{gaussianStack()}, cfg))
		before := tr.Model()
		run(t, tr, step, step+1)
		loss := func(params []float64) (sum float64) {
			for i, row := range tr.(*mlpTrainer).engine.Rows(step) {
				mask := func(l, j int) float64 {
					if tr.(*mlpTrainer).engine.Layers[l+1].In.At(i, j) == 0 {
						return 0
					}
					return 1 / (1 - cfg.Dropout)
				}
				v := x.Slice(row, row+1)
				logP := naiveLogProbabilities(before, params, v.Data, mask)
				for k, logQ := range naiveLogProbabilities(before, params, v.Plus(rotating{}.Tangents(v, nil).Scaled(tangentStep)).Data, mask) {
					sum += cfg.Tangent * math.Pow(math.Exp(logQ)-math.Exp(logP[k]), 2)
				}
				sum -= (1-cfg.Smoothing)*logP[labels[row]] + cfg.Smoothing*stat.Mean(logP, nil)
			}
			return sum
		}
		var got []float64
		for _, l := range tr.(*mlpTrainer).engine.Layers {
			got = slices.Concat(got, wide(l.W.Grad), wide(l.B.Grad))
		}
		if want := fd.Gradient(nil, loss, flatten(before), &fd.Settings{Formula: fd.Central}); !floats.EqualApprox(got, want, 1e-4) {
			t.Errorf("%+v: gradient %v, want %v", cfg, got, want)
		}
		cfg.Tangent = 0 // the curve is of the cross-entropy alone
		if got, want := float64(tr.(*mlpTrainer).engine.Loss[0]), loss(flatten(before))/23; math.Abs(got-want) > 1e-5 {
			t.Errorf("%+v: loss %g, want %g", cfg, got, want)
		}
	}
}

func TestFineTuningStartsFromTheStackAndLeavesItAlone(t *testing.T) {
	x, labels := blobs(30, 4)
	start := gaussianStack()
	tr := must(NewMLPTrainer(x, labels, start, MLPConfig{}))
	if m := tr.Model(); !slices.Equal(m.W[1].Data, start.Layers[1].Weight.Data) || !slices.Equal(m.B[0], start.Layers[0].HiddenBias) {
		t.Error("the network does not start from the stack")
	}
	run(t, tr, 0, tr.Steps())
	if !slices.Equal(start.Layers[0].Weight.Data, gaussianStack().Layers[0].Weight.Data) {
		t.Error("fine-tuning changed the stack")
	}
	m := tr.Model()
	p := m.Probabilities(x)
	for i := range x.Rows {
		for class, logP := range naiveLogProbabilities(m, flatten(m), x.Row(i), func(int, int) float64 { return 1 }) {
			if math.Abs(float64(p.At(i, class))-math.Exp(logP)) > 1e-5 {
				t.Fatalf("row %d: probabilities %v, want %g for class %d", i, p.Row(i), math.Exp(logP), class)
			}
		}
	}
}

func TestFineTuningKeepsAStacksWhitening(t *testing.T) {
	x, labels := blobs(30, 6)
	start := gaussianStack()
	start.Mean, start.Scale, start.Whitening = nil, nil, must(whiten.Fit(x, whiten.Config{Components: 4}))
	tr := must(NewMLPTrainer(x, labels, start, MLPConfig{}))
	run(t, tr, 0, tr.Steps())

	z, plain := start.Whitening.Encode(x), gaussianStack()
	plain.Mean, plain.Scale = make([]float32, 4), []float32{1, 1, 1, 1}
	byHand := must(NewMLPTrainer(z, labels, plain, MLPConfig{}))
	run(t, byHand, 0, byHand.Steps())
	if !floats.EqualApprox(wide(tr.Model().Probabilities(x).Data), wide(byHand.Model().Probabilities(z).Data), 1e-4) {
		t.Error("the network differs from one that was given whitened data")
	}
}

func TestCentringLeavesTheStacksCodesAsTheyWere(t *testing.T) {
	x, labels := blobs(30, 4)
	start := gaussianStack()
	start.Mean, start.Scale = nil, nil
	m := must(NewMLPTrainer(x, labels, start, MLPConfig{})).Model()
	plain := &MLP{W: m.W, B: [][]float32{start.Layers[0].HiddenBias, m.B[1], m.B[2]}}
	if !floats.EqualApprox(wide(m.Mean), wide(x.ColumnMeans()), 1e-5) || !floats.EqualApprox(wide(m.Probabilities(x).Data), wide(plain.Probabilities(x).Data), 1e-5) {
		t.Error("the network does not centre its input, or centring changed its output")
	}
}

func TestNoiseAndDropoutHaveTheirStatedSizes(t *testing.T) {
	x, labels := matrix.New(200, 100), slices.Repeat([]int{0, 1}, 100)
	tr := must(NewMLPTrainer(x, labels, nil, MLPConfig{Hidden: []int{100}, Batch: 200, Dropout: 0.3, InputNoise: 0.4}))
	run(t, tr, 0, 1)
	if sd := stat.StdDev(wide(tr.(*mlpTrainer).engine.Layers[0].In.Data), nil); math.Abs(sd-0.4) > 0.01 {
		t.Errorf("the noise has deviation %g, want 0.4", sd)
	}
	dropped := floats.Count(func(h float64) bool { return h == 0 }, wide(tr.(*mlpTrainer).engine.Layers[1].In.Data))
	if share := float64(dropped) / 20000; math.Abs(share-0.3) > 0.015 {
		t.Errorf("%g of the units were dropped, want 0.3", share)
	}
}

func TestMLPLearnsExclusiveOr(t *testing.T) {
	x, labels := &matrix.Matrix{Rows: 4, Cols: 2, Data: []float32{0, 0, 0, 1, 1, 0, 1, 1}}, []int{0, 1, 1, 0}
	tr := must(NewMLPTrainer(x, labels, nil, MLPConfig{Hidden: []int{8}, Epochs: 500, Rate: 0.05}))
	run(t, tr, 0, tr.Steps())
	if got := tr.Model().Predict(x); !slices.Equal(got, labels) {
		t.Errorf("predicted %v, want %v", got, labels)
	}
}

func TestBadMLPSettingsAreNamed(t *testing.T) {
	x, labels := blobs(6, 5)
	for text, cfg := range map[string]MLPConfig{
		"Hidden is [3 0]": {Hidden: []int{3, 0}}, "Epochs is -1": {Epochs: -1}, "Batch is -1": {Batch: -1}, "Rate is 2": {Rate: 2},
		"Tangent is -1": {Tangent: -1}, "tangents of a CAE": {Tangent: 1},
		"Dropout is 1": {Dropout: 1}, "Smoothing is -1": {Smoothing: -1}, "InputNoise is NaN": {InputNoise: math.NaN()},
	} {
		_, err := NewMLPTrainer(x, labels, nil, cfg)
		wantError(t, err, text)
	}
	_, err := NewMLPTrainer(x, labels, gaussianStack(), MLPConfig{})
	wantError(t, err, "5 columns and the stack 4")
	_, err = NewMLPTrainer(x, labels, gaussianStack(), MLPConfig{Hidden: []int{3}})
	wantError(t, err, "leave Hidden out")
	_, err = NewMLPTrainer(x, labels, stack{&store.Model{}}, MLPConfig{})
	wantError(t, err, "no layers")
}

func BenchmarkMLPStep(b *testing.B) {
	x, labels := blobs(1000, 784)
	tr := must(NewMLPTrainer(x, labels, nil, MLPConfig{Hidden: []int{1000, 1000}, Epochs: 1 << 20, Dropout: 0.2, InputNoise: 0.3}))
	for step := 0; b.Loop(); step++ {
		run(b, tr, step, step+1)
	}
}
