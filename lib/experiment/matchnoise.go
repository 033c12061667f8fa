package experiment

import (
	"cmp"

	"github.com/boltzlab/boltzlab/lib/cae"
	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/store"
)

// MatchNoise returns the noise at which a CAE's chains cover the examples of set best: see [cae.CAE.FindNoise].
// [Lab.CAE] does this for every depth, on the training examples, and the model keeps the result.
func (l *Lab) MatchNoise(model *cae.CAE, set *dataset.Set) (float64, error) {
	const title, examples = "Choosing the noise", 500
	if model == nil || empty(set) {
		return 0, errNothingToScore
	}
	x := set.X.Take(randomRows(set.Len(), min(set.Len(), examples), 0))
	return cached(l, title, []any{model.Layers, x}, func(store.Key) (float64, error) {
		l.progress.Progress(title, 0, 1)
		defer l.progress.Progress(title, 1, 1)
		noise, err := model.FindNoise(l.ctx, x)
		return noise, cmp.Or(l.stopped(title), err)
	})
}
