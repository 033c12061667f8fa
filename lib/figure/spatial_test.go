package figure_test

import (
	"io"
	"slices"
	"testing"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/figure"
	"github.com/boltzlab/boltzlab/lib/internal/kernel"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/spatial"
)

func TestSpatialPlotsDrawEveryLayout(t *testing.T) {
	x := matrix.New(30, 12)
	kernel.Key(1).Uniform(x.Data)
	for shape, directions := range map[dataset.Shape]int{{Height: 3, Width: 4}: 4, {Height: 1, Width: 12}: 1, {}: 1} {
		r, err := spatial.Measure(t.Context(), &dataset.Set{X: x, Shape: shape}, spatial.Config{}, nil)
		if err != nil {
			t.Fatal(err)
		}
		if got := len(figure.Directions(r).Series); got != directions {
			t.Errorf("shape %v has %d directions, want %d", shape, got, directions)
		}
		if shape.Width > 0 && !slices.Equal(figure.Correlation(r).Series[1].Y, r.Curve.Correlation) {
			t.Errorf("shape %v: the plot does not show the correlation", shape)
		}
		panels := figure.Panels{Figures: []figure.Figure{figure.Variogram(r), figure.Correlation(r), figure.Directions(r)}}
		if err := (figure.Look{}).Write(io.Discard, ".svg", panels); err != nil {
			t.Errorf("shape %v: %v", shape, err)
		}
	}
}
