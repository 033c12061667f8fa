package dbn

import (
	"errors"
	"fmt"

	"github.com/samber/lo"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/descent"
	"github.com/boltzlab/boltzlab/lib/internal/memory"
	"github.com/boltzlab/boltzlab/lib/rbm"
	"github.com/boltzlab/boltzlab/lib/whiten"
)

// PaperConfig returns the two layers of "Better Mixing via Deep Representations"
// for MNIST, 784-1024-1024. The paper gives only their sizes; the rest was chosen
// on validation data (see docs/method.md). The first layer trains long, for sharp
// features, and the second briefly, with more decay, so that its chain mixes.
//
// The schedule matters most. While the rate is high, probability sloshes between
// the classes faster than the persistent chains can follow, and only a long
// stretch at a tiny rate leaves every class its share.
func PaperConfig(seed uint64) []rbm.Config {
	first := rbm.Config{
		Hidden: 1024, Epochs: 60, Batch: 100, Rate: 0.1, Schedule: rbm.ConstantThenGeometric,
		Chains: 100, Steps: 1, Decay: 5e-5, SampleInputs: true, MeanBias: true, Seed: seed,
	}
	second := first
	second.Epochs, second.Rate, second.Steps, second.Decay = 10, 0.05, 3, 4e-4
	return []rbm.Config{first, second}
}

// LikelihoodConfig returns the RBM of [rbm.LikelihoodConfig], and a second layer that is to start as
// its mirror image: see [DBN.Unroll].
func LikelihoodConfig(seed uint64) []rbm.Config {
	first := rbm.LikelihoodConfig(seed)
	second := first
	second.Hidden, second.Epochs, second.Rate = 784, 20, 0.05
	return []rbm.Config{first, second}
}

// PhotoConfig returns the paper's two layers for faces, 512 and 1024 units, to be trained on so many grey
// photographs. The first has Gaussian units over whitened pixels, sparse hidden units and persistent chains.
// The whitening sets the scale, so the settings carry over between sets (see docs/method.md).
func PhotoConfig(examples int, seed uint64) []rbm.Config {
	layers := PaperConfig(seed)
	layers[0] = rbm.Config{
		Hidden: 512, Epochs: descent.EpochsFor(6000, examples, 100), Batch: 100, Chains: 100, Seed: seed,
		Rate: 0.003, Momentum: 0.9, Schedule: rbm.ConstantThenLinear, Centred: true,
		Units: rbm.Gaussian, Whiten: whiten.ForPhotographs(examples, 1.4), HiddenBias: -3,
	}
	layers[1].Epochs = descent.EpochsFor(2000, examples, 100)
	return layers
}

// GaussianConfig returns 512 units over standardised Gaussian values, then the second layer of PaperConfig.
// It suits tables and signals. On photographs it learns little but the lighting: use [PhotoConfig].
func GaussianConfig(seed uint64) []rbm.Config {
	layers := PaperConfig(seed)
	layers[0] = rbm.Config{
		Hidden: 512, Epochs: 10, Batch: 100, Rate: 0.002, Schedule: rbm.ConstantThenLinear,
		Momentum: 0.9, Units: rbm.Gaussian, Seed: seed,
	}
	return layers
}

// settingsAbove checks the settings of all the layers above the kept ones, before any is trained, and fills in their defaults.
func (m *DBN) settingsAbove(keep int, layers []rbm.Config, set *dataset.Set) (full []rbm.Config, err error) {
	if keep+len(layers) == 0 || set.X == nil {
		return nil, errors.New("the DBN has no layers or no data: give one rbm.Config for each layer, as dbn.PaperConfig does")
	}
	inputs := set.X.Cols
	if keep > 0 {
		inputs = m.Layers[keep-1].W.Rows
	}
	for i, cfg := range layers {
		if cfg, err = cfg.For(lo.NthOrEmpty(m.Layers, keep+i)); err == nil {
			err = memory.Layer{Visible: inputs, Hidden: cfg.Hidden, Batch: max(min(cfg.Batch, set.Len()), cfg.Chains), Examples: set.Len()}.Check()
		}
		switch {
		case err != nil:
			return nil, fmt.Errorf("layer %d: %w", keep+i+1, err)
		case keep+i > 0 && cfg.Units != rbm.Binary:
			return nil, gaussianAbove(keep + i + 1)
		}
		full, inputs = append(full, cfg), cfg.Hidden
	}
	return full, nil
}
