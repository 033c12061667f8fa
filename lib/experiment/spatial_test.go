package experiment

import (
	"slices"
	"testing"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/internal/kernel"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/spatial"
)

func TestSpatialResultsAreCachedByDataAndShape(t *testing.T) {
	lab, err := Open(t.Context(), Options{Cache: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	x := matrix.New(40, 12)
	kernel.Key(1).Uniform(x.Data)
	for _, shape := range []dataset.Shape{{Height: 3, Width: 4}, {Height: 1, Width: 12}, {Height: 3, Width: 4}, {}} {
		set := &dataset.Set{X: x, Shape: shape}
		want, _ := spatial.Measure(t.Context(), set, spatial.Config{}, nil)
		got, err := lab.Locality(set, spatial.Config{})
		if err != nil || got.String() != want.String() || !slices.Equal(got.Curve.Variogram, want.Curve.Variogram) {
			t.Errorf("shape %v: got %v, %v; want %v", shape, got, err, want)
		}
		wantOrder, _ := spatial.Learn(t.Context(), set, nil)
		if got, err := lab.Ordering(set); err != nil || !slices.Equal(got.Order, wantOrder.Order) {
			t.Errorf("shape %v: got the order %v, %v; want %v", shape, got.Order, err, wantOrder.Order)
		}
	}
	if entries, err := lab.Cache().List(); err != nil || len(entries) != 3 {
		t.Errorf("the cache holds %d entries (%v), want two reports and one order", len(entries), err)
	}
}
