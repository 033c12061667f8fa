package experiment

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/samber/lo"

	"github.com/boltzlab/boltzlab/lib/compare"
	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/internal/run"
	"github.com/boltzlab/boltzlab/lib/rbm"
	"github.com/boltzlab/boltzlab/lib/store"
)

// Folds says how to cross-validate.
type Folds struct {
	K    int    // the number of folds
	Run  int    // how many of them to run; 0 means all
	Seed uint64 // decides which rows fall in which fold
}

// Folds cross-validates every schedule on every set, and returns each set's results. It trains on all folds but one,
// and scores each level on that one, for each fold in turn. A level is called RBM-28, RBM-20 and so on; a schedule
// of one level is "single", or with a share of the examples "single, 50% of the data". The models are not kept.
//
// A level's Samples refer to the whole set, and shrink with the training part: with ten folds, to 0.9 of them.
// Fold i trains with the seed cfg.Seed + i, so results for two versions of the data are paired.
func (l *Lab) Folds(sets []*dataset.Set, cfg rbm.Config, folds Folds, schedules ...[]rbm.Level) ([]compare.Folds, error) {
	folds.Run = cmp.Or(folds.Run, folds.K)
	if folds.Run < 1 || folds.Run > folds.K || folds.K < 2 || lo.SomeBy(sets, func(set *dataset.Set) bool { return empty(set) || set.Len() < folds.K }) {
		return nil, fmt.Errorf("cannot run %d of %d folds: use 2 folds or more, such as K: 10, run at most all, and give an example for each", folds.Run, folds.K)
	}
	data := lo.Map(sets, func(set *dataset.Set, _ int) input { return l.input(set) })
	scores := make([][]levelScore, len(schedules)*len(sets)*folds.Run)
	diverged, err := l.run.Each("Cross-validation", len(scores), func(job run.Runner, i int) (err error) {
		scores[i], err = scoreFold(job, data[i/folds.Run%len(sets)], cfg, schedules[i/folds.Run/len(sets)], folds, i%folds.Run)
		return err
	})
	if err = cmp.Or(l.training.none(), err, cmp.Or(diverged...)); err != nil {
		return nil, err
	}
	results := make([]compare.Folds, len(sets))
	for i, byFold := range lo.Chunk(scores, folds.Run) {
		set, share := sets[i%len(sets)], float64(schedules[i/len(sets)][0].Samples)
		about := store.About{"trained on": set.String(), "folds": fmt.Sprint(folds.Run, " of ", folds.K)}
		addLevels(&results[i%len(sets)], byFold, share/float64(set.Len()), about)
	}
	return results, nil
}

// A levelScore is one level's result in one fold.
type levelScore struct {
	About                      store.About
	Blocks                     int
	Error, Operations, Seconds float64
}

func scoreFold(r run.Runner, data input, cfg rbm.Config, levels []rbm.Level, folds Folds, fold int) ([]levelScore, error) {
	title, parts := fmt.Sprintf("fold %d of %d", fold+1, folds.K), []any{data, cfg, levels, folds.K, folds.Seed, fold}
	return run.Cached(r, title, parts, func(job run.Runner) (scores []levelScore, err error) {
		train, held := (&dataset.Set{X: data.x}).Fold(fold, folds.K, folds.Seed)
		shrunk := slices.Clone(levels)
		for i, level := range levels {
			shrunk[i].Samples = max(level.Samples*train.Len()/data.x.Rows, min(level.Samples, 1))
		}
		cfg.Seed += uint64(fold)
		stages, err := (&Lab{run: job}).trainLevels(train, cfg, shrunk)
		for _, s := range stages {
			wrong, _ := s.Model.BlockError(held.X, s.Level.Partition, cfg.Seed) // the same checks have passed in training
			scores = append(scores, levelScore{store.Describe(s.Model), len(s.Level.Partition.Blocks), wrong, s.Operations, s.Seconds})
		}
		return scores, err
	})
}

// addLevels adds the levels of one schedule, which trains its first on the given share of the examples, or for 0 on all.
func addLevels(f *compare.Folds, byFold [][]levelScore, share float64, about store.About) {
	f.Error.Name, f.Work.Name, f.Seconds.Name = "Error, %", "Multiply-adds so far, billions", "Seconds so far"
	work, seconds := 0.0, 0.0
	for i, level := range byFold[0] {
		group := compare.Group[float64]{Name: fmt.Sprint("RBM-", level.Blocks), About: level.About.And(about)}
		if len(byFold[0]) == 1 && level.Blocks == 1 {
			group.Name = lo.Ternary(share > 0 && share < 1, fmt.Sprintf("single, %.0f%% of the data", 100*share), "single")
		}
		work += level.Operations / 1e9
		seconds += lo.MeanBy(byFold, func(fold []levelScore) float64 { return fold[i].Seconds })
		f.Error.Groups = append(f.Error.Groups, compare.Holding(group, lo.Map(byFold, func(fold []levelScore, _ int) float64 { return fold[i].Error })))
		f.Work.Groups = append(f.Work.Groups, compare.Holding(group, []float64{work}))
		f.Seconds.Groups = append(f.Seconds.Groups, compare.Holding(group, []float64{seconds}))
	}
}
