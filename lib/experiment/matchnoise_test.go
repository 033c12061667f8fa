package experiment_test

import (
	"math"
	"testing"

	"github.com/boltzlab/boltzlab/lib/cae"
	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/experiment"
	"github.com/boltzlab/boltzlab/lib/sampling"
	"github.com/boltzlab/boltzlab/lib/whiten"
)

func TestAtTheMatchedNoiseOtherChainsVaryAsTheDataDo(t *testing.T) {
	lab, data := sure(experiment.Open(t.Context(), experiment.Options{})), spots()
	model := sure(lab.CAE(data.Train, cae.Config{Hidden: 40, Epochs: 100, Contraction: 1, Whiten: whiten.Config{Components: 3}}))
	noise := sure(lab.MatchNoise(model, data.Valid))
	run := sure(lab.Chains(sampling.Jacobian{Model: model, Noise: noise}, data, nil, experiment.ChainConfig{Chains: 4, Steps: 1000, Seed: 9, SkipParzen: true}))
	if math.Abs(run.Variance-1) > 0.15 {
		t.Errorf("at noise %g the chains have %g of the data's variance", noise, run.Variance)
	}
	if _, err := lab.MatchNoise(model, &dataset.Set{X: data.Train.X.Slice(0, 1)}); err == nil {
		t.Error("one example gave a noise")
	}
}
