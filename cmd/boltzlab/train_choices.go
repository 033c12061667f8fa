package main

// The settings that train chooses from the data, where no flag gives them.

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/dbn"
	"github.com/boltzlab/boltzlab/lib/descent"
	"github.com/boltzlab/boltzlab/lib/load"
	"github.com/boltzlab/boltzlab/lib/measure"
	"github.com/boltzlab/boltzlab/lib/rbm"
)

// components returns the number that --whiten gives, or 0.
func (t *training) components() int {
	n, _ := strconv.Atoi(t.whiten)
	return n
}

// chooseWhitening settles --whiten, and says so if the data decided. Partitions need pixels, so they rule it out.
func (t *training) chooseWhitening(cmd *cobra.Command, data *load.Data, partitioned bool) error {
	switch {
	case partitioned && (t.components() > 0 || t.start != nil && t.start.Whitening != nil):
		return errors.New("--partitioned cuts up the pixels, and a whitened model's units each see them all: give one or the other")
	case t.start != nil:
		t.photographs = t.start.Whitening != nil && t.start.Units == nil
		return nil
	case t.whiten != "auto" || partitioned || t.units == "binary" || t.drawn() || !math.IsNaN(t.threshold):
		t.photographs = t.components() > 0
		return nil
	}
	kind, why := data.Units()
	t.photographs = kind == "gaussian" && data.Train.Coding.Images && min(data.Train.Shape.Height, data.Train.Shape.Width) >= smallestPhotograph
	if t.photographs {
		fmt.Fprintf(cmd.ErrOrStderr(), "note: treating the images as grey photographs, with whitening and Gaussian visible units: %s; --whiten none overrides that\n", why)
	}
	return nil
}

func (t *training) photoLayers(set *dataset.Set) []rbm.Config {
	layers := dbn.PhotoConfig(set.Len(), t.seed)
	layers[0].Whiten.Components = cmp.Or(t.components(), layers[0].Whiten.Components)
	return layers
}

// smallestPhotograph is the shortest side, in pixels, of an image that is whitened unasked.
const smallestPhotograph = 8

// visibleUnits settles --units for a model without whitening, and says so if the data decided.
func (t *training) visibleUnits(cmd *cobra.Command, data *load.Data) rbm.Units {
	kind := t.units
	if kind == "mixed" || kind == "auto" && data.Train.Coding.HasCategories() {
		return rbm.Mixed
	}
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

// isSmallTable says whether MNIST's number of epochs would give the set too few updates to learn from.
func isSmallTable(set *dataset.Set) bool { return !set.Coding.Images && set.Len() < 2000 }

// pace returns a layer's epochs and batch: those of the flags, or else those of its earlier training, or else
// those for a small table, or else the usual ones.
func (t *training) pace(set *dataset.Set, epochs, batch int, earlier bool) (int, int) {
	if isSmallTable(set) && !earlier {
		batch = cmp.Or(t.batch, 10)
		epochs = max(epochs, descent.EpochsFor(smallTableUpdates, set.Len(), batch))
	}
	return cmp.Or(t.epochs, epochs), cmp.Or(t.batch, batch)
}

const smallTableUpdates = 3000

// penaltyScale returns the factor for MNIST's penalties, which would erase a table of a few columns:
// reconstruction gains in proportion to the data's variance, and the penalty must be paid from that.
func penaltyScale(set *dataset.Set) float64 {
	const ofMNIST = 53 // the sum of its pixels' variances
	if x := someOf(set); !set.Coding.Images {
		return min(1, measure.Variance(x)*float64(x.Cols)/ofMNIST)
	}
	return 1
}
