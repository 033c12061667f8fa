package main

import (
	"errors"
	"fmt"
	"math"

	"github.com/spf13/cobra"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/load"
	"github.com/boltzlab/boltzlab/lib/store"
)

// openStart reads the model that --from names, and takes the settings that it decides.
func (t *training) openStart(cmd *cobra.Command) (err error) {
	if t.start, err = store.LoadModel(t.from); err != nil {
		return fmt.Errorf("--from: %w", err)
	}
	m, units := t.start, "binary"
	if m.Units != nil {
		units = "mixed"
	} else if !m.Binary() {
		units = "gaussian"
	}
	switch {
	case m.Kind != cmd.Name() && (m.Kind != "rbm" || cmd.Name() == "cae"):
		return fmt.Errorf("--from %s holds a model of kind %s: go on from it with `train %s`", t.from, m.Kind, m.Kind)
	case cmd.Name() == "dbm" && units != "binary":
		return fmt.Errorf("a DBM has binary units, but those of %s are %s: train the RBM with --units binary", t.from, units)
	case t.units != "" && t.units != "auto" && t.units != units:
		return fmt.Errorf("--units is %s, but those of %s are %s: leave out --units, and --recipe likelihood or --binarize random, which mean binary", t.units, t.from, units)
	}
	if t.units = units; t.hidden == nil {
		for _, layer := range m.Layers {
			t.hidden = append(t.hidden, layer.Weight.Rows)
		}
	}
	if t.binarize == "" {
		if t.binarize = "none"; m.Binarized {
			t.threshold = m.Threshold
		} else if m.Drawn {
			t.binarize = "random"
		}
	}
	return nil
}

// open reads the data, through the coding of any model to go on from, and decides how many examples to hold out.
func (t *training) open(cmd *cobra.Command, nameOrPath string) (data *load.Data, err error) {
	if !cmd.Flags().Changed("from") {
		data, err = t.openNew(cmd, nameOrPath)
	} else if err = t.openStart(cmd); err == nil {
		data, err = t.data.openFor(cmd, nameOrPath, t.start)
	}
	if err == nil && t.start != nil && math.IsNaN(t.threshold) {
		err = checkRange(data.Train, t.start)
	}
	switch {
	case err != nil:
		return nil, err
	case cmd.Flags().Changed("hold-out"):
	case t.start != nil && t.start.HeldOut.Of == store.Hash(data.Train.X):
		t.holdOut = t.start.HeldOut.Rows
	case nameOrPath == "mnist" && holdsOut(cmd.Name()) && t.recipe != "likelihood":
		t.holdOut = 10000
	}
	return data, nil
}

// openNew reads the data of a new model, and settles whether its settings are searched for.
func (t *training) openNew(cmd *cobra.Command, nameOrPath string) (*load.Data, error) {
	if !t.search {
		t.data.keepNumbers()
	}
	data, err := t.data.open(cmd, nameOrPath, dataset.Coding{})
	if t.search = t.search && err == nil && data.IsTable() && data.Train.Len() >= fewestRows; t.search {
		t.binarize = "none" // whatever the recipe does to images
	}
	return data, err
}

// splits returns the rows to train on, and those to validate on if they are wanted.
func (t *training) splits(data dataset.Splits) (train, valid *dataset.Set, err error) {
	if t.holdOut != 0 {
		if data, err = data.HoldOut(t.holdOut); err != nil {
			return nil, nil, err
		}
	}
	switch {
	case t.search:
	case !t.watch && t.patience == 0:
		return data.Train, nil, nil
	case data.Valid == nil:
		return nil, nil, errors.New("--watch and --patience need validation examples, and the data has none: set some aside with --hold-out N")
	}
	return data.Train, data.Valid, nil
}
