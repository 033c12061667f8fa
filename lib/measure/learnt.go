package measure

import (
	"errors"
	"math"
	"slices"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/sampling"
)

// Variance returns the mean squared difference between the rows of x and their mean.
// It is also the error of a model that answers every example with the mean one.
func Variance(x *matrix.Matrix) float64 { return meanSquare(x.Minus(matrix.Row(x.KnownMeans()))) }

// meanSquare leaves out any gaps.
func meanSquare(d *matrix.Matrix) float64 {
	return float64(matrix.Column(d.Times(d).Data).KnownMeans()[0])
}

// Explained returns the share of the variance of x that a model's reconstructions keep:
// 1 for perfect ones, and 0 or less for ones that are no better than the mean example. It is NaN if x does not vary.
func Explained(model sampling.Representation, x *matrix.Matrix) float64 {
	variance := Variance(x)
	if variance == 0 {
		return math.NaN()
	}
	return 1 - meanSquare(model.Decode(model.Encode(x)).Minus(x))/variance
}

// Detail returns the mean squared difference between pixels that are side by side.
// Blur lowers it and grain raises it, so good samples have about as much as the data.
func Detail(x *matrix.Matrix, shape dataset.Shape) float64 {
	var left, right []int
	for i := range x.Cols {
		if i%max(shape.Width, 1) > 0 {
			left, right = append(left, i-1), append(right, i)
		}
	}
	return meanSquare(x.Columns(left).Minus(x.Columns(right)))
}

// Learnt returns nil if a model has learnt something about the rows of x, and else says what is wrong:
// no hidden unit responds to them, or its reconstructions explain under a twentieth of their variance.
func Learnt(model sampling.Representation, x *matrix.Matrix) error {
	if !(Variance(x) > 0) {
		return errors.New("all the examples are the same, so there was nothing to learn")
	}
	if Explained(model, x) >= 0.05 {
		return nil
	}
	const still = 0.01
	undecided := func(h float32) bool { return h > still && h < 1-still }
	if h := model.Encode(x); math.Sqrt(Variance(h)) < still && !slices.ContainsFunc(h.ColumnMeans(), undecided) {
		return errors.New("it has learnt nothing: every hidden unit is always off or always on; lower the rate")
	}
	return errors.New("it has learnt nothing: its reconstructions are hardly better than the mean example, or worse; train for more epochs, or try another rate")
}
