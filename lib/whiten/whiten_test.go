package whiten

import (
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/boltzlab/boltzlab/lib/matrix"
)

// fading returns data about the point 3 whose variance falls from one direction to the next.
func fading(rows, cols int) *matrix.Matrix {
	r, size := matrix.NewRandom(5), matrix.New(1, cols)
	for i := range size.Data {
		size.Data[i] = 1 / float32(i+1)
	}
	return matrix.Mul(r.Normal(rows, cols).Times(size), r.Normal(cols, cols)).Plus(matrix.Fill(1, cols, 3))
}

func fit(t *testing.T, x *matrix.Matrix, cfg Config) *Whitening {
	t.Helper()
	w, err := Fit(x, cfg)
	if err != nil {
		t.Fatal(err)
	}
	return w
}

func TestAxesAreGonumsPrincipalComponents(t *testing.T) {
	const rows, cols, k = 400, 90, 8 // too wide for the random vectors to span it all
	x := fading(rows, cols)
	w := fit(t, x, Config{Components: k})
	var pc stat.PC
	var vectors mat.Dense
	pc.PrincipalComponents(x.Gonum(), nil)
	pc.VectorsTo(&vectors)
	for i, variance := range pc.VarsTo(nil)[:k] {
		cosine := mat.Dot(w.Axes.Gonum().RowView(i), vectors.ColView(i))
		ratio := float64(w.Scale[i]) / math.Sqrt(variance*(rows-1)/rows)
		if math.Abs(cosine) < 0.9999 || math.Abs(ratio-1) > 1e-3 {
			t.Errorf("axis %d has cosine %g with gonum's, and %g times its deviation", i, cosine, ratio)
		}
	}
}

func TestCodesAreUncorrelatedWithTheStatedSpread(t *testing.T) {
	x := fading(300, 20)
	for _, power := range []float64{0.2, 0.5} {
		w := fit(t, x, Config{Components: 6, Power: power, Spread: 2})
		z, p := w.Encode(x), w.Project(x)
		covariance, before := matrix.TMul(z, z).Scaled(1./300).Gonum(), matrix.TMul(p, p).Gonum()
		if mean := mat.Trace(covariance) / 6; math.Abs(mean-4) > 1e-3 {
			t.Errorf("power %g: the mean variance is %g, want 4", power, mean)
		}
		for i := 1; i < 6; i++ {
			got, want := covariance.At(i, i)/covariance.At(0, 0), math.Pow(before.At(i, i)/before.At(0, 0), 1-2*power)
			if math.Abs(got-want) > 1e-3 || math.Abs(covariance.At(i, i-1)) > 1e-3 {
				t.Errorf("power %g, axis %d: relative variance %g, want %g; covariance %g", power, i, got, want, covariance.At(i, i-1))
			}
		}
	}
}

func TestDataThatSpanFewAxesComeBackWhole(t *testing.T) {
	x := matrix.Mul(fading(50, 3), matrix.NewRandom(1).Normal(3, 40))
	w := fit(t, x, Config{Components: 30})
	if w.Axes.Rows != 3 || !mat.EqualApprox(w.Decode(w.Encode(x)).Gonum(), x.Gonum(), 1e-4) {
		t.Errorf("there are %d axes, want 3, or the data did not come back", w.Axes.Rows)
	}
	weights := matrix.NewRandom(2).Normal(5, 3)
	if !mat.EqualApprox(matrix.MulT(w.Encode(x), weights).Gonum(), matrix.MulT(x.Minus(matrix.Row(w.Mean)), w.Pixels(weights)).Gonum(), 1e-4) {
		t.Error("the weights on pixels give the units another input")
	}
}

func TestBadInputIsNamed(t *testing.T) {
	x, holed := fading(9, 4), fading(9, 4)
	holed.Data[6] = float32(math.NaN())
	for want, c := range map[string]struct {
		x   *matrix.Matrix
		cfg Config
	}{
		"no Components":    {x, Config{}},
		"Power is 0.6":     {x, Config{Components: 2, Power: 0.6}},
		"Spread is -1":     {x, Config{Components: 2, Spread: -1}},
		"two examples":     {x.Slice(0, 1), Config{Components: 2}},
		"position 2 holds": {holed, Config{Components: 2}},
		"are the same":     {matrix.Fill(9, 4, 0.3), Config{Components: 2}},
	} {
		if _, err := Fit(c.x, c.cfg); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
