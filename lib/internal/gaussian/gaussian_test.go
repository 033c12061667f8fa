package gaussian

import (
	"math"
	"testing"

	"github.com/boltzlab/boltzlab/lib/matrix"
)

// The second column is hidden wherever the first is high, so the means and correlations of its known cells are far off.
func TestGapsThatDependOnKnownCellsLeaveNoBias(t *testing.T) {
	root := matrix.FromRows([][]float32{{1, 0.8, -0.5}, {0, 0.6, 0.5}, {0, 0, 0.3}})
	x := matrix.Mul(matrix.NewRandom(1).Normal(20_000, 3), root)
	for r := range x.Rows {
		if x.At(r, 0) > 0.3 {
			x.Set(r, 1, matrix.Gap())
		}
	}
	w := Fit(x).Whitening
	spread := w.Axes.Times(matrix.Column(w.Scale))
	got, want := matrix.Mul(spread.Transpose(), spread), matrix.Mul(root.Transpose(), root)
	for i, v := range got.Data {
		if math.Abs(float64(v-want.Data[i])) > 0.04 || math.Abs(float64(w.Mean[i%3])) > 0.03 {
			t.Fatalf("the mean is %v and the covariance %v, want 0 and %v", w.Mean, got.Data, want.Data)
		}
	}
}

func TestFewerRowsThanColumnsGiveNoFlatDirection(t *testing.T) {
	for _, scale := range Fit(matrix.NewRandom(2).Normal(12, 30)).Whitening.Scale {
		if scale < 0.3 {
			t.Fatalf("independent columns of deviation 1 got a direction of deviation %g", scale)
		}
	}
}
