package experiment_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/experiment"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/measure"
	"github.com/boltzlab/boltzlab/lib/rbm"
	"github.com/boltzlab/boltzlab/lib/sampling"
)

// spots returns noisy images of three classes: class k lights pixel k.
func spots() dataset.Splits {
	r := rand.New(rand.NewPCG(1, 1))
	set := &dataset.Set{X: matrix.New(1500, 3), Labels: make([]int, 1500), Classes: []string{"a", "b", "c"}}
	for i := range set.Labels {
		for p := range 3 {
			set.X.Set(i, p, 0.2*r.Float32())
		}
		set.Labels[i] = i % 3
		set.X.Row(i)[i%3] += 0.8
	}
	return dataset.Splits{Train: set.Slice(0, 300), Valid: set.Slice(300, 400), Test: set.Slice(400, 1500)}
}

// brightest is a user's classifier: a pixel's value is its class's probability.
type brightest struct{}

func (brightest) Probabilities(x *matrix.Matrix) *matrix.Matrix { return x }

// rotor is a user's chain, which moves each image's pixels round by one place a step.
type rotor struct {
	x      *matrix.Matrix
	onStep func()
}

func (r *rotor) Next() *matrix.Matrix {
	r.onStep()
	r.x = r.x.Columns([]int{2, 0, 1})
	return r.x
}

func rotating(onStep func()) sampling.Sampler {
	return sampling.SamplerFunc(func(x *matrix.Matrix, _ uint64) (sampling.Chain, error) { return &rotor{x, onStep}, nil })
}

// chainLab returns a Lab with an empty cache, and a function that counts the entries.
func chainLab(ctx context.Context, t *testing.T) (*experiment.Lab, func() int) {
	t.Helper()
	dir := t.TempDir()
	lab := sure(experiment.Open(ctx, experiment.Options{Cache: dir}))
	return lab, func() int { return entriesIn(dir) }
}

