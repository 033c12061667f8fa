package main

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/samber/lo"
	"github.com/spf13/cobra"
	"gonum.org/v1/gonum/stat"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/experiment"
	"github.com/boltzlab/boltzlab/lib/sampling"
	"github.com/boltzlab/boltzlab/lib/store"
)

func init() { commands = append(commands, newScoreCommand) }

type scoreFlags struct {
	source, out string
	cfg         experiment.BracketConfig
	data        *dataFlags
}

func newScoreCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "score FILE.safetensors --data DATA [--out FILE.csv]",
		Short: "Give a model's log-likelihood and reconstruction error",
		Long: "Score the test split of DATA. Without one, score its validation split, or the rows that train held out of\n" +
			"it, or else all of it. The log-likelihood is in nats an example. It is\n" +
			"exact for a model small enough to enumerate. For any other it is bracketed by annealing both ways, ever\n" +
			"more slowly until the two meet. A DBN or a DBM gets a lower bound, and a CAE has no likelihood.\n" +
			"A model of a table is set beside its baseline: independent columns, and a single Gaussian for the real ones.\n\n" + dataHelp,
		Args: oneModelArgument("rbm.safetensors --data mnist"),
	}
	s := &scoreFlags{data: addDataFlags(cmd)}
	f := cmd.Flags()
	f.StringVar(&s.source, "data", "", "the `DATA` to score")
	f.StringVar(&s.out, "out", "", "a .csv `file` to write, with the columns measure, value, low, high and closed")
	f.Float64Var(&s.cfg.Width, "width", 1, "anneal until the bracket is under so many `nats` wide")
	f.IntVar(&s.cfg.Temperatures, "temperatures", 32_000, "or until an annealing takes so many `steps`")
	f.Uint64Var(&s.cfg.Seed, "seed", 1, "seed of every random draw")
	cmd.RunE = func(cmd *cobra.Command, args []string) error { return s.run(cmd, args[0]) }
	return cmd
}

func (s *scoreFlags) run(cmd *cobra.Command, path string) error {
	if err := s.check(path); err != nil {
		return err
	}
	model, err := store.LoadModel(path)
	if err != nil {
		return err
	}
	layers, err := stackOf(model)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	train, test, err := s.splits(cmd, model)
	if err != nil {
		return err
	}
	rows := [][]string{{"measure", "value", "low", "high", "closed"}}
	if model.Kind == "cae" {
		fmt.Fprintln(cmd.OutOrStdout(), "log-likelihood: none, since a CAE defines no distribution")
	} else {
		lab, err := experimentLab(cmd)
		if err != nil {
			return err
		}
		b, baseline, err := likelihoods(lab, model, train, test, s.cfg)
		if err != nil {
			return err
		}
		fmt.Fprintln(cmd.OutOrStdout(), "log-likelihood of an example:", b)
		if !b.Closed {
			fmt.Fprintln(cmd.ErrOrStderr(), "note: raise --temperatures to anneal more slowly; a model trained by CD-1 may never close")
		}
		name := lo.Ternary(b.Bound, "log_likelihood_lower_bound", "log_likelihood")
		rows = append(rows, measureRow(name, b.Closed, b.Value, b.Low, b.High))
		if hasBaseline(model) {
			printBaseline(cmd, model, baseline, b.High)
			rows = append(rows, measureRow("baseline_log_likelihood", true, baseline, baseline, baseline))
		}
	}
	percent := stat.Mean(sampling.ReconstructionErrors(reconstructor(layers), test.X), nil)
	fmt.Fprintf(cmd.OutOrStdout(), "reconstruction error: %.3f (100 × mean squared error)\n", percent)
	if s.out == "" {
		return nil
	}
	rows = append(rows, measureRow("reconstruction_error", true, percent, percent, percent))
	if err := store.WriteFile(s.out, func(w io.Writer) error { return csv.NewWriter(w).WriteAll(rows) }); err != nil {
		return err
	}
	fmt.Fprintln(cmd.OutOrStdout(), "wrote", s.out)
	return nil
}

func measureRow(name string, closed bool, values ...float64) []string {
	row := []string{name}
	for _, v := range values {
		row = append(row, strconv.FormatFloat(v, 'g', 8, 64))
	}
	return append(row, strconv.FormatBool(closed))
}

// check refuses bad flags before any file is read.
func (s *scoreFlags) check(model string) error {
	switch {
	case s.source == "":
		return errors.New("--data is missing: name the data to score, as in --data mnist")
	case !(s.cfg.Width > 0) || s.cfg.Temperatures < 1:
		return fmt.Errorf("--width is %g and --temperatures %d: give numbers above 0", s.cfg.Width, s.cfg.Temperatures)
	}
	return s.data.checkOptionalOut(s.out, []string{".csv"}, s.source, model)
}

// splits returns examples like those that the model learnt from, and the ones to score, as states that it can be in.
func (s *scoreFlags) splits(cmd *cobra.Command, model *store.Model) (train, test *dataset.Set, err error) {
	data, err := s.data.openFor(cmd, s.source, model)
	if err != nil {
		return nil, nil, err
	}
	train, test, which := chooseRows(data.Splits, model)
	if err := checkGaps(test, model); err != nil {
		return nil, nil, fmt.Errorf("%s: %w", s.source, err)
	}
	fmt.Fprintf(cmd.OutOrStdout(), "scoring "+which+"\n", test.Len())
	if train, test = binarize(train, model), binarize(test, model); binaryUnits(model) {
		if err := checkRange(test, model); err != nil {
			return nil, nil, fmt.Errorf("%s: %w", s.source, err)
		}
		train = train.With(train.X.Map(probability)) // they only place the start of annealing
	}
	switch {
	case model.Binarized:
		fmt.Fprintf(cmd.ErrOrStderr(), "note: values above %g of 255 are on, as in training; that is an easier task than pixels drawn at random\n", model.Threshold)
	case (binaryUnits(model) || model.Drawn) && slices.ContainsFunc(test.X.Data, func(v float32) bool { return v > 0 && v < 1 }):
		fmt.Fprintln(cmd.ErrOrStderr(), "note: each grey value is drawn once as 0 or 1, with its own probability; --seed changes the draw")
		test = test.BinarizeRandomly(s.cfg.Seed)
	case model.Whitening != nil && model.Units == nil && model.Kind != "cae":
		fmt.Fprintf(cmd.ErrOrStderr(), "note: the likelihood is a density along the model's %d principal axes, not over the pixels\n", model.Whitening.Axes.Rows)
	}
	return train, test, nil
}

func probability(v float32) float32 { return min(max(v, 0), 1) }

// chooseRows returns the rows to score, and a format that describes so many of them.
func chooseRows(data dataset.Splits, model *store.Model) (train, test *dataset.Set, which string) {
	if data.Test != nil {
		return data.Train, data.Test, "the %d examples of the test split"
	}
	if model.HeldOut.Of == store.Hash(data.Train.X) {
		if held, err := data.HoldOut(model.HeldOut.Rows); err == nil {
			return held.Train, held.Valid, "the %d examples that were held out of training"
		}
	}
	if data.Valid != nil {
		return data.Train, data.Valid, "the %d examples of the validation split"
	}
	return data.Train, data.Train, "all %d examples, since the data has no test split; any that the model was trained on flatter it"
}
