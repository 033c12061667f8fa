package load

import (
	"slices"
	"strings"
	"testing"

	"github.com/samber/lo"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/matrix"
)

func TestLabelledDividesASortedFileFairly(t *testing.T) {
	sorted := &dataset.Set{X: matrix.New(700, 1), Labels: make([]int, 700)}
	for row := range 700 {
		sorted.X.Data[row], sorted.Labels[row] = float32(row), row/350
	}
	s, err := (&Data{Splits: dataset.Splits{Train: sorted}}).Labelled()
	if err != nil || s.Train.Len() != 500 || s.Valid.Len() != 100 || s.Test.Len() != 100 {
		t.Fatalf("got %v, %v", s, err)
	}
	if rows := lo.Uniq(slices.Concat(s.Train.X.Data, s.Valid.X.Data, s.Test.X.Data)); len(rows) != 700 {
		t.Errorf("the splits hold %d different rows", len(rows))
	}
	for _, set := range []*dataset.Set{s.Train.Head(100), s.Valid, s.Test} {
		if n := lo.Sum(set.Labels); n < 30 || n > 70 {
			t.Errorf("%d of 100 rows are of the second class", n)
		}
	}
	for want, set := range map[string]*dataset.Set{"no labels": {X: sorted.X}, "too few": sorted.Head(20)} {
		if _, err := (&Data{Splits: dataset.Splits{Train: set}}).Labelled(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
