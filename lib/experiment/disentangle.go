package experiment

import (
	"errors"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/measure"
	"github.com/boltzlab/boltzlab/lib/sampling"
	"github.com/boltzlab/boltzlab/lib/store"
)

// Disentangle encodes set and relates each unit to each factor, as [measure.Disentangle] does.
// factors[k][i] is the level of factor k in example i; for the classes alone, give [][]int{set.Labels}.
func (l *Lab) Disentangle(r sampling.Representation, set *dataset.Set, factors [][]int, cfg measure.DisentangleConfig) (*measure.Disentangling, error) {
	const title = "Mutual information of units and factors"
	if r == nil || empty(set) {
		return nil, errNothingToScore
	}
	if len(factors) == 1 && factors[0] == nil {
		return nil, errors.New("the data have no labels to serve as a factor: use a labelled set")
	}
	return cached(l, title, []any{r, set.X, factors, cfg}, func(store.Key) (*measure.Disentangling, error) {
		codes, err := l.encode(r, set.X)
		if err != nil {
			return nil, err
		}
		d, err := measure.Disentangle(l.ctx, codes, factors, cfg)
		if err != nil && l.ctx.Err() != nil {
			err = l.stopped(title)
		}
		return d, err
	})
}
