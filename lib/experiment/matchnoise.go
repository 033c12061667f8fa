package experiment

import (
	"errors"
	"fmt"
	"math"

	"github.com/boltzlab/boltzlab/lib/cae"
	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/measure"
	"github.com/boltzlab/boltzlab/lib/sampling"
	"github.com/boltzlab/boltzlab/lib/store"
)

// MatchNoise returns the noise, from 0.1 to 100, at which a CAE's chains vary as much as the examples of set do.
// With less they fade to the mean image, and with more they leave the data. It runs a few short chains at
// each step of a bisection. Matching the variance does not make good samples: look at them.
func (l *Lab) MatchNoise(model *cae.CAE, set *dataset.Set) (float64, error) {
	const title, chains, burnIn, steps, halvings = "Choosing the noise", 8, 50, 150, 8
	const least, most = 0.1, 100.0
	if empty(set) || !(measure.Variance(evenRows(set.X, baseRows)) > 0) {
		return 0, errors.New("the noise is matched to the variance of the examples, so give some that differ")
	}
	x := evenRows(set.X, baseRows)
	noise, err := cached(l, title, []any{model, x}, func(store.Key) (float64, error) {
		defer l.progress.Progress(title, halvings, halvings)
		want, low, high := measure.Variance(x), least, most
		for round := range halvings {
			l.progress.Progress(title, round, halvings)
			noise := math.Sqrt(low * high)
			chain, err := sampling.Jacobian{Model: model, Noise: noise}.Start(evenRows(x, chains), 1)
			if err = errors.Join(err, l.stopped(title)); err != nil {
				return 0, err
			}
			variance, all := 0.0, sampling.Run(chain, burnIn+steps)
			for _, frames := range all {
				variance += measure.Variance(frames.Slice(burnIn, frames.Rows)) / float64(len(all))
			}
			if variance < want {
				low = noise
			} else {
				high = noise
			}
		}
		return math.Sqrt(low * high), nil
	})
	if err == nil && (noise < 1.03*least || noise > most/1.03) {
		l.progress.Notice(fmt.Sprintf("No noise from %g to %g gives the chains the data's variance; %.3g is at the edge of that range.", least, most, noise))
	}
	return noise, err
}
