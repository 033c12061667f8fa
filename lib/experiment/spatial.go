package experiment

import (
	"cmp"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/spatial"
	"github.com/boltzlab/boltzlab/lib/store"
)

// Locality measures how correlation falls with distance in a set, and judges
// whether the set suits partitioning. See [spatial.Measure].
func (l *Lab) Locality(set *dataset.Set, cfg spatial.Config) (*spatial.Report, error) {
	if set == nil || !spatial.HasLayout(set) {
		return spatial.Measure(l.ctx, set, cfg, nil) // answers at once
	}
	const title = "Spatial statistics"
	return cached(l, title, []any{set.X, set.Shape, cfg}, func(store.Key) (*spatial.Report, error) {
		report, err := spatial.Measure(l.ctx, set, cfg, l.progress)
		if err != nil {
			return nil, cmp.Or(l.stopped(title), err)
		}
		return report, nil
	})
}

// Ordering lines up the features of a set by their correlations, for learned
// partitions. See [spatial.Learn].
func (l *Lab) Ordering(set *dataset.Set) (spatial.Ordering, error) {
	if set == nil {
		return spatial.Learn(l.ctx, set, nil) // says what is wrong
	}
	const title = "Learned order of features"
	return cached(l, title, []any{set.X}, func(store.Key) (spatial.Ordering, error) {
		ordering, err := spatial.Learn(l.ctx, set, l.progress)
		if err != nil {
			return ordering, cmp.Or(l.stopped(title), err)
		}
		return ordering, nil
	})
}
