package cae

import (
	"cmp"
	"fmt"
	"math"

	"github.com/boltzlab/boltzlab/lib/descent"
	"github.com/boltzlab/boltzlab/lib/internal/memory"
	"github.com/boltzlab/boltzlab/lib/whiten"
)

// Config holds the settings of one layer.
type Config struct {
	Hidden int     // hidden units; 0 means 1000
	Epochs int     // passes over the data; 0 means 10
	Batch  int     // rows a step; 0 means 100
	Rate   float64 // Adam's rate, up to 1, falling to zero over the second half; 0 means 0.003
	// Contraction is λ, the weight of ‖J‖² in the loss. Zero leaves the
	// penalty out, which gives a plain auto-encoder.
	Contraction float64
	Seed        uint64

	Whiten     whiten.Config `json:",omitzero"` // in the first layer, work on the whitened data
	HiddenBias float64       `json:",omitzero"` // where c starts; −3 leaves few hidden units on
}

// PaperConfig returns the two layers of "Better Mixing via Deep Representations"
// for MNIST. The paper gives only their sizes; the rest was chosen on validation data.
func PaperConfig(seed uint64) []Config {
	return []Config{
		{Hidden: 1000, Epochs: 12, Batch: 100, Rate: 0.003, Contraction: 0.5, Seed: seed},
		{Hidden: 1000, Epochs: 12, Batch: 100, Rate: 0.001, Contraction: 2, Seed: seed},
	}
}

// PhotoConfig returns the paper's two layers for faces, to be trained on so many grey photographs. The first
// works on whitened pixels. The whitening takes out their mean and sets their scale, so the penalty has the
// same strength beside the data whatever their contrast or size (see docs/method.md).
func PhotoConfig(examples int, seed uint64) []Config {
	return []Config{
		{
			Hidden: 1000, Epochs: descent.EpochsFor(2160, examples, 100), Batch: 100, Rate: 0.001, Contraction: 3, Seed: seed,
			Whiten: whiten.ForPhotographs(examples, 1), HiddenBias: -1,
		},
		{Hidden: 1000, Epochs: descent.EpochsFor(1080, examples, 100), Batch: 100, Rate: 0.001, Contraction: 0.1, Seed: seed},
	}
}

// fits refuses training that the machine has no memory for.
func (c Config) fits(examples, inputs int) error {
	return memory.Layer{Visible: inputs, Hidden: c.Hidden, Batch: min(c.Batch, examples), Examples: examples}.Check()
}

// WithDefaults fills in the defaults and checks the ranges.
func (c Config) WithDefaults() (Config, error) {
	c.Hidden, c.Epochs = cmp.Or(c.Hidden, 1000), cmp.Or(c.Epochs, 10)
	c.Batch, c.Rate = cmp.Or(c.Batch, 100), cmp.Or(c.Rate, 0.003)
	switch {
	case c.Hidden < 0 || c.Hidden > 100_000:
		return c, fmt.Errorf("cae: Hidden is %d: give 1 to 100,000 units", c.Hidden)
	case c.Epochs < 0 || c.Epochs > 1_000_000:
		return c, fmt.Errorf("cae: Epochs is %d: give 1 to 1,000,000", c.Epochs)
	case c.Batch < 0:
		return c, fmt.Errorf("cae: Batch is %d: give a positive number of rows", c.Batch)
	case !(c.Rate > 0 && c.Rate <= 1):
		return c, fmt.Errorf("cae: Rate is %g: Adam needs a rate above 0 and at most 1, such as 0.003", c.Rate)
	case !(c.Contraction >= 0) || math.IsInf(c.Contraction, 0):
		return c, fmt.Errorf("cae: Contraction is %g: give a finite number of 0 or more, such as 0.5", c.Contraction)
	case !(math.Abs(c.HiddenBias) <= 30):
		return c, fmt.Errorf("cae: HiddenBias is %g: give a number from −30 to 30, such as −3", c.HiddenBias)
	}
	return c, c.Whiten.Check()
}
