package kernel

import (
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
)

// everySet runs a test on each kernel set of this processor, the twins included.
func everySet(t *testing.T, test func(t *testing.T, rng *rand.Rand)) {
	defer func(s set) { active = s }(active)
	for _, active = range append(vectorSets(), plainGo) {
		t.Run(active.name, func(t *testing.T) { test(t, rand.New(rand.NewPCG(1, 2))) })
	}
}

const guard = -12345

// guarded returns random values with a margin, and a check that the margin is untouched.
func guarded(t *testing.T, rng *rand.Rand, n int) ([]float32, func()) {
	all := slices.Repeat([]float32{guard}, n+2*67)
	x := all[67 : 67+n : 67+n]
	for i := range x {
		x[i] = float32(rng.NormFloat64())
	}
	return x, func() {
		t.Helper()
		for i := range 67 {
			if all[i] != guard || all[67+n+i] != guard {
				t.Fatalf("a routine wrote outside its %d values", n)
			}
		}
	}
}

func randomMat(t *testing.T, rng *rand.Rand, rows, cols int, transposed bool) (Mat, func()) {
	data, check := guarded(t, rng, rows*cols)
	if transposed {
		return Mat{Rows: cols, Cols: rows, Stride: rows, Data: data}.T(), check
	}
	return Mat{Rows: rows, Cols: cols, Stride: cols, Data: data}, check
}

func (m *Mat) get(r, c int) float64 {
	down, across := m.steps()
	return float64(m.Data[r*down+c*across])
}

func near(t *testing.T, what string, got float32, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(float64(got)-want) <= tolerance*(1+math.Abs(want))) {
		t.Fatalf("%s: got %g, want %g", what, got, want)
	}
}

var oddSizes = []int{0, 1, 3, 15, 16, 17, 63, 65, 131, 3*piece + 21}

func TestElementwiseAgainstFormulas(t *testing.T) {
	cases := map[string]struct {
		do   func(y, x []float32)
		want func(y, x float64) float64
	}{
		"Sigmoid":     {func(y, _ []float32) { Scale(y, 9); Sigmoid(y) }, func(y, _ float64) float64 { return 1 / (1 + math.Exp(-9*y)) }},
		"SigmoidGrad": {SigmoidGrad, func(y, x float64) float64 { return y * x * (1 - x) }},
		"Exp":         {func(y, _ []float32) { Exp(y) }, func(y, _ float64) float64 { return math.Exp(y) }},
		"Softplus":    {func(y, x []float32) { Scale(x, 9); Softplus(y, x) }, func(_, x float64) float64 { return math.Log1p(math.Exp(x)) }},
		"Axpy":        {func(y, x []float32) { Axpy(y, 3, x) }, func(y, x float64) float64 { return y + 3*x }},
		"Axpby":       {func(y, x []float32) { Axpby(y, 3, x, -2) }, func(y, x float64) float64 { return 3*x - 2*y }},
		"Mul":         {Mul, func(y, x float64) float64 { return y * x }},
	}
	everySet(t, func(t *testing.T, rng *rand.Rand) {
		for name, c := range cases {
			for _, n := range oddSizes {
				y, check := guarded(t, rng, n)
				x, _ := guarded(t, rng, n)
				before := slices.Clone(y)
				c.do(y, x)
				check()
				for i := range y {
					near(t, name, y[i], c.want(float64(before[i]), float64(x[i])), 2e-6)
				}
			}
		}
	})
}

// Numbers of eight bits survive the rounding, so their products must be exact. Others may be off by 2⁻⁸ each.
func TestRoundedGemmAgainstNaiveProducts(t *testing.T) {
	everySet(t, func(t *testing.T, rng *rand.Rand) {
		for i, size := range [][3]int{{64, 64, 64}, {67, 70, 65}, {71, 1030, 131}, {485, 66, 100}, {65, 65, 65}, {100, 200, 72}, {70, 546, 64}, {64, 64, 79}} {
			a, _ := randomMat(t, rng, size[0], size[1], i&1 > 0)
			b, _ := randomMat(t, rng, size[1], size[2], i&2 > 0)
			c, check := randomMat(t, rng, size[0], size[2], false)
			for _, whole := range []bool{false, true} {
				tolerance := math.Sqrt(float64(size[1])) / 64
				for _, values := range [][]float32{a.Data, b.Data} {
					for j := 0; j < len(values) && whole; j++ {
						values[j], tolerance = float32(math.Round(20*float64(values[j]))), 0
					}
				}
				RoundedGemm(c, 1, a, b, 0)
				check()
				for j := 0; j < len(c.Data); j += 7 {
					want := 0.0
					for k := range a.Cols {
						want += a.get(j/c.Cols, k) * b.get(k, j%c.Cols)
					}
					if math.Abs(float64(c.Data[j])-want) > tolerance {
						t.Fatalf("size %v: value %d is %g, want %g", size, j, c.Data[j], want)
					}
				}
			}
		}
	})
}

func TestSigmoidAtTheExtremes(t *testing.T) {
	everySet(t, func(t *testing.T, _ *rand.Rand) {
		x := []float32{-1e30, 1e30, float32(math.NaN())}
		Sigmoid(x)
		if x[0] <= 0 || x[0] > 1e-13 || x[1] != 1 || !math.IsNaN(float64(x[2])) {
			t.Errorf("got %v", x)
		}
	})
}

