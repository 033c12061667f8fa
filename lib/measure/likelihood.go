package measure

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/boltzlab/boltzlab/lib/dbm"
	"github.com/boltzlab/boltzlab/lib/dbn"
	"github.com/boltzlab/boltzlab/lib/internal/gibbs"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/rbm"
	"github.com/boltzlab/boltzlab/lib/store"
)

// BracketConfig holds the settings of [Density.Bracket]. A field left at zero takes the default in brackets.
type BracketConfig struct {
	Width        float64 // annealing is slowed until High − Low is below so many nats [1],
	Temperatures int     // or until it takes so many steps [32,000]
	Runs         int     // in each direction [100]
	Seed         uint64
}

// A Bracket is a mean log-likelihood in nats, estimated from both sides.
type Bracket struct {
	About   store.About
	Value   float64 // by AIS, as published figures are; it errs upwards
	Reverse float64 // by reverse AIS, which errs downwards
	// Low and High lie two standard errors beyond the two estimates. They leave out the luck of the test set.
	Low, High    float64
	Temperatures int // 0 if log Z was enumerated

	Closed  bool      // whether High − Low is below the Width that was asked for
	Bound   bool      // whether all these estimate a deep model's lower bound, and not its likelihood
	Earlier []Bracket // the faster annealings that did not close
}

// String gives the value with its bracket, and says so if that did not close.
func (b Bracket) String() string {
	text := fmt.Sprintf("%.2f nats", b.Value)
	if b.Bound {
		text = "a lower bound of " + text
	}
	switch {
	case b.Temperatures == 0:
		return text + " (log Z is exact)"
	case b.Closed:
		return fmt.Sprintf("%s (between %.2f and %.2f)", text, b.Low, b.High)
	}
	return fmt.Sprintf("%s by AIS, but the bracket did not close in %d steps: it runs from %.1f to %.1f", text, b.Temperatures, b.Low, b.High)
}

// A Density is a model whose likelihood is known but for the partition function Z of one RBM.
type Density struct {
	Top   *rbm.RBM
	Base  *matrix.Matrix // the means of Top's visible units for some training examples, to anneal from
	Exact bool           // whether the other hidden units are few enough to sum out; else there is only a lower bound

	model interface {
		LogLikelihood(x *matrix.Matrix, logZ float64) ([]float64, error)
		LowerBound(x *matrix.Matrix, logZ float64, seed uint64) ([]float64, error)
	}
}

// NewDensity returns the density of an RBM, a DBN or a DBM that was trained on the rows of train.
func NewDensity(stored *store.Model, train *matrix.Matrix) (d Density, err error) {
	if width := stored.Inputs(); train.Cols != width {
		return d, fmt.Errorf("the training examples have %d values, but the model takes %d: give the data it was trained on", train.Cols, width)
	}
	if machine, err := dbm.FromStored(stored); err == nil {
		d.model, d.Top = machine, machine.Folded()
	} else if network, err := dbn.FromStored(stored); err == nil {
		d.model, d.Top = network, network.Layers[network.Depth()-1]
	} else {
		return d, fmt.Errorf("only an RBM, a DBN or a DBM has a likelihood, and %w", err)
	}
	lower := stored.Layers[:len(stored.Layers)-1]
	d.Exact = len(lower) == 0 || stored.Binary() && !matrix.HasGap(train.Data) &&
		!slices.ContainsFunc(lower, func(l store.Layer) bool { return l.Weight.Rows > gibbs.MostListed })
	d.Base = d.atTop(train.Evenly(2000))
	return d, nil
}

// atTop returns the means of Top's visible units for some examples.
func (d Density) atTop(x *matrix.Matrix) *matrix.Matrix {
	if network, ok := d.model.(*dbn.DBN); ok {
		return network.Head(network.Depth() - 1).Encode(x)
	}
	return matrix.Join(x, d.model.(*dbm.DBM).Encode(x))
}

// Unnormalised returns log p(x) + log Z for each row of x or, unless d is Exact, a lower bound on it.
func (d Density) Unnormalised(x *matrix.Matrix, seed uint64) ([]float64, error) {
	if d.Exact {
		return d.model.LogLikelihood(x, 0)
	}
	return d.model.LowerBound(x, 0, seed)
}

// Bracket turns the mean of Unnormalised over test into a likelihood. It anneals both ways (see
// [rbm.RBM.NewReverseAnnealer]), four times more slowly each round, until the two estimates meet.
// anneal returns the forward estimate of log Z, and the reverse one from the rows of start.
func (d Density) Bracket(mean float64, test *matrix.Matrix, cfg BracketConfig, anneal func(start *matrix.Matrix, cfg rbm.AISConfig) ([2]rbm.LogZ, error)) (Bracket, error) {
	cfg.Width, cfg.Temperatures = cmp.Or(cfg.Width, 1), cmp.Or(cfg.Temperatures, 32_000)
	if !(cfg.Width > 0) || cfg.Temperatures < 0 {
		return Bracket{}, fmt.Errorf("cannot bracket with Width %g and Temperatures %d: give positive numbers, or 0 for the default", cfg.Width, cfg.Temperatures)
	}
	start := d.atTop(test.Evenly(cmp.Or(max(cfg.Runs, 0), 100)))
	if d.Top.Units == rbm.Binary {
		start = matrix.NewRandom(cfg.Seed).Bernoulli(d.Top.DrawGaps(start, cfg.Seed))
	}
	var earlier []Bracket
	for steps := min(500, cfg.Temperatures); ; steps = min(4*steps, cfg.Temperatures) {
		z, err := anneal(start, rbm.AISConfig{Runs: cfg.Runs, Temperatures: steps, Seed: cfg.Seed})
		if err != nil {
			return Bracket{}, err
		}
		b := Bracket{
			Value: mean - z[0].Value, Reverse: mean - z[1].Value, Temperatures: steps, Bound: !d.Exact,
			Low:  mean - max(z[0].Value+2*z[0].StdErr, z[1].Value+2*z[1].StdErr),
			High: mean - min(z[0].Value-2*z[0].StdErr, z[1].Value-2*z[1].StdErr),
		}
		if b.Closed = b.High-b.Low < cfg.Width; b.Closed || steps == cfg.Temperatures {
			b.Earlier = earlier
			return b, nil
		}
		earlier = append(earlier, b)
	}
}
