package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// randomBatch returns a batch and its state as plain numbers.
func randomBatch(rng *rand.Rand, rows, units int, binary bool) (*Batch, Mat) {
	state := Mat{Rows: rows, Cols: units, Stride: units, Data: make([]float32, rows*units)}
	for i := range state.Data {
		state.Data[i] = rng.Float32()
		if binary {
			state.Data[i] = float32(rng.IntN(3) / 2)
		}
	}
	b := NewBatch(rows, units)
	b.Set(state)
	return b, state
}

// layerSizes are rows, inputs and outputs that reach every width of every routine.
var layerSizes = [][3]int{{1, 1, 1}, {3, 28, 18}, {10, 131, 47}, {17, 65, 77}, {70, 45, 129}, {5, 83, 241}, {2, 97, 90}, {4, 7, 110}}

func TestProductsWithWeights(t *testing.T) {
	everySet(t, func(t *testing.T, rng *rand.Rand) {
		for _, size := range layerSizes {
			for variant := range 4 {
				rows, binary, back := size[0], variant&1 != 0, variant&2 != 0
				m, _ := randomMat(t, rng, size[1], size[2], binary)
				w := Pack(m)
				product := w.Forward
				if back {
					m, product = m.T(), w.Backward
				}
				x, state := randomBatch(rng, rows, m.Rows, binary)
				if x.binary != binary {
					t.Fatalf("Set found binary = %v", x.binary)
				}
				bias, _ := guarded(t, rng, m.Cols)
				y := NewBatch(rows, m.Cols)
				product(y, x, Unit{Bias: NewBias(bias), Sigmoid: true})
				for r := range rows {
					for c, got := range y.Row(r) {
						sum := float64(bias[c])
						for k := range m.Rows {
							sum += state.get(r, k) * m.get(k, c)
						}
						near(t, "product", got, 1/(1+math.Exp(-sum)), 1e-5)
					}
				}
			}
		}
	})
}

func TestUpdateAgainstItsFormula(t *testing.T) {
	everySet(t, func(t *testing.T, rng *rand.Rand) {
		for _, size := range layerSizes {
			for variant := range 8 {
				checkUpdate(t, rng, size, variant)
			}
		}
	})
}

// The bits of variant say which of two terms are binary, and whether there is momentum.
func checkUpdate(t *testing.T, rng *rand.Rand, size [3]int, variant int) {
	in, out := size[1], size[2]
	m, _ := randomMat(t, rng, in, out, false)
	velocity, _ := randomMat(t, rng, in, out, false)
	u := Update{Decay: 0.25, InSums: NewBias(make([]float32, in)), OutSums: NewBias(make([]float32, out)), Biased: 2}
	if variant&4 != 0 {
		u.Momentum, u.Velocity = 0.5, Pack(velocity)
	}
	var xs, hs [3]Mat
	for i, weight := range []float32{0.3, -0.2, 0.1} {
		term := Term{Weight: weight}
		term.X, xs[i] = randomBatch(rng, size[0]+i, in, variant&3>>i&1 != 0)
		term.H, hs[i] = randomBatch(rng, size[0]+i, out, false)
		u.Terms = append(u.Terms, term)
	}
	w := Pack(m)
	w.Update(u)
	got, check := randomMat(t, rng, out, in, false)
	w.UnpackT(got)
	check()
	sum := func(terms int, value func(term, row int) float64) (s float64) {
		for i := range terms {
			for r := range xs[i].Rows {
				s += float64(u.Terms[i].Weight) * value(i, r)
			}
		}
		return s
	}
	for j := range out {
		near(t, "OutSums", u.OutSums[j], sum(2, func(i, r int) float64 { return hs[i].get(r, j) }), 1e-4)
	}
	for k := range in {
		near(t, "InSums", u.InSums[k], sum(2, func(i, r int) float64 { return xs[i].get(r, k) }), 1e-4)
		for j := k % 3; j < out; j += 3 {
			gradient := sum(3, func(i, r int) float64 { return xs[i].get(r, k) * hs[i].get(r, j) })
			near(t, "weight", got.Row(j)[k], 0.75*m.get(k, j)+float64(u.Momentum)*velocity.get(k, j)+gradient, 1e-4)
		}
	}
}

func TestPackedBitsComeBack(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	_, x := randomBatch(rng, 9, 150, true)
	columns, rows := rng.Perm(150)[:70], []int{8, 0, 3}
	b := NewBatch(5, len(columns))
	b.Take(PackBits(x).Columns(columns), rows)
	b.State(b.Mat)
	for r, from := range rows {
		for c, column := range columns {
			if b.Row(r)[c] != x.Row(from)[column] {
				t.Fatalf("row %d, column %d differs", r, c)
			}
		}
	}
}

func TestMulEqualsGemm(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	m, _ := randomMat(t, rng, 70, 131, true)
	w := Pack(m)
	for _, rows := range []int{3, 9, 2} {
		_, x := randomBatch(rng, rows, 70, rows == 9)
		got, check := randomMat(t, rng, rows, 131, false)
		want := got
		want.Data = slices.Clone(got.Data)
		w.Mul(got, x)
		Gemm(want, 1, x, m, 0)
		check()
		for i := range got.Data {
			near(t, "Mul", got.Data[i], float64(want.Data[i]), 1e-5)
		}
	}
}

func TestFixedWeightsAreRoundedToFourteenBits(t *testing.T) {
	everySet(t, func(t *testing.T, rng *rand.Rand) {
		for _, outputs := range []int{130, 150, 170, 192} { // each width of the last strip
			m, _ := randomMat(t, rng, fixFrom/128, outputs, outputs%4 == 0)
			w, step := PackFixed(m), MaxAbs(Pack(m).data)/8191
			for _, binary := range []bool{true, false} {
				x, state := randomBatch(rng, 3, m.Rows, binary)
				clear(state.Row(1)) // an empty list
				x.Set(state)
				y := NewBatch(3, outputs)
				w.Forward(y, x, Unit{})
				for r := range y.Rows {
					for c, got := range y.Row(r) {
						var sum float64
						for k := range m.Rows {
							sum += state.get(r, k) * math.RoundToEven(float64(float32(m.get(k, c))/step)) * float64(step)
						}
						near(t, "product", got, sum, 3e-5)
					}
				}
			}
		}
	})
}
