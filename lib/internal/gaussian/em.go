package gaussian

import (
	"math"

	"github.com/samber/lo"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/boltzlab/boltzlab/lib/matrix"
)

// A normal distribution is fitted to rows with gaps by the EM algorithm (Dempster, Laird and Rubin 1977).
type normal struct {
	mean       []float64
	covariance *mat.SymDense
}

// independent is where EM starts.
func independent(x *matrix.Matrix, variance, noise []float64) *normal {
	n := &normal{lo.Map(x.KnownMeans(), func(v float32, _ int) float64 { return float64(v) }), mat.NewSymDense(x.Cols, nil)}
	for i := range x.Cols {
		n.covariance.SetSym(i, i, variance[i]+noise[i])
	}
	return n
}

// improve makes so many steps of EM, adding noise to the variances in each. Without gaps, one is all it takes.
func (n *normal) improve(x *matrix.Matrix, noise []float64, steps int) {
	for range lo.Ternary(matrix.HasGap(x.Data), steps, 1) {
		deviations, doubt, _ := n.expect(x)
		shift, known := make([]float64, x.Cols), x.Known().ColumnMeans()
		for r := range x.Rows {
			floats.AddScaled(shift, 1/float64(x.Rows), deviations.RawRowView(r))
		}
		n.covariance.SymRankK(doubt, 1, deviations.T())
		n.covariance.ScaleSym(1/float64(x.Rows), n.covariance)
		n.covariance.SymRankOne(n.covariance, -1, mat.NewVecDense(x.Cols, shift))
		floats.Add(n.mean, shift)
		for i, v := range noise {
			n.covariance.SetSym(i, i, n.covariance.At(i, i)+v*max(float64(known[i]), 1e-3)) // a gap's doubt has its noise already
		}
	}
}

// expect returns the rows' deviations from the mean, with each gap at its conditional mean; the sum of the gaps'
// conditional covariances; and the log-density of all the known values.
//
// With the precision matrix P, the gaps g of a row have the covariance (P_gg)⁻¹ and the mean −(P_gg)⁻¹·P_gk·x_k.
func (n *normal) expect(x *matrix.Matrix) (deviations *mat.Dense, doubt *mat.SymDense, logP float64) {
	precision, logDet := invert(n.covariance)
	deviations, doubt = mat.NewDense(x.Rows, x.Cols, nil), mat.NewSymDense(x.Cols, nil)
	rows := mat.DenseCopyOf(precision)
	for r := range x.Rows {
		d := deviations.RawRowView(r)
		var gaps []int
		for i, v := range x.Row(r) {
			if d[i] = float64(v) - n.mean[i]; matrix.IsGap(v) {
				d[i], gaps = 0, append(gaps, i)
			}
		}
		if logP -= (logDet + float64(x.Cols-len(gaps))*math.Log(2*math.Pi)) / 2; gaps == nil {
			continue
		}
		var block mat.SymDense
		block.SubsetSym(precision, gaps)
		covariance, logDetGaps := invert(&block)
		pull := lo.Map(gaps, func(i, _ int) float64 { return floats.Dot(rows.RawRowView(i), d) })
		for a, i := range gaps {
			for b, j := range gaps {
				if d[i] -= covariance.At(a, b) * pull[b]; b >= a {
					doubt.SetSym(i, j, doubt.At(i, j)+covariance.At(a, b))
				}
			}
		}
		logP -= logDetGaps / 2
	}
	var pulls mat.Dense
	pulls.Mul(deviations, rows)
	return deviations, doubt, logP - floats.Dot(pulls.RawMatrix().Data, deviations.RawMatrix().Data)/2
}

// invert returns the inverse of a matrix that the noise keeps positive definite, and the logarithm of its determinant.
func invert(a *mat.SymDense) (inverse *mat.SymDense, logDet float64) {
	var cholesky mat.Cholesky
	cholesky.Factorize(a)
	inverse = new(mat.SymDense)
	_ = cholesky.InverseTo(inverse) // the error only warns of rounding
	return inverse, cholesky.LogDet()
}
