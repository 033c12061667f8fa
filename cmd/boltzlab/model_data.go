package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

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

// openFor reads data for a trained model: it checks the size, and puts the values on the model's scale.
func (d *dataFlags) openFor(cmd *cobra.Command, nameOrPath string, model *store.Model) (*load.Data, error) {
	data, err := d.open(cmd, nameOrPath)
	if err != nil {
		return nil, err
	}
	const remedy = "give the data and the data flags that it was trained with"
	set, n, none := data.Train, model.Inputs(), dataset.Shape{}
	switch {
	case set.X.Cols != n:
		return nil, fmt.Errorf("%s has examples of %d values, but the model takes %d: %s", nameOrPath, set.X.Cols, n, remedy)
	case model.Shape != none && set.Shape != none && model.Shape != set.Shape:
		return nil, fmt.Errorf("%s has images of %d×%d, but the model was trained on %d×%d: %s",
			nameOrPath, set.Shape.Height, set.Shape.Width, model.Shape.Height, model.Shape.Width, remedy)
	}
	set.Shape = cmp.Or(model.Shape, set.Shape)
	alike := slices.Equal(data.Low, model.Low) && slices.Equal(data.High, model.High) || fullScale(data.Low, data.High) && fullScale(model.Low, model.High)
	stated := strings.Contains(d.options.Scale, ":")
	if model.Low != nil && !alike && !stated {
		fmt.Fprintf(cmd.ErrOrStderr(), "note: the values were put on the scale of the model's training data instead, where %d lay outside its range and were clipped\n",
			rescale(data, model.Low, model.High))
	}
	return data, nil
}

// fullScale reports whether a range is that of a format, from black to white, and so no unit of measurement.
func fullScale(low, high []float32) bool {
	return len(low) > 0 && slices.Min(low) == 0 && slices.Max(low) == 0 && slices.Min(high) == slices.Max(high) && slices.Contains([]float32{1, 255, 65535}, high[0])
}

// rescale makes low and high the values in the file that are read as 0 and 1.
func rescale(data *load.Data, low, high []float32) (clipped int) {
	for _, set := range []*dataset.Set{data.Train, data.Valid, data.Test} {
		for i := 0; set != nil && i < len(set.X.Data); i++ {
			j := i % set.X.Cols
			inFile := float64(set.X.Data[i])*float64(data.High[j]-data.Low[j]) + float64(data.Low[j])
			v := (inFile - float64(low[j])) / cmp.Or(float64(high[j]-low[j]), 1)
			if v < -1e-6 || v > 1+1e-6 {
				clipped++
			}
			set.X.Data[i] = float32(min(max(v, 0), 1))
		}
	}
	data.Low, data.High = low, high
	return clipped
}

// examplesFor returns the training split, prepared as the model's own training data were.
func (d *dataFlags) examplesFor(cmd *cobra.Command, nameOrPath string, model *store.Model) (*dataset.Set, error) {
	data, err := d.openFor(cmd, nameOrPath, model)
	if err != nil {
		return nil, err
	}
	if model.Binarized {
		data.Train.BinarizeInPlace(model.Threshold)
	}
	return data.Train, nil
}
