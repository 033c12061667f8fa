package spatial

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/matrix"
)

// A Field is the variogram of one grid, such as a map of heights: the mean of (x(p) − x(q))² over all the pairs of
// places that lie so many steps apart. Entry d is for d steps. A set of examples has a mean over its examples at
// each place; one grid has none, so the mean is over places, and no correlation or verdict goes with it.
type Field struct {
	Shape        dataset.Shape
	Down, Across []float64 // each up to half the grid's side, beyond which few pairs are left
}

// MeasureField computes the variogram of a set's only example, in the units of its file.
func MeasureField(set *dataset.Set) (*Field, error) {
	if set == nil || set.X == nil || set.Len() != 1 || set.X.Cols < 2 || set.Shape.Height*set.Shape.Width != set.X.Cols {
		return nil, errors.New("spatial: a field is one example, with a shape and at least two values")
	}
	x := set.X
	if set.Coding != nil {
		x = set.Coding.Decode(x)
	}
	grid := &matrix.Matrix{Rows: set.Shape.Height, Cols: set.Shape.Width, Data: x.Data}
	return &Field{set.Shape, betweenRows(grid), betweenRows(grid.Transpose())}, nil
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

func (f *Field) rows() [][]string {
	rows := [][]string{{"distance", "variogram_down", "variogram_across"}}
	for d := range max(len(f.Down), len(f.Across)) {
		row := []string{strconv.Itoa(d), "", ""}
		for i, curve := range [][]float64{f.Down, f.Across} {
			if d < len(curve) {
				row[i+1] = strconv.FormatFloat(curve[d], 'g', 6, 64)
			}
		}
		rows = append(rows, row)
	}
	return rows
}

// WriteCSV writes a row for each distance.
func (f *Field) WriteCSV(w io.Writer) error { return csv.NewWriter(w).WriteAll(f.rows()) }

// String gives the variogram at distances of 1, 2, 4 and so on.
func (f *Field) String() string {
	lines := []string{
		fmt.Sprintf("One field of %d×%d. The mean squared difference between two places, in the file's units:", f.Shape.Height, f.Shape.Width),
		fmt.Sprintf("%8s %12s %12s", "distance", "down", "across"),
	}
	for d, rows := 1, f.rows()[1:]; d < len(rows); d *= 2 {
		lines = append(lines, fmt.Sprintf("%8s %12s %12s", rows[d][0], rows[d][1], rows[d][2]))
	}
	return strings.Join(lines, "\n")
}
