package experiment

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sync"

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
	return only(l.CompareMidpoints([]sampling.Representation{r}, data, ks, cfg))
}

// CompareMidpoints is [Lab.Midpoints] for several representations, on the same images.
func (l *Lab) CompareMidpoints(all []sampling.Representation, data dataset.Splits, ks []int, cfg VolumeConfig) ([]ParzenScores, error) {
	rows, err := volumeRows(all, data, cfg)
	if err != nil {
		return nil, err
	}
	if len(ks) == 0 || slices.Min(ks) < 0 {
		return nil, fmt.Errorf("the ranks of neighbours are %v: give at least one, and none below 0", ks)
	}
	train, far := data.Train.X, max(1, slices.Max(ks))
	inPixels := sync.OnceValues(func() ([][]int, error) { return sampling.Neighbours(train, rows, far) })
	return l.curves("midpoints", all, data, []any{ks, cfg}, len(ks), func(r sampling.Representation) samplesAt {
		neighbours := inPixels
		if cfg.OwnSpace {
			neighbours = sync.OnceValues(func() ([][]int, error) {
				codes, err := l.encode(r, train)
				if err != nil {
					return nil, err
				}
				return sampling.Neighbours(codes, rows, far)
			})
		}
		return func(point int) (*matrix.Matrix, error) {
			nearest, err := neighbours()
			if err != nil {
				return nil, err
			}
			partners := slices.Clone(rows)
			for i := 0; ks[point] > 0 && i < len(rows); i++ {
				partners[i] = nearest[i][ks[point]-1]
			}
			return sampling.Midpoints(r, train.Take(rows), train.Take(partners))
		}
	})
}

// Noise returns, for each standard deviation, the Parzen score of some training
// images after isotropic Gaussian noise has been added in the representation.
func (l *Lab) Noise(r sampling.Representation, data dataset.Splits, sigmas []float64, cfg VolumeConfig) (ParzenScores, error) {
	return only(l.CompareNoise([]sampling.Representation{r}, data, sigmas, cfg))
}

// CompareNoise is [Lab.Noise] for several representations, on the same images.
func (l *Lab) CompareNoise(all []sampling.Representation, data dataset.Splits, sigmas []float64, cfg VolumeConfig) ([]ParzenScores, error) {
	rows, err := volumeRows(all, data, cfg)
	if err != nil {
		return nil, err
	}
	if len(sigmas) == 0 {
		return nil, errors.New("there are no noise levels: give at least one standard deviation, such as 0.5")
	}
	x := data.Train.X.Take(rows)
	return l.curves("noise", all, data, []any{sigmas, cfg}, len(sigmas), func(r sampling.Representation) samplesAt {
		unit := 1.0
		if cfg.Relative {
			unit = sampling.Spread(r, x)
		}
		return func(point int) (*matrix.Matrix, error) { return sampling.Perturb(r, x, unit*sigmas[point], cfg.Seed) }
	})
}

// samplesAt makes the samples for one point of a curve.
type samplesAt func(point int) (*matrix.Matrix, error)

// curves returns the Parzen scores of each representation at so many points, and caches each curve.
func (l *Lab) curves(title string, all []sampling.Representation, data dataset.Splits, settings []any, points int,
	prepare func(sampling.Representation) samplesAt,
) ([]ParzenScores, error) {
	setting := store.NewKey(settings, data.Train.X, data.Valid.Head(tuningImages).X, data.Test.X)
	defer l.progress.Progress(title, len(all), len(all))
	curves := make([]ParzenScores, len(all))
	for i, r := range all {
		l.progress.Progress(title, i, len(all))
		var err error
		curves[i], err = cached(l, title, []any{r, setting}, func(store.Key) (ParzenScores, error) {
			return l.curve(prepare(r), points, data)
		})
		if err != nil {
			return nil, err
		}
		l.warnAtEdge(curves[i])
	}
	return curves, nil
}

func (l *Lab) curve(samples samplesAt, points int, data dataset.Splits) (ParzenScores, error) {
	scores := make(ParzenScores, points)
	for point := range scores {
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

// only returns the one result of a call that takes a list.
func only[T any](results []T, err error) (T, error) {
	if err != nil {
		var none T
		return none, err
	}
	return results[0], nil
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
func volumeRows(all []sampling.Representation, data dataset.Splits, cfg VolumeConfig) ([]int, error) {
	switch {
	case slices.Contains(all, nil):
		return nil, errors.New("there is no representation: give a model, or sampling.Pixels{} for depth 0")
	case empty(data.Train):
		return nil, errors.New("the data have no training images to start from: set Train")
	case cfg.Samples < 0:
		return nil, fmt.Errorf("the number of samples is %d: use 0 for the default of 500", cfg.Samples)
	}
	return randomRows(data.Train.Len(), cmp.Or(cfg.Samples, 500), cfg.Seed), checkScoring(data)
}
