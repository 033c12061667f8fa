package dbn

import (
	"errors"
	"fmt"

	"github.com/boltzlab/boltzlab/lib/rbm"
)

// PaperConfig returns the two layers of "Better Mixing via Deep Representations"
// for MNIST, 784-1024-1024. The paper gives only their sizes; the rest was chosen
// on validation data (see docs/paper2.md). The first layer trains long, for sharp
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

// GaussianConfig returns the paper's two layers for faces: 512 units over Gaussian
// pixels, then the second layer of PaperConfig. It suits images whose grey levels matter.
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
