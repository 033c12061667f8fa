package experiment_test

import (
	"math"
	"slices"
	"testing"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/dbn"
	"github.com/boltzlab/boltzlab/lib/experiment"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/rbm"
	"github.com/boltzlab/boltzlab/lib/sampling"
)

// twoModes has 6 visible and 6 hidden units that all want to agree, so a Gibbs chain hardly ever leaves its mode.
func twoModes() (model *rbm.RBM, ends *dataset.Set) {
	model = &rbm.RBM{W: matrix.Fill(6, 6, 2), B: matrix.Fill(1, 6, -6+1.0/6).Data, C: matrix.Fill(1, 6, -6).Data}
	return model, &dataset.Set{X: matrix.Stack(matrix.New(100, 6), matrix.Fill(100, 6, 1))}
}

// meanUnit runs chains from all off, and returns the mean state of a visible unit beside the exact one.
func meanUnit(lab *experiment.Lab, model *rbm.RBM, sampler sampling.Sampler) (got, want float64) {
	states := matrix.States(6)
	for k, logP := range sure(model.LogLikelihood(states, sure(lab.ExactLogZ(model)))) {
		want += math.Exp(logP) * states.Slice(k, k+1).Mean()
	}
	for _, frames := range sampling.Run(sure(sampler.Start(matrix.New(40, 6), 1)), 3000) {
		got += frames.Slice(500, 3000).Mean() / 40
	}
	return got, want
}

func TestAnAdaptedLadderCrossesBetweenModesAndSwapsEvenly(t *testing.T) {
	lab, _ := chainLab(t.Context(), t)
	model, ends := twoModes()
	ladder := sure(lab.Ladder(dbn.New(model), ends, 0))
	if stuck, want := meanUnit(lab, model, sampling.Gibbs{Model: dbn.New(model)}); stuck > want/2 {
		t.Fatalf("Gibbs sampling alone gives %.2f of %.2f, so the test shows nothing", stuck, want)
	}
	tempered := sampling.Tempered{Model: dbn.New(model), Ladder: ladder}
	if got, want := meanUnit(lab, model, tempered); math.Abs(got-want) > 0.03 {
		t.Errorf("a unit is on %.3f of the time, want %.3f", got, want)
	}
	rates := sure(lab.Chains(tempered, dataset.Splits{Train: ends}, nil, experiment.ChainConfig{Steps: 2000, SkipParzen: true})).SwapRates
	if slices.Min(rates) < 0.3 || slices.Max(rates)-slices.Min(rates) > 0.3 {
		t.Errorf("the ladder %.2f swaps at the rates %.2f", ladder.Betas, rates)
	}
}

func TestATowerLeavesTheLowestRBMsDistributionAndCrossesItsModes(t *testing.T) {
	lab, entries := chainLab(t.Context(), t)
	model, ends := twoModes()
	softer := rbm.Config{Epochs: 20, Rate: 0.05, Decay: 0.3, Seed: 1}
	tower := sure(lab.Tower(model, ends, 2, softer, softer))
	if tower.Depth() != 3 || !slices.Equal(tower.Layers[0].W.Data, model.W.Data) || entries() != 1 {
		t.Fatalf("the tower has %d layers, another bottom, or %d entries", tower.Depth(), entries())
	}
	if got, want := meanUnit(lab, model, sampling.Stacked{Model: tower}); math.Abs(got-want) > 0.05 {
		t.Errorf("a unit is on %.3f of the time, want %.3f", got, want)
	}
}
