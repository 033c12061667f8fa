package notebook

import (
	"cmp"
	"fmt"

	"gonum.org/v1/gonum/stat"

	"github.com/boltzlab/boltzlab/lib/compare"
	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/experiment"
	"github.com/boltzlab/boltzlab/lib/rbm"
)

// Folds cross-validates every schedule on every set, and returns each set's results. A level is called RBM-28,
// RBM-20 and so on; a schedule of one level is "single", or with a share of the examples "single, 50% of the data".
func (s *Session) Folds(sets []*dataset.Set, cfg rbm.Config, folds experiment.Folds, schedules ...[]rbm.Level) []compare.Folds {
	s.noteRBM("RBM", cfg)
	scores := make([][]experiment.LevelScore, len(schedules)*len(sets))
	Check(s.Lab.Each("Cross-validation", len(scores), func(lab *experiment.Lab, job int) (err error) {
		scores[job], err = lab.CrossValidate(sets[job%len(sets)], cfg, schedules[job/len(sets)], folds)
		return err
	}))
	results := make([]compare.Folds, len(sets))
	for job, levels := range scores {
		set, first := sets[job%len(sets)], schedules[job/len(sets)][0]
		addLevels(&results[job%len(sets)], levels, float64(cmp.Or(first.Samples, set.Len()))/float64(set.Len()))
	}
	return results
}

func addLevels(f *compare.Folds, levels []experiment.LevelScore, share float64) {
	f.Error.Name, f.Work.Name, f.Seconds.Name = "Error, %", "Multiply-adds so far, billions", "Seconds so far"
	work, seconds := 0.0, 0.0
	for _, level := range levels {
		name := fmt.Sprint("RBM-", level.Blocks)
		if len(levels) == 1 && level.Blocks == 1 {
			if name = "single"; share < 1 {
				name = fmt.Sprintf("single, %.0f%% of the data", 100*share)
			}
		}
		work, seconds = work+level.Operations/1e9, seconds+stat.Mean(level.Seconds, nil)
		f.Error.Add(name, level.Errors...)
		f.Work.Add(name, work)
		f.Seconds.Add(name, seconds)
	}
}
