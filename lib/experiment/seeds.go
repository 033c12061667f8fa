package experiment

import (
	"errors"
	"fmt"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/rbm"
	"github.com/boltzlab/boltzlab/lib/store"
)

// ErrorsBySeed trains a schedule with the seeds cfg.Seed, cfg.Seed + 1, … side
// by side, and returns each final model's reconstruction error on test. The
// models stay in the cache, where Partitioned finds them.
func (l *Lab) ErrorsBySeed(train, test *dataset.Set, cfg rbm.Config, levels []rbm.Level, seeds int) ([]float64, error) {
	if train == nil || test == nil {
		return nil, errors.New("there is no data to train or to test on: this data set may lack the split that you asked for")
	}
	if seeds < 1 || test.X.Cols != train.X.Cols {
		return nil, fmt.Errorf("cannot train %d seeds on examples of %d values and test on %d: use 1 seed or more, and examples of one size", seeds, train.X.Cols, test.X.Cols)
	}
	title := fmt.Sprintf("RBMs from %d seeds", seeds)
	return cached(l, title, []any{train.X, test.X, cfg, levels}, func(store.Key) ([]float64, error) {
		scores := make([]float64, seeds)
		return scores, l.Each(title, seeds, func(lab *Lab, i int) error {
			own := cfg
			own.Seed += uint64(i)
			stages, err := lab.Partitioned(train, own, levels)
			if err != nil {
				return err
			}
			scores[i], err = stages[len(stages)-1].Model.ReconstructionError(test.X, own.Seed)
			return err
		})
	})
}
