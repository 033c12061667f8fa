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

func checkScored(model *rbm.RBM, set *dataset.Set) error {
	if model == nil || set == nil || set.X == nil || set.Len() == 0 {
		return errNothingToScore
	}
	return nil
}

// LogZ estimates the model's log Z by annealed importance sampling, from a base model fitted to train.
func (l *Lab) LogZ(model *rbm.RBM, train *dataset.Set, cfg rbm.AISConfig) (rbm.LogZ, error) {
	if err := checkScored(model, train); err != nil {
		return rbm.LogZ{}, err
	}
	title, data := fmt.Sprintf("Annealing RBM %d×%d", model.W.Cols, model.W.Rows), evenRows(train.X, 2000)
	return cached(l, title, []any{model, data, cfg}, func(key store.Key) (rbm.LogZ, error) {
		annealer, err := model.NewAnnealer(data, cfg)
		if err != nil {
			return rbm.LogZ{}, err
		}
		if err := l.train(title, key, annealer); err != nil {
			return rbm.LogZ{}, err
		}
		return annealer.Estimate(), nil
	})
}

// evenRows returns at most n rows from all over x, which may be sorted by class.
func evenRows(x *matrix.Matrix, n int) *matrix.Matrix {
	rows := make([]int, min(n, x.Rows))
	for i := range rows {
		rows[i] = i * x.Rows / len(rows)
	}
	return x.Take(rows)
}

// A Likelihood is the mean of log p(x) over a set, in nats.
type Likelihood struct {
	Mean   float64
	StdErr float64  // from the choice of examples and from the estimate of log Z together
	LogZ   rbm.LogZ // look at LogZ.Effective before you trust the rest
}

// LogLikelihood returns the mean log-likelihood of test, with log Z estimated as in LogZ.
// For binary units, test must hold only zeros and ones.
func (l *Lab) LogLikelihood(model *rbm.RBM, train, test *dataset.Set, cfg rbm.AISConfig) (Likelihood, error) {
	unnormalised, err := l.scoreRows("Free energy", model, test, 2000, func(x *matrix.Matrix) ([]float64, error) {
		return model.LogLikelihood(x, 0)
	})
	if err != nil {
		return Likelihood{}, err
	}
	logZ, err := l.LogZ(model, train, cfg)
	if err != nil {
		return Likelihood{}, err
	}
	mean, sd := stat.MeanStdDev(unnormalised, nil)
	return Likelihood{mean - logZ.Value, math.Hypot(stat.StdErr(sd, float64(test.Len())), logZ.StdErr), logZ}, nil
}

// PseudoLikelihood returns the mean over set of Σᵢ log p(xᵢ | all other values of x), in nats.
// It needs no Z, but a pass over the hidden units for every value: a thousand examples are usually enough.
func (l *Lab) PseudoLikelihood(model *rbm.RBM, set *dataset.Set) (float64, error) {
	scores, err := l.scoreRows("Pseudo-likelihood", model, set, 100, model.PseudoLikelihood)
	if err != nil {
		return 0, err
	}
	return stat.Mean(scores, nil), nil
}

// scoreRows scores the rows of set a block at a time, so that an interrupt is heeded. The title names the score.
func (l *Lab) scoreRows(title string, model *rbm.RBM, set *dataset.Set, block int, score func(*matrix.Matrix) ([]float64, error)) ([]float64, error) {
	if err := checkScored(model, set); err != nil {
		return nil, err
	}
	return cached(l, title, []any{model, set.X}, func(store.Key) ([]float64, error) {
		n := set.Len()
		defer l.progress.Progress(title, n, n)
		scores := make([]float64, 0, n)
		for from := 0; from < n; from += block {
			l.progress.Progress(title, from, n)
			if err := l.stopped(title); err != nil {
				return nil, err
			}
			part, err := score(set.X.Slice(from, min(from+block, n)))
			if err != nil {
				return nil, fmt.Errorf("%s, counting from example %d: %w", title, from, err)
			}
			scores = append(scores, part...)
		}
		return scores, nil
	})
}
