// Package spatial measures how the dependence between features falls with the
// distance between them, and so whether a data set suits partitioning.
//
// Measure gives the variogram and mean correlation of Mitchell, Tosun and
// Sheppard's Figure 5, and a verdict. Learn works the other way round: from the
// correlations alone it finds which features belong together.
//
// Distances are in pixels, or in samples for a 1-D signal. Variances are sample
// variances, with m − 1 in the denominator for m examples.
package spatial

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/samber/lo"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/internal/kernel"
	"github.com/boltzlab/boltzlab/lib/progress"
)

// Config holds the settings of Measure. The zero value suits most data.
type Config struct {
	// Permutations is the number of random layouts behind the band and the
	// verdict. Default 39: at any one distance, a fortieth falls outside their
	// range one time in twenty.
	Permutations int
	// MaxPairs bounds time and memory (8 bytes a pair). Where the data has more
	// pairs, a random sample of features is paired with all the others, which
	// gives every pair the same chance. Default 10 million, enough for all the
	// pairs of a 66×66 image.
	MaxPairs int
	// Seed fixes the permutations and the sample.
	Seed uint64
}

// Two examples correlate any two features perfectly.
const minExamples = 3

// Measure computes the spatial statistics of a set and judges its locality.
// A table with no layout is not an error: its report has the verdict NoLayout
// and no curves. So has that of a bare grid of numbers whose shape was only guessed: see [HasLayout].
// The reporter may be nil.
func Measure(ctx context.Context, set *dataset.Set, cfg Config, reporter progress.Reporter) (*Report, error) {
	if set != nil && set.X != nil && !HasLayout(set) {
		return &Report{Examples: set.Len(), Verdict: NoLayout}, nil
	}
	if err := check(set); err != nil {
		return nil, err
	}
	if cfg.Permutations < 0 || cfg.Permutations > 10_000 {
		return nil, fmt.Errorf("spatial: Permutations is %d; use 1 to 10,000, or 0 for the default", cfg.Permutations)
	}
	if cfg.MaxPairs < 0 {
		return nil, fmt.Errorf("spatial: MaxPairs is %d; use a positive number, or 0 for the default", cfg.MaxPairs)
	}
	r := &Report{Shape: set.Shape, Examples: set.Len()}
	n := set.X.Cols
	if set.Shape.Height < 1 || set.Shape.Height*set.Shape.Width != n {
		return nil, fmt.Errorf("spatial: the shape is %d×%d, but the data has %d features; correct the shape", set.Shape.Height, set.Shape.Width, n)
	}
	features, anchors := lo.Range(n), n
	if maxPairs := cmp.Or(cfg.MaxPairs, 10_000_000); n*(n+1)/2 > maxPairs {
		features, anchors, r.Sampled = dataset.Permutation(n, cfg.Seed), max(maxPairs/n, 1), true
		slices.Sort(features[anchors:]) // so that the data is read in the order it is stored
	}
	c, err := newCovariance(ctx, set.X, features, anchors, reporter)
	if err != nil {
		return nil, err
	}
	for _, sd := range c.sd {
		if sd == 0 {
			r.Constant++
		}
	}
	if r.Constant == n {
		return nil, fmt.Errorf("spatial: all %d examples are the same, so nothing correlates; check how the data was read", set.Len())
	}
	distance := byDistance(set.Shape)
	bins := c.tally(distance, lo.Range(n))
	r.Curve, r.Score = distance.curve(bins), score(bins)
	for _, b := range byDirection(set.Shape) {
		r.Directions = append(r.Directions, b.curve(c.tally(b, lo.Range(n))))
	}
	if err := r.permute(ctx, c, distance, cfg); err != nil {
		return nil, err
	}
	r.Range, r.Verdict = r.fadeOut(), r.judge()
	return r, nil
}

// HasLayout reports whether the rows of a set are known to be images or signals. Rows of 64 numbers may be 8×8 images,
// but with no labels and no header the file may as well be one grid, or a table.
func HasLayout(set *dataset.Set) bool {
	return set.Layout() != dataset.Shape{} || set.Shape != dataset.Shape{} && (set.Labels != nil || set.Coding.Columns != nil)
}

// permute repeats the tally with the features moved to random pixels. Their
// covariances stay as they are, so the data is not read again.
func (r *Report) permute(ctx context.Context, c *covariance, distance binning, cfg Config) error {
	count := cmp.Or(cfg.Permutations, 39)
	r.Permuted = make([]Curve, count)
	scores := make([]float64, count)
	kernel.Parallel(count, func(p int) {
		if ctx.Err() != nil {
			return
		}
		pixel := make([]int, len(c.features))
		kernel.Key(cfg.Seed).At(1).At(p).Perm(pixel)
		bins := c.tally(distance, pixel)
		r.Permuted[p], scores[p] = distance.curve(bins), score(bins)
		r.Permuted[p].Name = fmt.Sprintf("permutation %d", p+1)
	})
	r.Chance = slices.Max(scores)
	return ctx.Err()
}

func check(set *dataset.Set) error {
	if set == nil || set.X == nil {
		return errors.New("spatial: the data set is nil; a file may have no validation or test split, so use its training split")
	}
	if set.X.Rows < minExamples || set.X.Cols < 2 {
		return fmt.Errorf("spatial: the data has %d examples of %d features; correlations need at least %d examples of 2", set.X.Rows, set.X.Cols, minExamples)
	}
	return set.Complete("a measure of correlation")
}
