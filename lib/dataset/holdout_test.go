package dataset_test

import (
	"slices"
	"testing"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/matrix"
)

func TestHoldOutTakesTheLastExamples(t *testing.T) {
	all := dataset.Splits{Train: &dataset.Set{X: matrix.FromRows([][]float32{{0}, {0.5}, {1}}), Labels: []int{2, 1, 0}}}
	got, err := all.HoldOut(1)
	if err != nil || !slices.Equal(got.Train.Labels, []int{2, 1}) || !slices.Equal(got.Valid.X.Data, []float32{1}) {
		t.Errorf("got %+v and %+v, %v", got.Train, got.Valid, err)
	}
	for _, n := range []int{0, 3} {
		if _, err := all.HoldOut(n); err == nil {
			t.Errorf("holding out %d of 3 was accepted", n)
		}
	}
}
