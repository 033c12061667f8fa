package spatial

import (
	"context"
	"fmt"
	"math"

	"github.com/boltzlab/boltzlab/lib/internal/kernel"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/progress"
)

// covariance holds the sample covariances of some features, the anchors, with
// all features. Every statistic of the package is a function of it.
type covariance struct {
	// features lists the anchors, then the rest. All else here is indexed by
	// place in this list.
	features []int
	sd       []float64
	rows     [][]float64 // rows[a][j−a] is the covariance of anchor a with feature j ≥ a
}

// The products run in float32 on tiles of this size and are summed in float64,
// which keeps rounding error near 1e-7 however many examples there are.
const (
	tileRows = 256
	tileCols = 512
)

// newCovariance pairs the first anchors of features with all of them.
func newCovariance(ctx context.Context, x *matrix.Matrix, features []int, anchors int, report progress.Reporter) (*covariance, error) {
	mean, sd, err := moments(x)
	if err != nil {
		return nil, err
	}
	c := &covariance{features: features, rows: make([][]float64, anchors)}
	for _, i := range features {
		c.sd = append(c.sd, sd[i])
	}
	for a := range c.rows {
		c.rows[a] = make([]float64, len(features)-a)
	}
	left, right := make([]float32, tileRows*anchors), make([]float32, tileRows*tileCols)
	product := make([]float32, anchors*tileCols)
	for from := 0; from < x.Rows; from += tileRows {
		examples := x.Slice(from, min(from+tileRows, x.Rows))
		a := centred(left, examples, features[:anchors], mean)
		for first := 0; first < len(features); first += tileCols {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			b := centred(right, examples, features[first:min(first+tileCols, len(features))], mean)
			// Anchors past this tile lie below the diagonal.
			count := min(anchors, first+b.Rows)
			tile := &matrix.Matrix{Rows: count, Cols: b.Rows, Data: product[:count*b.Rows]}
			kernel.Gemm(kernel.Of(*tile), 1, kernel.Of(*a.Slice(0, count)), kernel.Of(*b).T(), 0)
			c.add(tile, first, 1/float64(x.Rows-1))
		}
		if report != nil {
			report.Progress("covariances", from+examples.Rows, x.Rows)
		}
	}
	return c, nil
}

// add adds the part of a tile that is on or above the diagonal.
func (c *covariance) add(tile *matrix.Matrix, first int, scale float64) {
	for a := range tile.Rows {
		skip := max(a-first, 0)
		sums := c.rows[a][first+skip-a:]
		for j, v := range tile.Row(a)[skip:] {
			sums[j] += scale * float64(v)
		}
	}
}

// centred writes the given columns of x, less their means, as the rows of a
// matrix that lives in buffer.
func centred(buffer []float32, x *matrix.Matrix, cols []int, mean []float64) *matrix.Matrix {
	for k, j := range cols {
		row, mu := buffer[k*x.Rows:][:x.Rows], mean[j]
		for i := range row {
			row[i] = float32(float64(x.Data[i*x.Cols+j]) - mu)
		}
	}
	return &matrix.Matrix{Rows: len(cols), Cols: x.Rows, Data: buffer[:len(cols)*x.Rows]}
}

// moments returns each column's mean and sample standard deviation. Two passes
// in float64 give a constant column a deviation of exactly 0.
func moments(x *matrix.Matrix) (mean, sd []float64, err error) {
	mean, sd = make([]float64, x.Cols), make([]float64, x.Cols)
	for i := range x.Rows {
		for j, v := range x.Row(i) {
			mean[j] += float64(v)
		}
	}
	for j, sum := range mean {
		if math.IsNaN(sum) || math.IsInf(sum, 0) {
			return nil, nil, fmt.Errorf("spatial: feature %d sums to %g; remove or fill in the values that are not finite", j, sum)
		}
		mean[j] /= float64(x.Rows)
	}
	for i := range x.Rows {
		for j, v := range x.Row(i) {
			d := float64(v) - mean[j]
			sd[j] += d * d
		}
	}
	for j := range sd {
		sd[j] = math.Sqrt(sd[j] / float64(x.Rows-1))
	}
	return mean, sd, nil
}
