package dbn

import (
	"fmt"

	"github.com/samber/lo"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/internal/kernel"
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
	return New().Grow(&dataset.Set{X: x}, 0, layers, func(below *DBN, _ *rbm.RBM, cfg rbm.Config) (*rbm.RBM, error) {
		return rbm.Train(below.Encode(x), cfg) // probabilities; cfg.SampleInputs draws states from them in every batch
	})
}

// Grow is the greedy loop. It returns a network that keeps the lowest layers of m, and has one above them for each
// of the settings. train returns such a layer, trained on the codes that the network below it gives to set.
// If m has a layer in that place, train gets it as start, to go on from.
func (m *DBN) Grow(set *dataset.Set, keep int, layers []rbm.Config, train func(below *DBN, start *rbm.RBM, cfg rbm.Config) (*rbm.RBM, error)) (*DBN, error) {
	layers, err := m.settingsAbove(keep, layers, set)
	if err != nil {
		return nil, err
	}
	grown, before := m.Head(keep), m.Stored().Origin
	for i, cfg := range layers {
		depth := grown.Depth()
		cfg.Seed = uint64(kernel.Key(cfg.Seed).Layer(depth)) // layers that share a seed must not share their draws
		layer, err := train(grown.Head(depth), lo.NthOrEmpty(m.Layers, depth), cfg)
		if err != nil {
			return nil, fmt.Errorf("layer %d: %w", depth+1, err)
		}
		layer.Origin = before.Then(set, map[string]any{"Keep": keep, "Layers": layers[:i+1]}, layers[0].Seed)
		grown.Layers = append(grown.Layers, layer)
	}
	return grown, nil
}
