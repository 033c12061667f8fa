package experiment

import (
	"errors"
	"fmt"

	"github.com/samber/lo"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/dbn"
	"github.com/boltzlab/boltzlab/lib/internal/run"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/rbm"
)

// Ladder is [dbn.DBN.Ladder], on some examples from all over set.
func (l *Lab) Ladder(model *dbn.DBN, set *dataset.Set, hottest float64) (rbm.Ladder, error) {
	if model == nil || empty(set) {
		return rbm.Ladder{}, errors.New("a ladder needs a model, and examples to start its chains from")
	}
	x := set.X.Evenly(500)
	return run.Cached(l.run, "Adapting the ladder", []any{model, x, hottest}, func(job run.Runner) (rbm.Ladder, error) {
		return model.Ladder(x, hottest, job.Tick)
	})
}

// Tower is [dbn.Tower], with chains that start at the examples of set.
func (l *Lab) Tower(bottom *rbm.RBM, set *dataset.Set, steps int, layers ...rbm.Config) (*dbn.DBN, error) {
	if bottom == nil || empty(set) || steps < 1 {
		return nil, fmt.Errorf("a tower needs an RBM, examples, and 1 or more Gibbs steps (it got %d)", steps)
	}
	return run.Cached(l.run, "Building a tower", []any{bottom, set.X, steps, layers}, func(job run.Runner) (*dbn.DBN, error) {
		return dbn.Tower(bottom, set.X, steps, layers, job.Tick, func(start *rbm.RBM, states *matrix.Matrix, cfg rbm.Config) (*rbm.RBM, error) {
			return (&Lab{job, Training{From: lo.Ternary[Model](start == nil, nil, start)}}).RBM(&dataset.Set{X: states}, cfg)
		})
	})
}