func TestSums(t *testing.T) {
	everySet(t, func(t *testing.T, rng *rand.Rand) {
		for _, n := range oddSizes {
			x, _ := guarded(t, rng, n)
			y, _ := guarded(t, rng, n)
			var dot, exps float64
			for i := range x {
				dot += float64(x[i]) * float64(y[i])
				exps += math.Exp(-2 * (float64(x[i]) - 0.5))
			}
			near(t, "Dot", Dot(x, y), dot, 1e-4)
			near(t, "SumExp", SumExp(x, -2, 0.5), exps, 1e-4)
		}
	})
}

func TestAdamFollowsItsPaper(t *testing.T) {
	everySet(t, func(t *testing.T, rng *rand.Rand) {
		const n = 37
		w, check := guarded(t, rng, n)
		m, v := make([]float32, n), make([]float32, n)
		var m64, v64 [n]float64
		for step := range 4 {
			g, _ := guarded(t, rng, n)
			before := slices.Clone(w)
			Adam(w, g, m, v, 0.1, step)
			for i := range w {
				m64[i] = 0.9*m64[i] + 0.1*float64(g[i])
				v64[i] = 0.999*v64[i] + 0.001*float64(g[i]*g[i])
				mHat, vHat := m64[i]/(1-math.Pow(0.9, float64(step+1))), v64[i]/(1-math.Pow(0.999, float64(step+1)))
				near(t, "Adam", w[i], float64(before[i])-0.1*mHat/(math.Sqrt(vHat)+1e-8), 1e-5)
			}
		}
		check()
	})
}

func TestGemmAgainstThreeLoops(t *testing.T) {
	everySet(t, func(t *testing.T, rng *rand.Rand) {
		sizes := [][3]int{{1, 1, 1}, {7, 65, 3}, {13, 17, 300}, {gemmRows + 5, 70, 19}, {16, 128, 32}}
		for m := 1; m <= 6; m++ {
			sizes = append(sizes, [3]int{m, 16, 5}, [3]int{m, 27, 5}, [3]int{m, 41, 5}, [3]int{m, 63, 5})
		}
		for _, size := range sizes {
			for variant := range 8 {
				a, _ := randomMat(t, rng, size[0], size[2], variant&1 != 0)
				b, _ := randomMat(t, rng, size[2], size[1], variant&2 != 0)
				c, check := randomMat(t, rng, size[0], size[1], false)
				before, beta := slices.Clone(c.Data), float32(variant&4)/8
				if beta == 0 {
					c.Data[0] = float32(math.NaN())
				}
				Gemm(c, 2, a, b, beta)
				check()
				for i, got := range c.Data {
					want := float64(beta * before[i])
					for k := range a.Cols {
						want += 2 * a.get(i/c.Cols, k) * b.get(k, i%c.Cols)
					}
					near(t, "Gemm", got, want, 1e-4)
				}
			}
		}
	})
}

func TestDrawsEqualTheTwins(t *testing.T) {
	draws := func() (all []float32) {
		for _, n := range []int{1, 19, 37, 64, 121, 3*piece + 5} {
			p, on := make([]float32, n), make([]float32, n)
			Key(1).Uniform(p)
			Key(2).Bernoulli(on, p)
			b := NewBatch(3, n)
			AddRow(b.Mat, p)
			b.Draw(3)
			b.State(b.Mat)
			all = slices.Concat(all, p, on, b.Data)
		}
		return all
	}
	best := draws()
	everySet(t, func(t *testing.T, _ *rand.Rand) {
		if !slices.Equal(draws(), best) {
			t.Error("the sets draw different numbers")
		}
	})
}

func TestDrawsHaveTheirDistributions(t *testing.T) {
	const n = 1 << 18
	bound := 4.5 / math.Sqrt(n)
	x, y := make([]float32, n), make([]float32, n)
	Key(0).At(0).Normal(x)
	Key(0).At(1).Normal(y)
	near(t, "variance", Dot(x, x)/n, 1, bound)
	near(t, "correlation of two keys", Dot(x, y)/n, 0, bound)
	for _, lag := range []int{1, 2, 16, 64} {
		near(t, fmt.Sprint("correlation at lag ", lag), Dot(x[lag:], x[:n-lag])/n, 0, bound)
	}
	slices.Sort(x)
	for i, v := range x { // Kolmogorov's test
		near(t, "distribution function", float32(i)/n, (1+math.Erf(float64(v)/math.Sqrt2))/2, bound/2)
	}

	counts := map[[3]int]float32{}
	for i := range 60000 {
		var order [3]int
		Key(5).At(i).Perm(order[:])
		counts[order]++
	}
	for _, count := range counts {
		near(t, "share of one order", count/60000, 1.0/6, 0.006)
	}
}

func TestParallelDoesEachPieceOnce(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	var callers sync.WaitGroup
	for range 3 {
		callers.Go(func() {
			for range 300 {
				var counts [5][7]int
				Parallel(5, func(i int) { Parallel(7, func(j int) { counts[i][j]++ }) })
				for _, row := range counts {
					if row != [7]int{1, 1, 1, 1, 1, 1, 1} {
						t.Errorf("pieces ran %v times", counts)
						return
					}
				}
			}
		})
	}
	callers.Wait()
}

func TestParallelHandsAPanicToTheCaller(t *testing.T) {
	var ran atomic.Int32
	defer func() {
		if r := recover(); r != "last" || ran.Load() != 49 {
			t.Errorf("recovered %v after %d pieces", r, ran.Load())
		}
	}()
	Parallel(50, func(i int) {
		if i == 49 {
			panic("last")
		}
		ran.Add(1)
	})
}
