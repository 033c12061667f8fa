package experiment

import (
	"cmp"
	"fmt"

	"gonum.org/v1/gonum/stat"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/rbm"
)

// BracketConfig holds the settings of [Lab.Bracket]. A field left at zero takes the default in brackets.
type BracketConfig struct {
	Width        float64 // annealing is slowed until High − Low is below so many nats [1],
	Temperatures int     // or until it takes so many steps [32,000]
	Runs         int     // in each direction [100]
	Seed         uint64
}

// A Bracket is a mean log-likelihood in nats, estimated from both sides.
type Bracket struct {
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

// Bracket returns the mean log-likelihood of test under an RBM, a DBN or a DBM. What can be enumerated is.
// Otherwise it anneals both ways (see [rbm.RBM.NewReverseAnnealer]), four times more slowly each round,
// until the two estimates meet. For binary units, test must hold only zeros and ones.
func (l *Lab) Bracket(trained Model, train, test *dataset.Set, cfg BracketConfig) (Bracket, error) {
	cfg.Width, cfg.Temperatures = cmp.Or(cfg.Width, 1), cmp.Or(cfg.Temperatures, 32_000)
	if !(cfg.Width > 0) || cfg.Temperatures < 0 {
		return Bracket{}, fmt.Errorf("cannot bracket with Width %g and Temperatures %d: give positive numbers, or 0 for the default", cfg.Width, cfg.Temperatures)
	}
	d, err := densityOf(trained, train, test)
	if err != nil {
		return Bracket{}, err
	}
	scores, err := l.unnormalised(d, test, d.summable, cfg.Seed)
	if err != nil {
		return Bracket{}, err
	}
	mean := stat.Mean(scores, nil)
	if d.top.Enumerable() {
		logZ, err := l.ExactLogZ(d.top)
		exact := mean - logZ
		return Bracket{Value: exact, Reverse: exact, Low: exact, High: exact, Closed: true, Bound: !d.summable}, err
	}

	start := d.seen(evenRows(test.X, cmp.Or(max(cfg.Runs, 0), 100)))
	if d.top.Units == rbm.Binary {
		start = matrix.NewRandom(cfg.Seed).Bernoulli(start)
	}
	var earlier []Bracket
	for steps := min(500, cfg.Temperatures); ; steps = min(4*steps, cfg.Temperatures) {
		z, err := l.annealBothWays(d, start, rbm.AISConfig{Runs: cfg.Runs, Temperatures: steps, Seed: cfg.Seed})
		if err != nil {
			return Bracket{}, err
		}
		b := Bracket{
			Value: mean - z[0].Value, Reverse: mean - z[1].Value, Temperatures: steps, Bound: !d.summable,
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

// annealBothWays returns the forward and the reverse estimate of log Z.
func (l *Lab) annealBothWays(d density, start *matrix.Matrix, cfg rbm.AISConfig) (z [2]rbm.LogZ, err error) {
	err = l.Each(fmt.Sprintf("Annealing both ways, %d steps", cfg.Temperatures), 2, func(lab *Lab, i int) (err error) {
		if i == 0 {
			z[i], err = lab.LogZ(d.top, d.base, cfg)
		} else {
			z[i], err = lab.reverseLogZ(d.top, d.base.X, start, cfg)
		}
		return err
	})
	return z, err
}

func (l *Lab) reverseLogZ(model *rbm.RBM, base, start *matrix.Matrix, cfg rbm.AISConfig) (rbm.LogZ, error) {
	title := fmt.Sprintf("Annealing RBM %d×%d in reverse", model.W.Cols, model.W.Rows)
	begin := func() (*rbm.Annealer, error) { return model.NewReverseAnnealer(base, start, cfg) }
	return fit(l.With(Training{}), title, []any{model, base, start, cfg}, begin, (*rbm.Annealer).Estimate)
}
