package experiment_test

import (
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/boltzlab/boltzlab/lib/cae"
	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/dbn"
	"github.com/boltzlab/boltzlab/lib/experiment"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/rbm"
	"github.com/boltzlab/boltzlab/lib/sampling"
	"github.com/boltzlab/boltzlab/lib/store"
)

// wideSpots repeats each pixel, since an RBM learns from pixels that agree.
func wideSpots() *dataset.Set {
	return &dataset.Set{X: matrix.Join(slices.Repeat([]*matrix.Matrix{spots().Test.X}, 8)...)}
}

func reconstructionError(r sampling.Representation, set *dataset.Set) float64 {
	return floats.Sum(sampling.ReconstructionErrors(r, set.X)) / float64(set.Len())
}

func TestTheLabsDBNIsTheReadableOne(t *testing.T) {
	lab, _ := chainLab(t.Context(), t)
	set, layer := wideSpots(), rbm.Config{Hidden: 5, Epochs: 2, Chains: 4, SampleInputs: true, Seed: 7}
	set.X = matrix.Stack(set.X, set.X) // more rows than the Lab encodes at a time
	if got, want := sure(lab.DBN(set, layer, layer, layer)), sure(dbn.Train(set.X, layer, layer, layer)); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got.Layers[2], want.Layers[2])
	}
}

func TestLayersThatShareASeedDoNotShareTheirDraws(t *testing.T) {
	lab, _ := chainLab(t.Context(), t)
	still := cae.Config{Hidden: 3, Epochs: 1, Rate: 1e-12, Seed: 1} // the weights stay as they were drawn
	if m := sure(lab.CAE(spots().Train, still, still)); math.Abs(float64(m.Layers[0].W.At(0, 0)-m.Layers[1].W.At(0, 0))) < 1e-6 {
		t.Error("both layers of a CAE started from the same weights")
	}
}

func TestGaussianConfigLearnsGreyLevels(t *testing.T) {
	lab, _ := chainLab(t.Context(), t)
	set, layers := wideSpots(), dbn.GaussianConfig(1)
	layers[0].Hidden, layers[1].Hidden = 30, 30
	set.X = matrix.Stack(slices.Repeat([]*matrix.Matrix{set.X}, 13)...) // as many examples as there are faces
	set.X = set.X.Scaled(200)                                           // only Gaussian units take these
	m := sure(lab.DBN(set, layers...))
	d := set.X.Minus(matrix.Row(set.X.ColumnMeans()))
	ofMean := 100 * d.Times(d).Sum() / float64(len(d.Data))
	if got := reconstructionError(m.Head(1), set); got > ofMean/5 || m.Layers[0].Units != rbm.Gaussian || m.Layers[1].Units != rbm.Binary {
		t.Errorf("the error is %.0f, and that of the mean image %.0f", got, ofMean)
	}
}

func TestGoingOnImprovesAModelAndSaysWhatItCameFrom(t *testing.T) {
	lab, entries := chainLab(t.Context(), t)
	old, set := wideSpots().Head(100), wideSpots()
	type model interface {
		experiment.Model
		sampling.Representation
	}
	for name, train := range map[string]func(lab *experiment.Lab, set *dataset.Set, hidden, epochs int) model{
		"RBM": func(lab *experiment.Lab, set *dataset.Set, hidden, epochs int) model {
			return sure(lab.RBM(set, rbm.Config{Hidden: hidden, Epochs: epochs}))
		},
		"DBN": func(lab *experiment.Lab, set *dataset.Set, hidden, epochs int) model {
			layer := rbm.Config{Hidden: hidden, Epochs: epochs, Rate: 0.2}
			return sure(lab.DBN(set, layer, layer))
		},
		"CAE": func(lab *experiment.Lab, set *dataset.Set, hidden, epochs int) model {
			layer := cae.Config{Hidden: hidden, Epochs: epochs, Batch: 10, Rate: 0.02}
			return sure(lab.CAE(set, layer, layer))
		},
	} {
		first := train(lab, old, 6, 2)
		before, further := reconstructionError(first, set), lab.With(experiment.Training{From: first})
		second := train(further, set, 0, 8)
		kept, stored := entries(), second.Stored()
		if after := reconstructionError(second, set); after > before/2 || reconstructionError(first, set) != before {
			t.Errorf("%s: the error went from %.2f to %.2f, or the first model changed", name, before, after)
		}
		if len(stored.Layers[0].Curve) != 10 || stored.DataHash != store.Hash(set.X) || !strings.Contains(stored.Settings, first.Stored().DataHash) {
			t.Errorf("%s: %d epochs, and %+v", name, len(stored.Layers[0].Curve), stored.Origin)
		}
		if again := train(further, set, 0, 8); !reflect.DeepEqual(again, second) || entries() != kept {
			t.Errorf("%s: going on was not cached", name)
		}
		if other := train(lab.With(experiment.Training{From: second}), set, 0, 8); reflect.DeepEqual(other.Stored().Layers[0].Weight, stored.Layers[0].Weight) {
			t.Errorf("%s: another start got the same model", name)
		}
	}
}

func TestKeptLayersStayAsTheyAre(t *testing.T) {
	lab, _ := chainLab(t.Context(), t)
	set, layer := wideSpots(), rbm.Config{Hidden: 5, Epochs: 1}
	want := sure(lab.DBN(set, layer, layer))
	got := sure(lab.With(experiment.Training{From: want.Layers[0], Keep: 1}).DBN(set, layer))
	if got.Layers[0].W != want.Layers[0].W || !reflect.DeepEqual(got.Layers[1].W, want.Layers[1].W) {
		t.Error("a layer on a kept one is not that of the whole network")
	}
}

func TestLikelihoodBoundIsCloseBelowTheExactLikelihood(t *testing.T) {
	lab, _ := chainLab(t.Context(), t)
	set := &dataset.Set{X: wideSpots().Binarize(127).X.Columns([]int{0, 1, 2, 3, 4, 5})}
	layer := rbm.Config{Hidden: 4, Epochs: 20, Steps: 5, Rate: 0.1}
	m := sure(lab.DBN(set, layer, layer))

	// p(x) = Σₕ p(h)·p(x | h), with p(h) from the top RBM.
	h := matrix.New(16, 4)
	for i := range h.Data {
		h.Data[i] = float32(i / 4 >> (i % 4) & 1)
	}
	prior, means, exact := sure(m.Layers[1].LogLikelihood(h, sure(lab.ExactLogZ(m.Layers[1])))), m.Layers[0].Visible(h), 0.0
	for r := range set.Len() {
		terms := slices.Clone(prior)
		for i, p := range means.Data {
			terms[i/6] += math.Log(math.Abs(float64(1 - set.X.At(r, i%6) - p)))
		}
		exact += floats.LogSumExp(terms) / float64(set.Len())
	}
	bound := sure(lab.Likelihood(m, set, set, rbm.AISConfig{Temperatures: 1000}))
	if bound.Mean > exact+3*bound.StdErr || bound.Mean < exact-0.3 || bound.StdErr > 0.05 {
		t.Errorf("the bound is %+v, and the likelihood %.3f", bound, exact)
	}
}
