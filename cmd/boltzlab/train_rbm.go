package main

import (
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
		"Train a restricted Boltzmann machine by CD-1. The defaults reproduce Table I of\n"+
			"paper 1: 500 hidden units, 15 epochs, batch 10, rate 0.06, images binarised at 30.\n"+
			"Gaussian units take the grey levels as they are, at rate 0.002.")
	partitioned := cmd.Flags().Bool("partitioned", false, "train in 28, 20, 15, 10, 5, 2 and 1 partitions, at about the cost of one RBM")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(t.hidden) > 1 {
			return fmt.Errorf("--hidden gives %d layers, but an RBM has one: give one number, or use `train dbn`", len(t.hidden))
		}
		cfg, levels := rbm.Config{Epochs: t.epochs, Batch: t.batch, Rate: t.rate, Seed: t.seed}, []rbm.Level{{}}
		if len(t.hidden) == 1 {
			cfg.Hidden = t.hidden[0]
		}
		prepare := func(data *load.Data) (set *dataset.Set, settings any, err error) {
			cfg.Units = t.visibleUnits(cmd, data)
			// The paper's threshold is for ink on paper. A table's columns are read as probabilities.
			if cfg.Units == rbm.Binary && t.binarize == "" && data.Train.Shape.Height > 1 {
				t.threshold = 30
			}
			if cfg, err = cfg.WithDefaults(); err == nil && *partitioned {
				levels, err = rbm.Levels(data.Train.Len(), data.Train.X.Cols, cfg.Hidden)
			}
			return data.Train, []any{cfg, levels}, err
		}
		return t.run(cmd, args[0], recipe{prepare, func(lab *experiment.Lab, set *dataset.Set) (*store.Model, error) {
			stages, err := lab.Partitioned(set, cfg, levels)
			if err != nil {
				return nil, err
			}
			model := stages[len(stages)-1].Model
			unit := "% of pixels"
			if math.IsNaN(t.threshold) || cfg.Units == rbm.Gaussian {
				unit = " (100 × mean squared error)"
			}
			fmt.Fprintf(cmd.OutOrStdout(), "reconstruction error on training examples: %.2f%s\n", model.Curve[len(model.Curve)-1], unit)
			return model.Stored(), nil
		}})
	}
	return cmd
}
