package experiment

import (
	"errors"

	"github.com/samber/lo"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/internal/run"
	"github.com/boltzlab/boltzlab/lib/measure"
	"github.com/boltzlab/boltzlab/lib/sampling"
	"github.com/boltzlab/boltzlab/lib/spatial"
)

// Locality measures how correlation falls with distance in a set, and judges
// whether the set suits partitioning. See [spatial.Measure].
func (l *Lab) Locality(set *dataset.Set, cfg spatial.Config) (*spatial.Report, error) {
	if set == nil || !spatial.HasLayout(set) {
		return spatial.Measure(l.run.Context, set, cfg, nil) // answers at once
	}
	return run.Cached(l.run, "Spatial statistics", []any{set.X, set.Shape, cfg}, func(job run.Runner) (*spatial.Report, error) {
		return spatial.Measure(job.Context, set, cfg, job)
	})
}

// Ordering lines up the features of a set by their correlations, for learned partitions. See [spatial.Learn].
func (l *Lab) Ordering(set *dataset.Set) (spatial.Ordering, error) {
	return run.Cached(l.run, "Learned order of features", []any{lo.FromPtr(set).X}, func(job run.Runner) (spatial.Ordering, error) {
		return spatial.Learn(job.Context, set, job)
	})
}

// Disentangle encodes set and relates each unit to each factor, as [measure.Disentangle] does.
// factors[k][i] is the level of factor k in example i; for the classes alone, give [][]int{set.Labels}.
func (l *Lab) Disentangle(r sampling.Representation, set *dataset.Set, factors [][]int, cfg measure.DisentangleConfig) (*measure.Disentangling, error) {
	if r == nil || empty(set) {
		return nil, errNothingToScore
	}
	if len(factors) == 1 && factors[0] == nil {
		return nil, errors.New("the data have no labels to serve as a factor: use a labelled set")
	}
	return run.Cached(l.run, "Mutual information of units and factors", []any{r, set.X, factors, cfg}, func(job run.Runner) (*measure.Disentangling, error) {
		codes, err := inBlocks(job, set.X, r.Encode)
		if err != nil {
			return nil, err
		}
		return measure.Disentangle(job.Context, codes, factors, cfg)
	})
}
