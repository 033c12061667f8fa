package experiment

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/matrix"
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

// Partitioned trains one weight matrix through the levels in turn, each for cfg.Epochs.
func (l *Lab) Partitioned(set *dataset.Set, cfg rbm.Config, levels []rbm.Level) ([]Stage, error) {
	if set == nil || set.X == nil {
		return nil, errors.New("there is no data to train on: this data set may lack the split that you asked for")
	}
	cfg, levels, err := resolve(cfg, levels, set.Len(), set.X.Cols)
	if err != nil {
		return nil, err
	}
	origin := store.NewOrigin(set, cfg, cfg.Seed)
	whole := l.split(fmt.Sprintf("RBM %d×%d", set.X.Cols, cfg.Hidden), costs(cfg, levels))
	defer whole.end()
	stages := make([]Stage, len(levels))
	for i, level := range levels {
		// The data is hashed once, and the levels so far stand for the model that they gave.
		parts := []any{origin.DataHash, set.X.Cols, cfg, levels[:i+1]}
		lab, title := whole.part(i), levelTitle(set.X.Cols, cfg.Hidden, level)
		stages[i], err = cached(lab, title, parts, func(key store.Key) (Stage, error) {
			return lab.trainLevel(title, key, set.X, cfg, level, stages[:i])
		})
		if err != nil {
			return nil, err
		}
		stages[i].Model.Origin = origin
		stages[i].Model.Origin.Settings = describe(cfg, levels[:i+1])
		whole.advance(i, 1)
	}
	return stages, nil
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
func describe(cfg rbm.Config, levels []rbm.Level) string {
	type size struct{ Blocks, Samples int }
	sizes := make([]size, len(levels))
	for i, level := range levels {
		sizes[i] = size{len(level.Partition.Blocks), level.Samples}
	}
	text, _ := json.Marshal(struct { // checked settings hold no NaN
		rbm.Config
		Levels []size
	}{cfg, sizes})
	return string(text)
}

func (l *Lab) trainLevel(title string, key store.Key, x *matrix.Matrix, cfg rbm.Config, level rbm.Level, earlier []Stage) (Stage, error) {
	var start *rbm.RBM
	var err error
	if len(earlier) > 0 {
		start = earlier[len(earlier)-1].Model
	} else if start, err = rbm.New(x, cfg); err != nil {
		return Stage{}, err
	}
	trainer, err := rbm.NewLevelTrainer(start, x, level, cfg)
	if err != nil {
		return Stage{}, err
	}
	clock := &timed{Learner: trainer}
	if err := l.train(title, key, clock); err != nil {
		return Stage{}, err
	}
	return Stage{trainer.Model(), level, level.Operations(cfg), float64(clock.seconds[0])}, nil
}

// timed adds up the time of a learner's steps. The sum is part of the state, so it outlasts an interrupt.
type timed struct {
	Learner
	seconds [1]float32
}

func (t *timed) State() [][]float32 { return append(t.Learner.State(), t.seconds[:]) }

func (t *timed) Step(step int) error {
	start := time.Now()
	err := t.Learner.Step(step)
	t.seconds[0] += float32(time.Since(start).Seconds())
	return err
}
