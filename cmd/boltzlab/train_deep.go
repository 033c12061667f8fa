package main

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/boltzlab/boltzlab/lib/cae"
	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/dbn"
	"github.com/boltzlab/boltzlab/lib/experiment"
	"github.com/boltzlab/boltzlab/lib/load"
	"github.com/boltzlab/boltzlab/lib/rbm"
	"github.com/boltzlab/boltzlab/lib/store"
)

func init() { trainCommands = append(trainCommands, newTrainDBNCommand, newTrainCAECommand) }

const stackHelp = `
The defaults are the settings of the paper preset: see docs/paper2.md. --hidden sets
the depth too; layers above the second take the second's other settings.`

func newTrainDBNCommand() *cobra.Command {
	cmd, t := newTraining("dbn", "Train a deep belief network",
		"Train a deep belief network, one RBM at a time: 1024 and 1024 hidden units, or 512\nand 1024 over Gaussian units."+stackHelp)
	holdOut := addHoldOutFlag(cmd)
	steps := cmd.Flags().Int("steps", 0, "Gibbs steps in one update; fewer train faster, but give chains that mix worse")
	partitioned := cmd.Flags().Bool("partitioned", false, "train the first layer in partitions, as train rbm does")
	decay := cmd.Flags().Float64("decay", 0, "weight decay")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		var layers []rbm.Config
		prepare := func(data *load.Data) (set *dataset.Set, settings any, err error) {
			if layers = dbn.PaperConfig(t.seed); t.visibleUnits(cmd, data) == rbm.Gaussian {
				layers = dbn.GaussianConfig(t.seed)
			}
			layers = resize(layers, t.hidden, func(l *rbm.Config, units int) { l.Hidden = units })
			for i := range layers {
				l := &layers[i]
				l.Epochs, l.Batch, l.Rate, l.Steps = cmp.Or(t.epochs, l.Epochs), cmp.Or(t.batch, l.Batch), cmp.Or(t.rate, l.Rate), cmp.Or(*steps, l.Steps)
				if cmd.Flags().Changed("decay") {
					l.Decay = *decay
				}
			}
			if layers, err = dbn.WithDefaults(layers); err != nil {
				return nil, nil, err
			}
			set, err = holdOut(args[0], data)
			return set, []any{layers, *partitioned}, err
		}
		return t.run(cmd, args[0], recipe{prepare, func(lab *experiment.Lab, set *dataset.Set) (*store.Model, error) {
			model, err := trainDBN(lab, set, layers, *partitioned)
			if err != nil {
				return nil, err
			}
			return model.Stored(), nil
		}})
	}
	return cmd
}

func trainDBN(lab *experiment.Lab, set *dataset.Set, layers []rbm.Config, partitioned bool) (*dbn.DBN, error) {
	if !partitioned {
		return lab.DBN(set, layers...)
	}
	levels, err := rbm.Levels(set.Len(), set.X.Cols, layers[0].Hidden)
	if err != nil {
		return nil, err
	}
	stages, err := lab.Partitioned(set, layers[0], levels)
	if err != nil {
		return nil, err
	}
	return lab.DBNAbove(stages[len(stages)-1].Model, set, layers[1:]...)
}

func newTrainCAECommand() *cobra.Command {
	cmd, t := newTraining("cae", "Train a stack of contractive auto-encoders",
		"Train contractive auto-encoders, one layer at a time: 1000 and 1000 hidden units."+stackHelp)
	holdOut := addHoldOutFlag(cmd)
	contraction := cmd.Flags().Float64("contraction", 0, "weight of the contractive penalty, for every layer")
	partitioned := cmd.Flags().Bool("partitioned", false, "")
	cmd.Flags().Lookup("partitioned").Hidden = true // known only so that it gets a better answer than "unknown flag"
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *partitioned {
			return errors.New("--partitioned is a way to train RBMs, and a CAE has none: leave it out, or use `train rbm` or `train dbn`")
		}
		layers := resize(cae.PaperConfig(t.seed), t.hidden, func(l *cae.Config, units int) { l.Hidden = units })
		prepare := func(data *load.Data) (*dataset.Set, any, error) {
			for i := range layers {
				l := &layers[i]
				l.Epochs, l.Batch, l.Rate = cmp.Or(t.epochs, l.Epochs), cmp.Or(t.batch, l.Batch), cmp.Or(t.rate, l.Rate)
				if cmd.Flags().Changed("contraction") {
					l.Contraction = *contraction
				}
				if _, err := l.WithDefaults(); err != nil {
					return nil, nil, fmt.Errorf("layer %d: %w", i+1, err)
				}
			}
			set, err := holdOut(args[0], data)
			return set, layers, err
		}
		return t.run(cmd, args[0], recipe{prepare, func(lab *experiment.Lab, set *dataset.Set) (*store.Model, error) {
			model, err := lab.CAE(set, layers...)
			if err != nil {
				return nil, err
			}
			return model.Stored(), nil
		}})
	}
	return cmd
}

// resize returns one layer's settings for each of the sizes, or the defaults if there are none.
func resize[Config any](defaults []Config, sizes []int, setSize func(layer *Config, units int)) []Config {
	if len(sizes) == 0 {
		return defaults
	}
	layers := make([]Config, len(sizes))
	for i, units := range sizes {
		layers[i] = defaults[min(i, len(defaults)-1)]
		setSize(&layers[i], units)
	}
	return layers
}

// addHoldOutFlag adds --hold-out, and returns the function that gives the rows left to train on.
func addHoldOutFlag(cmd *cobra.Command) func(nameOrPath string, data *load.Data) (*dataset.Set, error) {
	n := cmd.Flags().Int("hold-out", 0, "leave the last `N` training examples out, for validation (default 10000 for mnist, as in the notebooks; else 0)")
	return func(nameOrPath string, data *load.Data) (*dataset.Set, error) {
		if nameOrPath == "mnist" && !cmd.Flags().Changed("hold-out") {
			*n = 10000
		}
		if *n == 0 {
			return data.Train, nil
		}
		splits, err := data.HoldOut(*n)
		return splits.Train, err
	}
}
