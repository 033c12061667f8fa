package experiment

import (
	"cmp"
	"fmt"
	"math"

	"github.com/samber/lo"
	"gonum.org/v1/gonum/stat"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/descent"
	"github.com/boltzlab/boltzlab/lib/internal/kernel"
	"github.com/boltzlab/boltzlab/lib/internal/run"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/measure"
	"github.com/boltzlab/boltzlab/lib/rbm"
	"github.com/boltzlab/boltzlab/lib/store"
)

// BracketConfig holds the settings of [Lab.Bracket].
type BracketConfig = measure.BracketConfig

// Bracket is the result of [Lab.Bracket].
type Bracket = measure.Bracket

// ExactLogZ returns the model's log Z by enumeration. One of its binary layers must have 25 units or fewer.
func (l *Lab) ExactLogZ(model *rbm.RBM) (float64, error) {
	if model == nil {
		return 0, errNothingToScore
	}
	return run.Cached(l.run, "Exact log Z", []any{model}, func(job run.Runner) (float64, error) { return model.ExactLogZ(job.Context) })
}

// LogZ estimates the model's log Z by annealed importance sampling, from a base model fitted to train.
func (l *Lab) LogZ(model *rbm.RBM, train *dataset.Set, cfg rbm.AISConfig) (rbm.LogZ, error) {
	if model == nil || empty(train) {
		return rbm.LogZ{}, errNothingToScore
	}
	return anneal(l.run, model, train.X.Evenly(2000), nil, cfg) // the base model needs only rough means
}

// anneal runs from the base model or, if there are rows to start from, in reverse.
func anneal(r run.Runner, model *rbm.RBM, base, start *matrix.Matrix, cfg rbm.AISConfig) (rbm.LogZ, error) {
	begin := func() (descent.Trainer[rbm.LogZ], error) { return model.NewAnnealer(base, start, cfg) }
	title := fmt.Sprintf("Annealing RBM %d×%d", model.W.Cols, model.W.Rows)
	z, _, err := run.Fit(r, run.Watch{}, title, []any{model, base, start, cfg}, begin)
	return z, err
}

// A Likelihood is the mean of log p(x) over a set, in nats.
type Likelihood struct {
	Mean   float64
	StdErr float64  // from the choice of examples and from the estimate of log Z together
	LogZ   rbm.LogZ // look at LogZ.Effective before you trust the rest
}

// Likelihood returns the mean log-likelihood of test under an RBM, with log Z estimated as in LogZ. For a deeper
// DBN or DBM it gives a lower bound. For binary units, test must hold only zeros and ones.
//
// Annealing errs towards too high a likelihood: [Lab.Bracket] estimates it from both sides.
func (l *Lab) Likelihood(trained Model, train, test *dataset.Set, cfg rbm.AISConfig) (Likelihood, error) {
	d, scores, err := l.unnormalised(trained, train, test, false, cfg.Seed)
	if err != nil {
		return Likelihood{}, err
	}
	logZ, err := anneal(l.run, d.Top, d.Base, nil, cfg)
	mean, sd := stat.MeanStdDev(scores, nil)
	return Likelihood{mean - logZ.Value, math.Hypot(stat.StdErr(sd, float64(test.Len())), logZ.StdErr), logZ}, err
}

// Bracket returns the mean log-likelihood of test under an RBM, a DBN or a DBM. What can be enumerated is, and the
// rest is estimated from both sides: see [measure.Density.Bracket]. For binary units, test must hold only zeros and ones.
func (l *Lab) Bracket(trained Model, train, test *dataset.Set, cfg BracketConfig) (b Bracket, err error) {
	d, scores, err := l.unnormalised(trained, train, test, true, cfg.Seed)
	if err != nil {
		return b, err
	}
	if mean := stat.Mean(scores, nil); d.Top.Enumerable() {
		var logZ float64
		logZ, err = l.ExactLogZ(d.Top)
		b = Bracket{Value: mean - logZ, Reverse: mean - logZ, Low: mean - logZ, High: mean - logZ, Closed: true, Bound: !d.Exact}
	} else {
		b, err = d.Bracket(mean, test.X, cfg, func(start *matrix.Matrix, cfg rbm.AISConfig) (z [2]rbm.LogZ, err error) {
			_, err = l.run.Each(fmt.Sprintf("Annealing both ways, %d steps", cfg.Temperatures), 2, func(job run.Runner, i int) (err error) {
				z[i], err = anneal(job, d.Top, d.Base, []*matrix.Matrix{nil, start}[i], cfg)
				return err
			})
			return z, err
		})
	}
	b.About = store.Describe(trained).And(store.About{"tested on": test.String()})
	return b, err
}

// unnormalised returns the model's density, and its unnormalised score of each test example: exact only if asked, and if it can be.
func (l *Lab) unnormalised(trained Model, train, test *dataset.Set, exact bool, seed uint64) (d measure.Density, scores []float64, err error) {
	if lo.IsNil(trained) || empty(train) || empty(test) || len(trained.Stored().Layers) == 0 {
		return d, nil, errNothingToScore
	}
	if d, err = measure.NewDensity(trained.Stored(), train.X); err != nil {
		return d, nil, err
	}
	d.Exact = d.Exact && exact
	scores, err = run.Cached(l.run, "Free energy", []any{d, test.X, seed}, func(job run.Runner) ([]float64, error) {
		return scoreRows(job, test.X, 2000, func(x *matrix.Matrix, from int) ([]float64, error) {
			return d.Unnormalised(x, uint64(kernel.Key(seed).At(from)))
		})
	})
	return d, scores, err
}

// PseudoLikelihood returns the mean over set of Σᵢ log p(xᵢ | all other values of x), in nats.
// It needs no Z, but a pass over the hidden units for every value: a thousand examples are usually enough.
func (l *Lab) PseudoLikelihood(model *rbm.RBM, set *dataset.Set) (float64, error) {
	if model == nil || empty(set) {
		return 0, errNothingToScore
	}
	return run.Cached(l.run, "Pseudo-likelihood", []any{model, set.X}, func(job run.Runner) (float64, error) {
		scores, err := scoreRows(job, set.X, 100, func(x *matrix.Matrix, _ int) ([]float64, error) { return model.PseudoLikelihood(x) })
		return stat.Mean(scores, nil), err
	})
}

// scoreRows scores x a block of rows at a time, so that an interrupt is heeded.
func scoreRows(job run.Runner, x *matrix.Matrix, block int, score func(rows *matrix.Matrix, from int) ([]float64, error)) ([]float64, error) {
	scores := make([]float64, 0, x.Rows)
	for from := 0; from < x.Rows; from += block {
		part, err := score(x.Slice(from, min(from+block, x.Rows)), from)
		if err != nil && from > 0 {
			err = fmt.Errorf("counting from example %d: %w", from, err)
		}
		if err = cmp.Or(err, job.Tick(from, x.Rows)); err != nil {
			return nil, err
		}
		scores = append(scores, part...)
	}
	return scores, nil
}
