package measure

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/samber/lo"
	"gonum.org/v1/gonum/floats"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/internal/kernel"
	"github.com/boltzlab/boltzlab/lib/internal/pairwise"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/progress"
)

// Parzen returns, for each bandwidth σ, the mean log-likelihood in nats of the
// rows x of points under Gaussian kernels on the N rows c of centres:
//
//	log p(x) = log (1/N) Σ_c exp(−‖x − c‖²/2σ²) − (d/2) log 2πσ²
//
// Distances are computed once, in blocks, and shared by all bandwidths.
//
// The estimate rewards blur: show it beside the same figure for real images.
func Parzen(centres, points *matrix.Matrix, bandwidths []float64) ([]float64, error) {
	if err := checkParzen(centres, points, bandwidths); err != nil {
		return nil, err
	}
	n := points.Rows
	logSums := make([]float64, len(bandwidths)*n)
	pairwise.Closeness(points, centres, func(i int, s []float32) {
		// −‖x − c‖²/2 = s − ‖x‖²/2. Taking out the largest term keeps the sum from underflowing.
		top, _ := pairwise.Max(s)
		nearest := float64(top) - pairwise.SquaredNorm(points.Row(i))/2
		for b, sigma := range bandwidths {
			a := 1 / (sigma * sigma)
			logSums[b*n+i] = a*nearest + math.Log(float64(kernel.SumExp(s, float32(a), top)))
		}
	})
	means := make([]float64, len(bandwidths))
	for b, sigma := range bandwidths {
		logZ := math.Log(float64(centres.Rows)) + float64(points.Cols)/2*math.Log(2*math.Pi*sigma*sigma)
		means[b] = floats.Sum(logSums[b*n:(b+1)*n])/float64(n) - logZ
	}
	return means, nil
}

// tuningImages is how many validation images choose a Parzen bandwidth.
const tuningImages = 1000

// A ParzenScore is the Parzen log-likelihood of a test set, given some samples.
type ParzenScore struct {
	LogLikelihood float64 // mean over the test set, in nats
	Sigma         float64 // the bandwidth, chosen on validation images
	Warning       string  // why the score may mislead, if it may
}

// ParzenScores holds one score for each chain, or for each point of a curve.
type ParzenScores []ParzenScore

// LogLikelihoods returns the log-likelihood of each score.
func (s ParzenScores) LogLikelihoods() []float64 {
	return lo.Map(s, func(score ParzenScore, _ int) float64 { return score.LogLikelihood })
}

// ScoreParzen centres a Gaussian kernel on each row of samples, chooses the bandwidth on the first
// images of data.Valid, and returns the mean log-likelihood of data.Test.
func ScoreParzen(samples *matrix.Matrix, data dataset.Splits, tick progress.Tick) (score ParzenScore, err error) {
	if score, err = chooseBandwidth(samples, data.Valid.Head(tuningImages).X, nil); err != nil {
		return score, err
	}
	const block = 1008 // short enough to heed an interrupt
	for from, test := 0, data.Test.X; from < test.Rows; from += block {
		points := test.Slice(from, min(from+block, test.Rows))
		mean, err := Parzen(samples, points, []float64{score.Sigma})
		if err = cmp.Or(err, tick(from, test.Rows)); err != nil {
			return score, err
		}
		score.LogLikelihood += mean[0] * float64(points.Rows) / float64(test.Rows)
	}
	return score, nil
}

// chooseBandwidth returns the width in grid that gives the validation points the
// highest Parzen log-likelihood. A nil grid means 70 widths from 0.02 to 2,
// each 7% above the last, which suits values in [0, 1].
func chooseBandwidth(centres, valid *matrix.Matrix, grid []float64) (ParzenScore, error) {
	if grid == nil {
		grid = floats.LogSpan(make([]float64, 70), 0.02, 2)
	}
	scores, err := Parzen(centres, valid, grid)
	if err != nil {
		return ParzenScore{}, err
	}
	i := floats.MaxIdx(scores)
	best := ParzenScore{Sigma: grid[i]}
	if low, high := floats.Min(grid), floats.Max(grid); best.Sigma == low || best.Sigma == high {
		best.Warning = fmt.Sprintf("the best Parzen bandwidth, %.3g, is at the edge of the grid (%.3g to %.3g), so the log-likelihood may be too low: widen the grid", best.Sigma, low, high)
	}
	best.Warning = cmp.Or(otherScale(centres, valid), best.Warning)
	return best, nil
}

// otherScale warns of samples in another unit than the data. Noise widens their range too, but keeps their mean.
func otherScale(samples, data *matrix.Matrix) string {
	describe := func(x *matrix.Matrix) (low, high, mean float64) {
		x = x.Slice(0, min(x.Rows, 500))
		return float64(slices.Min(x.Data)), float64(slices.Max(x.Data)), x.Sum() / float64(len(x.Data))
	}
	low, high, mean := describe(samples)
	from, to, usual := describe(data)
	span := min(high-low, to-from)
	if span < 0.9 || max(math.Abs(low-from), math.Abs(high-to)) < span/2 || math.Abs(mean-usual) < span/5 {
		return ""
	}
	return fmt.Sprintf("the samples run from %.3g to %.3g and the data from %.3g to %.3g, so the Parzen score means nothing: put both on one scale", low, high, from, to)
}

func checkParzen(centres, points *matrix.Matrix, bandwidths []float64) error {
	if len(bandwidths) == 0 {
		return fmt.Errorf("a Parzen estimate needs a bandwidth and got none: for pixels in [0, 1], try %g", 0.2)
	}
	for _, sigma := range bandwidths {
		if !(sigma >= 1e-15 && sigma <= 1e15) { // 1/σ² must fit in a float32
			return fmt.Errorf("the Parzen bandwidth is %g: it must be positive and finite; for pixels in [0, 1], try 0.2", sigma)
		}
	}
	return checkComparable("centres", centres, "points", points)
}

// checkComparable reports whether distances between the rows of a and b mean anything.
func checkComparable(aName string, a *matrix.Matrix, bName string, b *matrix.Matrix) error {
	if err := checkFinite(aName, a); err != nil {
		return err
	}
	if err := checkFinite(bName, b); err != nil {
		return err
	}
	if a.Cols != b.Cols {
		return fmt.Errorf("the %s have %d values each and the %s %d: compare images of one size", aName, a.Cols, bName, b.Cols)
	}
	return nil
}

func checkFinite(name string, m *matrix.Matrix) error {
	if m == nil || m.Rows == 0 {
		return fmt.Errorf("there are no %s: give at least one row", name)
	}
	for i := range m.Rows {
		// One NaN or infinity spoils the row's norm, which is quicker to test than each value.
		if norm := float64(kernel.Dot(m.Row(i), m.Row(i))); math.IsNaN(norm) || math.IsInf(norm, 0) {
			return fmt.Errorf("row %d of the %s has squared length %g: if a model made it, the model has diverged; lower its rate or its noise", i, name, norm)
		}
	}
	return nil
}
