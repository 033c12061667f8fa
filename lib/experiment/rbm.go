package experiment

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/rbm"
	"github.com/boltzlab/boltzlab/lib/store"
)

// RBM trains a restricted Boltzmann machine on the whole of set.
func (l *Lab) RBM(set *dataset.Set, cfg rbm.Config) (*rbm.RBM, error) {
	stages, err := l.Partitioned(set, cfg, []rbm.Level{{}})
	if err != nil {
		return nil, err
	}
	return stages[0].Model, nil
}

// A Stage is a Partitioned-RBM at the end of one level.
type Stage struct {
	Model      *rbm.RBM
	Level      rbm.Level // with its zero fields filled in
	Operations float64   // this level's multiply-adds, as rbm.Level.Operations counts them
	Seconds    float64   // this level's time, on the machine and on the day that it was trained
}

func (s Stage) model() any { return s.Model }

// Partitioned trains one weight matrix through the levels in turn, each for cfg.Epochs.
func (l *Lab) Partitioned(set *dataset.Set, cfg rbm.Config, levels []rbm.Level) ([]Stage, error) {
	stages, err := l.trainLevels(set, cfg, levels)
	if last := len(stages) - 1; err == nil && len(stages[last].Level.Partition.Blocks) == 1 {
		l.examine(levelTitle(set.X.Cols, stages[last].Model.W.Rows, stages[last].Level), stages[last].Model, set)
	}
	return stages, err
}

func (l *Lab) trainLevels(set *dataset.Set, cfg rbm.Config, levels []rbm.Level) ([]Stage, error) {
	if set == nil || set.X == nil {
		return nil, errors.New("there is no data to train on: this data set may lack the split that you asked for")
	}
	var model *rbm.RBM
	var before store.Origin
	if l.training.From != nil || l.training.Keep != 0 {
		var err error
		if model, err = startingRBM(l.training, &cfg); err != nil {
			return nil, err
		}
		before = model.Origin
	}
	cfg, levels, err := resolve(cfg, levels, set.Len(), set.X.Cols)
	if err = cmp.Or(err, l.training.check(set.X.Cols)); err != nil {
		return nil, err
	}
	whole := l.split(fmt.Sprintf("RBM %d×%d", set.X.Cols, cfg.Hidden), costs(cfg, levels))
	defer whole.end()
	stages, data := make([]Stage, len(levels)), l.input(set.X)
	for i, level := range levels {
		if stages[i], err = whole.part(i).trainLevel(levelTitle(set.X.Cols, cfg.Hidden, level), model, data, cfg, level); err != nil {
			return nil, err
		}
		model = stages[i].Model
		model.Origin = before.Then(set, describe(cfg, levels[:i+1]), cfg.Seed)
		whole.advance(i, 1)
	}
	return stages, nil
}

// startingRBM returns the model to go on from, and fits cfg to it.
func startingRBM(t *Training, cfg *rbm.Config) (*rbm.RBM, error) {
	stored, err := t.stored()
	if err != nil {
		return nil, err
	}
	if t.Keep != 0 {
		return nil, fmt.Errorf("the setting Keep is %d, but an RBM has only the layer that is trained: use Lab.DBN to put layers on it", t.Keep)
	}
	model, err := rbm.FromStored(stored)
	if err != nil {
		return nil, fmt.Errorf("cannot go on from that model: %w", err)
	}
	return model, fitTo(model, cfg)
}

// fitTo lets a trained model decide the number and kind of units, unless cfg asks for others.
func fitTo(model *rbm.RBM, cfg *rbm.Config) error {
	if cfg.Units == rbm.Gaussian && model.Units != rbm.Gaussian {
		return errors.New("the settings ask for Gaussian units, but the model to go on from has binary ones: leave Units out")
	}
	cfg.Units = model.Units
	return sameUnits(&cfg.Hidden, model.W.Rows)
}

// resolve checks all settings before any level starts.
func resolve(cfg rbm.Config, levels []rbm.Level, rows, visible int) (rbm.Config, []rbm.Level, error) {
	cfg, err := cfg.WithDefaults()
	switch {
	case err != nil:
	case rows == 0 || visible == 0:
		err = errors.New("the data is empty: give at least one example of at least one value")
	case len(levels) == 0:
		err = errors.New("the schedule has no levels: rbm.Levels gives the paper's")
	}
	levels = slices.Clone(levels)
	for i := 0; i < len(levels) && err == nil; i++ {
		levels[i], err = levels[i].Resolve(rows, visible, cfg.Hidden)
	}
	return cfg, levels, err
}

// costs estimates each level's share of the time: beside the products, every unit has a sigmoid and a draw.
func costs(cfg rbm.Config, levels []rbm.Level) []float64 {
	weights := make([]float64, len(levels))
	for i, level := range levels {
		weights[i] = level.Operations(cfg) + 150*float64(cfg.Epochs*level.Samples*(level.Partition.N+cfg.Hidden))
	}
	return weights
}

func levelTitle(visible, hidden int, level rbm.Level) string {
	if k := len(level.Partition.Blocks); k > 1 {
		return fmt.Sprintf("RBM %d×%d in %d blocks", visible, hidden, k)
	}
	return fmt.Sprintf("RBM %d×%d", visible, hidden)
}

// describe returns the settings for a model file: the configuration, and each level's size.
func describe(cfg rbm.Config, levels []rbm.Level) any {
	type size struct{ Blocks, Samples int }
	sizes := make([]size, len(levels))
	for i, level := range levels {
		sizes[i] = size{len(level.Partition.Blocks), level.Samples}
	}
	return struct {
		rbm.Config
		Levels []size
	}{cfg, sizes}
}

// trainLevel goes on from a model, or for nil starts a new one.
func (l *Lab) trainLevel(title string, from *rbm.RBM, data input, cfg rbm.Config, level rbm.Level) (Stage, error) {
	if from != nil {
		bare := *from
		bare.Origin, from = store.Origin{}, &bare // the callers describe the result, and no weight depends on that
	}
	start := func() (*timed, error) {
		x, err := l.encode(data.below, data.x)
		if err == nil && from == nil {
			from, err = rbm.New(x, cfg)
		}
		if err != nil {
			return nil, err
		}
		trainer, err := rbm.NewLevelTrainer(from, x, level, cfg)
		return &timed{Trainer: trainer}, err
	}
	return fit(l.above(data.below), title, []any{from, data, cfg, level}, start, func(t *timed) Stage {
		return Stage{t.Model(), level, level.Operations(cfg), float64(t.seconds[0])}
	})
}

// timed adds up the time of a trainer's steps. The sum is part of the state, so it outlasts an interrupt.
type timed struct {
	*rbm.Trainer
	seconds [1]float32
}

func (t *timed) State() [][]float32 { return append(t.Trainer.State(), t.seconds[:]) }

func (t *timed) Step(step int) error {
	start := time.Now()
	err := t.Trainer.Step(step)
	t.seconds[0] += float32(time.Since(start).Seconds())
	return err
}
