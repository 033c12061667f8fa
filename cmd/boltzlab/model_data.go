package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"
	"github.com/spf13/cobra"

	"github.com/boltzlab/boltzlab/lib/cae"
	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/dbm"
	"github.com/boltzlab/boltzlab/lib/dbn"
	"github.com/boltzlab/boltzlab/lib/experiment"
	"github.com/boltzlab/boltzlab/lib/load"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/rbm"
	"github.com/boltzlab/boltzlab/lib/sampling"
	"github.com/boltzlab/boltzlab/lib/store"
)

// oneModelArgument checks the arguments of a command that takes a model file and nothing else.
func oneModelArgument(example string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) != 1 {
			return fmt.Errorf("%s takes one model file, as in `boltzlab %s %s`; it got %q", cmd.Name(), cmd.Name(), example, args)
		}
		return nil
	}
}

// A stack is a *cae.CAE, a *dbn.DBN or a machine. An RBM is a DBN of depth 1.
type stack interface {
	sampling.Representation
	experiment.Model
}

// A machine is a DBM, seen at one depth. Both of its layers work at either.
type machine struct {
	*dbm.DBM
	depth int
}

func (m machine) Encode(x *matrix.Matrix) *matrix.Matrix {
	μ1, μ2 := m.Infer(x)
	return []*matrix.Matrix{μ1, μ2}[m.depth-1]
}

// Decode is for depth 1: see reconstructor.
func (m machine) Decode(h *matrix.Matrix) *matrix.Matrix {
	return (&rbm.RBM{W: m.W1, B: m.B}).Visible(h)
}

// reconstructor returns what rebuilds an example. In a DBM that is the first hidden layer, informed by the second.
func reconstructor(layers stack) sampling.Representation {
	if m, ok := layers.(machine); ok {
		return machine{m.DBM, 1}
	}
	return layers
}

// openStack returns the layers of a model up to --depth, which it sets to the top if it was not given.
func openStack(cmd *cobra.Command, model *store.Model, depth *int) (stack, error) {
	if !cmd.Flags().Changed("depth") {
		*depth = len(model.Layers)
	}
	if *depth < 1 || *depth > len(model.Layers) {
		return nil, fmt.Errorf("--depth is %d: this model has depths from 1 to %d", *depth, len(model.Layers))
	}
	if model.Kind == "dbm" {
		m, err := dbm.FromStored(model)
		return machine{m, *depth}, err
	}
	head := *model
	head.Layers = head.Layers[:*depth]
	return stackOf(&head)
}

func stackOf(model *store.Model) (stack, error) {
	switch model.Kind {
	case "cae":
		return cae.FromStored(model)
	case "dbm":
		m, err := dbm.FromStored(model)
		return machine{m, 2}, err
	}
	return dbn.FromStored(model)
}

// rowsAtOnce returns how many examples or chains go through a model together: few enough to take little
// memory in its widest layer, and to heed an interrupt.
func rowsAtOnce(model *store.Model) int {
	widest := model.Inputs()
	for _, layer := range model.Layers {
		widest = max(widest, layer.Weight.Rows)
	}
	return min(2000, max(1, (4<<20)/widest))
}

// binaryUnits reports whether a model's visible units have only the states 0 and 1.
func binaryUnits(model *store.Model) bool {
	return model.Kind != "cae" && model.Binary()
}

// openFor reads data through a model's coding, all but the binarising, which is left to [binarize].
func (d *dataFlags) openFor(cmd *cobra.Command, nameOrPath string, model *store.Model) (*load.Data, error) {
	if model.Low == nil {
		if err := d.findCoding(cmd, nameOrPath, model); err != nil {
			return nil, err
		}
	}
	coding := model.Coding
	coding.Binarized, coding.Threshold, coding.Drawn = false, 0, false
	if cmd.Flags().Changed("transpose") {
		coding.Source.Transposed = "" // the flag speaks for this file, also as --transpose=false
	}
	data, err := d.open(cmd, nameOrPath, coding)
	if err != nil {
		return nil, err
	}
	for _, set := range splitsOf(data) {
		if (binaryUnits(model) || model.Units != nil) && !model.Binarized {
			if err := checkLevels(&coding, set.X); err != nil {
				return nil, fmt.Errorf("%s: %w", nameOrPath, err)
			}
		}
	}
	return data, nil
}

