package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/dbn"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/measure"
	"github.com/boltzlab/boltzlab/lib/sampling"
	"github.com/boltzlab/boltzlab/lib/store"
)

// reportOn says how a new model compares with the mean example, and whether its chain moves.
func reportOn(cmd *cobra.Command, model *store.Model, set *dataset.Set) error {
	layers, err := stackOf(model)
	if err != nil {
		return err
	}
	x := someOf(set)
	if w := model.Whitening; w != nil && model.Units == nil {
		fmt.Fprintf(cmd.OutOrStdout(), "whitened to %d axes, which hold %.0f%% of the variance\n", w.Axes.Rows, 100*measure.Explained(w, x))
	}
	if measure.Variance(x) > 0 {
		fmt.Fprintf(cmd.OutOrStdout(), "reconstructions of training examples explain %.0f%% of their variance, where the mean example explains 0%%\n", 100*max(0, measure.Explained(reconstructor(layers), x)))
	}
	network, gibbs := layers.(*dbn.DBN) // whether a CAE's chain moves is up to its noise
	if !gibbs {
		return nil
	}
	chain, err := network.Gibbs(x.Slice(0, 1), 1, 1)
	if err == nil {
		noteFrozen(cmd, sampling.Run(chain, 200)[0], x)
	}
	return err
}

// someOf returns enough examples, from all over the set, for a rough figure.
func someOf(set *dataset.Set) *matrix.Matrix {
	return set.X.Take(dataset.Permutation(set.Len(), 0)[:min(set.Len(), 500)])
}

func noteFrozen(cmd *cobra.Command, frames, data *matrix.Matrix) {
	if share := measure.Variance(frames) / measure.Variance(data); share < 0.02 {
		fmt.Fprintf(cmd.ErrOrStderr(), "note: the chain is frozen: its %d frames have %.1f%% of the data's variance; train with persistent chains, or raise the sampler's noise\n", frames.Rows, 100*share)
	}
}