func sure[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func TestChainsMeasuresAUsersChainWithoutCaching(t *testing.T) {
	lab, entries := chainLab(t.Context(), t)
	data, steps := spots(), 0
	cfg := experiment.ChainConfig{Chains: 4, Steps: 30, BurnIn: 2}
	run := sure(lab.Chains(rotating(func() { steps++ }), data, &measure.Judge{Classifier: brightest{}}, cfg))
	if steps != 32 || entries() != 0 {
		t.Errorf("%d steps and %d cache entries, want 32 and 0", steps, entries())
	}
	var confident float64
	for c, frames := range run.Frames {
		if !slices.Equal(frames.Row(0), run.Start.Row(c)) { // three steps are a whole turn
			t.Errorf("chain %d: the first frame is not the third step", c)
		}
		sigma := run.Scores[c].Sigma
		if want := sure(measure.Parzen(frames, data.Test.X, []float64{sigma}))[0]; math.Abs(run.Scores[c].LogLikelihood-want) > 1e-6 {
			t.Errorf("chain %d scores %v, want %v", c, run.Scores[c].LogLikelihood, want)
		}
		if slices.Max(frames.Row(0)) > 0.9 {
			confident += 0.25
		}
	}
	if run.Visited(2) != 2 || run.Visited(10) != 3 || math.Abs(run.Labels.TopShare()-1./3) > 1e-9 || run.Clean != confident {
		t.Errorf("visited %v and %v, top share %v, clean %v (want %v)", run.Visited(2), run.Visited(10), run.Labels.TopShare(), run.Clean, confident)
	}
}

func TestControlsBracketMixingAndAreCached(t *testing.T) {
	lab, entries := chainLab(t.Context(), t)
	data := spots()
	samplers := []sampling.Sampler{sampling.Independent{Images: data.Train.X}, sampling.Frozen{Noise: 0.05}}
	cfg := experiment.ChainConfig{Steps: 200, Keep: 5}
	both := func() []*experiment.ChainRun {
		return []*experiment.ChainRun{sure(lab.Chains(samplers[0], data, nil, cfg)), sure(lab.Chains(samplers[1], data, nil, cfg))}
	}
	runs := both()
	if free, frozen := runs[0], runs[1]; free.PixelMemory.Time > 1.5 || free.Diagnose() != nil ||
		frozen.Diagnose() == nil || !strings.Contains(frozen.Diagnose().Error(), "stuck") {
		t.Errorf("independent: τ = %v, %v; frozen: %v", free.PixelMemory.Time, free.Diagnose(), frozen.Diagnose())
	}
	if again := both(); fmt.Sprint(again[0].Scores, again[1].PixelMemory, again[1].Frames[0].Data) != fmt.Sprint(runs[0].Scores, runs[1].PixelMemory, runs[1].Frames[0].Data) || entries() != 2 {
		t.Errorf("the cached runs differ, or there are %d entries and not 2", entries())
	}
	data.Test = data.Test.Head(10)
	if other := sure(lab.Chains(samplers[0], data, nil, cfg)); other.Scores[0] == runs[0].Scores[0] {
		t.Error("a new test set got the old score")
	}
}

func TestChainsStopAtAnInterrupt(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	lab, _ := chainLab(ctx, t)
	steps := 0
	_, err := lab.Chains(rotating(func() { steps++; stop() }), spots(), nil, experiment.ChainConfig{})
	if !errors.Is(err, context.Canceled) || steps != 1 {
		t.Errorf("got %v after %d steps", err, steps)
	}
}

func TestJudgeLearnsTheClasses(t *testing.T) {
	lab, _ := chainLab(t.Context(), t)
	data := spots()
	data.Train = data.Test
	data.Valid.Labels[0] = 1 // one wrong label in a hundred
	if judge := sure(lab.Judge(data)); math.Abs(judge.Error-1) > 1e-9 {
		t.Errorf("the error is %v%%, want 1%%", judge.Error)
	}
}

func TestMidpointsAndNoiseScoreWhatTheySay(t *testing.T) {
	lab, _ := chainLab(t.Context(), t)
	data, pixels := spots(), sampling.Pixels{}
	x, rows := data.Train.X, dataset.Permutation(300, 0)
	var partners []int
	for _, nearest := range sure(sampling.Neighbours(x, rows, 150)) {
		partners = append(partners, nearest[149])
	}
	cfg := experiment.VolumeConfig{Samples: 300, Relative: true}
	got := append(sure(lab.Midpoints(pixels, data, []int{0, 150}, cfg)), sure(lab.Noise(pixels, data, []float64{0.5}, cfg))...)
	for i, samples := range []*matrix.Matrix{
		x,
		sure(sampling.Midpoints(pixels, x.Take(rows), x.Take(partners))),
		sure(sampling.Perturb(pixels, x.Take(rows), 0.5*sampling.Spread(pixels, x), 0)),
	} {
		if want := sure(lab.Parzen(samples, data)); math.Abs(got[i].LogLikelihood-want.LogLikelihood) > 1e-3 {
			t.Errorf("score %d is %+v, want %+v", i, got[i], want)
		}
	}
}

func TestDBNTrainsEachLayerOnTheOneBelow(t *testing.T) {
	lab, entries := chainLab(t.Context(), t)
	set := spots().Train
	set.X = matrix.Join(slices.Repeat([]*matrix.Matrix{set.X}, 8)...) // an RBM learns from pixels that agree
	layer := rbm.Config{Hidden: 12, Epochs: 40, Rate: 0.3, Seed: 1}
	m := sure(lab.DBN(set, layer, layer, layer))
	var loss float64
	for i, v := range m.Decode(m.Encode(set.X)).Data {
		loss += math.Abs(float64(v-set.X.Data[i])) / float64(len(set.X.Data))
	}
	if loss > 0.15 { // the mean image is off by 0.36
		t.Errorf("reconstructions through three layers are off by %v", loss)
	}
	lower := sure(lab.DBN(set, layer, layer))
	if !reflect.DeepEqual(lower, m.Head(2)) || entries() != 3 {
		t.Errorf("a shallower network did not reuse the lower layers: %d entries", entries())
	}
	if other := sure(lab.DBN(set.Head(200), layer, layer)); slices.Equal(other.Layers[1].C, m.Layers[1].C) {
		t.Error("other data gave the cached upper layer")
	}
}

func TestSamplingRunsNameBadInput(t *testing.T) {
	lab, _ := chainLab(t.Context(), t)
	data, frozen := spots(), sampling.Frozen{}
	failure := func(_ any, err error) error { return err }
	for want, err := range map[string]error{
		"no sampler":      failure(lab.Chains(nil, data, nil, experiment.ChainConfig{})),
		"Steps -1":        failure(lab.Chains(frozen, data, nil, experiment.ChainConfig{Steps: -1})),
		"over 2 GB":       failure(lab.Chains(frozen, data, nil, experiment.ChainConfig{Steps: 1 << 30})),
		"no validation":   failure(lab.Chains(frozen, dataset.Splits{Train: data.Train}, nil, experiment.ChainConfig{})),
		"one chain a row": failure(lab.Chains(sampling.Independent{Images: matrix.New(1, 2)}, data, nil, experiment.ChainConfig{})),
		"neighbour 300":   failure(lab.Midpoints(sampling.Pixels{}, data, []int{300}, experiment.VolumeConfig{})),
		"noise is -1":     failure(lab.Noise(sampling.Pixels{}, data, []float64{-1}, experiment.VolumeConfig{})),
		"needs labelled":  failure(lab.Judge(dataset.Splits{Train: data.Train})),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
