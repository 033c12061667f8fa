package cae

import (
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/mat"

	"github.com/boltzlab/boltzlab/lib/descent"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/whiten"
)

func uniform(rows, cols int, low, high float32, seed uint64) *matrix.Matrix {
	r, m := rand.New(rand.NewPCG(seed, 0)), matrix.New(rows, cols)
	for i := range m.Data {
		m.Data[i] = low + (high-low)*r.Float32()
	}
	return m
}

func randomStack(sizes ...int) *CAE {
	m := &CAE{}
	for i, hidden := range sizes[1:] {
		seed := uint64(10 * i)
		m.Layers = append(m.Layers, &Layer{
			W: uniform(hidden, sizes[i], -2, 2, seed), B: uniform(1, sizes[i], -1, 1, seed+1).Data, C: uniform(1, hidden, -1, 1, seed+2).Data,
		})
	}
	return m
}

// The reference below uses float64, plain loops and numerical derivatives only.

func wide(x []float32) []float64 { return matrix.FromRows([][]float32{x}).Gonum().RawRowView(0) }

func naiveLayer(w mat.Matrix, bias, x []float64) []float64 {
	y := slices.Clone(bias)
	for j := range y {
		for i, v := range x {
			y[j] += w.At(j, i) * v
		}
		y[j] = 1 / (1 + math.Exp(-y[j]))
	}
	return y
}

func naiveEncode(m *CAE, x []float64) []float64 {
	for _, l := range m.Layers {
		x = naiveLayer(l.W.Gonum(), wide(l.C), x)
	}
	return x
}

func numericJacobian(f func([]float64) []float64, x []float64) *mat.Dense {
	j := mat.NewDense(len(f(x)), len(x), nil)
	fd.Jacobian(j, func(y, x []float64) { copy(y, f(x)) }, x, &fd.JacobianSettings{Formula: fd.Central, Step: 1e-4})
	return j
}

func stackJacobian(m *CAE, x []float32) *mat.Dense {
	return numericJacobian(func(x []float64) []float64 { return naiveEncode(m, x) }, wide(x))
}

func times(a mat.Matrix, v []float32) []float64 {
	var y mat.VecDense
	y.MulVec(a, mat.NewVecDense(len(v), wide(v)))
	return y.RawVector().Data
}

// naiveLoss sums the loss's two terms over x; params holds W, b and c in turn.
func naiveLoss(params []float64, hidden int, x *matrix.Matrix) (crossEntropy, jacobian float64) {
	n := hidden * x.Cols
	w, b, c := mat.NewDense(hidden, x.Cols, params[:n]), params[n:n+x.Cols], params[n+x.Cols:]
	f := func(x []float64) []float64 { return naiveLayer(w, c, x) }
	for row := range x.Rows {
		v := wide(x.Row(row))
		for i, r := range naiveLayer(w.T(), b, f(v)) {
			crossEntropy -= v[i]*math.Log(r) + (1-v[i])*math.Log(1-r)
		}
		norm := mat.Norm(numericJacobian(f, v), 2)
		jacobian += norm * norm
	}
	return crossEntropy, jacobian
}

func near(t *testing.T, what string, got []float32, want []float64, tolerance float64) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("%s has %d values, want %d", what, len(got), len(want))
	}
	for i, w := range want {
		if !(math.Abs(float64(got[i])-w) <= tolerance*(1+math.Abs(w))) {
			t.Fatalf("%s[%d] = %g, want %g", what, i, got[i], w)
		}
	}
}

func newTrainer(t testing.TB, x *matrix.Matrix, cfg Config) *trainer {
	t.Helper()
	tr, err := NewTrainer(x, cfg)
	if err != nil {
		t.Fatal(err)
	}
	return tr.(*trainer)
}

func run(t testing.TB, tr *trainer, from, to int) {
	t.Helper()
	for step := from; step < to; step++ {
		if err := tr.Step(step); err != nil {
			t.Fatal(err)
		}
	}
}