func splitsOf(data *load.Data) []*dataset.Set {
	return lo.Compact([]*dataset.Set{data.Train, data.Valid, data.Test})
}

// findCoding gives a coding to a model that keeps none, such as one from another program. That of the file will do
// if the file is the model's training data, if it needs no scaling, or if a flag says how to scale it.
func (d *dataFlags) findCoding(cmd *cobra.Command, nameOrPath string, model *store.Model) error {
	d.keepNumbers()
	data, err := d.read(cmd, nameOrPath, dataset.Coding{})
	if err != nil {
		return err
	}
	own := data.Train.Coding
	unscaled := own.FullScale() && (own.High[0] == 1 || model.Images && own.Shape.Height > 1)
	switch {
	case data.Train.X.Cols != model.Inputs():
		return fmt.Errorf("%s has examples of %d values, but the model takes %d", nameOrPath, data.Train.X.Cols, model.Inputs())
	case !unscaled && d.options.Scale == "" && store.Hash(data.Train.X) != model.DataHash:
		return fmt.Errorf("the model does not say how its training data were scaled, and the values of %s do not lie in 0 to 1: "+
			"give the training data's range as --scale LOW:HIGH or, if this file is that data, --scale columns or --scale minmax", nameOrPath)
	}
	model.Low, model.High, model.Shape = own.Low, own.High, cmp.Or(model.Shape, own.Shape)
	model.Images = own.Images || unscaled && model.Shape.Height > 1
	return nil
}

// binarize cuts a set to 0 and 1, if the model's training data were cut.
func binarize(set *dataset.Set, model *store.Model) *dataset.Set {
	if model.Binarized {
		set.BinarizeInPlace(model.Threshold)
	}
	return set
}

// firstImprobable returns the first place at which x holds no probability, or −1.
func firstImprobable(x []float32) int {
	return slices.IndexFunc(x, func(v float32) bool { return v < 0 || v > 1 })
}

// checkGaps names a gap, if the model cannot take any.
func checkGaps(set *dataset.Set, model *store.Model) error {
	if model.Kind == "cae" || model.Kind == "dbm" {
		return set.Complete("a " + strings.ToUpper(model.Kind))
	}
	return nil
}

// checkRange names a value that the model's units cannot take.
func checkRange(set *dataset.Set, model *store.Model) error {
	i := firstImprobable(set.X.Data)
	if i < 0 || !model.Binary() {
		return nil
	}
	cell, j := cellOf(&model.Coding, set.X, i)
	return fmt.Errorf("%s, but the model's units take only values from %g to %g, the range of its training data: "+
		"remove that example, or train a model with a wider --scale or with Gaussian units", cell, model.Low[j], model.High[j])
}

// checkLevels names the first cell of the encoded rows x that is neither of the levels of a two-level column.
// A binary unit has no state for it. Where the levels are 0 and 1, a value between is a probability, and passes.
func checkLevels(c *dataset.Coding, x *matrix.Matrix) error {
	columns := c.Table()
	for r := 0; r < x.Rows && c.Kinds != nil; r++ {
		for j, column := range columns {
			v := x.At(r, column.From)
			probability := c.Low[j] == 0 && c.High[j] == 1 && v > 0 && v < 1
			if column.Kind == dataset.TwoLevel && v != 0 && v != 1 && !matrix.IsGap(v) && !probability {
				cell, _ := cellOf(c, x, r*x.Cols+column.From)
				return fmt.Errorf("%s, but in training that column held only %g and %g: write it in the same way", cell, c.Low[j], c.High[j])
			}
		}
	}
	return nil
}

// cellOf describes x.Data[i] as its file has it, for a message, and returns the place of its column.
func cellOf(c *dataset.Coding, x *matrix.Matrix, i int) (string, int) {
	j := slices.IndexFunc(c.Table(), func(column dataset.Column) bool { return column.To > i%x.Cols })
	value := c.Low[j] + x.Data[i]*cmp.Or(c.High[j]-c.Low[j], 1)
	return fmt.Sprintf("%s has the value %.6g", (&dataset.Set{X: x, Coding: c}).Cell(i), value), j
}
