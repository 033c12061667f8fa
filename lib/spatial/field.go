package spatial

import (
	"errors"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/matrix"
)

// MeasureField computes the variogram of a set's only example, such as a map of heights, in the units of its file:
// the mean of (x(p) − x(q))² over all the pairs of places that lie so many steps apart, down or across. Entry d is for
// d steps, up to half the grid's side. One grid has no mean over examples, so no correlation or verdict goes with it.
func MeasureField(set *dataset.Set) (down, across []float64, err error) {
	if set == nil || set.X == nil || set.Len() != 1 || set.X.Cols < 2 || set.Shape.Height*set.Shape.Width != set.X.Cols {
		return nil, nil, errors.New("spatial: a field is one example, with a shape and at least two values")
	}
	if err := set.Complete("the variogram of a field"); err != nil {
		return nil, nil, err
	}
	x := set.X
	if set.Coding != nil {
		x = set.Coding.Decode(x)
	}
	grid := &matrix.Matrix{Rows: set.Shape.Height, Cols: set.Shape.Width, Data: x.Data}
	return betweenRows(grid), betweenRows(grid.Transpose()), nil
}

func betweenRows(grid *matrix.Matrix) []float64 {
	const farthest = 1000 // the time grows with it
	variogram := make([]float64, min(grid.Rows/2, farthest)+1)
	for d := range variogram {
		far := grid.Data[d*grid.Cols:]
		for i, v := range far {
			difference := float64(v - grid.Data[i])
			variogram[d] += difference * difference
		}
		variogram[d] /= float64(len(far))
	}
	return variogram
}
