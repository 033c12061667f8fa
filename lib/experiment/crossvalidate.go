package experiment

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/rbm"
	"github.com/boltzlab/boltzlab/lib/store"
)

// Folds says how to cross-validate.
type Folds struct {
	K    int    // the number of folds
	Run  int    // how many of them to run; 0 means all
	Seed uint64 // decides which rows fall in which fold
}

// LevelScore is one level's result in a cross-validation.
type LevelScore struct {
	Blocks, Samples int
	Operations      float64   // multiply-adds in one fold
	Errors          []float64 // the reconstruction error on each held-out fold, with this level's blocks
	Seconds         []float64 // the training time in each fold
}

// CrossValidate trains the schedule on all folds but one and scores each level on that one, for each fold in turn.
//
// A level's Samples refer to the whole set, and shrink with the training part: with ten folds, to 0.9 of them.
// Fold i trains with the seed cfg.Seed + i, so results for two versions of the data are paired.
// The models are not kept.
func (l *Lab) CrossValidate(set *dataset.Set, cfg rbm.Config, levels []rbm.Level, folds Folds) ([]LevelScore, error) {
	if set == nil || set.X == nil {
		return nil, errors.New("there is no data to cross-validate")
	}
	cfg, levels, err := resolve(cfg, levels, set.Len(), set.X.Cols)
	if err = cmp.Or(err, l.training.none()); err != nil {
		return nil, err
	}
	if folds.Run == 0 {
		folds.Run = folds.K
	}
	if folds.K < 2 || folds.K > set.Len() || folds.Run < 1 || folds.Run > folds.K {
		return nil, fmt.Errorf("cannot run %d of %d folds on %d examples: use 2 folds or more, such as K: 10, and run at most all", folds.Run, folds.K, set.Len())
	}
	experiment := l.keyOf(set.X, cfg, levels, folds.K, folds.Seed)
	results := make([][]LevelScore, folds.Run)
	err = l.Each("Cross-validation", folds.Run, func(lab *Lab, i int) (err error) {
		title := fmt.Sprintf("fold %d of %d", i+1, folds.K)
		results[i], err = cached(lab, title, []any{experiment}, func(key store.Key) ([]LevelScore, error) {
			train, held := set.Fold(i, folds.K, folds.Seed)
			foldCfg := cfg
			foldCfg.Seed += uint64(i)
			return lab.scoreFold(key, train, held, foldCfg, levels)
		})
		return err
	})
	if err != nil {
		return nil, err
	}
	scores := results[0]
	for _, fold := range results[1:] {
		for i, s := range fold {
			scores[i].Errors, scores[i].Seconds = append(scores[i].Errors, s.Errors...), append(scores[i].Seconds, s.Seconds...)
		}
	}
	return scores, nil
}

func (l *Lab) scoreFold(key store.Key, train, held *dataset.Set, cfg rbm.Config, levels []rbm.Level) ([]LevelScore, error) {
	shrunk := make([]rbm.Level, len(levels))
	for i, level := range levels {
		shrunk[i] = rbm.Level{Partition: level.Partition, Samples: max(1, level.Samples*train.Len()/(train.Len()+held.Len()))}
	}
	stages, err := l.inside(key).trainLevels(train, cfg, shrunk) // the models are kept only until the fold is scored
	if err != nil {
		return nil, err
	}
	scores := make([]LevelScore, len(stages))
	for i, s := range stages {
		e, err := s.Model.BlockError(held.X, s.Level.Partition, cfg.Seed)
		if err != nil {
			return nil, err
		}
		scores[i] = LevelScore{len(s.Level.Partition.Blocks), s.Level.Samples, s.Operations, []float64{e}, []float64{s.Seconds}}
	}
	l.cache.Delete(key)
	return scores, nil
}
