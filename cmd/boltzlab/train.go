package main

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"runtime/debug"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/experiment"
	"github.com/boltzlab/boltzlab/lib/load"
	"github.com/boltzlab/boltzlab/lib/progress"
	"github.com/boltzlab/boltzlab/lib/store"
)

func init() { commands = append(commands, newTrainCommand) }

// trainCommands holds a constructor for each kind of model. A kind's file adds its own in init.
var trainCommands []func() *cobra.Command

func newTrainCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "train rbm|dbn|dbm|cae DATA --out FILE.safetensors",
		Short: "Train a model and write it to a file",
		RunE: func(_ *cobra.Command, args []string) error {
			return fmt.Errorf("train needs rbm, dbn, dbm or cae as its first word, as in `boltzlab train rbm mnist --out rbm.safetensors`; it got %q", args)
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
	out               string
	hidden            []int
	epochs, batch     int
	rate              float64
	seed              uint64
	binarize          string
	recipe            string
	units             string
	whiten            string
	from              string
	holdOut, patience int
	watch             bool
	data              *dataFlags

	// The grey level at which the data is binarised, or NaN. prepare may set a kind's default.
	threshold   float64
	search      bool         // whether the data are a table whose settings are chosen on held-out rows
	photographs bool         // whether the settings are those for photographs
	start       *store.Model // what --from names, or nil
}

// A recipe is one kind's part of the train command.
type recipe struct {
	// prepare checks the settings against the data, of which so many rows are trained on, and returns all that decides the model.
	prepare func(data *load.Data, set *dataset.Set) (settings any, err error)
	train   func(lab *experiment.Lab, how experiment.Training, set *dataset.Set) (*store.Model, error)
}

type storedModel struct{ *store.Model }

func (m storedModel) Stored() *store.Model { return m.Model }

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
	f.StringVar(&t.binarize, "binarize", "", "turn pixels on where above this grey `level` of 0 to 255; or random, each with its own probability; or none")
	f.StringVar(&t.whiten, "whiten", "auto", "principal axes to whiten to: `N|none|auto`; auto whitens grey photographs")
	f.StringVar(&t.from, "from", "", "go on from the model in this `file`, with its settings and its data's coding")
	f.BoolVar(&t.watch, "watch", false, "print the loss on the validation examples after each epoch")
	f.IntVar(&t.patience, "patience", 0, "stop after `N` epochs with no lower validation loss, and keep the best epoch")
	usage := "leave `N` training examples out, from all over the file, for validation"
	if holdsOut(kind) {
		usage += " (default the last 10000 for mnist, as in the notebooks; else 0)"
	}
	f.IntVar(&t.holdOut, "hold-out", 0, usage)
	if kind != "cae" {
		f.StringVar(&t.recipe, "recipe", "", "the default settings: `paper|likelihood`; likelihood trains longer, for the best model (default paper for images, likelihood for a table)")
		f.StringVar(&t.units, "units", "auto", "visible units: `binary|gaussian|auto`; auto follows what inspect suggests")
	}
	return cmd, t
}

// holdsOut says whether a kind of model leaves MNIST's validation images out, as paper 2's notebooks do.
func holdsOut(kind string) bool { return kind == "dbn" || kind == "cae" }

// drawn says whether grey values are drawn as 0 or 1.
func (t *training) drawn() bool { return t.binarize == "random" }

// checkRecipe lets the likelihood recipe, and random binarising, decide the flags that they imply.
func (t *training) checkRecipe() error {
	switch {
	case t.recipe != "" && t.recipe != "paper" && t.recipe != "likelihood":
		return fmt.Errorf("--recipe is %s: use paper or likelihood", t.recipe)
	case t.recipe != "likelihood" && !t.drawn():
		return nil
	case t.units == "gaussian" || t.components() > 0:
		return errors.New("--binarize random, --recipe likelihood and a DBM are for binary units: leave out --units gaussian and --whiten")
	}
	if t.units = "binary"; t.from == "" {
		t.binarize = cmp.Or(t.binarize, "random")
	}
	return nil
}

