package rbm

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/boltzlab/boltzlab/lib/internal/memory"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/visible"
	"github.com/boltzlab/boltzlab/lib/whiten"
)

// Units is the kind of the visible units.
type Units int

// The kinds of visible units.
const (
	Binary   Units = iota // for data in [0, 1]; a value between is read as a probability
	Gaussian              // for grey levels that matter, on any scale
	// Mixed gives each column of a table the units of its own kind: binary, softmax or Gaussian. Training starts from the
	// table's baseline, and learns the covariance of the real columns too. The kinds are in the set's coding: see [NewMixed].
	Mixed
)

// layer returns the kinds of n such units. Mixed ones have the given groups.
func (u Units) layer(groups visible.Layer, n int) visible.Layer {
	switch u {
	case Binary:
		return visible.Of(visible.Binary, n)
	case Gaussian:
		return visible.Of(visible.Gaussian, n)
	}
	return groups
}

// Schedule is how the learning rate changes over a run, or over each level of a partitioned run.
type Schedule int

// The rate schedules.
const (
	Constant           Schedule = iota
	Linear                      // down to zero at the end
	ConstantThenLinear          // constant for half the run, then down to zero
	// Constant for half the run, then down by equal factors to a thousandth. Use it for a PCD model that you will
	// sample from: the weights of its modes swing until the rate is tiny, and a line spends no time there.
	ConstantThenGeometric
)

// factor returns the share of the rate that is used when the given share of the run is done.
func (s Schedule) factor(done float64) float64 {
	switch s {
	case Linear:
		return 1 - done
	case ConstantThenLinear:
		return min(1, 2*(1-done))
	case ConstantThenGeometric:
		return math.Pow(0.001, max(0, 2*done-1))
	default:
		return 1
	}
}

// Config holds the settings of training. A field left at zero takes the default in brackets;
// the defaults come near Table I of Mitchell, Tosun and Sheppard.
type Config struct {
	Hidden int     // hidden units [500]
	Epochs int     // passes over the data [15]
	Batch  int     // examples in one update [10]
	Rate   float64 // α, on the mean gradient of a batch [0.06, or 0.002 for Gaussian units]
	Steps  int     // Gibbs steps in one update, the k of CD-k [1]
	Chains int     // above 0, PCD: so many chains persist from update to update [CD: they start at the batch]

	Momentum float64  // in [0, 1) [none]
	Decay    float64  // λ in ΔW = α·(gradient − λ·W) [none]
	Schedule Schedule // [Constant]
	Centred  bool     // use the centred gradient (Montavon and Müller 2012; Melchior, Fischer and Wiskott 2016)

	Units        Units // [Binary]
	SampleInputs bool  // for binary units, draw 0 or 1 from each grey value anew in every batch
	MeanBias     bool  // for binary units, start b at the logit of the mean input instead of 0
	Seed         uint64

	Whiten     whiten.Config `json:",omitzero"` // for Gaussian units, model the whitened data [standardise each value]
	HiddenBias float64       `json:",omitzero"` // where c starts; −3 leaves few hidden units on [0]
}

// WithDefaults returns the settings that training would use, or says which one is not valid.
func (c Config) WithDefaults() (Config, error) {
	c.Hidden, c.Epochs, c.Batch, c.Steps = cmp.Or(c.Hidden, 500), cmp.Or(c.Epochs, 15), cmp.Or(c.Batch, 10), cmp.Or(c.Steps, 1)
	if c.Units == Gaussian {
		c.Rate = cmp.Or(c.Rate, 0.002)
	}
	c.Rate = cmp.Or(c.Rate, 0.06)
	var err error
	need := func(ok bool, name string, value any, remedy string) {
		if !ok {
			err = errors.Join(err, fmt.Errorf("%s is %v: use %s", name, value, remedy))
		}
	}
	const most = 1_000_000
	need(c.Hidden > 0 && c.Hidden <= most/10, "Hidden", c.Hidden, "1 to 100,000 units, such as 500")
	need(c.Epochs > 0 && c.Epochs <= most, "Epochs", c.Epochs, "1 to 1,000,000, such as 15")
	need(c.Batch > 0, "Batch", c.Batch, "at least 1 example, such as 10")
	need(c.Rate > 0 && c.Rate <= math.MaxFloat32, "Rate", c.Rate, "a positive number, such as 0.06")
	need(c.Steps > 0, "Steps", c.Steps, "at least 1 Gibbs step")
	need(c.Chains >= 0 && c.Chains <= most/10, "Chains", c.Chains, "0 for CD, or up to 100,000 chains for PCD, such as 100")
	need(c.Momentum >= 0 && c.Momentum < 1, "Momentum", c.Momentum, "a number from 0 to below 1, such as 0.9")
	erases := c.Decay*c.Rate >= 1 // an update would wipe the weights out; the larger of the two is at fault
	need(!erases || c.Rate <= c.Decay, "Rate", c.Rate, "a far lower one, such as 0.06")
	need(c.Decay >= 0 && (!erases || c.Rate > c.Decay), "Decay", c.Decay, "a number from 0 to below 1/Rate, such as 0.0001")
	need(c.Schedule >= Constant && c.Schedule <= ConstantThenGeometric, "Schedule", c.Schedule, "one of the package's constants, such as Linear")
	need(c.Units >= Binary && c.Units <= Mixed, "Units", c.Units, "Binary, Gaussian or Mixed")
	need(math.Abs(c.HiddenBias) <= 30, "HiddenBias", c.HiddenBias, "a number from −30 to 30, such as −3")
	need(c.Whiten == whiten.Config{} || c.Units == Gaussian, "Whiten", c.Whiten, "it with Gaussian units only")
	return c, errors.Join(err, c.Whiten.Check())
}

// For is WithDefaults for training that goes on from a model, which decides the number and kind of units. It may be nil.
func (c Config) For(start *RBM) (Config, error) {
	switch {
	case start == nil:
	case c.Units == Gaussian && start.Units != Gaussian:
		return c, errors.New("the settings ask for Gaussian units, but the model to go on from has others: leave Units out")
	case c.Hidden != 0 && c.Hidden != start.W.Rows:
		return c, fmt.Errorf("the settings ask for %d hidden units, but the model to go on from has %d: ask for those, or for none", c.Hidden, start.W.Rows)
	default:
		c.Hidden, c.Units = start.W.Rows, start.Units
	}
	return c.WithDefaults()
}

// fits refuses training that the machine has no memory for.
func (c Config) fits(x *matrix.Matrix) error {
	return memory.Layer{Visible: x.Cols, Hidden: c.Hidden, Batch: max(min(c.Batch, x.Rows), c.Chains), Examples: x.Rows}.Check()
}

// TableConfig returns the settings that Lab.Table, in package experiment, leaves alone in its search. CD-1 makes a good
// copier and a poor distribution, so these use persistent chains, the centred gradient and a falling rate.
func TableConfig(seed uint64) Config {
	return Config{Units: Mixed, Batch: 100, Chains: 100, Steps: 5, Schedule: ConstantThenGeometric, Centred: true, Seed: seed}
}

// LikelihoodConfig returns settings for the best model of MNIST, with its pixels drawn as 0 or 1, that
// 500 hidden units give in minutes. They were chosen on validation images: see docs/method.md.
func LikelihoodConfig(seed uint64) Config {
	return Config{
		Hidden: 500, Epochs: 120, Batch: 100, Chains: 100, Steps: 5, Rate: 0.2, Decay: 1e-5, Schedule: ConstantThenLinear,
		Centred: true, SampleInputs: true, MeanBias: true, Seed: seed,
	}
}
