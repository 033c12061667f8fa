package measure

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// TTest is the outcome of a paired t-test on the differences d = a − b.
type TTest struct {
	Mean      float64 // the mean of d
	Low, High float64 // its 95% confidence interval
	T         float64 // mean(d) / (sd(d)/√n)
	DF        int     // degrees of freedom, n − 1
	P         float64 // two-sided: the chance of a |T| this large if the true mean were 0
}

// PairedTTest asks whether a and b differ on average, where a[i] and b[i] were
// measured on the same fold or seed. Differences that are all zero give P = 1;
// differences that are all equal but not zero give an infinite T and P = 0.
//
// Folds of a cross-validation share training data, so on folds P is somewhat
// too small.
func PairedTTest(a, b []float64) (TTest, error) {
	if len(a) != len(b) || len(a) < 2 {
		return TTest{}, fmt.Errorf("paired t-test: got %d and %d values; give two lists of the same length, 2 or more", len(a), len(b))
	}
	d := floats.SubTo(make([]float64, len(a)), a, b)
	for i, v := range d {
		if math.IsNaN(v) || math.IsInf(v, 0) {
			return TTest{}, fmt.Errorf("paired t-test: pair %d is (%g, %g); give finite values only", i, a[i], b[i])
		}
	}
	mean, sd := stat.MeanStdDev(d, nil)
	stdErr := stat.StdErr(sd, float64(len(d)))
	student := distuv.StudentsT{Sigma: 1, Nu: float64(len(d) - 1)}
	margin := student.Quantile(0.975) * stdErr
	test := TTest{Mean: mean, Low: mean - margin, High: mean + margin, DF: len(d) - 1, P: 1}
	if mean != 0 {
		test.T = mean / stdErr
		test.P = 2 * student.Survival(math.Abs(test.T))
	}
	return test, nil
}
