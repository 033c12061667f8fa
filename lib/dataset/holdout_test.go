package dataset_test

import (
	"slices"
	"testing"

	"github.com/samber/lo"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/matrix"
)

func TestHoldOutTakesFromEveryClassOfASortedSet(t *testing.T) {
	sorted := &dataset.Set{X: matrix.New(120, 1)}
	for i := range 120 {
		sorted.X.Data[i], sorted.Labels = float32(i), append(sorted.Labels, i/40)
	}
	got, err := dataset.Splits{Train: sorted}.HoldOut(39)
	if err != nil {
		t.Fatal(err)
	}
	if counts := lo.CountValues(got.Valid.Labels); counts[0] != 13 || counts[1] != 13 || counts[2] != 13 {
		t.Errorf("held out %v of the classes", counts)
	}
	if both := slices.Sorted(slices.Values(slices.Concat(got.Train.X.Data, got.Valid.X.Data))); !slices.Equal(both, sorted.X.Data) {
		t.Errorf("the two splits hold the rows %v", both)
	}
}

func TestHoldOutTakesTheLastExamplesOfAShuffledSet(t *testing.T) {
	all := dataset.Splits{Train: &dataset.Set{X: matrix.FromRows([][]float32{{0}, {0.5}, {1}}), Labels: []int{2, 1, 0}, Shuffled: true}}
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
