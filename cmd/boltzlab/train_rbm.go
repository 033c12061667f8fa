package main

import (
	"cmp"
	"fmt"
	"math"

	"github.com/spf13/cobra"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/experiment"
	"github.com/boltzlab/boltzlab/lib/load"
	"github.com/boltzlab/boltzlab/lib/rbm"
	"github.com/boltzlab/boltzlab/lib/store"
)

func init() { trainCommands = append(trainCommands, newTrainRBMCommand) }

func newTrainRBMCommand() *cobra.Command {
	cmd, t := newTraining("rbm", "Train a restricted Boltzmann machine, whole or in partitions",
		"Train a restricted Boltzmann machine by CD-k or PCD. For images the defaults come near\n"+
			"Table I of paper 1: CD-1, 500 hidden units, 15 epochs, batch 10, rate 0.06, images binarised at 30.\n"+
			"Gaussian units take the grey levels as they are, at rate 0.002. Grey photographs get\nthe first layer of `train dbn` instead, with its whitening.\n\n"+
			"--recipe likelihood trains the best model that we can in a quarter of an hour: see docs/method.md."+tableHelp)
	partitioned := cmd.Flags().Bool("partitioned", false, "train in 28, 20, 15, 10, 5, 2 and 1 partitions, at about the cost of one RBM")
	steps := cmd.Flags().Int("steps", 1, "Gibbs steps in one update: the k of CD-k")
	chains := cmd.Flags().Int("chains", 0, "train by persistent CD, with `N` chains; such a model samples better")
	decay := cmd.Flags().Float64("decay", 0, "weight decay")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		switch {
		case len(t.hidden) > 1:
			return fmt.Errorf("--hidden gives %d layers, but an RBM has one: give one number, or use `train dbn`", len(t.hidden))
		case *steps < 1:
			return fmt.Errorf("--steps is %d: use 1 or more", *steps)
		case *chains < 0:
			return fmt.Errorf("--chains is %d: give a number such as 100 for PCD, or leave it out for CD", *chains)
		}
		cfg, levels := rbm.Config{}, []rbm.Level{{}}
		prepare := func(data *load.Data, set *dataset.Set) (settings any, err error) {
			if err := t.chooseWhitening(cmd, data, *partitioned); err != nil {
				return nil, err
			}
			cfg = t.rbmDefaults(cmd, data, set)
			inherited := inherit(&cfg, earlierSettings[rbm.Config](cmd, t), 0)
			cfg.Hidden, cfg.Seed = cmp.Or(append(t.hidden, cfg.Hidden)...), t.seed
			cfg.SampleInputs = cfg.SampleInputs || t.drawn()
			override(cmd, "chains", &cfg.Chains, *chains)
			override(cmd, "steps", &cfg.Steps, *steps)
			override(cmd, "decay", &cfg.Decay, *decay)
			cfg.Batch, cfg.Rate = cmp.Or(t.batch, cfg.Batch), cmp.Or(t.rate, cfg.Rate)
			if cfg, err = cfg.WithDefaults(); err != nil {
				return nil, err
			}
			cfg.Epochs, cfg.Batch = t.pace(set, cfg.Epochs, cfg.Batch, inherited)
			// The paper's threshold is for ink on paper. It would merge the levels of a table's columns.
			if cfg.Units == rbm.Binary && t.binarize == "" && set.Coding.Images {
				t.threshold = 30
			}
			if *partitioned {
				levels, err = rbm.Levels(set.Len(), set.X.Cols, cfg.Hidden)
			}
			return []any{cfg, levels}, err
		}
		return t.run(cmd, args[0], recipe{prepare, func(lab *experiment.Lab, how experiment.Training, set *dataset.Set) (*store.Model, error) {
			stages, err := lab.With(how).Partitioned(set, cfg, levels)
			if err != nil {
				return nil, err
			}
			model := stages[len(stages)-1].Model
			unit := "% of pixels, which is paper 1's measure"
			if math.IsNaN(t.threshold) || cfg.Units == rbm.Gaussian {
				unit = " (100 × mean squared difference)"
			}
			fmt.Fprintf(cmd.OutOrStdout(), "one Gibbs step changes a training example by %.2f%s\n", model.Curve[len(model.Curve)-1], unit)
			return model.Stored(), nil
		}})
	}
	return cmd
}

// override gives a setting a flag's value, if the flag was typed.
func override[T any](cmd *cobra.Command, flag string, setting *T, value T) {
	if cmd.Flags().Changed(flag) {
		*setting = value
	}
}

// rbmDefaults returns the settings that suit the data.
func (t *training) rbmDefaults(cmd *cobra.Command, data *load.Data, set *dataset.Set) rbm.Config {
	switch {
	case t.recipe == "likelihood":
		return rbm.LikelihoodConfig(t.seed)
	case t.photographs:
		return t.photoLayers(set)[0]
	}
	return rbm.Config{Units: t.visibleUnits(cmd, data)}
}
