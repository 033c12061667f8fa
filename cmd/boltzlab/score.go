package main

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"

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
		Long: "Score the test split of DATA, or all of it if it has none. The log-likelihood is in nats an example. It is\n" +
			"exact for a model small enough to enumerate. For any other it is bracketed by annealing both ways, ever\n" +
			"more slowly until the two meet. A DBN or a DBM gets a lower bound, and a CAE has no likelihood.\n\n" + dataHelp,
		Args: oneModelArgument("rbm.safetensors --data mnist"),
	}
	s := &scoreFlags{data: addDataFlags(cmd)}
	f := cmd.Flags()
	f.StringVar(&s.source, "data", "", "the `DATA` to score")
	f.StringVar(&s.out, "out", "", "a .csv `file` to write, with the columns measure, value, low and high")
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
	rows := [][]string{{"measure", "value", "low", "high"}}
	if model.Kind == "cae" {
		fmt.Fprintln(cmd.OutOrStdout(), "log-likelihood: none, since a CAE defines no distribution")
	} else {
		lab, err := experimentLab(cmd)
		if err != nil {
			return err
		}
		b, err := lab.Bracket(layers, train, test, s.cfg)
		if err != nil {
			return err
		}
		fmt.Fprintln(cmd.OutOrStdout(), "log-likelihood of an example:", b)
		if !b.Closed {
			fmt.Fprintln(cmd.ErrOrStderr(), "note: raise --temperatures to anneal more slowly; a model trained by CD-1 may never close")
		}
		rows = append(rows, measureRow("log_likelihood", b.Value, b.Low, b.High))
	}
	percent := stat.Mean(sampling.ReconstructionErrors(reconstructor(layers), test.X), nil)
	fmt.Fprintf(cmd.OutOrStdout(), "reconstruction error: %.3f (100 × mean squared error)\n", percent)
	if s.out == "" {
		return nil
	}
	rows = append(rows, measureRow("reconstruction_error", percent, percent, percent))
	if err := store.WriteFile(s.out, func(w io.Writer) error { return csv.NewWriter(w).WriteAll(rows) }); err != nil {
		return err
	}
	fmt.Fprintln(cmd.OutOrStdout(), "wrote", s.out)
	return nil
}

func measureRow(name string, values ...float64) []string {
	row := []string{name}
	for _, v := range values {
		row = append(row, strconv.FormatFloat(v, 'g', 8, 64))
	}
	return row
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
	train, test = data.Train, cmp.Or(data.Test, data.Train)
	if data.Test != nil {
		fmt.Fprintf(cmd.OutOrStdout(), "scoring the %d examples of the test split\n", test.Len())
	} else {
		fmt.Fprintf(cmd.OutOrStdout(), "scoring all %d examples, since the data has no test split\n", test.Len())
	}
	binaryUnits := model.Kind != "cae" && model.Mean == nil && model.Whitening == nil
	switch {
	case model.Binarized:
		fmt.Fprintf(cmd.ErrOrStderr(), "note: values above %g of 255 are on, as in training; that is an easier task than pixels drawn at random\n", model.Threshold)
		train.BinarizeInPlace(model.Threshold)
		test.BinarizeInPlace(model.Threshold)
	case (binaryUnits || model.Drawn) && slices.ContainsFunc(test.X.Data, func(v float32) bool { return v != 0 && v != 1 }):
		fmt.Fprintln(cmd.ErrOrStderr(), "note: each grey value is drawn once as 0 or 1, with its own probability; --seed changes the draw")
		test = test.BinarizeRandomly(s.cfg.Seed)
	case model.Whitening != nil && model.Kind != "cae":
		fmt.Fprintf(cmd.ErrOrStderr(), "note: the likelihood is a density along the model's %d principal axes, not over the pixels\n", model.Whitening.Axes.Rows)
	}
	return train, test, nil
}
