package main

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/export"
	"github.com/boltzlab/boltzlab/lib/load"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/store"
)

func init() { commands = append(commands, newFillCommand) }

type fillFlags struct {
	source, out, split string
	draws              int
	seed               uint64
	data               *dataFlags
}

func newFillCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "fill FILE.safetensors --data DATA --out FILE.csv|FILE.npy|FILE.fasta",
		Short: "Fill in the empty cells of a table, or the unknown pixels of images",
		Long: "Write the rows of DATA again, in order, with each gap filled in by an RBM or a DBN from the known cells of its row.\n" +
			"A gap is an empty cell, NA or ?, or NaN in an array. Known cells stay as they are. A category gets its likeliest\n" +
			"level, and a number its conditional mean. With --draws N each row is written N times, with its gaps drawn at random.\n\n" +
			"To classify, train with --label none, so that the class is one more column, and leave that column empty in DATA.\n\n" + dataHelp,
		Args: oneModelArgument("table.safetensors --data table.csv --out filled.csv"),
	}
	fl := &fillFlags{data: addDataFlags(cmd)}
	f := cmd.Flags()
	f.StringVar(&fl.source, "data", "", "the `DATA` to complete")
	f.StringVar(&fl.out, "out", "", "the `file` to write: .csv, .npy or .fasta")
	f.StringVar(&fl.split, "split", "train", splitUsage)
	f.IntVar(&fl.draws, "draws", 0, "write each row `N` times, with its gaps drawn at random")
	f.Uint64Var(&fl.seed, "seed", 1, "seed of those draws")
	cmd.RunE = func(cmd *cobra.Command, args []string) error { return fl.run(cmd, args[0]) }
	return cmd
}

func (fl *fillFlags) run(cmd *cobra.Command, path string) error {
	switch {
	case fl.source == "":
		return errors.New("--data is missing: name the file whose gaps are to be filled")
	case fl.draws < 0 || fl.draws > 10_000:
		return fmt.Errorf("--draws is %d: ask for 1 to 10000, or leave it out for the likeliest values", fl.draws)
	}
	if err := fl.data.checkOut(fl.out, []string{".csv", ".npy", ".fasta"}, fl.source, path); err != nil {
		return err
	}
	model, err := store.LoadModel(path)
	if err != nil {
		return err
	}
	form, set, err := fl.open(cmd, model)
	if err != nil {
		return err
	}
	fillings, err := fl.complete(cmd, model, set)
	if err != nil {
		return err
	}
	decode := (*dataset.Coding).DecodeFilled
	if fl.draws > 0 {
		decode = (*dataset.Coding).DecodeSamples
	}
	if err := fl.write(cmd, form.Fill(set, decode, fillings...)); err != nil {
		return err
	}
	cells := set.ByColumn()
	fmt.Fprintf(cmd.OutOrStdout(), "wrote %s: %d rows, in which %.0f gaps are filled", fl.out, set.Len(), float64(len(cells.Data))-cells.Known().Sum())
	if fl.draws > 0 {
		fmt.Fprintf(cmd.OutOrStdout(), "; each row stands there %d times, with draws of its own", fl.draws)
	}
	fmt.Fprintln(cmd.OutOrStdout())
	return nil
}

func (fl *fillFlags) open(cmd *cobra.Command, model *store.Model) (form *load.Form, set *dataset.Set, err error) {
	fl.data.reader = func(coding dataset.Coding, nameOrPath string, options load.Options) (*load.Data, error) {
		if form, err = load.OpenForm(coding, nameOrPath, options); err != nil {
			return nil, err
		}
		return form.Data, nil
	}
	data, err := fl.data.openFor(cmd, fl.source, model)
	if err != nil {
		return nil, nil, err
	}
	if set, err = chooseSplit(data, fl.split); err != nil {
		return nil, nil, err
	}
	if err := checkRange(binarize(set, model), model); err != nil {
		return nil, nil, fmt.Errorf("%s: %w", fl.source, err)
	}
	return form, set, nil
}

// complete returns the conditional means, or else each of the draws.
func (fl *fillFlags) complete(cmd *cobra.Command, model *store.Model, set *dataset.Set) ([]*matrix.Matrix, error) {
	lab, err := experimentLab(cmd)
	if err != nil {
		return nil, err
	}
	if err := matrix.Fits(3*max(fl.draws, 1)*set.Len(), set.X.Cols); err != nil {
		return nil, fmt.Errorf("cannot hold %d draws of %d rows: %w", fl.draws, set.Len(), err)
	}
	if fl.draws == 0 {
		means, err := lab.Fill(storedModel{model}, set)
		return []*matrix.Matrix{means}, err
	}
	draws := make([]*matrix.Matrix, fl.draws)
	for k := 0; k < len(draws) && err == nil; k++ {
		draws[k], err = lab.DrawGaps(storedModel{model}, set, fl.seed+uint64(k)<<32)
	}
	return draws, err
}

func (fl *fillFlags) write(cmd *cobra.Command, filled load.Filled) error {
	switch strings.ToLower(filepath.Ext(fl.out)) {
	case ".npy":
		return export.NPY(fl.out, filled.Values, filled.Shape)
	case ".fasta":
		return export.FASTA(fl.out, filled.Cells(), filled.Names)
	}
	return store.WriteFile(fl.out, func(w io.Writer) error {
		notes, err := filled.WriteCSV(w)
		for _, note := range notes {
			fmt.Fprintln(cmd.ErrOrStderr(), "note:", note)
		}
		return err
	})
}
