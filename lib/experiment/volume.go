package experiment

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/sampling"
	"github.com/boltzlab/boltzlab/lib/store"
)

// VolumeConfig holds the settings of [Lab.Midpoints] and [Lab.Noise], which ask
// how much of the space around training images decodes to likely images.
type VolumeConfig struct {
	Samples int    // training images behind each score; 0 means 500
	Seed    uint64 // chooses those images, and the noise
	// Relative, for Noise, multiplies each deviation by the representation's [sampling.Spread].
	Relative bool
	// OwnSpace, for Midpoints, finds neighbours in the representation. By default
	// they are found in pixels, so that every depth joins the same pairs.
	OwnSpace bool
}

// Midpoints returns, for each k, the Parzen score of the decoded midpoints between
// some training images and their k-th nearest neighbours. k = 0 pairs an image
// with itself, which gives the plain reconstruction. Calls with the same Seed use the same images.
func (l *Lab) Midpoints(r sampling.Representation, data dataset.Splits, ks []int, cfg VolumeConfig) (ParzenScores, error) {
	rows, err := volumeRows(r, data, cfg)
	if err != nil {
		return nil, err
	}
	if len(ks) == 0 || slices.Min(ks) < 0 {
		return nil, fmt.Errorf("the ranks of neighbours are %v: give at least one, and none below 0", ks)
	}
	scores, err := cached(l, "midpoints", []any{r, ks, cfg, scoredOn(data)}, func(store.Key) (ParzenScores, error) {
		train, space := data.Train.X, sampling.Representation(nil)
		if cfg.OwnSpace {
			space = r
		}
		nearest, err := l.neighbours(space, train, rows, max(1, slices.Max(ks)))
		if err != nil {
			return nil, err
		}
		return l.curve("midpoints", data, len(ks), func(point int) (*matrix.Matrix, error) {
			partners := slices.Clone(rows)
			for i := 0; ks[point] > 0 && i < len(rows); i++ {
				partners[i] = nearest[i][ks[point]-1]
			}
			return sampling.Midpoints(r, train.Take(rows), train.Take(partners))
		})
	})
	l.warnAtEdge(scores)
	return scores, err
}

// neighbours finds them in a representation, or for nil in pixels, where every model shares them.
func (l *Lab) neighbours(space sampling.Representation, x *matrix.Matrix, rows []int, k int) ([][]int, error) {
	return cached(l, "nearest neighbours", []any{space, x, rows, k}, func(store.Key) ([][]int, error) {
		codes, err := l.encode(space, x)
		if err != nil {
			return nil, err
		}
		return sampling.Neighbours(codes, rows, k)
	})
}

// Noise returns, for each standard deviation, the Parzen score of some training images after isotropic
// Gaussian noise has been added in the representation. Calls with the same Seed use the same images.
func (l *Lab) Noise(r sampling.Representation, data dataset.Splits, sigmas []float64, cfg VolumeConfig) (ParzenScores, error) {
	rows, err := volumeRows(r, data, cfg)
	if err != nil {
		return nil, err
	}
	if len(sigmas) == 0 {
		return nil, errors.New("there are no noise levels: give at least one standard deviation, such as 0.5")
	}
	scores, err := cached(l, "noise", []any{r, sigmas, cfg, scoredOn(data)}, func(store.Key) (ParzenScores, error) {
		x, unit := data.Train.X.Take(rows), 1.0
		if cfg.Relative {
			unit = sampling.Spread(r, x)
		}
		return l.curve("noise", data, len(sigmas), func(point int) (*matrix.Matrix, error) {
			return sampling.Perturb(r, x, unit*sigmas[point], cfg.Seed)
		})
	})
	l.warnAtEdge(scores)
	return scores, err
}

// scoredOn returns the images that a curve depends on.
func scoredOn(data dataset.Splits) []*matrix.Matrix {
	return []*matrix.Matrix{data.Train.X, data.Valid.Head(tuningImages).X, data.Test.X}
}

// curve returns the Parzen score of the samples for each of so many points.
func (l *Lab) curve(title string, data dataset.Splits, points int, samples func(point int) (*matrix.Matrix, error)) (ParzenScores, error) {
	defer l.progress.Progress(title, points, points)
	scores := make(ParzenScores, points)
	for point := range scores {
		l.progress.Progress(title, point, points)
		x, err := samples(point)
		if err != nil {
			return nil, err
		}
		if scores[point], err = l.parzen(x, data); err != nil {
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
	return randomRows(data.Train.Len(), cmp.Or(cfg.Samples, 500), cfg.Seed), checkScoring(data)
}
