package measure

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/matrix"
)

func uniform(rows, cols int, seed uint64) *matrix.Matrix {
	r, m := rand.New(rand.NewPCG(seed, 0)), matrix.New(rows, cols)
	for i := range m.Data {
		m.Data[i] = r.Float32()
	}
	return m
}

func naiveParzen(centres, points *matrix.Matrix, sigma float64) float64 {
	var sum float64
	for i := range points.Rows {
		logs := make([]float64, centres.Rows)
		for j := range logs {
			for k, x := range points.Row(i) {
				logs[j] += distuv.Normal{Mu: float64(centres.At(j, k)), Sigma: sigma}.LogProb(float64(x))
			}
		}
		sum += floats.LogSumExp(logs) - math.Log(float64(centres.Rows))
	}
	return sum / float64(points.Rows)
}

func TestParzenMatchesProductOfNormals(t *testing.T) {
	bandwidths := []float64{0.01, 0.2, 3} // at 0.01 every term underflows unless the largest is taken out
	for _, size := range [][3]int{{1, 1, 1}, {37, 5, 13}, {9, 1100, 7}} {
		centres, points := uniform(size[0], size[2], 1), uniform(size[1], size[2], 2)
		got, err := Parzen(centres, points, bandwidths)
		if err != nil {
			t.Fatal(err)
		}
		for b, sigma := range bandwidths {
			if want := naiveParzen(centres, points, sigma); !(math.Abs(got[b]-want) < 1e-4*(1+math.Abs(want))) {
				t.Errorf("sizes %v, σ = %g: got %v, want %v", size, sigma, got[b], want)
			}
		}
	}
}

// The expected values come from an independent NumPy program.
func TestParzenOnMNIST(t *testing.T) {
	if testing.Short() {
		t.Skip("compares 10,000 images with 10,000")
	}
	mnist, err := dataset.MNIST()
	if err != nil {
		t.Fatal(err)
	}
	got, err := Parzen(mnist.Train.X.Slice(0, 10000), mnist.Test.X, []float64{0.15, 0.17, 0.2})
	if err != nil {
		t.Fatal(err)
	}
	for b, want := range []float64{221.924, 242.449, 230.792} {
		if !(math.Abs(got[b]-want) <= 0.01) {
			t.Errorf("bandwidth %d: got %.4f, want %.3f", b, got[b], want)
		}
	}
}

func TestChooseBandwidth(t *testing.T) {
	// With one centre, the best σ is the root mean square of the offsets: 0.3.
	centre := matrix.New(1, 2)
	valid := &matrix.Matrix{Rows: 2, Cols: 2, Data: []float32{0.3, -0.3, -0.3, 0.3}}
	for _, c := range []struct {
		grid      []float64
		low, high float64
		warns     bool
	}{
		{nil, 0.29, 0.31, false},
		{[]float64{0.3, 0.1, 1}, 0.3, 0.3, false},
		{[]float64{0.05, 0.1, 0.07}, 0.1, 0.1, true},
		{[]float64{1, 2, 3}, 1, 1, true},
	} {
		got, err := chooseBandwidth(centre, valid, c.grid)
		if err != nil || got.Sigma < c.low || got.Sigma > c.high || (got.Warning != "") != c.warns {
			t.Errorf("grid %v: got %+v, %v", c.grid, got, err)
		}
	}
}

func TestParzenNamesBadInput(t *testing.T) {
	good, broken := uniform(3, 4, 1), uniform(3, 4, 1)
	broken.Set(2, 1, float32(math.NaN()))
	for _, c := range []struct {
		centres, points *matrix.Matrix
		bandwidths      []float64
		want            string
	}{
		{good, good, nil, "needs a bandwidth"},
		{good, good, []float64{-1}, "bandwidth is -1"},
		{good, good, []float64{math.NaN()}, "bandwidth is NaN"},
		{nil, good, []float64{1}, "no centres"},
		{broken, good, []float64{1}, "row 2 of the centres"},
		{good, uniform(3, 5, 1), []float64{1}, "4 values each and the points 5"},
	} {
		if _, err := Parzen(c.centres, c.points, c.bandwidths); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}
