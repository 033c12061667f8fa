package experiment

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/measure"
	"github.com/boltzlab/boltzlab/lib/sampling"
	"github.com/boltzlab/boltzlab/lib/store"
)

// tuningImages is how many validation images choose a Parzen bandwidth.
const tuningImages = 1000

// A ParzenScore is the Parzen log-likelihood of a test set, given some samples.
type ParzenScore struct {
	LogLikelihood float64           // mean over the test set, in nats
	Bandwidth     measure.Bandwidth // chosen on validation images
}

// ParzenScores holds one score for each chain, or for each point of a curve.
type ParzenScores []ParzenScore

// LogLikelihoods returns the log-likelihood of each score.
func (s ParzenScores) LogLikelihoods() []float64 {
	values := make([]float64, len(s))
	for i, score := range s {
		values[i] = score.LogLikelihood
	}
	return values
}

// Parzen scores samples, one a row: it centres a Gaussian kernel on each,
// chooses the bandwidth on the first 1,000 images of data.Valid, and returns the
// mean log-likelihood of data.Test. A bandwidth at the edge of the grid gives a notice.
func (l *Lab) Parzen(samples *matrix.Matrix, data dataset.Splits) (ParzenScore, error) {
	if err := checkScoring(data); err != nil {
		return ParzenScore{}, err
	}
	score, err := cached(l, "Parzen score", []any{samples, data.Valid.Head(tuningImages).X, data.Test.X}, func(store.Key) (ParzenScore, error) {
		return l.parzen(samples, data)
	})
	l.warnAtEdge(ParzenScores{score})
	return score, err
}

func (l *Lab) parzen(samples *matrix.Matrix, data dataset.Splits) (ParzenScore, error) {
	bandwidth, err := measure.ChooseBandwidth(samples, data.Valid.Head(tuningImages).X, nil)
	if err != nil {
		return ParzenScore{}, err
	}
	score, test := ParzenScore{Bandwidth: bandwidth}, data.Test.X
	const block = 1008 // two of measure's blocks: short enough to heed an interrupt
	for from := 0; from < test.Rows; from += block {
		if err := l.stopped("Parzen score"); err != nil {
			return ParzenScore{}, err
		}
		points := test.Slice(from, min(from+block, test.Rows))
		mean, err := measure.Parzen(samples, points, []float64{bandwidth.Sigma})
		if err != nil {
			return ParzenScore{}, err
		}
		score.LogLikelihood += mean[0] * float64(points.Rows) / float64(test.Rows)
	}
	return score, nil
}

// warnAtEdge is called outside the cache, so that a cached score warns too.
func (l *Lab) warnAtEdge(scores ParzenScores) {
	for _, score := range scores {
		if score.Bandwidth.Warning != "" {
			l.progress.Notice(score.Bandwidth.Warning)
			return
		}
	}
}

func checkScoring(data dataset.Splits) error {
	if empty(data.Valid) {
		return errors.New("the data have no validation images to choose a Parzen bandwidth on: set some training images aside with HoldOut")
	}
	if empty(data.Test) {
		return errors.New("the data have no test images to score: set Test to images that no model was trained on")
	}
	return nil
}

func empty(set *dataset.Set) bool { return set == nil || set.X == nil || set.Len() == 0 }

// KMeans returns k centres of the set after the given rounds of [sampling.KMeans],
// starting from its first k examples. They are a control for Parzen scores.
func (l *Lab) KMeans(set *dataset.Set, k, rounds int) (*matrix.Matrix, error) {
	if empty(set) {
		return nil, errors.New("k-means has no examples: give it a training set")
	}
	if k < 1 || k > set.Len() || rounds < 1 {
		return nil, fmt.Errorf("k-means cannot find %d centres in %d rounds: ask for 1 to %d centres and at least one round", k, rounds, set.Len())
	}
	return cached(l, "k-means", []any{set.X, k, rounds}, func(store.Key) (*matrix.Matrix, error) {
		defer l.progress.Progress("k-means", rounds, rounds)
		centres := set.X.Slice(0, k)
		for round := range rounds {
			l.progress.Progress("k-means", round, rounds)
			var err error
			if centres, err = sampling.KMeans(l.Context(), set.X, centres); err != nil {
				return nil, cmp.Or(l.stopped("k-means"), err)
			}
		}
		return centres, nil
	})
}
