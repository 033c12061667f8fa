package dbn

import (
	"errors"
	"fmt"

	"github.com/boltzlab/boltzlab/lib/descent"
	"github.com/boltzlab/boltzlab/lib/internal/kernel"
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

// WithDefaults returns the settings that training would use for each layer, or says which is not valid.
func WithDefaults(layers []rbm.Config) ([]rbm.Config, error) {
	if len(layers) == 0 {
		return nil, errors.New("the DBN has no layers: give one rbm.Config for each, as dbn.PaperConfig does")
	}
	full := make([]rbm.Config, len(layers))
	for i, layer := range layers {
		var err error
		if full[i], err = layer.WithDefaults(); err != nil {
			return nil, fmt.Errorf("layer %d: %w", i+1, err)
		}
		if i > 0 && layer.Units != rbm.Binary {
			return nil, gaussianAbove(i + 1)
		}
	}
	return full, nil
}

// atLayer gives layer i, from 0, draws of its own, even if it shares its seed with the others.
func atLayer(cfg rbm.Config, i int) rbm.Config {
	cfg.Seed = uint64(kernel.Key(cfg.Seed).Layer(i))
	return cfg
}
