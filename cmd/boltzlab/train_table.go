package main

// How train treats a table: it chooses the settings by a likelihood, and sets the result beside the plain baseline.

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"
	"github.com/spf13/cobra"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/experiment"
	"github.com/boltzlab/boltzlab/lib/load"
	"github.com/boltzlab/boltzlab/lib/rbm"
	"github.com/boltzlab/boltzlab/lib/store"
)

const tableHelp = `

A table gets units of each column's own kind, and may have gaps. Its size, weight decay and
epochs are chosen by the likelihood of held-out rows; a flag fixes one of them. That takes
up to a few minutes. --recipe paper trains it as if it were images instead, and so do the flags
that belong to that recipe: --units, --binarize, --whiten, --partitioned, --watch and --patience.`

// fewestRows is the size of the smallest table whose settings are chosen on held-out rows.
const fewestRows = 10

// maySearch reports whether the flags leave the settings of a table to [experiment.Lab.Table].
func (t *training) maySearch(cmd *cobra.Command) bool {
	partitioned, _ := cmd.Flags().GetBool("partitioned")
	return (cmd.Name() == "rbm" || cmd.Name() == "dbn") && t.recipe != "paper" && t.from == "" && t.units == "auto" &&
		(t.binarize == "" || t.binarize == "none") && t.components() == 0 && !partitioned && !t.watch && t.patience == 0
}

// tableConfig returns what the flags fix of the search.
func (t *training) tableConfig(cmd *cobra.Command) experiment.TableConfig {
	cfg := experiment.TableConfig{Hidden: lo.FirstOrEmpty(t.hidden), Epochs: t.epochs, Batch: t.batch, Rate: t.rate, Seed: t.seed}
	f := cmd.Flags()
	cfg.Chains, _ = f.GetInt("chains") // 0 where the command has no such flag
	if f.Changed("steps") {
		cfg.Steps, _ = f.GetInt("steps")
	}
	if decay, _ := f.GetFloat64("decay"); f.Changed("decay") {
		cfg.Decay = lo.Ternary(decay == 0, -1, decay)
	}
	return cfg
}

// tableRecipe stands in for a kind's own recipe. valid may be nil.
func (t *training) tableRecipe(cmd *cobra.Command, valid *dataset.Set) recipe {
	return recipe{
		func(_ *load.Data, set *dataset.Set) (any, error) {
			return []any{t.tableConfig(cmd), t.hidden, set.Coding}, nil
		},
		func(lab *experiment.Lab, _ experiment.Training, set *dataset.Set) (*store.Model, error) {
			return t.trainTable(cmd, lab, dataset.Splits{Train: set, Valid: valid})
		},
	}
}

// trainTable returns the RBM that the search chooses or, for train dbn, a network above it with the same settings.
func (t *training) trainTable(cmd *cobra.Command, lab *experiment.Lab, data dataset.Splits) (*store.Model, error) {
	s, err := lab.Table(data, t.tableConfig(cmd))
	if err != nil {
		return nil, err
	}
	reportSearch(cmd, s, data.Train.Len())
	if cmd.Name() == "rbm" {
		return s.Model.Stored(), nil
	}
	upper := s.Chosen.Config
	if upper.Hidden == 0 {
		return nil, errors.New("no RBM is better than the baseline here, so a second layer has nothing to stand on: use `train rbm`, or give --hidden")
	}
	upper.Units, upper.SampleInputs, upper.MeanBias = rbm.Binary, true, true
	sizes := lo.Ternary(t.hidden == nil, []int{upper.Hidden}, lo.Drop(t.hidden, 1))
	layers := lo.Map(sizes, func(units, _ int) rbm.Config { upper.Hidden = units; return upper })
	model, err := lab.With(experiment.Training{From: s.Model, Keep: 1}).DBN(data.Train, layers...)
	if err != nil {
		return nil, err
	}
	return model.Stored(), nil
}

func reportSearch(cmd *cobra.Command, s experiment.Search, rows int) {
	out, c := cmd.OutOrStdout(), s.Chosen.Config
	if c.Hidden == 0 {
		fmt.Fprintf(out, "none of the %d settings that were tried beat the baseline on %d held-out rows, so the model is the baseline itself\n", len(s.Tried), s.Rows)
		fmt.Fprintln(cmd.ErrOrStderr(), "note: the baseline can be sampled, scored and filled from, but has no features; for those, give --hidden")
	} else {
		fmt.Fprintf(out, "the best of %d settings on %d held-out rows: %d hidden units, %d epochs, decay %g, rate %g\n",
			len(s.Tried), s.Rows, c.Hidden, c.Epochs, c.Decay, c.Rate)
		fmt.Fprintf(out, "log-likelihood of a held-out row: %.2f nats\n", s.Chosen.LogLikelihood)
	}
	printBaseline(cmd, s.Model.Stored(), s.Baseline, s.Chosen.LogLikelihood)
	if s.Trained < rows {
		fmt.Fprintf(cmd.ErrOrStderr(), "note: training on all %d rows gave a worse model, so this is the one that learnt from %d of them\n", rows, s.Trained)
	}
}

// keepBaseline gives a model of a table its baseline, unless it has one already.
func keepBaseline(model *store.Model, set *dataset.Set) error {
	if !hasBaseline(model) || model.Baseline != nil {
		return nil
	}
	plain, err := rbm.Baseline(set.X, model.VisibleUnits())
	if err == nil {
		model.Baseline = plain.Baseline
	}
	return err
}

// reportLikelihood sets a model beside its baseline, on some of its training rows.
func reportLikelihood(cmd *cobra.Command, lab *experiment.Lab, model *store.Model, set *dataset.Set) error {
	some := set.With(someOf(set))
	if model.Binary() {
		some = some.BinarizeRandomly(0) // zeros and ones stay as they are
	}
	b, baseline, err := likelihoods(lab, model, set, some, experiment.BracketConfig{Temperatures: 2000})
	if err == nil {
		fmt.Fprintln(cmd.OutOrStdout(), "log-likelihood of a training row:", b)
		printBaseline(cmd, model, baseline, b.Value)
	}
	return err
}

// keepNumbers has columns of numbers read as numbers, however few values they take, unless --kind speaks for all columns.
func (d *dataFlags) keepNumbers() {
	if !slices.ContainsFunc(d.options.Kind, func(entry string) bool { return !strings.Contains(entry, "=") }) {
		d.options.Kind = append(d.options.Kind, string(dataset.Real))
	}
}
