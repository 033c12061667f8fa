package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/experiment"
	"github.com/boltzlab/boltzlab/lib/rbm"
	"github.com/boltzlab/boltzlab/lib/store"
	"github.com/boltzlab/boltzlab/lib/visible"
)

// hasBaseline reports whether a model is of a table, and has a likelihood over all its columns.
func hasBaseline(model *store.Model) bool {
	return model.Kind != "cae" && !model.Images && model.Layers[0].Weight.Cols == model.Inputs()
}

// likelihoods returns the mean log-likelihood of test under a model and, if it [hasBaseline], under that. For a table
// both are in the units of its file. A model that keeps no baseline gets one that is fitted to train.
func likelihoods(lab *experiment.Lab, model *store.Model, train, test *dataset.Set, cfg experiment.BracketConfig) (b experiment.Bracket, baseline float64, err error) {
	if b, err = lab.Bracket(storedModel{model}, train, test, cfg); err != nil || !hasBaseline(model) {
		return b, 0, err
	}
	units := model.VisibleUnits()
	plain := (&rbm.RBM{W: model.Layers[0].Weight, Units: rbm.Mixed, Groups: units, Baseline: model.Baseline}).Plain()
	if plain == nil {
		if plain, err = rbm.Baseline(train.X, units); err != nil {
			return b, 0, err
		}
	}
	own, err := lab.Bracket(plain, train, test, cfg)
	shift := model.LogStretch(units, test.X)
	b.Value, b.Low, b.High = b.Value-shift, b.Low-shift, b.High-shift
	return b, own.Value - shift, err
}

// printBaseline follows a line that gives the model's own log-likelihood.
func printBaseline(cmd *cobra.Command, model *store.Model, baseline, own float64) {
	name := "independent columns, with a single Gaussian for the real ones"
	if units := model.VisibleUnits(); units.Real() == nil {
		name = "independent columns"
	} else if units.All(visible.Gaussian) {
		name = "a single Gaussian"
	}
	fmt.Fprintf(cmd.OutOrStdout(), "the baseline (%s): %.2f nats\n", name, baseline)
	if own < baseline-0.005 {
		fmt.Fprintln(cmd.ErrOrStderr(), "note: the model scores below the baseline on these rows; `train rbm` with no options chooses its settings so as to beat it")
	}
}
