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
// with itself, which gives the plain reconstruction.
func (l *Lab) Midpoints(r sampling.Representation, data dataset.Splits, ks []int, cfg VolumeConfig) (ParzenScores, error) {
	rows, err := volumeRows(r, data, cfg)
	if err != nil {
		return nil, err
	}
	if len(ks) == 0 || slices.Min(ks) < 0 {
		return nil, fmt.Errorf("the ranks of neighbours are %v: give at least one, and none below 0", ks)
	}
	var space sampling.Representation = sampling.Pixels{}
	if cfg.OwnSpace {
		space = r
	}
	train := data.Train.X
	var nearest [][]int
	return l.scoreEach("midpoints", []any{r, ks, cfg}, data, len(ks), func(i int) (*matrix.Matrix, error) {
		if nearest == nil {
			if nearest, err = l.neighbours(space, train, rows, max(1, slices.Max(ks))); err != nil {
				return nil, err
			}
		}
		partners := slices.Clone(rows)
		for n := 0; ks[i] > 0 && n < len(rows); n++ {
			partners[n] = nearest[n][ks[i]-1]
		}
		return sampling.Midpoints(r, train.Take(rows), train.Take(partners))
	})
}

// Noise returns, for each standard deviation, the Parzen score of some training
// images after isotropic Gaussian noise has been added in the representation.
func (l *Lab) Noise(r sampling.Representation, data dataset.Splits, sigmas []float64, cfg VolumeConfig) (ParzenScores, error) {
	rows, err := volumeRows(r, data, cfg)
	if err != nil {
		return nil, err
	}
	if len(sigmas) == 0 {
		return nil, errors.New("there are no noise levels: give at least one standard deviation, such as 0.5")
	}
	x := data.Train.X.Take(rows)
	return l.scoreEach("noise", []any{r, sigmas, cfg}, data, len(sigmas), func(i int) (*matrix.Matrix, error) {
		sigma := sigmas[i]
		if cfg.Relative {
			sigma *= sampling.Spread(r, x)
		}
		return sampling.Perturb(r, x, sigma, cfg.Seed)
	})
}

// scoreEach returns the Parzen scores of n sets of samples, cached as one result.
func (l *Lab) scoreEach(title string, settings []any, data dataset.Splits, n int, samples func(i int) (*matrix.Matrix, error)) (ParzenScores, error) {
	key := append(settings, data.Train.X, data.Valid.Head(tuningImages).X, data.Test.X)
	scores, err := cached(l, title, key, func(store.Key) (ParzenScores, error) {
		scores := make(ParzenScores, n)
		defer l.progress.Progress(title, n, n)
		for i := range scores {
			l.progress.Progress(title, i, n)
			x, err := samples(i)
			if err != nil {
				return nil, err
			}
			if scores[i], err = l.parzen(x, data); err != nil {
				return nil, err
			}
		}
		return scores, nil
	})
	l.warnAtEdge(scores)
	return scores, err
}

// neighbours is cached on its own, since every depth shares the search in pixels.
func (l *Lab) neighbours(space sampling.Representation, x *matrix.Matrix, rows []int, k int) ([][]int, error) {
	return cached(l, "nearest neighbours", []any{space, x, rows, k}, func(store.Key) ([][]int, error) {
		if _, raw := space.(sampling.Pixels); raw {
			return sampling.Neighbours(x, rows, k)
		}
		h, err := l.encode(space, x)
		if err != nil {
			return nil, err
		}
		return sampling.Neighbours(h, rows, k)
	})
}

// encode is r.Encode(x) in blocks, so that it heeds an interrupt and never holds the layers between.
func (l *Lab) encode(r sampling.Representation, x *matrix.Matrix) (*matrix.Matrix, error) {
	const block = 2000
	var codes *matrix.Matrix
	for from := 0; from < x.Rows; from += block {
		if err := l.stopped("encoding"); err != nil {
			return nil, err
		}
		h := r.Encode(x.Slice(from, min(from+block, x.Rows)))
		if codes == nil {
			codes = matrix.New(x.Rows, h.Cols)
		}
		copy(codes.Data[from*h.Cols:], h.Data)
	}
	return codes, nil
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
