package experiment

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/samber/lo"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/internal/kernel"
	"github.com/boltzlab/boltzlab/lib/internal/run"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/measure"
	"github.com/boltzlab/boltzlab/lib/sampling"
)

// Parzen scores samples, one a row, as [measure.ScoreParzen] does. A bandwidth at the edge of the grid gives a notice.
func (l *Lab) Parzen(samples *matrix.Matrix, data dataset.Splits) (measure.ParzenScore, error) {
	if err := checkScoring(data); err != nil {
		return measure.ParzenScore{}, err
	}
	score, err := run.Cached(l.run, "Parzen score", []any{samples, scoredOn(data)}, func(job run.Runner) (measure.ParzenScore, error) {
		return measure.ScoreParzen(samples, data, job.Tick)
	})
	l.noteBandwidths(score)
	return score, err
}

// noteBandwidths is called outside the cache, so that a cached score warns too.
func (l *Lab) noteBandwidths(scores ...measure.ParzenScore) {
	if score, found := lo.Find(scores, func(s measure.ParzenScore) bool { return s.Warning != "" }); found {
		l.run.Notice(score.Warning)
	}
}

func checkScoring(data dataset.Splits) error {
	if empty(data.Valid) {
		return errors.New("the data have no validation images to choose a Parzen bandwidth on: set some training images aside with HoldOut")
	}
	if empty(data.Test) {
		return errors.New("the data have no test images to score: set Test to images that no model was trained on")
	}
	return complete(data, "a Parzen estimate")
}

// VolumeConfig holds the settings of [Lab.Midpoints] and [Lab.Noise], which ask
// how much of the space around training images decodes to likely images.
type VolumeConfig struct {
	Samples int    // training images behind each score; 0 means 500
	Seed    uint64 // chooses those images, and the noise
	// Relative, for Noise, multiplies each deviation by the representation's [sampling.Spread].
	Relative bool
}

// Midpoints returns, for each k, the Parzen score of the decoded midpoints between
// some training images and their k-th nearest neighbours in pixels, so that every depth joins the same pairs.
// k = 0 pairs an image with itself, which gives the plain reconstruction.
func (l *Lab) Midpoints(r sampling.Representation, data dataset.Splits, ks []int, cfg VolumeConfig) (measure.ParzenScores, error) {
	rows, err := volumeRows(r, data, cfg)
	if err != nil {
		return nil, err
	}
	if len(ks) == 0 || slices.Min(ks) < 0 {
		return nil, fmt.Errorf("the ranks of neighbours are %v: give at least one, and none below 0", ks)
	}
	scores, err := run.Cached(l.run, "midpoints", []any{r, ks, cfg, data.Train.X, scoredOn(data)}, func(job run.Runner) (measure.ParzenScores, error) {
		train := data.Train.X
		nearest, err := l.neighbours(train, rows, max(1, slices.Max(ks)))
		if err != nil {
			return nil, err
		}
		return curve(job, data, len(ks), func(point int) (*matrix.Matrix, error) {
			partners := slices.Clone(rows)
			for i := 0; ks[point] > 0 && i < len(rows); i++ {
				partners[i] = nearest[i][ks[point]-1]
			}
			return sampling.Midpoints(r, train.Take(rows), train.Take(partners))
		})
	})
	l.noteBandwidths(scores...)
	return scores, err
}

// neighbours are cached on their own, since every model shares them.
func (l *Lab) neighbours(x *matrix.Matrix, rows []int, k int) ([][]int, error) {
	return run.Cached(l.run, "nearest neighbours", []any{x, rows, k}, func(run.Runner) ([][]int, error) { return sampling.Neighbours(x, rows, k) })
}

// Noise returns, for each standard deviation, the Parzen score of some training images after isotropic
// Gaussian noise has been added in the representation. Calls with the same Seed use the same images.
func (l *Lab) Noise(r sampling.Representation, data dataset.Splits, sigmas []float64, cfg VolumeConfig) (measure.ParzenScores, error) {
	rows, err := volumeRows(r, data, cfg)
	if err != nil {
		return nil, err
	}
	if len(sigmas) == 0 {
		return nil, errors.New("there are no noise levels: give at least one standard deviation, such as 0.5")
	}
	scores, err := run.Cached(l.run, "noise", []any{r, sigmas, cfg, data.Train.X, scoredOn(data)}, func(job run.Runner) (measure.ParzenScores, error) {
		x, unit := data.Train.X.Take(rows), 1.0
		if cfg.Relative {
			unit = sampling.Spread(r, x)
		}
		return curve(job, data, len(sigmas), func(point int) (*matrix.Matrix, error) {
			return sampling.Perturb(r, x, unit*sigmas[point], cfg.Seed)
		})
	})
	l.noteBandwidths(scores...)
	return scores, err
}

// scoredOn returns the images that a Parzen score depends on.
func scoredOn(data dataset.Splits) []*matrix.Matrix {
	return []*matrix.Matrix{data.Valid.X, data.Test.X}
}

// curve returns the Parzen score of the samples for each of so many points.
func curve(job run.Runner, data dataset.Splits, points int, samples func(point int) (*matrix.Matrix, error)) (measure.ParzenScores, error) {
	scores := make(measure.ParzenScores, points)
	for point := range scores {
		x, err := samples(point)
		if err != nil {
			return nil, err
		}
		if scores[point], err = measure.ScoreParzen(x, data, func(int, int) error { return job.Tick(point, points) }); err != nil {
			return nil, err
		}
	}
	return scores, nil
}

// volumeRows checks the arguments and picks the training images.
func volumeRows(r sampling.Representation, data dataset.Splits, cfg VolumeConfig) ([]int, error) {
	switch {
	case r == nil:
		return nil, errors.New("there is no representation: give a model, or sampling.Pixels{} for depth 0")
	case empty(data.Train):
		return nil, errors.New("the data have no training images to start from: set Train")
	case cfg.Samples < 0:
		return nil, fmt.Errorf("the number of samples is %d: use 0 for the default of 500", cfg.Samples)
	}
	return kernel.Key(cfg.Seed).Choose(data.Train.Len(), cmp.Or(cfg.Samples, 500)), checkScoring(data)
}
