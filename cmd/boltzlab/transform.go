package main

import (
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"strings"

	"github.com/samber/lo"
	"github.com/spf13/cobra"

	"github.com/boltzlab/boltzlab/lib/dbn"
	"github.com/boltzlab/boltzlab/lib/export"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/rbm"
	"github.com/boltzlab/boltzlab/lib/sampling"
	"github.com/boltzlab/boltzlab/lib/store"
)

func init() { commands = append(commands, newTransformCommand) }

type transformFlags struct {
	source, out, score, split string
	depth                     int
	data                      *dataFlags
}

func newTransformCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "transform FILE.safetensors --data DATA --out FILE.npy|FILE.csv",
		Short: "Write a model's features, or its score, for each example",
		Long: "Write the activations of one layer for each example of DATA, as an N×units array of float32 or as CSV.\n" +
			"With --score, write one number for each example instead: higher is more unusual.\n\n" + dataHelp,
		Args: oneModelArgument("dbn.safetensors --data mnist --out features.npy"),
	}
	t := &transformFlags{data: addDataFlags(cmd)}
	f := cmd.Flags()
	f.StringVar(&t.source, "data", "", "the `DATA` to transform")
	f.StringVar(&t.out, "out", "", "the `file` to write: .npy or .csv")
	f.StringVar(&t.split, "split", "train", splitUsage)
	f.IntVar(&t.depth, "depth", 0, "the layer to use, from 1 (default the top)")
	f.StringVar(&t.score, "score", "", "`free-energy|reconstruction`: an RBM's free energy in nats, or 100 × the mean squared error")
	cmd.RunE = func(cmd *cobra.Command, args []string) error { return t.run(cmd, args[0]) }
	return cmd
}

func (t *transformFlags) run(cmd *cobra.Command, path string) error {
	if err := t.check(path); err != nil {
		return err
	}
	model, err := store.LoadModel(path)
	if err != nil {
		return err
	}
	transform, err := t.transformer(cmd, model)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	data, err := t.data.openFor(cmd, t.source, model)
	if err != nil {
		return err
	}
	set, err := chooseSplit(data, t.split)
	if err != nil {
		return err
	}
	if err := checkGaps(binarize(set, model), model); err != nil {
		return fmt.Errorf("%s: %w", t.source, err)
	}
	block := rowsAtOnce(model)
	dimensions := []int{set.Len(), transform(set.X.Slice(0, 1)).Cols}
	if err := matrix.Fits(dimensions[0], dimensions[1]); err != nil {
		return fmt.Errorf("cannot hold %d features for each of %d examples: %w; transform the data in parts", dimensions[1], dimensions[0], err)
	}
	values := make([]float32, 0, dimensions[0]*dimensions[1])
	for from := 0; from < set.Len(); from += block {
		if cmd.Context().Err() != nil {
			return fmt.Errorf("interrupted, and nothing was written: %w", cmd.Context().Err())
		}
		values = append(values, transform(set.X.Slice(from, min(from+block, set.Len()))).Data...)
	}
	table := &matrix.Matrix{Rows: dimensions[0], Cols: dimensions[1], Data: values}
	what, names := fmt.Sprint(table.Cols, " features"), lo.Times(table.Cols, func(j int) string { return fmt.Sprint("h", j+1) })
	if t.score != "" {
		dimensions, what, names = dimensions[:1], "the "+t.score+" score", []string{t.score}
	}
	if strings.EqualFold(filepath.Ext(t.out), ".csv") {
		err = export.CSV(t.out, table, names)
	} else {
		err = export.Array(t.out, values, dimensions...)
	}
	if err != nil {
		return err
	}
	fmt.Fprintf(cmd.OutOrStdout(), "wrote %s: %s at depth %d, for each of %d examples\n", t.out, what, t.depth, set.Len())
	return nil
}

// check refuses bad flags before any file is read.
func (t *transformFlags) check(model string) error {
	switch {
	case t.source == "":
		return errors.New("--data is missing: name the data to transform, as in --data mnist")
	case t.score != "" && t.score != "free-energy" && t.score != "reconstruction":
		return fmt.Errorf("--score is %q: use free-energy or reconstruction", t.score)
	}
	return t.data.checkOut(t.out, []string{".npy", ".csv"}, t.source, model)
}

func (t *transformFlags) transformer(cmd *cobra.Command, model *store.Model) (func(x *matrix.Matrix) *matrix.Matrix, error) {
	layers, err := openStack(cmd, model, &t.depth)
	if err != nil {
		return nil, err
	}
	score := func(x *matrix.Matrix) []float64 { return sampling.ReconstructionErrors(reconstructor(layers), x) }
	switch network, isDBN := layers.(*dbn.DBN); {
	case t.score == "":
		return layers.Encode, nil
	case t.score == "reconstruction":
	case !isDBN:
		return nil, errors.New("only an RBM has a free energy for an example: use --score reconstruction")
	case t.depth > 1:
		return nil, errors.New("only the first RBM has a free energy for the examples themselves: add --depth 1, or use --score reconstruction")
	default:
		score = freeEnergy(network.Layers[0])
	}
	return func(x *matrix.Matrix) *matrix.Matrix {
		column := matrix.New(x.Rows, 1)
		for i, v := range score(x) {
			column.Data[i] = float32(v)
		}
		return column
	}, nil
}

// freeEnergy is infinite for an example that binary units cannot take, since they give it no probability.
func freeEnergy(m *rbm.RBM) func(x *matrix.Matrix) []float64 {
	return func(x *matrix.Matrix) []float64 {
		free := m.FreeEnergy(x)
		for r := range free {
			if m.Units == rbm.Binary && firstImprobable(x.Row(r)) >= 0 {
				free[r] = math.Inf(1)
			}
		}
		return free
	}
}
