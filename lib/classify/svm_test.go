package classify

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/optimize"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/matrix"
)

func wide(x []float32) []float64 { return matrix.FromRows([][]float32{x}).Gonum().RawRowView(0) }

// blobs returns three overlapping classes, far from the origin.
func blobs(rows, cols int) (*matrix.Matrix, []int) {
	r, x, labels := rand.New(rand.NewPCG(1, 2)), matrix.New(rows, cols), make([]int, rows)
	for i := range labels {
		labels[i] = i % 3
		for j := range cols {
			x.Set(i, j, float32(2+0.5*r.NormFloat64()))
		}
		x.Row(i)[labels[i]]++
	}
	return x, labels
}

type learner interface {
	Steps() int
	Step(t int) error
	State() [][]float32
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func run(t testing.TB, l learner, from, to int) {
	t.Helper()
	for step := from; step < to; step++ {
		if err := l.Step(step); err != nil {
			t.Fatal(err)
		}
	}
}

func fitSVM(t *testing.T, x *matrix.Matrix, labels []int, cfg SVMConfig) *SVM {
	tr := must(NewSVMTrainer(x, labels, cfg))
	run(t, tr, 0, tr.Steps())
	return tr.Model()
}

// The dual solver must find the optimum that BFGS finds in the primal.
func TestSVMMatchesThePrimalOptimum(t *testing.T) {
	const cost = 0.7
	x, labels := blobs(150, 5)
	svm := fitSVM(t, x, labels, SVMConfig{C: cost, Tolerance: 1e-4})
	if !svm.Converged {
		t.Fatal("not converged")
	}
	mean, scores := wide(x.ColumnMeans()), svm.scores(x)
	z := func(i int) []float64 { return append(floats.SubTo(make([]float64, 5), wide(x.Row(i)), mean), 1) }
	for class := range 3 {
		primal := func(grad, w []float64) float64 {
			copy(grad, w)
			loss := floats.Dot(w, w) / 2
			for i, label := range labels {
				y := map[bool]float64{true: 1, false: -1}[label == class]
				short := max(0, 1-y*floats.Dot(w, z(i)))
				loss += cost * short * short
				floats.AddScaled(grad, -2*cost*short*y, z(i))
			}
			return loss
		}
		optimum := must(optimize.Minimize(optimize.Problem{
			Func: func(w []float64) float64 { return primal(make([]float64, 6), w) },
			Grad: func(grad, w []float64) { primal(grad, w) },
		}, make([]float64, 6), &optimize.Settings{GradientThreshold: 1e-5}, &optimize.BFGS{}))
		for i := range labels {
			if got, want := scores.At(i, class), floats.Dot(optimum.X, z(i)); math.Abs(float64(got)-want) > 1e-3 {
				t.Fatalf("class %d, row %d: score %g, want %g", class, i, got, want)
			}
		}
	}
	if fitSVM(t, x, labels, SVMConfig{C: cost, Passes: 1}).Converged {
		t.Error("one pass was called converged")
	}
}

func learners(x *matrix.Matrix, labels []int) map[string]learner {
	return map[string]learner{
		"SVM": must(NewSVMTrainer(x, labels, SVMConfig{C: 10, Tolerance: 1e-4, Passes: 60})),
		"MLP": must(NewMLPTrainer(x, labels, nil, MLPConfig{Hidden: []int{70, 50}, Epochs: 20, Dropout: 0.2, InputNoise: 0.1})),
	}
}

func TestUnlabelledRowsChangeNothing(t *testing.T) {
	x, labels := blobs(60, 4)
	extra, _ := blobs(7, 4)
	with := learners(matrix.Stack(extra, x), append(slices.Repeat([]int{dataset.Unlabelled}, 7), labels...))
	for name, without := range learners(x, labels) {
		run(t, without, 0, without.Steps())
		run(t, with[name], 0, with[name].Steps())
		if !slices.EqualFunc(without.State(), with[name].State(), slices.Equal) {
			t.Errorf("%s: unlabelled rows changed the result", name)
		}
	}
	if got := ErrorRate([]int{0, 1, 2, 0, 0}, []int{0, 1, 1, dataset.Unlabelled, 0}); got != 25 {
		t.Errorf("error rate %g, want 25", got)
	}
}

func TestResumeIsExactAndStepsAllocateNothing(t *testing.T) {
	x, labels := blobs(250, 40)
	first, second := learners(x, labels), learners(x, labels)
	for name, whole := range learners(x, labels) {
		step := 0
		if n := testing.AllocsPerRun(whole.Steps()-1, func() { run(t, whole, step, step+1); step++ }); n != 0 {
			t.Errorf("%s: a step allocates %v times", name, n)
		}
		run(t, first[name], 0, 7)
		for i, saved := range first[name].State() {
			copy(second[name].State()[i], saved)
		}
		run(t, second[name], 7, whole.Steps())
		if !slices.EqualFunc(whole.State(), second[name].State(), slices.Equal) {
			t.Errorf("%s: the resumed run differs from the unbroken one", name)
		}
	}
}

type firstColumn struct{}

func (firstColumn) Encode(x *matrix.Matrix) *matrix.Matrix { return x.Columns([]int{0}) }

func TestFeaturesJoinsEveryChunk(t *testing.T) {
	x, _ := blobs(2*chunk+3, 3)
	if got, want := Features(x, firstColumn{}), x.Columns([]int{0, 1, 2, 0}); got.Cols != 4 || !slices.Equal(got.Data, want.Data) {
		t.Error("the features are not the pixels joined to the code")
	}
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("error %v, want one that says %q", err, text)
	}
}

func TestBadDataAndSVMSettingsAreNamed(t *testing.T) {
	x, labels := blobs(3, 3)
	for text, bad := range map[string][]int{
		"no labels": nil, "2 labels for 3 rows": {0, 1}, "row 1 has label -2": {0, -2, 1}, "fewer than two classes": {1, -1, 1},
	} {
		_, err := NewSVMTrainer(x, bad, SVMConfig{})
		wantError(t, err, text)
	}
	for text, cfg := range map[string]SVMConfig{"C is -1": {C: -1}, "Tolerance is 2": {Tolerance: 2}, "Passes is -1": {Passes: -1}} {
		_, err := NewSVMTrainer(x, labels, cfg)
		wantError(t, err, text)
	}
	x.Set(1, 2, float32(math.NaN()))
	_, err := NewSVMTrainer(x, labels, SVMConfig{})
	wantError(t, err, "row 1, column 2 is NaN")
}
