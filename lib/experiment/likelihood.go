package experiment

import (
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/stat"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/rbm"
	"github.com/boltzlab/boltzlab/lib/store"
)

// ExactLogZ returns the model's log Z by enumeration. One of its binary layers must have 25 units or fewer.
func (l *Lab) ExactLogZ(model *rbm.RBM) (float64, error) {
	const title = "Exact log Z"
	if model == nil {
		return 0, errNothingToScore
	}
	return cached(l, title, []any{model}, func(store.Key) (float64, error) {
		logZ, err := model.ExactLogZ(l.ctx)
		if err != nil && l.ctx.Err() != nil {
			err = l.stopped(title)
		}
		return logZ, err
	})
}

var errNothingToScore = errors.New("there is no model or no data to score: this data set may lack the split that you asked for")

// baseRows are enough to fit the base model of annealing, which needs only rough means.
const baseRows = 2000

// LogZ estimates the model's log Z by annealed importance sampling, from a base model fitted to train.
func (l *Lab) LogZ(model *rbm.RBM, train *dataset.Set, cfg rbm.AISConfig) (rbm.LogZ, error) {
	if model == nil || empty(train) {
		return rbm.LogZ{}, errNothingToScore
	}
	title, data := fmt.Sprintf("Annealing RBM %d×%d", model.W.Cols, model.W.Rows), evenRows(train.X, baseRows)
	start := func() (*rbm.Annealer, error) { return model.NewAnnealer(data, cfg) }
	return fit(l.With(Training{}), title, []any{model, data, cfg}, start, (*rbm.Annealer).Estimate)
}

// evenRows returns at most n rows from all over x, which may be sorted by class.
func evenRows(x *matrix.Matrix, n int) *matrix.Matrix { return x.Take(evenly(x.Rows, n)) }

// A Likelihood is the mean of log p(x) over a set, in nats.
type Likelihood struct {
	Mean   float64
	StdErr float64  // from the choice of examples and from the estimate of log Z together
	LogZ   rbm.LogZ // look at LogZ.Effective before you trust the rest
}

// Likelihood returns the mean log-likelihood of test under an RBM, with log Z estimated as in LogZ. For a deeper
// DBN or a DBM it gives their LowerBound. For binary units, test must hold only zeros and ones.
//
// Annealing errs towards too high a likelihood: [Lab.Bracket] estimates it from both sides.
func (l *Lab) Likelihood(trained Model, train, test *dataset.Set, cfg rbm.AISConfig) (Likelihood, error) {
	d, err := densityOf(trained, train, test)
	if err != nil {
		return Likelihood{}, err
	}
	unnormalised, err := l.unnormalised(d, test, false, cfg.Seed)
	if err != nil {
		return Likelihood{}, err
	}
	logZ, err := l.LogZ(d.top, d.base, cfg)
	if err != nil {
		return Likelihood{}, err
	}
	mean, sd := stat.MeanStdDev(unnormalised, nil)
	return Likelihood{mean - logZ.Value, math.Hypot(stat.StdErr(sd, float64(test.Len())), logZ.StdErr), logZ}, nil
}

// PseudoLikelihood returns the mean over set of Σᵢ log p(xᵢ | all other values of x), in nats.
// It needs no Z, but a pass over the hidden units for every value: a thousand examples are usually enough.
func (l *Lab) PseudoLikelihood(model *rbm.RBM, set *dataset.Set) (float64, error) {
	const title = "Pseudo-likelihood"
	if model == nil || empty(set) {
		return 0, errNothingToScore
	}
	return cached(l, title, []any{model, set.X}, func(store.Key) (float64, error) {
		scores, err := l.scoreRows(title, set.X, 100, func(x *matrix.Matrix, _ int) ([]float64, error) { return model.PseudoLikelihood(x) })
		return stat.Mean(scores, nil), err
	})
}

// scoreRows scores x a block of rows at a time, so that an interrupt is heeded.
func (l *Lab) scoreRows(title string, x *matrix.Matrix, block int, score func(rows *matrix.Matrix, from int) ([]float64, error)) ([]float64, error) {
	defer l.progress.Progress(title, x.Rows, x.Rows)
	scores := make([]float64, 0, x.Rows)
	for from := 0; from < x.Rows; from += block {
		l.progress.Progress(title, from, x.Rows)
		if err := l.stopped(title); err != nil {
			return nil, err
		}
		part, err := score(x.Slice(from, min(from+block, x.Rows)), from)
		if err != nil && from > 0 {
			err = fmt.Errorf("counting from example %d: %w", from, err)
		}
		if err != nil {
			return nil, err
		}
		scores = append(scores, part...)
	}
	return scores, nil
}
