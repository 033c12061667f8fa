package experiment_test

import (
	"testing"

	"github.com/boltzlab/boltzlab/lib/cae"
	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/experiment"
	"github.com/boltzlab/boltzlab/lib/sampling"
)

func TestATrainedCAEKeepsANoiseThatMovesItsChainAtEveryDepth(t *testing.T) {
	lab, data := sure(experiment.Open(t.Context(), experiment.Options{})), spots()
	layer := cae.Config{Hidden: 20, Epochs: 100, Batch: 20, Rate: 0.01, Contraction: 0.1}
	model := sure(lab.CAE(data.Train, layer, layer, layer, layer))
	variance := func(sampler sampling.Sampler) float64 {
		return sure(lab.Chains(sampler, data, nil, experiment.ChainConfig{Chains: 4, Steps: 500, Seed: 9, SkipParzen: true})).Variance
	}
	for depth := 1; depth <= 4; depth++ {
		if got := variance(sampling.Jacobian{Model: model.Head(depth)}); got < 0.25 {
			t.Errorf("depth %d: at its noise of %.3g the chains have %.2f of the data's variance", depth, model.Head(depth).Noise(), got)
		}
	}
	if fixed := variance(sampling.Jacobian{Model: model, Noise: cae.DefaultNoise(4)}); fixed > 0.1 {
		t.Errorf("MNIST's noise gives depth 4 a variance of %.2f, so this test cannot tell the two apart", fixed)
	}
	if back := sure(cae.FromStored(model.Stored())); back.Noise() != model.Noise() {
		t.Errorf("the noise %g is stored as %g", model.Noise(), back.Noise())
	}
	if _, err := lab.MatchNoise(model, &dataset.Set{X: data.Train.X.Slice(0, 1)}); err == nil {
		t.Error("one example gave a noise")
	}
}