func TestLossAndGradientMatchFiniteDifferences(t *testing.T) {
	const hidden, lambda = 9, 1.7
	x, l := uniform(13, 5, 0, 1, 1), randomStack(5, hidden).Layers[0]
	params := wide(slices.Concat(l.W.Data, l.B, l.C))
	want := fd.Gradient(nil, func(p []float64) float64 {
		crossEntropy, jacobian := naiveLoss(p, hidden, x)
		return crossEntropy + lambda*jacobian
	}, params, &fd.Settings{Formula: fd.Central, Step: 1e-4})
	dW, db, dc := l.Gradient(x, lambda)
	near(t, "gradient", slices.Concat(dW.Data, db, dc), want, 1e-4)

	crossEntropy, jacobian := naiveLoss(params, hidden, x)
	gotEntropy, gotJacobian := l.Loss(x)
	near(t, "loss", []float32{float32(gotEntropy), float32(gotJacobian)}, []float64{crossEntropy, jacobian}, 1e-5)
}

func TestTheEngineFollowsTheGradientBatchForBatch(t *testing.T) {
	t.Run("pixels", func(t *testing.T) { followGradient(t, whiten.Config{}) })
	t.Run("whitened", func(t *testing.T) { followGradient(t, whiten.Config{Components: 11}) })
}

func followGradient(t *testing.T, whitening whiten.Config) {
	const lambda, rate = 1.7, 0.01
	x := uniform(23, 70, 0, 1, 1) // so the last batch is short
	tr := newTrainer(t, x, Config{Hidden: 33, Epochs: 2, Batch: 10, Rate: rate, Contraction: lambda, Whiten: whitening})
	l := tr.Model()
	adam, curves := descent.NewAdam(l.W.Data, l.B, l.C), make([]float64, 4)
	for step := range tr.Steps() {
		batch := x.Take(tr.engine.Rows(step))
		crossEntropy, sensitivity := l.Loss(batch)
		curves[step/3], curves[2+step/3] = curves[step/3]+crossEntropy/23, curves[2+step/3]+sensitivity/23
		dW, db, dc := l.Gradient(batch, lambda)
		adam.Descend(step, tr.engine.Rate(rate, step), dW.Data, db, dc)

		run(t, tr, step, step+1)
		near(t, "gradient", slices.Concat(tr.engine.W.Grad, tr.engine.B.Grad, tr.engine.C.Grad), wide(slices.Concat(dW.Data, db, dc)), 1e-4)
		if got := len(tr.Model().CrossEntropy); got != (step+1)/3 {
			t.Errorf("after step %d the curve has %d epochs", step, got)
		}
	}
	got := tr.Model()
	near(t, "parameters", slices.Concat(got.W.Data, got.B, got.C), wide(slices.Concat(l.W.Data, l.B, l.C)), 1e-4)
	near(t, "curves", slices.Concat(got.CrossEntropy, got.Sensitivity), curves, 1e-5)
}

func TestEncodeDecodeAndJacobianProductsAtEveryDepth(t *testing.T) {
	stack, x, v := randomStack(7, 5, 6, 3), uniform(4, 7, 0, 1, 1), uniform(4, 7, -1, 1, 2)
	for depth := range stack.Depth() + 1 {
		m := stack.Head(depth)
		h := m.Encode(x)
		u := uniform(h.Rows, h.Cols, -1, 1, 3)
		r, jv, jtu := m.Decode(h), m.Jacobian(x).Mul(v), m.Jacobian(x).MulT(u)
		for i := range x.Rows {
			want := naiveEncode(m, wide(x.Row(i)))
			near(t, "code", h.Row(i), want, 1e-5)
			for _, l := range slices.Backward(m.Layers) {
				want = naiveLayer(l.W.Gonum().T(), wide(l.B), want)
			}
			near(t, "reconstruction", r.Row(i), want, 1e-5)
			j := stackJacobian(m, x.Row(i))
			near(t, "J v", jv.Row(i), times(j, v.Row(i)), 1e-5)
			near(t, "Jᵀu", jtu.Row(i), times(j.T(), u.Row(i)), 1e-5)
		}
	}
}

