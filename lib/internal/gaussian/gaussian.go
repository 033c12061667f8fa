// Package gaussian fits one Gaussian to the real columns of a table, which may have gaps.
//
// It is fitted as if each value were blurred by noise, which adds to the diagonal of the covariance. One part of the
// noise stands for the rounding of a column's values: without it, a model of whole numbers could gain without limit
// by spikes on them. The other shrinks the correlations, as far as held-out rows ask for that.
package gaussian

import (
	"math"
	"slices"

	"github.com/samber/lo"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/whiten"
)

// A Gaussian has either a Whitening that gives it the covariance I, or independent columns.
type Gaussian struct {
	Whitening   *whiten.Whitening
	Mean, Scale []float32 // if there is no Whitening
	Blur        []float32 // the deviation of each column's noise
}

// mostCorrelated is the number of columns above which they count as independent: their covariance would cost too much.
const mostCorrelated = 256

// Fit fits the rows of x.
func Fit(x *matrix.Matrix) (g Gaussian) {
	variance, rounding := spreads(x)
	blur := func(shrinkage float64) []float64 {
		return lo.Map(variance, func(v float64, i int) float64 { return rounding[i] + shrinkage*v })
	}
	deviation := func(v float64, _ int) float32 { return float32(math.Sqrt(v)) }
	if x.Cols > mostCorrelated {
		return Gaussian{Mean: x.KnownMeans(), Scale: lo.Map(blur(1), deviation), Blur: lo.Map(rounding, deviation)}
	}
	noise := blur(chooseShrinkage(x, variance, blur))
	n := independent(x, variance, noise)
	n.improve(x, noise, 30)
	var eigen mat.EigenSym
	var axes mat.Dense
	eigen.Factorize(n.covariance, true) // it fails only on NaN
	eigen.VectorsTo(&axes)
	mean := lo.Map(n.mean, func(v float64, _ int) float32 { return float32(v) })
	return Gaussian{Whitening: &whiten.Whitening{Mean: mean, Axes: matrix.FromGonum(axes.T()), Scale: lo.Map(eigen.Values(nil), deviation)}, Blur: lo.Map(noise, deviation)}
}

// spreads returns the variance of each column, and that of its rounding: step²/12, for the least step between its values.
func spreads(x *matrix.Matrix) (variance, rounding []float64) {
	const unknown = 0.01 // the deviation of a column that has one value, on a scale of 0 to 1
	for i := range x.Cols {
		values := lo.FilterMap(x.Columns([]int{i}).Data, func(v float32, _ int) (float64, bool) { return float64(v), !matrix.IsGap(v) })
		v, step := stat.PopVariance(values, nil), math.Inf(1)
		slices.Sort(values)
		for k := 1; k < len(values); k++ {
			if d := values[k] - values[k-1]; d > 0 {
				step = min(step, d)
			}
		}
		if math.IsInf(step, 1) {
			variance, rounding = append(variance, 0), append(rounding, unknown*unknown)
		} else {
			variance, rounding = append(variance, v), append(rounding, max(step*step/12, 1e-6*v))
		}
	}
	return variance, rounding
}

// chooseShrinkage lowers the share of each column's variance that is added as noise, until that stops helping held-out rows.
func chooseShrinkage(x *matrix.Matrix, variance []float64, blur func(shrinkage float64) []float64) float64 {
	const parts, enough = 5, 500 // held-out rows
	x = x.Evenly(4000)
	var fits []*normal
	var train, held []*matrix.Matrix
	for fold := 0; fold < min(parts, x.Rows-1) && fold*x.Rows/parts < enough; fold++ {
		out, in := lo.FilterReject(lo.Range(x.Rows), func(r, _ int) bool { return r%parts == fold })
		train, held = append(train, x.Take(in)), append(held, x.Take(out))
		fits = append(fits, independent(train[fold], variance, blur(1)))
	}
	best, bestScore := 1.0, math.Inf(-1)
	for shrinkage := 2.0; shrinkage > 1e-6 && fits != nil; shrinkage /= 2 {
		var score float64
		for fold, n := range fits {
			n.improve(train[fold], blur(shrinkage), 3)
			_, _, logP := n.expect(held[fold])
			score += logP
		}
		if score <= bestScore {
			break
		}
		best, bestScore = shrinkage, score
	}
	return best
}
