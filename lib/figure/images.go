package figure

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/plot/vg"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/internal/escape"
	"github.com/boltzlab/boltzlab/lib/matrix"
)

// Images draws each row of X as a picture, in a grid that fills row by row.
//
// Values run from black at 0 to white at 1 and are clipped to that range. A
// Shape of height 1 is drawn as a curve, and the zero Shape as a bar a feature.
type Images struct {
	Title   string
	X       *matrix.Matrix
	Shape   dataset.Shape
	Columns int // by default, as many as ColumnLabels, or else what suits the room
	// RowLabels stand left of the rows, ColumnLabels above the columns, and Labels below each picture.
	RowLabels, ColumnLabels, Labels []string
	// Signed is for weights: each picture has its own scale, on which zero is
	// white, negative values blue and positive ones orange.
	Signed bool
	// Zoom is the size of a pixel; by default, what suits the room.
	Zoom int
}

// Examples draws the first n examples of a set, each above the name of its class.
func Examples(set *dataset.Set, n int) Images {
	if set == nil || set.X == nil {
		return Images{}
	}
	set = set.Head(max(n, 0))
	m := Images{X: set.ByColumn(), Shape: set.Shape}
	for _, label := range set.Labels {
		name := ""
		if label >= 0 && label < len(set.Classes) {
			name = escape.Line(set.Classes[label])
		}
		m.Labels = append(m.Labels, name)
	}
	return m
}

// Filters draws the first n rows of a weight matrix (hidden × visible): what each hidden unit looks for.
func Filters(weights *matrix.Matrix, shape dataset.Shape, n int) Images {
	m := Images{Title: "Filters: blue weights are negative, orange ones positive", Shape: shape, Signed: true}
	if weights != nil && n > 0 {
		m.X = weights.Slice(0, min(n, weights.Rows))
	}
	return m
}

func (m Images) validate() error {
	if empty(m.X) {
		return errors.New("there are no images to draw: give X at least one row")
	}
	if len(m.Labels) > m.X.Rows {
		return fmt.Errorf("there are %d labels for %d images: give one label an image", len(m.Labels), m.X.Rows)
	}
	return fits(m.X, m.Shape)
}

func fits(x *matrix.Matrix, shape dataset.Shape) error {
	if shape != (dataset.Shape{}) && (shape.Height < 1 || shape.Height*shape.Width != x.Cols) {
		return fmt.Errorf("a row of %d values is not a %d×%d image: use the data's own Shape", x.Cols, shape.Height, shape.Width)
	}
	return nil
}

func (m Images) layout(room vg.Length) box {
	columns := cmp.Or(max(m.Columns, 0), len(m.ColumnLabels))
	if columns == 0 && len(m.RowLabels) > 0 {
		columns = (m.X.Rows + len(m.RowLabels) - 1) / len(m.RowLabels)
	}
	if columns == 0 {
		columns = suitableColumns(m.X.Rows, m.Shape, room)
	}
	s := Strips{Title: m.Title, Shape: m.Shape, ColumnLabels: m.ColumnLabels, Signed: m.Signed, Zoom: m.Zoom}
	for from := 0; from < m.X.Rows; from += columns {
		to, n := min(from+columns, m.X.Rows), len(m.Labels)
		row := Strip{X: m.X.Slice(from, to), Labels: m.Labels[min(from, n):min(to, n)]}
		if i := len(s.Rows); i < len(m.RowLabels) {
			row.Label = m.RowLabels[i]
		}
		s.Rows = append(s.Rows, row)
	}
	return s.layout(room)
}

// suitableColumns prefers a grid that is wider than tall, with a full last row.
func suitableColumns(n int, shape dataset.Shape, room vg.Length) int {
	width := 110
	if shape.Height > 1 {
		width = min(max(shape.Width*2, 40), 150)
	}
	most := max(1, int(room)/(width+tileGap), int(math.Sqrt(float64(n))))
	for columns := min(n, most); 2*columns > most; columns-- {
		if n%columns == 0 {
			return columns
		}
	}
	return min(n, most)
}