// bars returns mixtures of a few on-off patterns: data with a manifold to learn.
func bars(rows int) *matrix.Matrix {
	x, on := matrix.New(rows, 24), uniform(rows, 4, 0, 1, 5)
	for i := range x.Data {
		x.Data[i] = float32(math.Round(float64(on.At(i/24, i%4))))
	}
	return x
}

func TestTrainingReconstructsAndThePenaltyContracts(t *testing.T) {
	x := bars(200)
	var norms []float64
	for _, lambda := range []float64{0, 2} {
		tr := newTrainer(t, x, Config{Hidden: 12, Epochs: 40, Batch: 20, Rate: 0.03, Contraction: lambda})
		run(t, tr, 0, tr.Steps())
		l := tr.Model()
		for i, r := range l.Decode(l.Encode(x)).Data {
			if (r > 0.5) != (x.Data[i] == 1) {
				t.Fatalf("λ = %g: pixel %d is %g and comes back as %g", lambda, i, x.Data[i], r)
			}
		}
		norms = append(norms, mat.Norm(stackJacobian(&CAE{Layers: []*Layer{l}}, x.Row(0)), 2))
	}
	if norms[1] > norms[0]/2 {
		t.Errorf("‖J‖ is %g with the penalty and %g without: want it halved", norms[1], norms[0])
	}
}

func TestResumingOnOtherThreadsGivesTheSameBits(t *testing.T) {
	x, cfg := uniform(250, 301, 0, 1, 1), Config{Hidden: 203, Epochs: 3, Contraction: 0.5, Seed: 4}
	whole := newTrainer(t, x, cfg)
	run(t, whole, 0, whole.Steps())

	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	first, second := newTrainer(t, x, cfg), newTrainer(t, x, cfg)
	run(t, first, 0, 4)
	for i, saved := range first.State() {
		copy(second.State()[i], saved)
	}
	run(t, second, 4, second.Steps())
	if !slices.EqualFunc(whole.State(), second.State(), slices.Equal) {
		t.Error("the resumed run differs from the unbroken one")
	}
}

func TestStepAllocatesNothing(t *testing.T) {
	tr, step := newTrainer(t, uniform(150, 100, 0, 1, 1), Config{Hidden: 80, Epochs: 50, Contraction: 1}), 0
	if n := testing.AllocsPerRun(50, func() { run(t, tr, step, step+1); step++ }); n != 0 {
		t.Errorf("a step allocates %v times", n)
	}
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("error %v, want one that says %q", err, text)
	}
}

func TestBadInputIsNamed(t *testing.T) {
	x := bars(10)
	for text, cfg := range map[string]Config{
		"Hidden is -1": {Hidden: -1}, "Epochs is -2": {Epochs: -2}, "Batch is -3": {Batch: -3},
		"Rate is 5": {Rate: 5}, "Contraction is NaN": {Contraction: math.NaN()},
	} {
		_, err := NewTrainer(x, cfg)
		wantError(t, err, text)
	}
	_, err := NewTrainer(matrix.New(0, 3), Config{})
	wantError(t, err, "empty")

	tr := newTrainer(t, x, Config{Hidden: 3})
	tr.layer.W.Data[0] = float32(math.Inf(1))
	wantError(t, tr.Step(0), "diverged")

	x.Set(2, 3, 255)
	_, err = NewTrainer(x, Config{})
	wantError(t, err, "row 2, column 3 is 255")
}

func BenchmarkStep(b *testing.B) {
	tr := newTrainer(b, uniform(1000, 784, 0, 1, 1), Config{Epochs: 1 << 20, Contraction: 0.5})
	for step := 0; b.Loop(); step++ {
		run(b, tr, step, step+1)
	}
}
