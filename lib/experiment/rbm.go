package experiment

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/samber/lo"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/internal/run"
	"github.com/boltzlab/boltzlab/lib/measure"
	"github.com/boltzlab/boltzlab/lib/rbm"
	"github.com/boltzlab/boltzlab/lib/sampling"
	"github.com/boltzlab/boltzlab/lib/store"
)

// RBM trains a restricted Boltzmann machine on the whole of set.
func (l *Lab) RBM(set *dataset.Set, cfg rbm.Config) (*rbm.RBM, error) {
	stages, err := l.Partitioned(set, cfg, []rbm.Level{{}})
	return lo.LastOrEmpty(stages).Model, err
}

// A Stage is a Partitioned-RBM at the end of one level.
type Stage struct {
	Model      *rbm.RBM
	Level      rbm.Level // with its zero fields filled in
	Operations float64   // this level's multiply-adds, as rbm.Level.Operations counts them
	Seconds    float64   // this level's time, on the machine and on the day that it was trained
}

// Partitioned trains one weight matrix through the levels in turn, each for cfg.Epochs.
func (l *Lab) Partitioned(set *dataset.Set, cfg rbm.Config, levels []rbm.Level) ([]Stage, error) {
	stages, err := l.trainLevels(set, cfg, levels)
	if last := lo.LastOrEmpty(stages); len(last.Level.Partition.Blocks) == 1 {
		l.noteUnlearnt(last.Model, set)
	}
	return stages, err
}

func (l *Lab) trainLevels(set *dataset.Set, cfg rbm.Config, levels []rbm.Level) (stages []Stage, err error) {
	from, err := l.training.start("rbm", set, 1)
	if err != nil {
		return nil, err
	}
	model, _ := rbm.FromStored(from) // nil, if there is none to go on from
	if cfg, err = cfg.For(model); err != nil || len(levels) == 0 {
		return nil, cmp.Or(err, errors.New("the schedule has no levels: rbm.Levels gives the paper's"))
	}
	if len(levels) > 1 || cfg.Whiten.Components > 0 {
		if err := set.Complete("an RBM with partitions or whitening"); err != nil {
			return nil, err
		}
	}
	levels = slices.Clone(levels)
	for i := range levels { // all are checked before any is trained
		if levels[i], err = levels[i].Resolve(set.Len(), set.X.Cols, cfg.Hidden); err != nil {
			return nil, err
		}
	}
	data := l.input(set)
	for i, level := range levels {
		title := fmt.Sprintf("RBM %d×%d", set.X.Cols, cfg.Hidden)
		if len(levels) > 1 {
			title += fmt.Sprintf(", level %d of %d", i+1, len(levels))
		}
		stage, err := l.trainLevel(title, model, data, cfg, level)
		if err != nil {
			return nil, err
		}
		model, stages = stage.Model, append(stages, stage)
		model.Origin = from.Then(set, cfg.Described(levels[:i+1]), cfg.Seed)
	}
	return stages, nil
}

// trainLevel goes on from a model, or for nil starts a new one. Its callers give the result its Origin.
func (l *Lab) trainLevel(title string, from *rbm.RBM, data input, cfg rbm.Config, level rbm.Level) (Stage, error) {
	if from != nil {
		from = new(*from)
		from.Origin = store.Origin{} // no weight depends on it
	}
	start := func() (rbm.Trainer, error) {
		x, err := data.codes(l.run)
		if err == nil && from == nil {
			from, err = data.newRBM(x, cfg)
		}
		if err != nil {
			return nil, err
		}
		return rbm.NewLevelTrainer(from, x, level, cfg)
	}
	model, seconds, err := run.Fit(l.run, l.training.watch(data.below), title, []any{from, data, cfg, level}, start)
	return Stage{model, level, level.Operations(cfg), seconds}, err
}

// noteUnlearnt gives a notice if a model has learnt nothing. It is called outside the cache, so that a cached one does too.
func (l *Lab) noteUnlearnt(model interface {
	sampling.Representation
	Model
}, set *dataset.Set) {
	if model.Stored().Baseline != nil {
		return // a model of a table is judged by its likelihood: it may be good, and yet reconstruct nothing
	}
	if err := measure.Learnt(model, set.X.Evenly(300)); err != nil {
		l.run.Notice(fmt.Sprintf("%s: %v.", store.Describe(model)["model"], err))
	}
}