// check refuses bad flags before any data is read.
func (t *training) check(cmd *cobra.Command, nameOrPath string) error {
	for name, value := range map[string]float64{"epochs": float64(t.epochs), "batch": float64(t.batch), "rate": t.rate, "patience": float64(t.patience)} {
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
	if t.binarize != "" && t.binarize != "none" && !t.drawn() {
		var err error
		t.threshold, err = strconv.ParseFloat(t.binarize, 64)
		if err != nil || !(t.threshold >= 0 && t.threshold < 255) || t.threshold > 0 && t.threshold < 1 {
			return fmt.Errorf("--binarize is %s: give a grey level on the scale of 0 to 255, such as 30 or 127.5, or random, or none", t.binarize)
		}
	}
	switch {
	case t.units != "" && t.units != "auto" && t.units != "binary" && t.units != "gaussian":
		return fmt.Errorf("--units is %s: use binary, gaussian or auto", t.units)
	case t.whiten != "auto" && t.whiten != "none" && t.components() < 1:
		return fmt.Errorf("--whiten is %s: give a number of axes such as 300, or none, or auto", t.whiten)
	case t.whiten != "auto" && t.from != "":
		return errors.New("--whiten cannot change the model that --from names, which keeps its own: leave it out")
	case t.components() > 0 && (t.units == "binary" || !math.IsNaN(t.threshold)):
		return errors.New("--whiten is for grey levels, which --units binary and --binarize leave out: give one or the other")
	case t.out == "":
		return fmt.Errorf("--out is missing: name the file for the model, as in --out %s.safetensors", cmd.Name())
	}
	t.search = t.maySearch(cmd) // before the recipe fills in other flags
	return cmp.Or(t.checkRecipe(), t.data.checkModelOut(t.out, nameOrPath, t.from))
}

func (t *training) run(cmd *cobra.Command, nameOrPath string, r recipe) error {
	if err := t.check(cmd, nameOrPath); err != nil {
		return err
	}
	data, err := t.open(cmd, nameOrPath)
	if err != nil {
		return err
	}
	set, valid, err := t.splits(data.Splits)
	if err != nil {
		return err
	}
	if t.search {
		r = t.tableRecipe(cmd, valid)
	}
	settings, err := r.prepare(data, set)
	if err != nil {
		return err
	}
	if isSmallTable(set) && t.epochs == 0 && t.start == nil && !t.search {
		fmt.Fprintf(cmd.ErrOrStderr(), "note: %d rows are few, so each layer gets enough epochs for %d updates; --epochs and --batch change that\n", set.Len(), smallTableUpdates)
	}
	var heldOut store.HeldOut
	if t.holdOut > 0 {
		heldOut = store.HeldOut{Rows: t.holdOut, Of: store.Hash(data.Train.X)}
	}
	if t.start != nil && t.start.HeldOut != heldOut {
		heldOut = store.HeldOut{} // the earlier training may have seen these rows
	}
	debug.FreeOSMemory()   // the other splits, and the file's bytes
	debug.SetGCPercent(20) // the heap is mostly the data, which is no reason to let garbage pile up
	if !math.IsNaN(t.threshold) {
		fmt.Fprintf(cmd.ErrOrStderr(), "note: values above %g of 255 are on and the others off; --binarize changes that\n", t.threshold)
		if set.BinarizeInPlace(t.threshold); valid != nil {
			valid.BinarizeInPlace(t.threshold)
		}
	}
	if t.drawn() && cmd.Name() == "cae" { // the Boltzmann machines draw anew in every batch
		set = set.BinarizeRandomly(t.seed)
	}
	lab, err := experimentLab(cmd)
	if err != nil {
		return err
	}
	how := experiment.Training{Valid: valid, Patience: t.patience}
	if t.start != nil {
		how.From = storedModel{t.start}
	}
	// Saving is part of the work, so that a failed write loses no training.
	return lab.Afresh([]any{cmd.Name(), set.X, settings, t.start, valid, t.patience}, func(lab *experiment.Lab) error {
		model, err := interruptible(cmd.Context(), checkpointTime, func() (*store.Model, error) { return r.train(lab, how, set) })
		if err != nil {
			return err
		}
		model.Coding, model.HeldOut = *set.Coding, heldOut
		model.Drawn = t.drawn()
		return t.finish(cmd, lab, model, set, data.IsTable())
	})
}

// finish writes the model, and says how good it is.
func (t *training) finish(cmd *cobra.Command, lab *experiment.Lab, model *store.Model, set *dataset.Set, table bool) (err error) {
	if table {
		if err := keepBaseline(model, set); err != nil {
			return err
		}
	}
	if err := store.SaveModel(t.out, model); err != nil {
		return fmt.Errorf("%w. %s", err, rescue(lab, model))
	}
	sizes := strconv.Itoa(set.X.Cols)
	for _, layer := range model.Layers {
		sizes += "-" + strconv.Itoa(layer.Weight.Rows)
	}
	fmt.Fprintf(cmd.OutOrStdout(), "wrote %s: %s %s, trained on %d examples\n", t.out, model.Kind, sizes, set.Len())
	if !t.search {
		err = reportOn(cmd, model, set)
	}
	if err == nil && model.Baseline != nil && (!t.search || len(model.Layers) > 1) { // a search has said it of one layer
		err = reportLikelihood(cmd, lab, model, set)
	}
	return err
}

// checkpointTime is how long an interrupted training may take to end its step and save a checkpoint.
const checkpointTime = 3 * time.Second

// rescue says what became of a model that could not be written.
func rescue(lab *experiment.Lab, model *store.Model) string {
	if lab.Kept() {
		return "The training is kept: mend that and run the command again"
	}
	spare := filepath.Join(os.TempDir(), fmt.Sprintf("boltzlab-%d.safetensors", os.Getpid()))
	if store.SaveModel(spare, model) == nil {
		return "The model is in " + spare + " instead"
	}
	return "The cache and the temporary folder could not take the model either, so the training is lost"
}

func experimentLab(cmd *cobra.Command) (*experiment.Lab, error) {
	dir, err := experiment.CacheDir()
	if err != nil {
		return nil, err
	}
	return experiment.Open(cmd.Context(), experiment.Options{Cache: dir, Progress: progress.Terminal(cmd.ErrOrStderr())})
}
