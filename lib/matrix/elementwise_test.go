package matrix_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/boltzlab/boltzlab/lib/internal/kernel"
	"github.com/boltzlab/boltzlab/lib/matrix"
)

func check(t *testing.T, what string, got *matrix.Matrix, want func(r, c int) float64) {
	t.Helper()
	for i, v := range got.Data {
		if w := want(i/got.Cols, i%got.Cols); !(math.Abs(float64(v)-w) <= 1e-5*(1+math.Abs(w))) {
			t.Fatalf("%s on %d×%d: element %d is %g, want %g", what, got.Rows, got.Cols, i, v, w)
		}
	}
}

func TestElementwiseOperationsFollowTheirFormulas(t *testing.T) {
	r := matrix.NewRandom(1)
	for _, size := range [][2]int{{1, 1}, {3, 1}, {1, 19}, {7, 7}, {5, 70}, {0, 4}} {
		m := r.Normal(size[0], size[1]).Scaled(8)
		before, a := m.Clone(), func(i, j int) float64 { return float64(m.At(i, j)) }
		check(t, "Sigmoid", m.Sigmoid(), func(i, j int) float64 { return 1 / (1 + math.Exp(-a(i, j))) })
		check(t, "Softplus", m.Softplus(), func(i, j int) float64 { return math.Log1p(math.Exp(a(i, j))) })
		check(t, "Exp", m.Exp(), func(i, j int) float64 { return math.Exp(a(i, j)) })
		check(t, "OneMinus", m.OneMinus(), func(i, j int) float64 { return 1 - a(i, j) })
		check(t, "Map", m.Map(func(v float32) float32 { return max(v, 0) }), func(i, j int) float64 { return max(a(i, j), 0) })
		for _, other := range [][2]int{size, {1, size[1]}, {size[0], 1}, {1, 1}} {
			n := r.Normal(other[0], other[1])
			b, mask := func(i, j int) float64 { return float64(n.At(i%n.Rows, j%n.Cols)) }, n.Map(func(v float32) float32 { return max(v, 0) })
			check(t, "Plus", m.Plus(n), func(i, j int) float64 { return a(i, j) + b(i, j) })
			check(t, "Minus", m.Minus(n), func(i, j int) float64 { return a(i, j) - b(i, j) })
			check(t, "Times", m.Times(n), func(i, j int) float64 { return a(i, j) * b(i, j) })
			check(t, "Over", m.Over(n), func(i, j int) float64 { return a(i, j) / b(i, j) })
			check(t, "Where", matrix.Where(mask, n, m), func(i, j int) float64 { return map[bool]float64{true: b(i, j), false: a(i, j)}[b(i, j) > 0] })
		}
		if !slices.Equal(m.Data, before.Data) {
			t.Errorf("an operation changed its %v operand", size)
		}
	}
}

func TestSumsAndOuterProductsEqualGonums(t *testing.T) {
	r := matrix.NewRandom(2)
	a, b, w := r.Normal(9, 37), r.Normal(9, 21), r.Normal(37, 21)
	var outer mat.Dense
	outer.Mul(a.Gonum().T(), b.Gonum())
	check(t, "TMul", matrix.TMul(a, b), outer.At)
	sum := w.Clone()
	sum.AddOuter(-0.5, a, b)
	check(t, "AddOuter", sum, func(i, j int) float64 { return float64(w.At(i, j)) - outer.At(i, j)/2 })
	check(t, "RowSums", matrix.Column(a.RowSums()), func(i, _ int) float64 { return mat.Sum(a.Gonum().RowView(i)) })
	check(t, "ColumnSums", matrix.Row(a.ColumnSums()), func(_, j int) float64 { return mat.Sum(a.Gonum().ColView(j)) })
	check(t, "Sum", matrix.Fill(1, 1, float32(a.Sum())), func(int, int) float64 { return mat.Sum(a.Gonum()) })
}

func TestAnOperandThatDoesNotFitNamesBothSizes(t *testing.T) {
	defer func() {
		if cause := fmt.Sprint(recover()); !strings.Contains(cause, "1×2 matrix does not fit a 2×3") {
			t.Error(cause)
		}
	}()
	matrix.New(2, 3).Plus(matrix.Row([]float32{1, 2}))
}

func TestDrawsHaveTheirDistributionsAndDoNotRepeat(t *testing.T) {
	const n = 400 * 150
	values := func(m *matrix.Matrix) []float64 { return m.Gonum().RawMatrix().Data }
	r, p := matrix.NewRandom(1), matrix.Fill(400, 150, 0.3)
	draws := []*matrix.Matrix{
		r.Bernoulli(p), r.Normal(400, 150), r.Uniform(400, 150), r.Bernoulli(p),
		matrix.NewRandom(1, 1).Bernoulli(p), matrix.NewRandom(1, 2).Bernoulli(p), matrix.NewRandom(2).Bernoulli(p),
	}
	for i, want := range [][2]float64{{0.3, 0.21}, {0, 1}, {0.5, 1. / 12}} {
		if mean, variance := stat.MeanVariance(values(draws[i]), nil); math.Abs(mean-want[0]) > 4*math.Sqrt(want[1]/n) || math.Abs(variance/want[1]-1) > 0.03 {
			t.Errorf("draw %d has mean %g and variance %g, want %v", i, mean, variance, want)
		}
	}
	for i, a := range draws {
		for j, b := range draws[:i] {
			if c := stat.Correlation(values(a), values(b), nil); math.Abs(c) > 4/math.Sqrt(n) {
				t.Errorf("draws %d and %d have the correlation %g", i, j, c)
			}
		}
	}
}

// The readable algorithms can be compared with the engines only because both draw alike.
func TestBernoulliDrawsWhatTheEnginesDraw(t *testing.T) {
	for _, cols := range []int{1, 17, 64, 150} {
		p, want := matrix.NewRandom(1).Uniform(9, cols), matrix.New(9, cols)
		batch := kernel.NewBatch(9, cols)
		batch.Set(kernel.Of(*p))
		batch.Draw(kernel.Key(5).At(1))
		batch.State(kernel.Of(*want))
		if !slices.Equal(matrix.NewRandom(5).Bernoulli(p).Data, want.Data) {
			t.Errorf("the draws differ on %d columns", cols)
		}
	}
}
