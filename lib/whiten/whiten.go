// Package whiten evens out the directions in which data vary.
//
// In photographs a few directions, such as lighting and pose, hold most of the variance, and a model of the
// pixels spends itself on those. Whitening turns the data onto their principal axes uᵢ, drops the faintest,
// and shrinks the strong ones, so that fine detail counts too:
//
//	zᵢ = uᵢ·(x − mean) / scaleᵢ,   with scaleᵢ in proportion to varianceᵢ^Power.
package whiten

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/boltzlab/boltzlab/lib/matrix"
)

// Config holds the settings of whitening. The zero Config means none.
type Config struct {
	Components int     // the most axes to keep; data that span fewer get fewer
	Power      float64 // up to 0.5, which gives every axis the same variance; 0 means 0.5
	Spread     float64 // the root mean square of z over the axes; 0 means 1
}

// ForPhotographs suits a set of so many grey photographs. It keeps 300 axes, or one for every four examples,
// beyond which the axes only fit those examples. It stops short of full whitening, which would
// leave a model too little reason to get the lighting and the outline right.
func ForPhotographs(examples int, spread float64) Config {
	return Config{Components: min(300, max(1, examples/4)), Power: 0.35, Spread: spread}
}

// Check says which setting is not valid.
func (c Config) Check() error {
	switch {
	case c != Config{} && c.Components < 1:
		return fmt.Errorf("the whitening's Components is %d: use 1 or more, such as 200", c.Components)
	case !(c.Power >= 0 && c.Power <= 0.5):
		return fmt.Errorf("the whitening's Power is %g: use a number up to 0.5", c.Power)
	case !(c.Spread >= 0 && c.Spread <= 1000):
		return fmt.Errorf("the whitening's Spread is %g: use a positive number, such as 1", c.Spread)
	}
	return nil
}

// A Whitening is fitted to some data. It is a representation, as a model is.
type Whitening struct {
	Mean  []float32
	Axes  *matrix.Matrix // one unit vector a row, at right angles to each other, the strongest first
	Scale []float32      // for each axis
	// Residual is the mean variance of the data along the directions that were dropped, or 0 if none was.
	Residual float64
}

// Fit finds the principal axes of the rows of x.
func Fit(x *matrix.Matrix, cfg Config) (*Whitening, error) {
	if err := cfg.Check(); err != nil || cfg.Components == 0 {
		return nil, cmp.Or(err, errors.New("the whitening has no Components: ask for some, such as 200"))
	}
	if x == nil || x.Rows < 2 || x.Cols == 0 {
		return nil, errors.New("whitening needs at least two examples")
	}
	w := &Whitening{Mean: x.ColumnMeans()}
	if i := slices.IndexFunc(w.Mean, func(v float32) bool { return v-v != 0 }); i >= 0 {
		return nil, fmt.Errorf("position %d holds NaN or infinity in some example: remove that example or fill the value in", i)
	}
	axes, variances := principalAxes(x, w.Mean, cfg.Components)
	if len(variances) == 0 {
		return nil, errors.New("all the examples are the same, so there is nothing to whiten")
	}
	power, meanSquare := cmp.Or(cfg.Power, 0.5), 0.0
	for _, v := range variances {
		meanSquare += math.Pow(v, 1-2*power) / float64(len(variances))
	}
	for _, v := range variances {
		w.Scale = append(w.Scale, float32(math.Pow(v, power)*math.Sqrt(meanSquare)/cmp.Or(cfg.Spread, 1)))
	}
	if w.Axes = axes; axes.Rows < x.Cols {
		eachCentred(x, w.Mean, func(_ int, block *matrix.Matrix) { w.Residual += block.Times(block).Sum() / float64(x.Rows) })
		w.Residual = max(0, w.Residual-floats.Sum(variances)) / float64(x.Cols-axes.Rows)
	}
	return w, nil
}

// Project returns uᵢ·(x − mean) for each row: its principal components, on the scale of the data.
func (w *Whitening) Project(x *matrix.Matrix) *matrix.Matrix {
	components := matrix.New(x.Rows, w.Axes.Rows)
	eachCentred(x, w.Mean, func(from int, block *matrix.Matrix) {
		copy(components.Data[from*components.Cols:], matrix.MulT(block, w.Axes).Data)
	})
	return components
}

// Encode returns z for each row x.
func (w *Whitening) Encode(x *matrix.Matrix) *matrix.Matrix {
	return w.Project(x).Over(matrix.Row(w.Scale))
}

// Decode undoes Encode, but for what lay off the kept axes.
func (w *Whitening) Decode(z *matrix.Matrix) *matrix.Matrix {
	x := matrix.Mul(z.Times(matrix.Row(w.Scale)), w.Axes)
	x.Add(1, matrix.Row(w.Mean))
	return x
}

// Pixels turns weights on z, one unit a row, into the weights on x − mean that give the units the same input.
func (w *Whitening) Pixels(weights *matrix.Matrix) *matrix.Matrix {
	return matrix.Mul(weights.Over(matrix.Row(w.Scale)), w.Axes)
}

// eachCentred passes x − mean on in blocks of rows, so that the data are never copied whole.
func eachCentred(x *matrix.Matrix, mean []float32, use func(from int, block *matrix.Matrix)) {
	rows := max(1, (4<<20)/max(1, x.Cols))
	for from := 0; from < x.Rows; from += rows {
		use(from, x.Slice(from, min(from+rows, x.Rows)).Minus(matrix.Row(mean)))
	}
}
