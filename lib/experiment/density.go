package experiment

import (
	"fmt"
	"slices"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/dbm"
	"github.com/boltzlab/boltzlab/lib/dbn"
	"github.com/boltzlab/boltzlab/lib/internal/gibbs"
	"github.com/boltzlab/boltzlab/lib/internal/kernel"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/rbm"
	"github.com/boltzlab/boltzlab/lib/store"
)

// A density is a model whose likelihood is known but for the Z of one RBM.
type density struct {
	model interface {
		LogLikelihood(x *matrix.Matrix, logZ float64) ([]float64, error)
		LowerBound(x *matrix.Matrix, logZ float64, seed uint64) ([]float64, error)
	}
	top      *rbm.RBM
	seen     func(x *matrix.Matrix) *matrix.Matrix // the means of top's visible units for some examples
	base     *dataset.Set                          // those of training examples
	summable bool                                  // whether the other hidden units are few enough to sum out
}

func densityOf(trained Model, train, test *dataset.Set) (d density, err error) {
	if missing(trained) || empty(train) || empty(test) || len(trained.Stored().Layers) == 0 {
		return d, errNothingToScore
	}
	stored := trained.Stored()
	if width := stored.Inputs(); train.X.Cols != width {
		return d, fmt.Errorf("the training examples have %d values, but the model takes %d: give the data it was trained on", train.X.Cols, width)
	}
	if stored.Kind == "dbm" {
		m, err := dbm.FromStored(stored)
		if err != nil {
			return d, err
		}
		d.model, d.top = m, m.Folded()
		d.seen = func(x *matrix.Matrix) *matrix.Matrix { return matrix.Join(x, m.Encode(x)) }
	} else {
		m, err := dbn.FromStored(stored)
		if err != nil {
			return d, fmt.Errorf("only an RBM, a DBN or a DBM has a likelihood, and %w", err)
		}
		d.model, d.top, d.seen = m, m.Layers[m.Depth()-1], m.Head(m.Depth()-1).Encode
	}
	lower := stored.Layers[:len(stored.Layers)-1]
	d.summable = len(lower) == 0 || stored.Mean == nil && stored.Whitening == nil &&
		!slices.ContainsFunc(lower, func(l store.Layer) bool { return l.Weight.Rows > gibbs.MostListed })
	d.base = &dataset.Set{X: d.seen(evenRows(train.X, baseRows))}
	return d, nil
}

// unnormalised returns log p(x) + log Z for each example, or unless exact a lower bound on it.
func (l *Lab) unnormalised(d density, set *dataset.Set, exact bool, seed uint64) ([]float64, error) {
	const title = "Free energy"
	return cached(l, title, []any{d.model, set.X, exact, seed}, func(store.Key) ([]float64, error) {
		return l.scoreRows(title, set.X, 2000, func(x *matrix.Matrix, from int) ([]float64, error) {
			if exact {
				return d.model.LogLikelihood(x, 0)
			}
			return d.model.LowerBound(x, 0, uint64(kernel.Key(seed).At(from)))
		})
	})
}
