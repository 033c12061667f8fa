package main

import (
	"fmt"
	"math"
	"runtime/debug"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/experiment"
	"github.com/boltzlab/boltzlab/lib/load"
	"github.com/boltzlab/boltzlab/lib/progress"
	"github.com/boltzlab/boltzlab/lib/rbm"
	"github.com/boltzlab/boltzlab/lib/store"
)

func init() { commands = append(commands, newTrainCommand) }

// trainCommands holds a constructor for each kind of model. A kind's file adds its own in init.
var trainCommands []func() *cobra.Command

func newTrainCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "train rbm|dbn|cae DATA --out FILE.safetensors",
		Short: "Train a model and write it to a file",
		RunE: func(_ *cobra.Command, args []string) error {
			return fmt.Errorf("train needs rbm, dbn or cae as its first word, as in `boltzlab train rbm mnist --out rbm.safetensors`; it got %q", args)
		},
		FParseErrWhitelist: cobra.FParseErrWhitelist{UnknownFlags: true}, // the missing kind is the fault to name
	}
	for _, newCommand := range trainCommands {
		cmd.AddCommand(newCommand())
	}
	return cmd
}

// training is what every kind of model takes from the command line. A setting left at zero keeps the kind's default.
type training struct {
	out           string
	hidden        []int
	epochs, batch int
	rate          float64
	seed          uint64
	binarize      string
	units         string
	data          *dataFlags

	// The grey level at which the data is binarised, or NaN. prepare may set a kind's default.
	threshold float64
}

// A recipe is one kind's part of the train command.
type recipe struct {
	// prepare checks the settings against the data, and returns the rows to train on and all that decides the model.
	prepare func(data *load.Data) (set *dataset.Set, settings any, err error)
	train   func(lab *experiment.Lab, set *dataset.Set) (*store.Model, error)
}

// newTraining returns the command for one kind of model. Give it a RunE that calls run.
func newTraining(kind, short, long string) (*cobra.Command, *training) {
	cmd := &cobra.Command{
		Use:   kind + " DATA --out FILE.safetensors",
		Short: short,
		Long: long + "\n\nThe model is always trained, never taken from the cache. After an interrupt,\n" +
			"the same command resumes from its checkpoint.\n\n" + dataHelp,
		Args: oneDataArgument,
	}
	t := &training{data: addDataFlags(cmd)}
	f := cmd.Flags()
	f.StringVar(&t.out, "out", "", "the model `file` to write")
	f.IntSliceVar(&t.hidden, "hidden", nil, "hidden units in each layer, as `N[,N]`")
	f.IntVar(&t.epochs, "epochs", 0, "passes over the data, for each layer or level")
	f.IntVar(&t.batch, "batch", 0, "examples in one update")
	f.Float64Var(&t.rate, "rate", 0, "learning rate")
	f.Uint64Var(&t.seed, "seed", 1, "seed of every random draw")
	f.StringVar(&t.binarize, "binarize", "", "turn pixels on where above this grey `level` of 0 to 255, or none")
	if kind != "cae" {
		f.StringVar(&t.units, "units", "auto", "visible units: `binary|gaussian|auto`; auto follows what inspect suggests")
	}
	return cmd, t
}

// check refuses bad flags before any data is read.
func (t *training) check(cmd *cobra.Command, nameOrPath string) error {
	for name, value := range map[string]float64{"epochs": float64(t.epochs), "batch": float64(t.batch), "rate": t.rate} {
		if cmd.Flags().Changed(name) && (!(value > 0) || math.IsInf(value, 0)) {
			return fmt.Errorf("--%s is %g: give a number above 0, or leave it out for the default", name, value)
		}
	}
	for _, units := range t.hidden {
		if units < 1 {
			return fmt.Errorf("--hidden is %d: a layer needs at least 1 unit", units)
		}
	}
	t.threshold = math.NaN()
	if t.binarize != "" && t.binarize != "none" {
		var err error
		t.threshold, err = strconv.ParseFloat(t.binarize, 64)
		if err != nil || !(t.threshold >= 0 && t.threshold < 255) || t.threshold > 0 && t.threshold < 1 {
			return fmt.Errorf("--binarize is %s: give a grey level on the scale of 0 to 255, such as 30 or 127.5, or none", t.binarize)
		}
	}
	switch {
	case t.units != "" && t.units != "auto" && t.units != "binary" && t.units != "gaussian":
		return fmt.Errorf("--units is %s: use binary, gaussian or auto", t.units)
	case t.out == "":
		return fmt.Errorf("--out is missing: name the file for the model, as in --out %s.safetensors", cmd.Name())
	}
	if err := checkNotData(t.out, nameOrPath); err != nil {
		return err
	}
	return store.CheckWritable(t.out)
}

// visibleUnits settles --units, and says so if the data decided.
func (t *training) visibleUnits(cmd *cobra.Command, data *load.Data) rbm.Units {
	kind := t.units
	if kind == "auto" && math.IsNaN(t.threshold) {
		var why string
		if kind, why = data.Units(); kind == "gaussian" {
			fmt.Fprintf(cmd.ErrOrStderr(), "note: using Gaussian visible units: %s; --units binary overrides that\n", why)
		}
	}
	if kind == "gaussian" {
		return rbm.Gaussian
	}
	return rbm.Binary
}

func (t *training) run(cmd *cobra.Command, nameOrPath string, r recipe) error {
	if err := t.check(cmd, nameOrPath); err != nil {
		return err
	}
	data, err := t.data.open(cmd, nameOrPath)
	if err != nil {
		return err
	}
	set, settings, err := r.prepare(data)
	if err != nil {
		return err
	}
	low, high := data.Low, data.High
	debug.FreeOSMemory()   // the other splits, and the file's bytes
	debug.SetGCPercent(20) // the heap is mostly the data, which is no reason to let garbage pile up
	if !math.IsNaN(t.threshold) {
		fmt.Fprintf(cmd.ErrOrStderr(), "note: values above %g of 255 are on and the others off; --binarize changes that\n", t.threshold)
		set.BinarizeInPlace(t.threshold)
	}
	dir, err := store.CacheDir()
	if err != nil {
		return err
	}
	lab, err := experiment.Open(cmd.Context(), experiment.Options{Cache: dir, Progress: progress.Terminal(cmd.ErrOrStderr())})
	if err != nil {
		return err
	}
	// Saving is part of the work, so that a failed write loses no training.
	return lab.Afresh([]any{cmd.Name(), set.X, settings}, func(lab *experiment.Lab) error {
		model, err := r.train(lab, set)
		if err != nil {
			return err
		}
		model.Low, model.High = low, high
		if !math.IsNaN(t.threshold) {
			model.Binarized, model.Threshold = true, t.threshold
		}
		if err := store.SaveModel(t.out, model); err != nil {
			return fmt.Errorf("%w. The training is kept: mend that and run the command again", err)
		}
		sizes := strconv.Itoa(set.X.Cols)
		for _, layer := range model.Layers {
			sizes += "-" + strconv.Itoa(layer.Weight.Rows)
		}
		fmt.Fprintf(cmd.OutOrStdout(), "wrote %s: %s %s, trained on %d examples\n", t.out, model.Kind, sizes, set.Len())
		return nil
	})
}
