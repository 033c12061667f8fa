package sampling_test

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/sampling"
)

// squares is a user's representation, in which straight lines are curved in pixels.
type squares struct{}

func (squares) Encode(x *matrix.Matrix) *matrix.Matrix {
	return apply(x, func(v float64) float64 { return v * v })
}
func (squares) Decode(h *matrix.Matrix) *matrix.Matrix { return apply(h, math.Sqrt) }

func apply(x *matrix.Matrix, f func(float64) float64) *matrix.Matrix {
	y := x.Clone()
	for i, v := range y.Data {
		y.Data[i] = float32(f(float64(v)))
	}
	return y
}

func column(values ...float32) *matrix.Matrix {
	return &matrix.Matrix{Rows: len(values), Cols: 1, Data: values}
}

func meanAndDeviation(values []float32) (mean, deviation float64) {
	wide := make([]float64, len(values))
	for i, v := range values {
		wide[i] = float64(v)
	}
	return stat.MeanStdDev(wide, nil)
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func ExampleInterpolate() {
	a, b := []float32{1}, []float32{7}
	fmt.Println(must(sampling.Interpolate(sampling.Pixels{}, a, b, 3)).Data)
	fmt.Println(must(sampling.Interpolate(squares{}, a, b, 3)).Data)
	// Output:
	// [1 4 7]
	// [1 5 7]
}

func TestMidpointsAreTakenInTheRepresentation(t *testing.T) {
	if got := must(sampling.Midpoints(squares{}, column(1, 7), column(7, 17))); !slices.Equal(got.Data, []float32{5, 13}) {
		t.Errorf("got %v, want [5 13]", got.Data)
	}
}

func TestPerturbAddsUnclippedNoiseOfTheGivenSize(t *testing.T) {
	x := matrix.New(200, 51)
	noisy := must(sampling.Perturb(sampling.Pixels{}, x, 0.5, 1))
	if mean, deviation := meanAndDeviation(noisy.Data); math.Abs(mean) > 0.02 || math.Abs(deviation-0.5) > 0.02 {
		t.Errorf("mean %v, deviation %v", mean, deviation)
	}
	if spread := sampling.Spread(sampling.Pixels{}, noisy); math.Abs(spread-0.5) > 0.02 {
		t.Errorf("spread %v: each row should have noise of its own", spread)
	}
	if slices.Equal(noisy.Data, must(sampling.Perturb(sampling.Pixels{}, x, 0.5, 2)).Data) {
		t.Error("two seeds gave the same noise")
	}
	if got := sampling.Spread(squares{}, column(1, 3)); got != 4 {
		t.Errorf("the spread of 1 and 9 is %v, want 4", got)
	}
}

func TestNeighboursMatchSorting(t *testing.T) {
	r, x := rand.New(rand.NewPCG(1, 1)), matrix.New(300, 5)
	for i := range x.Data {
		x.Data[i] = float32(r.IntN(4)) // exact arithmetic, with many ties and some twins
	}
	rows := []int{0, 17, 299}
	for _, k := range []int{1, 10, 299} {
		got := must(sampling.Neighbours(x, rows, k))
		for i, row := range rows {
			distance, others := make([]float32, x.Rows), []int{}
			for j := range x.Rows {
				for p, v := range x.Row(j) {
					distance[j] += (v - x.At(row, p)) * (v - x.At(row, p))
				}
				if j != row {
					others = append(others, j)
				}
			}
			slices.SortStableFunc(others, func(a, b int) int { return cmp.Compare(distance[a], distance[b]) })
			if !slices.Equal(got[i], others[:k]) {
				t.Errorf("row %d, k = %d: got %v, want %v", row, k, got[i], others[:k])
			}
		}
	}
}

func TestIndependentDrawsEveryImageEqually(t *testing.T) {
	chains := sampling.Run(must(sampling.Independent{Images: column(0, 1, 2)}.Start(column(9, 9), 1)), 3000)
	var pairs [3][3]float64
	for step := range 3000 {
		pairs[int(chains[0].Data[step])][int(chains[1].Data[step])] += 1. / 3000
	}
	for _, row := range pairs {
		if slices.Min(row[:]) < 0.09 || slices.Max(row[:]) > 0.135 {
			t.Errorf("joint frequencies %v, want 1/9 each", pairs)
		}
	}
}

func TestFrozenStaysAtItsStart(t *testing.T) {
	chains := sampling.Run(must(sampling.Frozen{Noise: 0.1}.Start(column(0.5, 1), 1)), 2000)
	if mean, deviation := meanAndDeviation(chains[0].Data); math.Abs(mean-0.5) > 0.01 || math.Abs(deviation-0.1) > 0.01 {
		t.Errorf("mean %v, deviation %v: the noise should not add up", mean, deviation)
	}
	if top := slices.Max(chains[1].Data); top != 1 {
		t.Errorf("the brightest pixel is %v, want 1", top)
	}
}

func TestBlurMatchesTwoDimensionalSum(t *testing.T) {
	const h, w, sigma = 4, 7, 0.9
	x := matrix.New(2, h*w)
	for i := range x.Data {
		x.Data[i] = float32(i*i%11) / 11
	}
	got := must(sampling.Blur(x, dataset.Shape{Height: h, Width: w}, sigma))
	for p := range h * w {
		var sum, weights float64
		for q, v := range x.Row(1) {
			d := math.Hypot(float64(p/w-q/w), float64(p%w-q%w))
			weight := math.Exp(-d * d / (2 * sigma * sigma))
			sum, weights = sum+weight*float64(v), weights+weight
		}
		if math.Abs(float64(got.At(1, p))-sum/weights) > 1e-5 {
			t.Errorf("pixel %d: got %v, want %v", p, got.At(1, p), sum/weights)
		}
	}
}

func TestBadInputIsAnError(t *testing.T) {
	x, pixels := column(1, 2, 3), sampling.Pixels{}
	failure := func(_ any, err error) error { return err }
	for name, err := range map[string]error{
		"unequal ends":   failure(sampling.Interpolate(pixels, []float32{1}, []float32{1, 2}, 3)),
		"one image":      failure(sampling.Interpolate(pixels, []float32{1}, []float32{2}, 1)),
		"unequal pairs":  failure(sampling.Midpoints(pixels, x, column(1))),
		"negative noise": failure(sampling.Perturb(pixels, x, -1, 0)),
		"k too large":    failure(sampling.Neighbours(x, []int{0}, 3)),
		"no such row":    failure(sampling.Neighbours(x, []int{3}, 1)),
		"no layout":      failure(sampling.Blur(x, dataset.Shape{}, 1)),
		"no images":      failure(sampling.Independent{}.Start(x, 0)),
		"NaN noise":      failure(sampling.Frozen{Noise: math.NaN()}.Start(x, 0)),
	} {
		if err == nil {
			t.Errorf("%s: no error", name)
		}
	}
}
