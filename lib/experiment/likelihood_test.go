package experiment_test

import (
	"context"
	"errors"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/experiment"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/measure"
	"github.com/boltzlab/boltzlab/lib/rbm"
	"github.com/boltzlab/boltzlab/lib/sampling"
)

func surely[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// threeBars has 2,100 rows, more than one block. Its class says which third of 12 pixels is lit.
func threeBars() *dataset.Set {
	set := &dataset.Set{X: matrix.New(2100, 12), Labels: make([]int, 2100)}
	for r := range set.Labels {
		set.Labels[r] = r % 3
		copy(set.X.Row(r)[4*(r%3):], []float32{1, 1, 1, float32(r % 2)})
	}
	return set
}

func TestLikelihoodsMatchTheExactOnes(t *testing.T) {
	lab, set := surely(experiment.Open(t.Context(), experiment.Options{})), threeBars()
	model := surely(lab.RBM(set, rbm.Config{Hidden: 6, Epochs: 3}))
	want := stat.Mean(surely(model.LogLikelihood(set.X, surely(lab.ExactLogZ(model)))), nil)
	if got := surely(lab.Likelihood(model, set, set, rbm.AISConfig{Temperatures: 500})); math.Abs(got.Mean-want) > 0.1 {
		t.Errorf("log-likelihood %+v, want %.3f", got, want)
	}
	want = stat.Mean(surely(model.PseudoLikelihood(set.X)), nil)
	if got := surely(lab.PseudoLikelihood(model, set)); math.Abs(got-want) > 1e-5 {
		t.Errorf("pseudo-likelihood %v, want %v", got, want)
	}
	set.X.Set(2050, 1, 0.5)
	if _, err := lab.Likelihood(model, set, set, rbm.AISConfig{}); err == nil || !strings.Contains(err.Error(), "example 2000: example 50 has the grey value") {
		t.Errorf("a grey pixel gave %v", err)
	}
}

// haltAtStep interrupts the work at its third step, and keeps the notices.
type haltAtStep struct {
	cancel  func()
	notices string
}

func (h *haltAtStep) Notice(text string) { h.notices += text }
func (h *haltAtStep) Progress(_ string, done, _ int) {
	if done == 2 {
		h.cancel()
	}
}

func TestInterruptedAnnealingResumes(t *testing.T) {
	set, cfg, cache := threeBars(), rbm.AISConfig{Runs: 8, Temperatures: 500}, t.TempDir()
	plain := surely(experiment.Open(t.Context(), experiment.Options{}))
	model := surely(plain.RBM(set, rbm.Config{Hidden: 6, Epochs: 1}))
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	options := experiment.Options{Cache: cache, Progress: &haltAtStep{cancel: cancel}}
	if _, err := surely(experiment.Open(ctx, options)).LogZ(model, set, cfg); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v, want an interrupt", err)
	}
	got, want := surely(surely(experiment.Open(t.Context(), options)).LogZ(model, set, cfg)), surely(plain.LogZ(model, set, cfg))
	if notices := options.Progress.(*haltAtStep).notices; got != want || !strings.Contains(notices, "resuming") {
		t.Errorf("got %v after %q, want %v", got, notices, want)
	}
}

func TestDBNAboveContinuesAsDBNDoes(t *testing.T) {
	lab, set := surely(experiment.Open(t.Context(), experiment.Options{Cache: t.TempDir()})), threeBars()
	layers := []rbm.Config{{Hidden: 6, Epochs: 1}, {Hidden: 5, Epochs: 1}}
	whole := surely(lab.DBN(set, layers...))
	if got := surely(lab.With(experiment.Training{From: whole.Layers[0], Keep: 1}).DBN(set, layers[1])); !reflect.DeepEqual(got.Layers[1].W, whole.Layers[1].W) {
		t.Error("the second layers differ")
	}
	if got := surely(lab.With(experiment.Training{From: whole.Layers[0], Keep: 1}).DBN(set.Head(50), layers[1])); reflect.DeepEqual(got.Layers[1].W, whole.Layers[1].W) {
		t.Error("other data gave the same second layer")
	}
}

func TestDisentangleIsCachedByItsFactors(t *testing.T) {
	lab, set := surely(experiment.Open(t.Context(), experiment.Options{Cache: t.TempDir()})), threeBars()
	information := func(labels []int) float64 {
		return surely(lab.Disentangle(sampling.Pixels{}, set, [][]int{labels}, measure.DisentangleConfig{Best: 9})).Factors[0].Information
	}
	want := (math.Log2(3) - 2.0/3) / math.Log2(3) // a pixel that is lit for one class in three
	for range 2 {
		if got := information(set.Labels); math.Abs(got-want) > 0.005 {
			t.Errorf("information %.3f, want %.3f", got, want)
		}
	}
	if got := information(set.Take(dataset.Permutation(set.Len(), 1)).Labels); got > 0.01 {
		t.Errorf("shuffled labels have the information %.3f", got)
	}
}

func TestBracketHoldsTheExactLikelihoodOrSaysThatItIsOpen(t *testing.T) {
	// Units with no weights leave the likelihood as it is, but make the model too large to enumerate.
	lab, set := surely(experiment.Open(t.Context(), experiment.Options{})), threeBars()
	small := surely(lab.RBM(set, rbm.Config{Hidden: 6, Epochs: 3, Chains: 10}))
	exact := surely(lab.Bracket(small, set, set, experiment.BracketConfig{}))
	large := &rbm.RBM{
		W: matrix.Join(matrix.Stack(small.W, matrix.New(30, 12)), matrix.New(36, 30)),
		B: slices.Concat(small.B, make([]float32, 30)), C: slices.Concat(small.C, make([]float32, 30)),
	}
	wide, want := &dataset.Set{X: matrix.Join(set.X, matrix.NewRandom(1).Bernoulli(matrix.Fill(set.Len(), 30, 0.5)))}, exact.Value-30*math.Ln2
	if b := surely(lab.Bracket(large, wide, wide, experiment.BracketConfig{})); exact.Temperatures != 0 || !b.Closed || b.Temperatures == 0 || b.Low > want || b.High < want {
		t.Errorf("%v, want %.2f", b, want)
	}
	if b := surely(lab.Bracket(large, wide, wide, experiment.BracketConfig{Temperatures: 2, Width: 0.1})); b.Closed || !strings.Contains(b.String(), "did not close") {
		t.Errorf("after two steps: %v", b)
	}
}
