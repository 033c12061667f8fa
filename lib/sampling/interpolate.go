package sampling

import (
	"fmt"
	"math"

	"github.com/samber/lo"

	"github.com/boltzlab/boltzlab/lib/internal/kernel"
	"github.com/boltzlab/boltzlab/lib/matrix"
)

// Interpolate walks in a straight line from image a to image b in the
// representation r, with encoder f and decoder g. Its rows are
//
//	g((1−t) f(a) + t f(b))
//
// for n equally spaced t from 0 to 1.
func Interpolate(r Representation, a, b []float32, n int) (*matrix.Matrix, error) {
	if len(a) != len(b) || len(a) == 0 {
		return nil, fmt.Errorf("cannot interpolate between images of %d and %d pixels: give two of one size", len(a), len(b))
	}
	if n < 2 {
		return nil, fmt.Errorf("an interpolation of %d images has no room for its ends: ask for 2 or more", n)
	}
	weights := lo.Times(n, func(i int) []float32 {
		t := float32(i) / float32(n-1)
		return []float32{1 - t, t}
	})
	return r.Decode(matrix.Mul(matrix.FromRows(weights), r.Encode(matrix.FromRows([][]float32{a, b})))), nil
}

// Midpoints returns g((f(a) + f(b))/2) for each pair of rows of a and b.
func Midpoints(r Representation, a, b *matrix.Matrix) (*matrix.Matrix, error) {
	if a.Rows != b.Rows || a.Cols != b.Cols {
		return nil, fmt.Errorf("cannot pair %d×%d images with %d×%d: give two matrices of one shape", a.Rows, a.Cols, b.Rows, b.Cols)
	}
	return r.Decode(r.Encode(a).Plus(r.Encode(b)).Scaled(0.5)), nil
}

// Perturb returns g(f(x) + σε) for each row of x, where ε is standard normal in
// every unit. Nothing is clipped. With σ = 0 it is the plain reconstruction.
func Perturb(r Representation, x *matrix.Matrix, sigma float64, seed uint64) (*matrix.Matrix, error) {
	if err := checkDeviation("noise", sigma); err != nil {
		return nil, err
	}
	h := r.Encode(x).Clone()
	addNoise(h, sigma, kernel.Key(seed), make([]float32, h.Cols))
	return r.Decode(h), nil
}

// ReconstructionErrors returns, for each row of x, 100 × the mean of (x − g(f(x)))² over its known values. Nothing is drawn.
// An example with a large error is unlike those that the model learnt from.
func ReconstructionErrors(r Representation, x *matrix.Matrix) []float64 {
	d, percent := r.Decode(r.Encode(x)).Minus(x), make([]float64, x.Rows)
	for i := range percent {
		row := matrix.Column(d.Row(i))
		percent[i] = 100 * float64(row.Times(row).KnownMeans()[0])
	}
	return percent
}

// Spread returns the root mean square, over the units of r, of each unit's
// standard deviation on x. Noise of one size is large for a layer whose units
// barely vary; noise in multiples of Spread is comparable between layers.
func Spread(r Representation, x *matrix.Matrix) float64 {
	h := r.Encode(x)
	d := h.Minus(matrix.Row(h.ColumnMeans()))
	return math.Sqrt(d.Times(d).Mean())
}

// addNoise adds σε to m, with eps as room for one row of ε.
func addNoise(m *matrix.Matrix, sigma float64, key kernel.Key, eps []float32) {
	for i := range m.Rows {
		key.At(i).Normal(eps)
		kernel.Axpy(m.Row(i), float32(sigma), eps)
	}
}

func checkDeviation(name string, sigma float64) error {
	if !(sigma >= 0) || math.IsInf(sigma, 1) {
		return fmt.Errorf("%s is %g: a standard deviation must be finite and 0 or more", name, sigma)
	}
	return nil
}
