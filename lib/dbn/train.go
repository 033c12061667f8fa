package dbn

import (
	"fmt"

	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/rbm"
)

// Train builds a network greedily, one layer at a time, as Hinton, Osindero and Teh (2006) do:
//
//  1. Train an RBM on the data.
//  2. Fix its weights, and take the activities of its hidden units as the data for the next RBM.
//
// Why may that help? An RBM is a prior p(h) on its hidden units and a way down, p(x | h). The next RBM leaves
// the way down alone and replaces the prior by one that is fitted to the hidden states which the data really
// give. A better prior raises the lower bound on log p(x) that [DBN.LowerBound] estimates.
//
// Lab.DBN in package experiment gives the same network, with a progress bar, checkpoints and a cache.
func Train(x *matrix.Matrix, layers ...rbm.Config) (*DBN, error) {
	layers, err := WithDefaults(layers)
	if err != nil {
		return nil, err
	}
	m := New()
	for i, cfg := range layers {
		if i > 0 {
			x = m.Layers[i-1].Hidden(x) // probabilities; cfg.SampleInputs draws states from them in every batch
		}
		layer, err := rbm.Train(x, atLayer(cfg, i))
		if err != nil {
			return nil, fmt.Errorf("layer %d: %w", i+1, err)
		}
		m.Layers = append(m.Layers, layer)
		m.describe(layers[:i+1])
	}
	return m, nil
}
