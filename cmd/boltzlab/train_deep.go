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
The defaults are the settings of the paper preset: see docs/method.md, also for
grey photographs. --hidden sets the depth too; layers above the second take the second's
other settings.`

func newTrainDBNCommand() *cobra.Command {
	cmd, t := newTraining("dbn", "Train a deep belief network",
		"Train a deep belief network, one RBM at a time: 1024 and 1024 hidden units, or 512\nand 1024 over Gaussian units."+stackHelp+
			"\n\n--recipe likelihood trains the RBM of that recipe, or keeps the one that --from names, and\nthen a second layer that starts as its mirror image."+tableHelp+" The layers above the first take its settings.")
	steps := cmd.Flags().Int("steps", 0, "Gibbs steps in one update; fewer train faster, but give chains that mix worse")
	partitioned := cmd.Flags().Bool("partitioned", false, "train the first layer in partitions, as train rbm does")
	decay := cmd.Flags().Float64("decay", 0, "weight decay")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *partitioned && t.from != "" {
			return errors.New("--partitioned starts a new first layer, and --from goes on from a trained one: give one of them")
		}
		var layers []rbm.Config
		unroll := false // whether the second layer starts as the first, upside down
		prepare := func(data *load.Data, set *dataset.Set) (settings any, err error) {
			if err := t.chooseWhitening(cmd, data, *partitioned); err != nil {
				return nil, err
			}
			layers = t.dbnDefaults(cmd, data, set)
			if unroll = t.recipe == "likelihood" && len(t.hidden) < 2 && (t.hidden == nil || t.start != nil); unroll {
				t.hidden = []int{cmp.Or(append(t.hidden, layers[0].Hidden)...), set.X.Cols}
			}
			layers = resize(layers, t.hidden, func(l *rbm.Config, units int) { l.Hidden = units })
			for i := range layers {
				l, hidden := &layers[i], layers[i].Hidden
				inherited := inherit(l, earlierSettings[rbm.Config](cmd, t), i)
				l.Hidden, l.Seed, l.Rate, l.Steps = hidden, t.seed, cmp.Or(t.rate, l.Rate), cmp.Or(*steps, l.Steps)
				l.Epochs, l.Batch = t.pace(set, l.Epochs, l.Batch, inherited)
				if i > 0 && isSmallTable(set) && !inherited {
					l.Centred = true // the units below vary little about their means, which would drown that
				}
				if cmd.Flags().Changed("decay") {
					l.Decay = *decay
				}
			}
			for i := 0; i < len(layers) && err == nil; i++ {
				layers[i], err = layers[i].WithDefaults()
			}
			return []any{layers, *partitioned, unroll}, err
		}
		return t.run(cmd, args[0], recipe{prepare, func(lab *experiment.Lab, how experiment.Training, set *dataset.Set) (*store.Model, error) {
			model, err := trainDBN(lab, how, set, layers, *partitioned, unroll)
			if err != nil {
				return nil, err
			}
			return model.Stored(), nil
		}})
	}
	return cmd
}

// dbnDefaults returns the settings that suit the data.
func (t *training) dbnDefaults(cmd *cobra.Command, data *load.Data, set *dataset.Set) []rbm.Config {
	switch {
	case t.recipe == "likelihood":
		return dbn.LikelihoodConfig(t.seed)
	case t.photographs:
		return t.photoLayers(set)
	}
	layers := dbn.PaperConfig(t.seed)
	if layers[0].Units = t.visibleUnits(cmd, data); layers[0].Units == rbm.Gaussian {
		return dbn.GaussianConfig(t.seed)
	}
	return layers
}

func trainDBN(lab *experiment.Lab, how experiment.Training, set *dataset.Set, layers []rbm.Config, partitioned, unroll bool) (_ *dbn.DBN, err error) {
	if !partitioned && !unroll {
		return lab.With(how).DBN(set, layers...)
	}
	levels := []rbm.Level{{}}
	if partitioned {
		if levels, err = rbm.Levels(set.Len(), set.X.Cols, layers[0].Hidden); err != nil {
			return nil, err
		}
	}
	if how.From == nil {
		stages, err := lab.With(how).Partitioned(set, layers[0], levels)
		if err != nil {
			return nil, err
		}
		how.From = stages[len(stages)-1].Model
	}
	if how.Keep = 1; unroll {
		first, err := dbn.FromStored(how.From.Stored())
		if err != nil {
			return nil, err
		}
		how.From, set = first.Unroll(), set.BinarizeRandomly(layers[1].Seed) // the bound is over the codes of states, not of grey images
	}
	return lab.With(how).DBN(set, layers[1:]...)
}

func newTrainCAECommand() *cobra.Command {
	cmd, t := newTraining("cae", "Train a stack of contractive auto-encoders",
		"Train contractive auto-encoders, one layer at a time: 1000 and 1000 hidden units."+stackHelp)
	contraction := cmd.Flags().Float64("contraction", 0, "weight of the contractive penalty, for every layer")
	partitioned := cmd.Flags().Bool("partitioned", false, "")
	cmd.Flags().Lookup("partitioned").Hidden = true // known only so that it gets a better answer than "unknown flag"
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *partitioned {
			return errors.New("--partitioned is a way to train RBMs, and a CAE has none: leave it out, or use `train rbm` or `train dbn`")
		}
		var layers []cae.Config
		prepare := func(data *load.Data, set *dataset.Set) (any, error) {
			if err := t.chooseWhitening(cmd, data, false); err != nil {
				return nil, err
			}
			if layers = cae.PaperConfig(t.seed); t.photographs {
				layers = cae.PhotoConfig(set.Len(), t.seed)
				layers[0].Whiten.Components = cmp.Or(t.components(), layers[0].Whiten.Components)
			} else {
				scale := penaltyScale(set)
				layers[0].Contraction, layers[1].Contraction = scale*layers[0].Contraction, scale*layers[1].Contraction
			}
			if layers[0].Contraction != cae.PaperConfig(0)[0].Contraction && !cmd.Flags().Changed("contraction") && t.start == nil {
				fmt.Fprintf(cmd.ErrOrStderr(), "note: to suit the scale of the data, the penalty is %.2g in the first layer and %.2g above; --contraction changes that\n", layers[0].Contraction, layers[1].Contraction)
			}
			layers = resize(layers, t.hidden, func(l *cae.Config, units int) { l.Hidden = units })
			for i := range layers {
				l, hidden := &layers[i], layers[i].Hidden
				inherited := inherit(l, earlierSettings[cae.Config](cmd, t), i)
				l.Hidden, l.Seed, l.Rate = hidden, t.seed, cmp.Or(t.rate, l.Rate)
				l.Epochs, l.Batch = t.pace(set, l.Epochs, l.Batch, inherited)
				if cmd.Flags().Changed("contraction") {
					l.Contraction = *contraction
				}
				if _, err := l.WithDefaults(); err != nil {
					return nil, fmt.Errorf("layer %d: %w", i+1, err)
				}
			}
			return layers, nil
		}
		return t.run(cmd, args[0], recipe{prepare, func(lab *experiment.Lab, how experiment.Training, set *dataset.Set) (*store.Model, error) {
			model, err := lab.With(how).CAE(set, layers...)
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
