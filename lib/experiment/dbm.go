package experiment

import (
	"errors"
	"fmt"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/dbm"
)

// DBM trains all layers of a deep Boltzmann machine together, going on from start, such as [dbm.Above] gives.
func (l *Lab) DBM(set *dataset.Set, start *dbm.DBM, cfg dbm.Config) (*dbm.DBM, error) {
	if empty(set) || start == nil {
		return nil, errors.New("a DBM needs data to train on and a model to start from: train an RBM, and give it to dbm.Above")
	}
	if err := errors.Join(l.training.check(set.X.Cols), sameUnits(&cfg.Hidden, start.W2.Rows)); err != nil {
		return nil, err
	}
	title := fmt.Sprint("DBM ", dashed([]int{set.X.Cols, start.W1.Rows, start.W2.Rows}))
	begin := func() (*dbm.Trainer, error) { return dbm.NewTrainer(start, set.X, cfg) }
	model, err := fit(l, title, []any{start, set.X, cfg}, begin, (*dbm.Trainer).Model)
	if err == nil && set.Coding != nil {
		model.Origin.Coding = *set.Coding
	}
	return model, err
}
