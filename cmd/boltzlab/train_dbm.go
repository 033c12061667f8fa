package main

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/dbm"
	"github.com/boltzlab/boltzlab/lib/experiment"
	"github.com/boltzlab/boltzlab/lib/load"
	"github.com/boltzlab/boltzlab/lib/rbm"
	"github.com/boltzlab/boltzlab/lib/store"
)

func init() { trainCommands = append(trainCommands, newTrainDBMCommand) }

func newTrainDBMCommand() *cobra.Command {
	cmd, t := newTraining("dbm", "Train a deep Boltzmann machine with two hidden layers",
		"Train a deep Boltzmann machine of 500 and 1000 binary units: its first layer as `train rbm --recipe\n"+
			"likelihood` does, and then both together. --from with such an RBM skips the first part.\n"+
			"Grey values are drawn as 0 or 1 in every batch, unless --binarize gives a threshold.")
	steps := cmd.Flags().Int("steps", 0, "Gibbs steps in one update")
	decay := cmd.Flags().Float64("decay", 0, "weight decay")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if t.recipe != "likelihood" && cmd.Flags().Changed("recipe") {
			return fmt.Errorf("--recipe is %s, but neither paper has a DBM: use likelihood, or leave it out", t.recipe)
		}
		if t.recipe = "likelihood"; len(t.hidden) != 0 && len(t.hidden) != 2 {
			return fmt.Errorf("--hidden gives %d layers, but a DBM has two: give their sizes, as in --hidden 500,1000", len(t.hidden))
		}
		first, joint := rbm.LikelihoodConfig(t.seed), dbm.Config{Seed: t.seed}
		prepare := func(_ *load.Data, set *dataset.Set) (settings any, err error) {
			inherited := t.start != nil && t.start.Kind == "dbm" && inherit(&joint, earlierSettings[dbm.Config](cmd, t), 1)
			sizes := append(t.hidden, 0, 0) // an RBM to go on from gives only the first
			first.Hidden, joint.Hidden, joint.Seed = cmp.Or(sizes[0], first.Hidden), sizes[1], t.seed
			first.Rate, first.Steps = cmp.Or(t.rate, first.Rate), cmp.Or(*steps, first.Steps)
			if joint.Rate, joint.Steps = cmp.Or(t.rate, joint.Rate), cmp.Or(*steps, joint.Steps); cmd.Flags().Changed("decay") {
				first.Decay, joint.Decay = *decay, *decay
			}
			if joint, err = joint.WithDefaults(); err != nil {
				return nil, err
			}
			first.Epochs, first.Batch = t.pace(set, first.Epochs, first.Batch, false)
			joint.Epochs, joint.Batch = t.pace(set, joint.Epochs, joint.Batch, inherited)
			return []any{first, joint}, nil
		}
		return t.run(cmd, args[0], recipe{prepare, func(lab *experiment.Lab, how experiment.Training, set *dataset.Set) (*store.Model, error) {
			how.From = nil
			start, err := t.startingDBM(lab.With(how), set, first, joint.Hidden)
			if err != nil {
				return nil, err
			}
			model, err := lab.With(how).DBM(set, start, joint)
			if err != nil {
				return nil, err
			}
			return model.Stored(), nil
		}})
	}
	return cmd
}

// startingDBM returns the DBM that --from names, or one above the RBM that it names, or one above a new RBM.
func (t *training) startingDBM(lab *experiment.Lab, set *dataset.Set, cfg rbm.Config, top int) (_ *dbm.DBM, err error) {
	var first *rbm.RBM
	switch {
	case t.start == nil:
		first, err = lab.RBM(set, cfg)
	case t.start.Layers[0].Weight.Rows != cfg.Hidden:
		err = fmt.Errorf("--hidden asks for %d units in the first layer, but %s has %d: ask for those", cfg.Hidden, t.from, t.start.Layers[0].Weight.Rows)
	case t.start.Kind == "dbm":
		return dbm.FromStored(t.start)
	default:
		first, err = rbm.FromStored(t.start)
	}
	if err != nil {
		return nil, err
	}
	return dbm.Above(first, top, t.seed)
}
